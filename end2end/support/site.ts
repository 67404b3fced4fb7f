// A real server with an empty database, a free port and a clock that the test moves.

import { execFileSync, spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import { createDatabase } from "./postgres";
import { galaxy } from "./programs";

/** Noon on a Saturday, the first day of a game's week. */
const START = "2027-01-02T12:00:00Z";
/** A developer's own GALAXY_DATABASE must never be the one under test. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GALAXY_")));

export class Site {
  readonly now = new Date(START);
  /** All that the server has printed. */
  output = "";
  private readonly folder = mkdtempSync(path.join(tmpdir(), "galaxy-end2end-"));
  private readonly database = createDatabase();
  private readonly storage = ["--data", path.join(this.folder, "data"), ...(this.database ? ["--database", this.database.url] : [])];
  private readonly clockFile = path.join(this.folder, "clock");
  private readonly server: ChildProcessWithoutNullStreams;
  private readonly stopped: Promise<unknown>;

  constructor(demo: boolean, moreFlags: string[]) {
    writeFileSync(this.clockFile, START);
    const flags = [...this.storage, "--listen", "127.0.0.1:0", "--clock-file", this.clockFile, ...moreFlags];
    this.server = spawn(galaxy(), ["serve", ...flags, ...(demo ? ["--demo"] : [])], { env });
    this.stopped = new Promise((resolve) => this.server.on("close", resolve));
    for (const stream of [this.server.stdout, this.server.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    }
  }

  serving(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.server.stdout.on("data", () => {
        if (/Galaxy is serving at \S+\n/.test(this.output)) resolve();
      });
      this.server.on("error", reject).on("close", () => {
        reject(new Error(`The server stopped before it served:\n${this.output}`));
      });
    });
  }

  async stop(): Promise<void> {
    this.server.kill("SIGKILL");
    await this.stopped;
    this.database?.drop();
    rmSync(this.folder, { recursive: true });
  }

  get origin(): string {
    return this.printed(/Galaxy is serving at (\S+)/);
  }

  get setupLink(): string {
    return this.printed(/(\S+\/setup\/\S+)/);
  }

  /** The one-time link of the demo's first person who has this empire or role. */
  signInLink(who: string): string {
    return this.printed(new RegExp(`${who}.*\\n\\s+(\\S+/link/\\S+)`));
  }

  /** As a campaign's pages name it: "Saturday 2 January". */
  get today(): string {
    const part = (options: Intl.DateTimeFormatOptions) => this.now.toLocaleString("en", { ...options, timeZone: "UTC" });
    return `${part({ weekday: "long" })} ${this.now.getUTCDate()} ${part({ month: "long" })}`;
  }

  advanceDays(days: number): void {
    this.advanceMinutes(days * 24 * 60);
  }

  advanceMinutes(minutes: number): void {
    this.now.setUTCMinutes(this.now.getUTCMinutes() + minutes);
    writeFileSync(this.clockFile, this.now.toISOString());
  }

  /** Runs `galaxy export --as site`, and returns the folder that it wrote. */
  exportAsSite(campaign: string): string {
    const target = path.join(this.folder, "export");
    execFileSync(galaxy(), ["export", ...this.storage, "--campaign", campaign, "--as", "site", target], { env });
    return target;
  }

  private printed(pattern: RegExp): string {
    const found = pattern.exec(this.output)?.[1];
    if (!found) throw new Error(`The server printed nothing like ${String(pattern)}:\n${this.output}`);
    return found;
  }
}
