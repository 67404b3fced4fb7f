// What a lost connection, a lost session or a lost push subscription must not cost, or hide.

import { createECDH, randomBytes } from "node:crypto";

import type { Page, Worker } from "@playwright/test";

import { button, field, follow, heading, open, panel, press, unfold } from "../support/page";
import { WebServer } from "../support/receivers";
import { DEMO, fill, signInToDemo, writePost } from "../support/steps";
import { PHONE, test as base, expect } from "../support/test";

const HEADLINE = "Comet over Axis";
const EDITOR = "**/newsroom/**";
const NOTICES = "/account/notices";
const TURN_ON = "Push to this device";
const STOPPED = "Pushes to this device have stopped";

interface Fixtures {
  web: WebServer;
  /** A browser with a profile on disk, since a private window takes no pushes. */
  phone: Page;
  /** Names a fault that the test brings about on purpose. */
  excuse: (fault: RegExp) => void;
}

const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  web: async ({}, use) => {
    const server = new WebServer();
    await server.start();
    await use(server);
    await server.stop();
  },
  phone: async ({ playwright, launchOptions, watchdog }, use) => {
    const context = await playwright.chromium.launchPersistentContext("", launchOptions);
    await watchdog.watch(context);
    await context.grantPermissions(["notifications"]);
    await use(await context.newPage());
    await context.close();
  },
  excuse: async ({ watchdog: { faults } }, use) => {
    const excused: RegExp[] = [];
    await use((fault) => excused.push(fault));
    faults.splice(0, faults.length, ...faults.filter((fault) => !excused.some((pattern) => pattern.test(fault))));
  },
});

test.use({ demo: true, viewport: PHONE, flags: ["--allow-private", "127.0.0.1"] });

