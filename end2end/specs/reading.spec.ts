// Comfort for the reader: their own time, their own theme, and light pages that fit a phone, a printer and a screen reader.

import type { Page, Request } from "@playwright/test";

import { showForce, showList, showPlanet } from "../support/command";
import { inspect } from "../support/inspect";
import { button, card, field, follow, heading, leave, link, open, openTab, panel, press } from "../support/page";
import { DEMO, commit, makeAccount, openChart, play, previewImport, signInToDemo, tipOffBattle, writePost } from "../support/steps";
import { PHONE, expect, test } from "../support/test";

test.use({ demo: true });

const MOST_BYTES = 50_000;
const STORY = `${DEMO}/posts/republic-blockades-three-worlds-praetorians-turn-up-at-traxo`;
/** The blog's kinds of page, each with what makes it a fair sample. */
const BLOG = Object.entries({
  [DEMO]: ".lead img",
  [STORY]: "main:has(.post img) .comment",
  [`${DEMO}/posts/dominion-finds-spies-in-its-fleet-sends-bill`]: ".post .chart-key",
  [`${DEMO}/posts/concerning-the-quiet-at-thain`]: ".post.dispatch",
  [`${DEMO}/pages/about-the-gnn`]: ".post .prose",
  [`${DEMO}/archive`]: ".chips",
  [`${DEMO}/archive/2026-12`]: ".teaser",
  [`${DEMO}/tags/war`]: ".teaser",
  [`${DEMO}/authors/tharinian`]: ".teaser",
  [`${DEMO}/search?q=fleet`]: ".hit mark",
  [`${DEMO}/empires/1`]: ".chart-key",
  [`${DEMO}/reports/2`]: ".chart-key",
});

test("times are in the browser’s zone, until the account has one", async ({ site, newVisitor }) => {
  const page = await newVisitor({ timezoneId: "Asia/Tokyo" });
  // The demo's day ends at 04:00 UTC.
  const dayEnd = panel(page, "In play").getByRole("time").first();
  await signInToDemo(page, site, "The Dominion");
  await expect(dayEnd).toHaveText(/^Sun,? 3 Jan, 13:00 /);

  await link(page.getByRole("navigation", { name: "Site" }), "dominion").click();
  await field(page, "Show times in").selectOption("America/New_York");
  await press(page, "Save time zone");
  await page.goto(DEMO);
  await expect(dayEnd).toHaveText("Sat 2 Jan, 23:00 EST");
});

test("the theme button changes the colours, and the choice is kept", async ({ page }) => {
  const body = page.locator("body");
  await page.emulateMedia({ colorScheme: "light" });
  await page.goto(DEMO);
  const inkOnLight = await body.evaluate((element) => getComputedStyle(element).color);

  await button(page, "Dark theme").click();
  await expect(body).not.toHaveCSS("color", inkOnLight);
  await open(page, "Reports");
  await expect(body).not.toHaveCSS("color", inkOnLight);

  await button(page, "Light theme").click();
  await expect(body).toHaveCSS("color", inkOnLight);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.reload();
  await expect(body).toHaveCSS("color", inkOnLight);
});

// The watchdog fails a request to any other origin.
test("the blog’s pages load no wasm and weigh at most 50 KB", async ({ site, page, context }) => {
  // A player is sent all that a guest is, and the comment forms.
  await signInToDemo(page, site, "The Dominion");
  await page.waitForLoadState("networkidle");
  const devtools = await context.newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.setCacheDisabled", { cacheDisabled: true });
  const requests: Request[] = [];
  page.on("request", (request) => requests.push(request));

  for (const [path, part] of BLOG) {
    requests.length = 0;
    await page.goto(path, { waitUntil: "networkidle" });
    await expect(page.locator(part).first()).toBeVisible();
    expect.soft(requests.map((request) => request.url()).filter((url) => url.includes(".wasm")), `wasm in ${path}`).toEqual([]);
    const counted = requests.filter((request) => !["image", "font"].includes(request.resourceType()));
    expect(counted.map((request) => request.resourceType())).toEqual(expect.arrayContaining(["document", "stylesheet", "script"]));
    const sizes = await Promise.all(counted.map((request) => request.sizes()));
    const bytes = sizes.reduce((sum, size) => sum + size.responseHeadersSize + size.responseBodySize, 0);
    expect.soft(bytes, `bytes sent for ${path}`).toBeLessThanOrEqual(MOST_BYTES);
  }
});

