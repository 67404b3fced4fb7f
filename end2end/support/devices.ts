// Fixtures for a player with more than one device, and connections that fail.

import type { BrowserContextOptions, Page } from "@playwright/test";

import { expectAwake, typing } from "./command";
import { DEMO } from "./steps";
import { test as base } from "./test";

export const TURN = `${DEMO}/turn`;
export const DISCONNECTED = /net::ERR_INTERNET_DISCONNECTED/;
export const REFUSED_SAVE = /^409: POST .*\/turn$/;

interface Fixtures {
  /** The same player's turn page, in another browser. */
  otherDevice: (options?: BrowserContextOptions) => Promise<Page>;
  /** Names a fault that the test brings about on purpose. */
  excuse: (fault: RegExp) => void;
}

export const test = base.extend<Fixtures>({
  otherDevice: async ({ context, newVisitor }, use) => {
    await use(async (options) => {
      const device = await newVisitor(options);
      await device.context().addCookies(await context.cookies());
      await device.goto(TURN);
      if (options?.javaScriptEnabled !== false) await expectAwake(device);
      await typing(device);
      return device;
    });
  },

  excuse: async ({ watchdog: { faults } }, use) => {
    const excused: RegExp[] = [];
    await use((fault) => excused.push(fault));
    faults.splice(0, faults.length, ...faults.filter((fault) => !excused.some((pattern) => pattern.test(fault))));
  },
});

/** With the box for typed orders open. */
export async function openTurn(page: Page): Promise<void> {
  await page.goto(TURN);
  await expectAwake(page);
  await typing(page);
}

/** Cuts an open page off, its stream of news too, which going offline would leave open. Returns what connects it again. */
export async function disconnect(page: Page): Promise<() => Promise<void>> {
  await page.context().setOffline(true);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  return () => page.context().setOffline(false);
}