test.describe("the editor", () => {
  const text = (page: Page) => field(page, "Text");
  const status = (page: Page) => page.locator("#save-status");
  const warning = (page: Page) => page.getByRole("alert");

  async function expectPublishedOnce(page: Page, words: string): Promise<void> {
    await expect(page.getByRole("status")).toHaveText("Published.");
    await expect(page.getByRole("article")).toContainText(words);
    await open(page, "Newsroom");
    await expect(page.getByRole("link", { name: HEADLINE, exact: true })).toHaveCount(1);
  }

  async function reopen(page: Page): Promise<void> {
    await open(page, "Newsroom");
    await follow(page, HEADLINE);
    await expect(heading(page, "Edit post")).toBeVisible();
  }

  test.beforeEach(async ({ site, page }) => {
    await signInToDemo(page, site, "reporter");
    await writePost(page, HEADLINE, "Nothing exploded.");
    await expect(status(page)).toHaveText("Draft saved.");
  });

  test("Publish while offline keeps the text, and says that nothing was sent", async ({ page, context, watchdog }) => {
    watchdog.allowOffline();
    await context.setOffline(true);
    await text(page).fill("Everything exploded.");
    await button(page, "Publish").click();
    await expect(warning(page)).toContainText("You were offline, so nothing was sent.");
    await expect(warning(page)).toBeInViewport();
    await expect(text(page)).toHaveValue("Everything exploded.");

    await context.setOffline(false);
    await expect(status(page)).toHaveText("Draft saved.");
    await expect(warning(page), "a saved draft is still not published").toContainText("press “Publish” again");
    await press(page, "Publish");
    await expectPublishedOnce(page, "Everything exploded.");
  });

  for (const failure of ["the request is lost", "a proxy answers 502", "the answer is lost"]) {
    test(`Publish keeps the text when the browser is online and ${failure}`, async ({ page, excuse }) => {
      excuse(/net::ERR_CONNECTION_RESET|^502: POST/);
      await page.route(EDITOR, async (route) => {
        if (new URLSearchParams(route.request().postData() ?? "").get("do") !== "publish") return route.continue();
        if (failure === "a proxy answers 502") return route.fulfill({ status: 502, body: "Bad Gateway" });
        if (failure === "the answer is lost") await route.fetch();
        return route.abort("connectionreset");
      });
      await text(page).fill("Everything exploded.");
      await button(page, "Publish").click();
      await expect(warning(page)).toContainText("The site did not answer, so that may not have gone through.");
      await expect(text(page)).toHaveValue("Everything exploded.");

      await page.unrouteAll();
      await press(page, "Publish");
      await expectPublishedOnce(page, "Everything exploded.");
    });
  }

  test("Publish keeps the text when the session has ended", async ({ page, context, excuse }) => {
    excuse(/^403: POST/);
    await context.clearCookies();
    await text(page).fill("Everything exploded.");
    await button(page, "Publish").click();
    await expect(warning(page)).toContainText("Nothing was changed. You are signed out");
    await expect(text(page)).toHaveValue("Everything exploded.");
  });

  test("Unpublish while offline keeps an edit too", async ({ page, context, watchdog }) => {
    await press(page, "Publish");
    await reopen(page);
    watchdog.allowOffline();
    await context.setOffline(true);
    await text(page).fill("Everything exploded.");
    await unfold(page, "Unpublish");
    await button(page, "Unpublish it").click();
    await expect(warning(page)).toContainText("You were offline, so nothing was sent.");
    await expect(text(page)).toHaveValue("Everything exploded.");
  });

  test("an edit of a published post waits with every field, and the writer is told", async ({ page, newVisitor }) => {
    await press(page, "Publish");
    const reader = await newVisitor();
    await reader.goto(page.url());
    await reopen(page);
    await unfold(page, "Summary, tags and byline");
    const edit = { Text: "Everything exploded.", Summary: "A correction", Tags: "comets", "Pen name": "Stargazer" };
    await fill(page, edit);
    await field(page, "Close comments").check();
    await expect(status(page)).toContainText("Readers will not see your edit until you press “Update the post”.");
    await reader.reload();
    await expect(reader.getByRole("article").first()).toContainText("Nothing exploded.");

    await page.reload();
    for (const [label, value] of Object.entries(edit)) await expect(field(page, label)).toHaveValue(value);
    await expect(field(page, "Close comments")).toBeChecked();
    await press(page, "Update the post");
    await reader.reload();
    await expect(reader.getByRole("article").first()).toContainText("A correction");
  });

  test("a new time for a scheduled post waits as an edit", async ({ page }) => {
    await unfold(page, "Publish later");
    await field(page, "Publish at").fill("2027-01-09T18:00");
    await press(page, "Schedule");
    await reopen(page);
    await field(page, "Publish at").fill("2027-01-10T09:30");
    await expect(status(page)).toContainText("Readers will not see your edit until you press “Update the scheduled post”.");

    await page.reload();
    await expect(field(page, "Publish at")).toHaveValue("2027-01-10T09:30");
  });
});

