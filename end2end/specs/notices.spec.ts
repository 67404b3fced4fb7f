// What leaves the site: mail, pushes, webhooks, the calendar and the API, each read by someone else's code.

import { createECDH, createPublicKey, randomBytes, verify } from "node:crypto";
import { mock } from "node:test";

import type { Page } from "@playwright/test";
import ece from "http_ece";
import ICAL from "ical.js";
import { Webhook } from "standardwebhooks";

import { generateClient } from "../support/client";
import { inspect } from "../support/inspect";
import { field, follow, heading, leave, link, open, panel, openMenu, press, unfold } from "../support/page";
import { MailServer, WebServer, headerOf, linkIn } from "../support/receivers";
import type { Site } from "../support/site";
import { DEMO, fill, makeAccount, play, signInToDemo, writePost } from "../support/steps";
import { PHONE, test as base, expect } from "../support/test";

const ADDRESS = "player@example.org";
const PASSWORD = "a few words in a row";
const UNDER_ATTACK = "You are under attack, and must answer.";
const SMALL_PHONE = { width: 320, height: 568 };
const UNAUTHORIZED = 401;
const NOT_FOUND = 404;
const STALE = 409;

interface Fixtures {
  mail: MailServer;
  web: WebServer;
  /** A browser with a profile on disk, since a private window installs nothing. */
  phone: Page;
}

const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  mail: async ({}, use) => {
    const server = new MailServer();
    await server.start();
    await use(server);
    await server.stop();
  },
  // eslint-disable-next-line no-empty-pattern
  web: async ({}, use) => {
    const server = new WebServer();
    await server.start();
    await use(server);
    await server.stop();
  },
  flags: async ({ mail }, use) => {
    await use(["--smtp", mail.url, "--mail-from", "GNN <gnn@example.org>", "--allow-private", "127.0.0.1"]);
  },
  phone: async ({ playwright, launchOptions, watchdog }, use) => {
    const context = await playwright.chromium.launchPersistentContext("", launchOptions);
    await watchdog.watch(context);
    await use(await context.newPage());
    await context.close();
  },
});

test.use({ viewport: PHONE });

const inbox = (page: Page) => link(page.getByRole("navigation", { name: "Site" }), /^Inbox/);
const mailFor = (page: Page, kind: string) => field(page.getByRole("group", { name: kind }), "Mail");
const seconds = (site: Site) => site.now.getTime() / 1000;

async function openAccount(page: Page, tab: string): Promise<void> {
  await page.goto("/account");
  await leave(page, link(page.getByRole("navigation", { name: "Your account" }), tab));
}

/** Leaves the page at the link in the mail, with nothing confirmed yet. */
async function offerAddress(page: Page, mail: MailServer, more: Record<string, string> = {}): Promise<void> {
  await openAccount(page, "Address");
  await fill(page, { "Mail address": ADDRESS, ...more });
  await press(page, "Send a link to confirm it");
  await expect(panel(page, "Your address")).toContainText("Waiting for its link");
  await page.goto(linkIn(await mail.take(ADDRESS), "/confirm/"));
}

async function attackBritain(attacker: Page, site: Site): Promise<void> {
  await signInToDemo(attacker, site, "Tharinian Republic");
  await play(attacker, "attack Great Britain with High Fleet formation 16 frigate");
}

async function publish(reporter: Page, headline: string, text: string): Promise<void> {
  await writePost(reporter, headline, text);
  await press(reporter, "Publish");
  await expect(reporter.getByRole("status")).toHaveText("Published.");
}

test("the pages of an account fit a phone, and pass axe", async ({ site, page }) => {
  await page.goto(site.setupLink);
  await makeAccount(page, "owner", "Become the owner");
  for (const path of ["/inbox", "/account", "/account/address", "/account/sessions", "/account/data", "/account/resets", "/owner", "/owner/site", "/owner/accounts", "/owner/passwords", "/owner/mail"]) {
    await page.goto(path);
    await inspect(page);
  }
});

test("a forgotten password is reset by mail, which signs other browsers out", async ({ site, page: laptop, newVisitor, mail }) => {
  await laptop.goto(site.setupLink);
  await makeAccount(laptop, "owner", "Become the owner");
  await offerAddress(laptop, mail, { "Current password": PASSWORD });
  await inspect(laptop);
  await press(laptop, "Confirm");

  const other = await newVisitor();
  await other.goto("/sign-in");
  await follow(other, "Forgot your password?");
  await inspect(other);
  await field(other, "Account name, or mail address").fill(ADDRESS);
  await press(other, "Mail me a link");
  const reset = linkIn(await mail.take(ADDRESS), "/reset/");
  await other.goto(reset);
  await inspect(other);
  await field(other, "New password").fill("some other words entirely");
  await press(other, "Save password");
  await expect(link(other.getByRole("banner"), "owner")).toBeVisible();
  expect((await other.request.get(reset)).status(), "the link, once used").toBe(NOT_FOUND);

  await laptop.goto("/");
  await leave(laptop, link(laptop.getByRole("banner"), "Sign in"));
  await field(laptop, "Account name, or mail address").fill(ADDRESS);
  await field(laptop, "Password").fill(PASSWORD);
  await press(laptop, "Sign in");
  await expect(laptop.getByRole("alert")).toBeVisible();
  await field(laptop, "Password").fill("some other words entirely");
  await press(laptop, "Sign in");
  await expect(link(laptop.getByRole("banner"), "owner")).toBeVisible();
});