test("a story prints without the navigation or the forms", async ({ site, page }) => {
  await signInToDemo(page, site, "The Dominion");
  await page.goto(STORY);
  await expect(page.getByRole("navigation", { name: "Campaign" })).toBeVisible();
  await expect(field(page, "Your comment")).toBeVisible();

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await expect(page.getByRole("button")).toHaveCount(0);
  await expect(field(page, "Your comment")).toBeHidden();
  await expect(heading(page, /^Republic blockades three worlds/)).toBeVisible();
  await expect(page.getByRole("article").getByRole("img").first()).toBeVisible();
});

async function inspectAll(page: Page, paths: string[]): Promise<void> {
  for (const path of paths) {
    await page.goto(path);
    await inspect(page);
  }
}

test.describe("on a phone, in light and dark, no overflow or serious axe fault in", () => {
  test.use({ viewport: PHONE });
  test.slow();

  test("a guest’s reading", async ({ page }) => {
    const sections = ["/posts/welcome-to-galaxy-ii", "/reports", "/players", "/questions", "/wire"];
    await inspectAll(page, ["/", "/simulator", `${DEMO}/record`, ...sections.map((section) => DEMO + section)]);
  });

  test("the blog", async ({ page }) => {
    await inspectAll(page, BLOG.map(([path]) => path));
  });

  test("the rulebook", async ({ page }) => {
    await inspectAll(page, [`${DEMO}/rules`, "/rulesets/galaxy-ii"]);
  });

  test("the ways in", async ({ site, page, watchdog }) => {
    watchdog.allowNotFound("/nowhere");
    await inspectAll(page, ["/nowhere", "/sign-in", "/register", site.signInLink("host"), site.setupLink]);
    await makeAccount(page, "owner", "Become the owner");
    await inspectAll(page, ["/account", "/campaigns/new", `${DEMO}/join`]);
  });

  test("a player’s pages", async ({ site, page }) => {
    await signInToDemo(page, site, "The Dominion");
    await inspectAll(page, [`${DEMO}/turn/log`, `${DEMO}/join`, `${DEMO}/questions`]);
    await commit(page, "grow Axis", "grow Axis", "explore", "colonize Nowhere");
    await expect(page.getByRole("alert").filter({ hasText: "was refused" })).toBeVisible();
    await inspect(page);
  });

  test("the turn’s lists and cards", async ({ site, page }) => {
    await signInToDemo(page, site, "United Kingdom");
    await openChart(page);
    for (const list of ["Planets", "Forces", "Empire", "Rivals"]) {
      await showList(page, list);
      await inspect(page, "#drawer");
    }
    await showPlanet(page, "India");
    await inspect(page, "#drawer");
    await showForce(page, "British Navy");
    await inspect(page, "#drawer");
    await expect(button(page, /^Attack with British Navy/)).toBeVisible();
  });

  test("diplomacy, intelligence, technology and history", async ({ site, page }) => {
    await signInToDemo(page, site, "Tharinian Republic");
    await openTab(page, "Diplomacy");
    await leave(page, link(panel(page, "Make an offer"), "The Dominion"));
    await expect(card(page, "Trade with The Dominion")).toBeVisible();
    await inspect(page);
    await field(page, "The Dominion").check();
    await field(page, "Message").fill(`Our terms are at ${"long".repeat(30)}.`);
    await press(page, "Send");
    await expect(heading(page, "With The Dominion")).toBeVisible();
    await inspect(page);
    for (const tab of ["Technology", "History", "Intelligence"]) {
      await openTab(page, tab);
      await inspect(page);
    }
    await leave(page, link(page, "The Dominion").first());
    await inspect(page);
  });

  test("the record of a finished game", async ({ site, page, newVisitor }) => {
    for (const empire of ["The Dominion", "Fred's", "Mykonian", "Praetorian", "Tharinian", "United Kingdom"]) {
      const player = await newVisitor({ javaScriptEnabled: false });
      await signInToDemo(player, site, empire);
      await player.goto(`${DEMO}/turn/diplomacy`);
      await player.getByText("Vote…").click();
      await press(player, /^Vote for a draw/);
    }
    await page.goto(`${DEMO}/record`);
    await page.getByText("Check the dice", { exact: true }).last().click();
    await expect(link(page, "Download the record")).toBeVisible();
    await inspect(page);
  });

  test("an attack and its battle", async ({ site, page, newVisitor }) => {
    const attacker = await newVisitor();
    await signInToDemo(attacker, site, "Tharinian Republic");
    await play(attacker, "attack Great Britain with High Fleet formation 16 frigate");
    await signInToDemo(page, site, "United Kingdom");
    await open(page, "Your turn");
    await expect(heading(page, "You are under attack")).toBeVisible();
    await inspect(page);
    await press(page, /^Defend with British Navy/);
    await expect(page.getByText("The working")).toBeVisible();
    await inspect(page, "#latest");
    await follow(page, "The battle report");
    await inspect(page);
  });

  test("the reporter’s pages", async ({ site, page }) => {
    await signInToDemo(page, site, "reporter");
    await inspectAll(page, [`${DEMO}/newsroom`, `${DEMO}/newsroom/leads`]);
    await writePost(page, "Quiet day on Thain", "## Nothing exploded\n\n> Yet.\n\nSee G2-8.3.");
    await expect(heading(page.getByRole("region", { name: "Preview" }), "Nothing exploded")).toBeVisible();
    await inspect(page);
    await press(page, "Save draft");
    await field(page, "Text").fill("## Something exploded");
    await press(page, "Save draft");
    await follow(page, "Revisions");
    await expect(page.getByRole("deletion").first()).toBeVisible();
    await inspect(page);
  });

  test("a member’s comment forms, the press office and the tip box", async ({ site, page, newVisitor }) => {
    await signInToDemo(page, site, "The Dominion");
    await page.goto(STORY);
    await inspect(page, "#comments");
    await tipOffBattle(page, `See ${"long".repeat(30)}.`);
    await expect(page.getByRole("alert")).toContainText("would give you away");
    await inspect(page);
    await press(page, "Send the tip anyway");
    await inspect(page, ".tip");

    const reporter = await newVisitor();
    await signInToDemo(reporter, site, "reporter");
    await inspectAll(reporter, [`${DEMO}/newsroom/tips`]);
    await press(reporter, "Start a draft");
    await inspect(reporter, "#preview");
  });

  test("the blog’s settings, and an import", async ({ site, page }) => {
    await signInToDemo(page, site, "host");
    await inspectAll(page, [`${DEMO}/settings/blog`, `${DEMO}/settings/import`]);
    await previewImport(page, "wordpress-1.2.xml");
    await inspect(page);
    await press(page, "Import it");
    await expect(heading(page, "The import is done")).toBeVisible();
    await page.waitForLoadState();
    await inspect(page);
  });

  test("the moderator’s answer", async ({ site, page }) => {
    await signInToDemo(page, site, "moderator");
    await open(page, "Q&A");
    await link(page, "Edit the answer").first().click();
    await expect(button(page, "Save the correction")).toBeVisible();
    await inspect(page);
  });

  test("the host’s desk, and an invitation", async ({ site, page, newVisitor }) => {
    await signInToDemo(page, site, "host");
    await inspectAll(page, ["", "/calendar", "/rules", "/campaign"].map((tab) => `${DEMO}/settings${tab}`));
    await follow(page, "People");
    await press(page, "Make an invite link");
    await inspect(page);
    await inspectAll(await newVisitor(), [await field(page, "Link for Invitation").inputValue()]);
  });
});
