// What fails any test: a console error, a breach of the content policy, an error status, a request to another origin.

import type { BrowserContext, Request } from "@playwright/test";

const REFUSED_FORM = 422;
const STALE_DRAFT = 409;

const fieldOf = (request: Request, name: string) => new URLSearchParams(request.postData() ?? "").get(name)?.replaceAll("\r", "");

export class Watchdog {
  readonly faults: string[] = [];
  private readonly missing = new Set<string>();
  private mayBeOffline = false;

  constructor(private readonly origin: string) {}

  /** Lets these paths answer 404. */
  allowNotFound(...paths: string[]): void {
    for (const path of paths) this.missing.add(path);
  }

  /** Lets requests fail for want of a connection. */
  allowOffline(): void {
    this.mayBeOffline = true;
  }

  async watch(context: BrowserContext): Promise<void> {
    // An autosave can be overtaken by the form that carries the same text, and is then stale.
    let lastSent: string | undefined;
    const isResend = (request: Request) =>
      lastSent !== undefined && fieldOf(request, "do") === "save" && fieldOf(request, "orders") === lastSent;

    context.on("console", (message) => {
      // Statuses are judged below, where the request is known.
      const isStatus = message.text().startsWith("Failed to load resource: the server responded with a status");
      const isOffline = this.mayBeOffline && message.text().includes("net::ERR_INTERNET_DISCONNECTED");
      if (message.type() === "error" && !isStatus && !isOffline) this.faults.push(`${message.location().url}: ${message.text()}`);
    });
    context.on("weberror", (error) => this.faults.push(`Uncaught: ${error.error().message}`));
    context.on("request", (request) => {
      if (request.isNavigationRequest()) lastSent = fieldOf(request, "orders") ?? lastSent;
      if (new URL(request.url()).origin !== this.origin) this.faults.push(`Another origin: ${request.url()}`);
    });
    context.on("response", (response) => {
      const [status, method] = [response.status(), response.request().method()];
      const isRefusedForm = status === REFUSED_FORM && method === "POST";
      const isAllowed = status === 404 && this.missing.has(new URL(response.url()).pathname);
      const isNeedless = status === STALE_DRAFT && isResend(response.request());
      if (status >= 400 && !isRefusedForm && !isAllowed && !isNeedless) this.faults.push(`${status}: ${method} ${response.url()}`);
    });
    await context.addInitScript(() => {
      document.addEventListener("securitypolicyviolation", (event) => {
        console.error(`The content policy's ${event.effectiveDirective} blocked ${event.blockedURI}`);
      });
    });
  }
}