test.describe("pushes", () => {
  interface Subscription {
    endpoint: string;
    keys: { p256dh: string; auth: string };
  }

  const pushes = (page: Page) => panel(page, "On your phone");
  const devices = (page: Page) => pushes(page).getByRole("listitem");
  let worker: Worker;
  let first: Subscription;
  let second: Subscription;

  const subscriptionAt = (endpoint: string): Subscription => ({
    endpoint,
    keys: { p256dh: createECDH("prime256v1").generateKeys("base64url"), auth: randomBytes(16).toString("base64url") },
  });

  /** From the next page on. A real subscription would call the browser maker's push service. */
  async function holdSubscription(phone: Page, subscription: Subscription): Promise<void> {
    await phone.addInitScript((held) => {
      const answer = () => Promise.resolve({ endpoint: held.endpoint, toJSON: () => held } as unknown as PushSubscription);
      PushManager.prototype.subscribe = PushManager.prototype.getSubscription = answer;
    }, subscription);
  }

  /** Fires the event as browsers may, without the old subscription. Returns the keys subscribed under, and the notifications shown. */
  function changeSubscription(next: Subscription, isOffline = false) {
    return worker.evaluate(async ({ next, isOffline }) => {
      const seen = { keys: [] as unknown[], shown: [] as string[] };
      PushManager.prototype.subscribe = (options) => {
        seen.keys.push(options?.applicationServerKey);
        return Promise.resolve({ endpoint: next.endpoint, toJSON: () => next } as unknown as PushSubscription);
      };
      ServiceWorkerRegistration.prototype.showNotification = (title) => Promise.resolve(void seen.shown.push(title));
      if (isOffline) self.fetch = () => Promise.reject(new TypeError("Failed to fetch"));
      const work: Promise<unknown>[] = [];
      self.dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), { waitUntil: (more: Promise<unknown>) => work.push(more) }));
      await Promise.all(work);
      return seen;
    }, { next, isOffline });
  }

  test.beforeEach(async ({ site, phone, web }) => {
    [first, second] = [subscriptionAt(`${web.origin}/first`), subscriptionAt(`${web.origin}/second`)];
    await holdSubscription(phone, first);
    await signInToDemo(phone, site, "United Kingdom");
    await phone.goto(NOTICES);
    [worker] = await Promise.all([phone.context().waitForEvent("serviceworker"), press(phone, TURN_ON)]);
    await expect(devices(phone)).toHaveCount(1);
  });

  test("a subscription that the browser changes takes the old one’s place", async ({ phone, web }) => {
    const key = await pushes(phone).getAttribute("data-key");
    await phone.goto(DEMO);
    expect(await changeSubscription(second)).toEqual({ keys: [key], shown: [] });

    await holdSubscription(phone, second);
    await phone.goto(NOTICES);
    await expect(devices(phone)).toHaveCount(1);
    await expect(pushes(phone)).toContainText("Pushes are on for this device");
    await expect(button(phone, TURN_ON)).toBeHidden();
    await press(phone, "Send a test");
    await web.take("/second");
  });

  test("a change that cannot be registered is announced, and one press mends it", async ({ phone, web }) => {
    expect((await changeSubscription(second, true)).shown).toEqual([STOPPED]);

    await holdSubscription(phone, second);
    await phone.goto(NOTICES);
    await expect(pushes(phone)).toContainText("Pushes are off for this device.");
    await press(phone, TURN_ON);
    await expect(devices(phone)).toHaveCount(1);
    await press(phone, "Send a test");
    await web.take("/second");
  });

  test("a device that was removed does not add itself again", async ({ phone }) => {
    await press(phone, "Remove");
    await expect(pushes(phone)).toContainText("Pushes are off for this device.");
    expect(await changeSubscription(second)).toEqual({ keys: [], shown: [STOPPED] });
    await phone.reload();
    await expect(devices(phone)).toHaveCount(0);
  });

  test("the next person at a device is not subscribed unasked", async ({ site, phone }) => {
    await press(phone, "Sign out");
    expect(await changeSubscription(second), "while signed out").toEqual({ keys: [], shown: [] });
    await signInToDemo(phone, site, "Tharinian Republic");
    expect((await changeSubscription(second)).keys).toEqual([]);
    await phone.goto(NOTICES);
    await expect(pushes(phone)).toContainText("Pushes are off for this device.");
    await expect(devices(phone)).toHaveCount(0);
  });

  test("after signing out and in, the page says that pushes are off, and turns them on", async ({ phone, web }) => {
    const password = "a few words in a row";
    await phone.goto("/account");
    await field(phone, "New password").fill(password);
    await press(phone, "Save password");
    // A new password removes devices by itself, which is not what is tested here.
    await phone.goto(NOTICES);
    await press(phone, TURN_ON);
    await expect(devices(phone)).toHaveCount(1);
    await press(phone, "Sign out");
    await phone.goto("/sign-in");
    await fill(phone, { "Account name, or mail address": "kingdom", Password: password });
    await press(phone, "Sign in");

    await phone.goto(NOTICES);
    await expect(pushes(phone)).toContainText("Pushes are off for this device.");
    await expect(devices(phone)).toHaveCount(0);
    await press(phone, TURN_ON);
    await expect(pushes(phone)).toContainText("Pushes are on for this device");
    await press(phone, "Send a test");
    await web.take("/first");
  });
});
