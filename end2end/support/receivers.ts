// What the site sends to: a mail server and a web server, both on loopback.

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo, Server } from "node:net";
import { buffer } from "node:stream/consumers";

import { expect } from "@playwright/test";
import { simpleParser, type ParsedMail } from "mailparser";
import { SMTPServer } from "smtp-server";

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Waits for the first item that fits, and takes it off the list. */
async function takeFrom<T>(list: T[], fits: (item: T) => boolean, what: string): Promise<T> {
  await expect.poll(() => list.some(fits), { message: what, intervals: [100] }).toBe(true);
  return list.splice(list.findIndex(fits), 1)[0] as T;
}

export class MailServer {
  url = "";
  /** What no test has taken yet. `to` is from the envelope. */
  private readonly unread: { to: string; mail: ParsedMail }[] = [];
  private readonly smtp = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 100,
    onData: (stream, { envelope }, done) => {
      simpleParser(stream).then((mail) => {
        this.unread.push(...envelope.rcptTo.map(({ address }) => ({ to: address, mail })));
        done();
      }, done);
    },
  });

  async start(): Promise<void> {
    // A site is killed at the end of its test, perhaps with a connection open.
    this.smtp.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "ECONNRESET" && error.code !== "EPIPE") throw error;
    });
    this.url = `smtp://${await listen(this.smtp.server)}`;
  }

  stop(): Promise<void> {
    return new Promise((resolve) => {
      this.smtp.close(resolve);
    });
  }

  /** The oldest mail to this address. */
  async take(address: string): Promise<ParsedMail> {
    return (await takeFrom(this.unread, ({ to }) => to === address, `mail to ${address}`)).mail;
  }
}

/** The first link in a mail's text that has this in it. */
export function linkIn(mail: ParsedMail, part: string): string {
  const found = mail.text?.match(/https?:\/\/\S+/g)?.find((link) => link.includes(part));
  if (!found) throw new Error(`No link has ${part} in it:\n${mail.text ?? ""}`);
  return found;
}

/** A header as it was sent, unfolded. */
export const headerOf = (mail: ParsedMail, name: string) =>
  mail.headerLines.find(({ key }) => key === name)?.line.slice(name.length + 1).replace(/\s+/g, " ").trim();

export interface Posted {
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Stands in for a push service, or for whatever a webhook calls. */
export class WebServer {
  origin = "";
  /** What it answers with. */
  status = 201;
  private readonly posted: Posted[] = [];
  private readonly http = createServer((request, response) => {
    void buffer(request).then((body) => {
      this.posted.push({ path: request.url ?? "", headers: request.headers, body });
      response.writeHead(this.status).end();
    });
  });

  async start(): Promise<void> {
    this.origin = `http://${await listen(this.http)}`;
  }

  async stop(): Promise<void> {
    this.http.close().closeAllConnections();
    await once(this.http, "close");
  }

  /** The oldest request to this path. */
  take(path: string): Promise<Posted> {
    return takeFrom(this.posted, (each) => each.path === path, `a request to ${path}`);
  }
}
