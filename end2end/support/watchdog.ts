// What fails any test: a console error, a breach of the content policy, an error status, a request to another origin.

import type { BrowserContext } from "@playwright/test";

const REFUSED_FORM = 422;

export class Watchdog {
  readonly faults: string[] = [];
  private readonly missing = new Set<string>();

  constructor(private readonly origin: string) {}

  /** Lets these paths answer 404. */
  allowNotFound(...paths: string[]): void {
    for (const path of paths) this.missing.add(path);
  }

  async watch(context: BrowserContext): Promise<void> {
    context.on("console", (message) => {
      // Statuses are judged below, where the request is known.
      const isStatus = message.text().startsWith("Failed to load resource: the server responded with a status");
      if (message.type() === "error" && !isStatus) this.faults.push(`${message.location().url}: ${message.text()}`);
    });
    context.on("weberror", (error) => this.faults.push(`Uncaught: ${error.error().message}`));
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== this.origin) this.faults.push(`Another origin: ${request.url()}`);
    });
    context.on("response", (response) => {
      const [status, method] = [response.status(), response.request().method()];
      const isRefusedForm = status === REFUSED_FORM && method === "POST";
      const isAllowed = status === 404 && this.missing.has(new URL(response.url()).pathname);
      if (status >= 400 && !isRefusedForm && !isAllowed) this.faults.push(`${status}: ${method} ${response.url()}`);
    });
    await context.addInitScript(() => {
      document.addEventListener("securitypolicyviolation", (event) => {
        console.error(`The content policy's ${event.effectiveDirective} blocked ${event.blockedURI}`);
      });
    });
  }
}
