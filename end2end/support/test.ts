// The fixtures: each test has a site of its own, and every browser in it is watched.

import { test as base, expect, type BrowserContext, type BrowserContextOptions, type Page } from "@playwright/test";

import { Site } from "./site";
import { Watchdog } from "./watchdog";

export const PHONE = { width: 390, height: 844 };

interface Fixtures {
  /** Option: start the site with the demo campaign. */
  demo: boolean;
  /** More flags for `galaxy serve`. */
  flags: string[];
  site: Site;
  watchdog: Watchdog;
  /** One more person, signed out, in a browser of their own. `page` is the first. */
  newVisitor: (options?: BrowserContextOptions) => Promise<Page>;
}

export const test = base.extend<Fixtures>({
  demo: [false, { option: true }],

  flags: [[], { option: true }],

  site: async ({ demo, flags }, use, testInfo) => {
    const site = new Site(demo, flags);
    try {
      await site.serving();
      await use(site);
    } finally {
      await site.stop();
    }
    if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach("server", { body: site.output });
  },

  baseURL: async ({ site }, use) => {
    await use(site.origin);
  },

  watchdog: async ({ site }, use) => {
    const watchdog = new Watchdog(site.origin);
    await use(watchdog);
    expect(watchdog.faults, "faults seen by the browser").toEqual([]);
  },

  context: async ({ context, watchdog }, use) => {
    await watchdog.watch(context);
    await use(context);
  },

  newVisitor: async ({ browser, watchdog }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (options) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      await watchdog.watch(context);
      return context.newPage();
    });
    for (const context of contexts) await context.close();
  },
});

export { expect };