test("the site can be installed", async ({ phone }) => {
  await phone.goto("/");
  const devtools = await phone.context().newCDPSession(phone);
  const { errors, manifest } = await devtools.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  expect(manifest).toMatchObject({ name: "Galaxy", display: "kStandalone" });
  expect((await devtools.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);
});

test.describe("in the middle of a game", () => {
  test.use({ demo: true });

  test("an attack reaches the inbox and the mail, until one click stops the mail", async ({ site, page: defender, newVisitor, mail, request }) => {
    await signInToDemo(defender, site, "United Kingdom");
    await offerAddress(defender, mail);
    await press(defender, "Confirm");
    await expect(defender.getByRole("main")).toContainText(`Mail goes to ${ADDRESS}.`);
    await mailFor(defender, "A status report").selectOption({ label: "In the daily digest" });
    await field(defender, "Quiet from").selectOption({ label: "02:00" });
    await press(defender, "Save choices");
    await expect(defender.getByRole("alert")).toContainText("Quiet hours need a start and a different end");
    await field(defender, "Quiet until").selectOption({ label: "03:00" });
    await press(defender, "Save choices");
    await expect(mailFor(defender, "A status report")).toHaveValue("digest");
    await expect(field(defender, "Quiet until")).toHaveValue("3");
    await leave(defender, inbox(defender));

    await attackBritain(await newVisitor(), site);
    const warning = await mail.take(ADDRESS);
    expect(warning.subject).toBe("Galaxy II: You are under attack, and must answer");
    expect(warning.text).toContain("Time runs out");
    expect(warning.text).not.toMatch(/Great Britain|High Fleet|Tharinian/);

    await defender.goto(DEMO);
    await openMenu(defender);
    await expect(inbox(defender)).toHaveAccessibleName(/^Inbox ?1 unread$/);
    await defender.setViewportSize(SMALL_PHONE);
    await inspect(defender, ".masthead");
    await expect(link(defender.getByRole("banner"), "kingdom")).toBeInViewport({ ratio: 1 });
    await leave(defender, inbox(defender));
    await expect(defender.getByRole("main").getByRole("listitem").first()).toContainText(UNDER_ATTACK);
    await inspect(defender);
    await follow(defender, UNDER_ATTACK);
    await expect(defender).toHaveURL(linkIn(warning, "/turn"));
    await openMenu(defender);
    await expect(inbox(defender)).toHaveAccessibleName("Inbox");

    // As a mail program does it, by RFC 8058: no cookie and no page.
    const stop = linkIn(warning, "/unsubscribe/");
    expect(headerOf(warning, "list-unsubscribe")).toBe(`<${stop}>`);
    expect(headerOf(warning, "list-unsubscribe-post")).toBe("List-Unsubscribe=One-Click");
    await expect(await request.get(stop)).toBeOK();
    await openAccount(defender, "Notices");
    await expect(mailFor(defender, "An attack"), "after the link is only opened").toHaveValue("now");
    await expect(await request.post(stop, { multipart: { "List-Unsubscribe": "One-Click" }, maxRedirects: 0 })).toBeOK();
    await defender.reload();
    await expect(mailFor(defender, "An attack")).toHaveValue("never");
    await expect(mailFor(defender, "A status report")).toHaveValue("never");
  });

  test("a reader subscribes, gets a story, and leaves", async ({ site, page: reader, newVisitor, mail }) => {
    const reporter = await newVisitor();
    await signInToDemo(reporter, site, "reporter");
    await reader.goto(DEMO);
    await follow(reader, "Get the stories by mail");
    await inspect(reader);
    await field(reader, "Your address").fill(ADDRESS);
    await press(reader, "Subscribe");
    await reader.goto(linkIn(await mail.take(ADDRESS), "/subscription/"));
    await inspect(reader);
    await publish(reporter, "Too early", "Nobody has agreed to get this.");
    await press(reader, "Confirm");
    await expect(reader.getByRole("status")).toContainText("You are subscribed.");

    await publish(reporter, "Comet über Axis", "**Nothing** exploded.");
    const story = await mail.take(ADDRESS);
    expect(story.subject).toBe("Galaxy II: Comet über Axis");
    expect(story.html).toContain("<strong>Nothing</strong> exploded.");
    await reader.goto(linkIn(story, "/posts/"));
    await expect(heading(reader, "Comet über Axis")).toBeVisible();

    await reader.goto(linkIn(story, "/unsubscribe/"));
    await inspect(reader);
    await press(reader, "Unsubscribe");
    await expect(heading(reader, "You are unsubscribed")).toBeVisible();
    await inspect(reader);
    const host = await newVisitor();
    await signInToDemo(host, site, "host");
    await host.goto(`${DEMO}/settings/notices`);
    await expect(panel(host, "Mail")).toContainText("0 readers");
  });

  test("an attack is pushed, signed and encrypted, and the service worker shows it", async ({ site, phone, page: attacker, web }) => {
    const [device, authSecret] = [createECDH("prime256v1"), randomBytes(16)];
    const keys = { p256dh: device.generateKeys("base64url"), auth: authSecret.toString("base64url") };
    await phone.context().grantPermissions(["notifications"]);
    await signInToDemo(phone, site, "United Kingdom");
    await openAccount(phone, "Notices");
    // A real subscription would call the browser maker's push service.
    await phone.evaluate((subscription) => {
      PushManager.prototype.subscribe = (options) => {
        sessionStorage.setItem("key", options?.applicationServerKey as string);
        return Promise.resolve({ toJSON: () => subscription } as unknown as PushSubscription);
      };
    }, { endpoint: `${web.origin}/push`, keys });
    await press(phone, "Push to this device");
    await expect(phone.getByText("This device will get your notices.")).toBeVisible();
    await inspect(phone);

    await attackBritain(attacker, site);
    const { headers, body } = await web.take("/push");
    expect(headers).toMatchObject({ "content-encoding": "aes128gcm", urgency: "high" });
    expect(Number(headers.ttl)).toBeGreaterThan(0);

    const [, head = "", claims = "", signature = "", key = ""] = /^vapid t=(.+)\.(.+)\.(.+), k=(.+)$/.exec(headers.authorization ?? "") ?? [];
    const bytes = (text: string) => Buffer.from(text, "base64url");
    expect(key, "the key that the browser subscribed under").toBe(await phone.evaluate(() => sessionStorage.getItem("key")));
    const [x, y] = [1, 33].map((start) => bytes(key).subarray(start, start + 32).toString("base64url"));
    const signer = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
    expect(verify("sha256", Buffer.from(`${head}.${claims}`), { key: signer, dsaEncoding: "ieee-p1363" }, bytes(signature))).toBe(true);
    expect(JSON.parse(bytes(head).toString())).toEqual({ typ: "JWT", alg: "ES256" });
    expect(JSON.parse(bytes(claims).toString())).toEqual({ aud: web.origin, sub: "mailto:gnn@example.org", exp: seconds(site) + 12 * 60 * 60 });

    const data = ece.decrypt(body, { version: "aes128gcm", privateKey: device, authSecret }).toString();
    expect(data).not.toMatch(/Great Britain|High Fleet|Tharinian/);
    const devtools = await phone.context().newCDPSession(phone);
    const registration = new Promise<string>((resolve) => {
      devtools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => {
        for (const { scopeURL, registrationId } of registrations) if (scopeURL === `${site.origin}/`) resolve(registrationId);
      });
    });
    // Chromium forgets a notification if the list is read while it is on its way to the screen.
    const displayed = new Promise<void>((resolve) => {
      devtools.on("BackgroundService.backgroundServiceEventReceived", ({ backgroundServiceEvent }) => {
        if (backgroundServiceEvent.eventName === "Notification displayed") resolve();
      });
    });
    await devtools.send("BackgroundService.setRecording", { service: "notifications", shouldRecord: true });
    await devtools.send("BackgroundService.startObserving", { service: "notifications" });
    await devtools.send("ServiceWorker.enable");
    await devtools.send("ServiceWorker.deliverPushMessage", { origin: site.origin, registrationId: await registration, data });
    await displayed;
    const shown = await phone.evaluate(async () => {
      const notifications = await (await navigator.serviceWorker.ready).getNotifications();
      return notifications.map(({ title, body, data }) => ({ title, body, path: data as unknown }));
    });
    expect(shown).toEqual([{ title: "Galaxy II", body: expect.stringContaining(UNDER_ATTACK), path: `${DEMO}/turn#answer` }]);
  });

  test("a signed webhook fails in the host’s sight, and is verified when sent again", async ({ site, page: host, newVisitor, web }) => {
    await signInToDemo(host, site, "host");
    await open(host, "Host’s desk");
    await follow(host, "Notices");
    await field(host, "Kind").selectOption({ label: "Signed JSON" });
    await field(host, "Address").fill(`${web.origin}/hook`);
    await press(host, "Add webhook");
    await unfold(host, "Signing secret");
    const secret = await field(host, "Signing secret").inputValue();

    web.status = 503;
    const reporter = await newVisitor();
    await signInToDemo(reporter, site, "reporter");
    await publish(reporter, "Comet über Axis", "Nothing exploded.");
    const failed = await web.take("/hook");
    await expect(async () => {
      await host.reload();
      expect(await panel(host, "Not delivered").allInnerTexts()).toEqual([expect.stringContaining("503")]);
    }).toPass({ intervals: [250], timeout: 15_000 });
    await inspect(host);

    web.status = 204;
    await press(host, "Try them again now");
    const { headers, body } = await web.take("/hook");
    expect(headers["webhook-id"], "the id by which a receiver knows a repeat").toBe(failed.headers["webhook-id"]);
    const verified = (payload: string) => {
      // The library refuses a timestamp far from its own clock, so it is lent the site's.
      const clock = mock.method(Date, "now", () => site.now.getTime());
      try {
        return new Webhook(secret).verify(payload, headers as Record<string, string>);
      } finally {
        clock.mock.restore();
      }
    };
    expect(verified(body.toString())).toMatchObject({ type: "post.published", data: { campaign: "galaxy-ii", title: "Comet über Axis" } });
    expect(() => verified(body.toString().replace("Comet", "Rocket"))).toThrow("No matching signature");
  });

  test("a calendar app reads each deadline, until the link is turned off", async ({ site, page: defender, newVisitor, request }) => {
    await signInToDemo(defender, site, "United Kingdom");
    const state = defender.getByRole("complementary", { name: "The state of the game" });
    const dayEnd = new Date((await state.getByRole("time").first().getAttribute("datetime")) ?? "");
    await openAccount(defender, "Notices");
    await press(defender, "Make a calendar link");
    const feed = await field(defender, "Your calendar’s link").inputValue();
    await inspect(defender, "main > div > section:last-child");
    await attackBritain(await newVisitor(), site);

    const response = await request.get(feed);
    expect(response.headers()["content-type"]).toMatch(/^text\/calendar/);
    expect(await response.text()).not.toMatch(/Great Britain|High Fleet|Tharinian/);
    const events = ICAL.Component.fromString(await response.text()).getAllSubcomponents("vevent").map((event) => new ICAL.Event(event));
    const timesOf = (what: string) => events.filter(({ summary }) => summary === `Galaxy II: ${what}`).map(({ startDate }) => startDate.toJSDate());
    expect(timesOf("the turn closes")).toEqual(Array.from({ length: 14 }, (_, day) => new Date(dayEnd.getTime() + day * 24 * 60 * 60 * 1000)));
    expect(new Set(events.map(({ uid }) => uid)).size).toBe(events.length);
    await leave(defender, inbox(defender));
    const answerBy = await defender.getByRole("listitem").filter({ hasText: UNDER_ATTACK }).getByRole("time").first().getAttribute("datetime");
    expect(timesOf("last moment to answer an attack")).toEqual([new Date(answerBy ?? "")]);

    await openAccount(defender, "Notices");
    await press(defender, "Turn it off");
    expect((await request.get(feed)).status()).toBe(NOT_FOUND);
  });

  test("a client generated from the OpenAPI document plays a turn, once", async ({ site, page: player, request }, testInfo) => {
    await signInToDemo(player, site, "The Dominion");
    await openAccount(player, "API tokens");
    await field(player, "Name").fill("laptop");
    await field(player, "Commit orders, and see what comes of them").check();
    await press(player, "Make token");
    const token = await field(player, "Your new token").inputValue();
    await inspect(player);

    const playTurn = await generateClient(site.origin, testInfo.outputPath("client"));
    const orders = ["grow Axis", "explore", "end"];
    const turn = await playTurn(site.origin, token, orders.join("\n"), "grow Axis\ngrow Axis");
    const revision = Number(turn.before?.revision) + 1;
    expect(turn).toMatchObject({
      before: { empire: "The Dominion", hasTurn: true },
      illegal: { isLegal: false, verdicts: ["legal", "G2-4.5"] },
      legal: { isLegal: true, verdicts: ["legal", "legal", "legal"] },
      first: { committed: orders, notices: expect.arrayContaining([expect.stringContaining("Axis")]), revision, isReplay: false },
      repeat: { ...turn.first, isReplay: true },
      underAnotherKey: { problem: STALE },
      after: { hasTurn: false, revision },
    });
    await player.goto(`${DEMO}/turn`);
    await expect(player.getByText("You have ended today’s turn")).toBeVisible();

    await openAccount(player, "API tokens");
    expect(await player.content()).not.toContain(token);
    await press(player, "Revoke");
    expect((await request.get("/api/v1/me", { headers: { Authorization: `Bearer ${token}` } })).status()).toBe(UNAUTHORIZED);
  });
});
