// Comfort for the reader: their own time, their own theme, and pages that fit a phone and a screen reader.

import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { button, card, expectNoSidewaysScroll, field, follow, heading, leave, link, open, openTab, panel, press } from "../support/page";
import { DEMO, commit, makeAccount, openStep, play, showStep, signInToDemo, writePost } from "../support/steps";
import { PHONE, expect, test } from "../support/test";

test.use({ demo: true });

test("times are in the browser’s zone, until the account has one", async ({ site, newVisitor }) => {
  const page = await newVisitor({ timezoneId: "Asia/Tokyo" });
  // The demo's day ends at 04:00 UTC.
  const dayEnd = panel(page, "In play").getByRole("time").first();
  await signInToDemo(page, site, "The Dominion");
  await expect(dayEnd).toHaveText(/^Sun,? 3 Jan, 13:00 /);

  await link(page.getByRole("navigation", { name: "Account" }), "dominion").click();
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

/**
 * Unfolds the page and checks it in both schemes. A fault does not stop the test, so that one run lists them all.
 * `part` spares axe the rest of a page that is checked whole elsewhere.
 */
async function inspect(page: Page, part = "html"): Promise<void> {
  await page.evaluate(async () => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    await document.fonts.ready;
  });
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectNoSidewaysScroll(page);
    const { violations } = await new AxeBuilder({ page }).include(part).options({ resultTypes: ["violations"] }).analyze();
    const faults = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target.join(" ")}: ${node.failureSummary ?? ""}`));
    expect.soft(faults, `accessibility of ${page.url()} in the ${colorScheme} scheme`).toEqual([]);
  }
}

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
    const sections = ["", "/posts/welcome-to-galaxy-ii", "/reports", "/reports/2", "/players", "/questions", "/wire"];
    await inspectAll(page, ["/", "/simulator", `${DEMO}/record`, ...sections.map((section) => DEMO + section)]);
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

  test("the five steps of the turn", async ({ site, page }) => {
    await signInToDemo(page, site, "United Kingdom");
    await openStep(page, "Inbox");
    for (const step of ["Inbox", "Collect", "Expand", "Forces", "Review"]) {
      await showStep(page, step);
      await inspect(page, "#step, #steps");
      if (step === "Forces") await expect(button(page, /^Attack with British Navy/)).toBeVisible();
    }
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
    await inspectAll(page, [`${DEMO}/newsroom`]);
    await writePost(page, "Quiet day on Thain", "## Nothing exploded\n\n> Yet.\n\nSee G2-8.3.");
    await press(page, "Preview");
    await inspect(page);
  });

  test("the moderator’s answer", async ({ site, page }) => {
    await signInToDemo(page, site, "moderator");
    await open(page, "Q&A");
    await link(page, "Edit the answer").first().click();
    await expect(heading(page, "Answer a question")).toBeVisible();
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
