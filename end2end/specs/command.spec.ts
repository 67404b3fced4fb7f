// The command screen: a turn in a few taps, by any means and at any size.

import type { Locator, Page } from "@playwright/test";

import { card, choice, dice, draftLines, expectAwake, orders, pressByKeyboard } from "../support/command";
import { step, takeRoutineTurn, totals, type TurnTaken } from "../support/command";
import { LONG_GAME, growEmpire } from "../support/large-empire";
import { button, expectNoSidewaysScroll, field, heading, link, panel } from "../support/page";
import { DEMO, passDays, signInToDemo } from "../support/steps";
import { PHONE, expect, test } from "../support/test";

const MOST_TAPS = 15;
const MOST_WASM_BYTES = 600_000;
const ON_A_PHONE = { viewport: PHONE, hasTouch: true, isMobile: true };
/** Opening the page, and the two presses that commit. */
const PAGE_LOADS = ["Your turn", "Explore all", "End turn"];

const tap = (control: Locator) => control.tap();

function record(what: string, figure: number): void {
  test.info().annotations.push({ type: what, description: String(figure) });
}

function expectFewTaps({ presses }: TurnTaken): void {
  record("taps", presses.length);
  expect(presses.length).toBeLessThanOrEqual(MOST_TAPS);
}

test.describe("an empire of 8 planets and 8 forces", () => {
  test.use({ demo: true });

  test.beforeEach(async ({ site, page }) => {
    await signInToDemo(page, site, "Tharinian Republic");
  });

  async function openTurn(page: Page): Promise<void> {
    await page.goto(`${DEMO}/turn`);
    await expectAwake(page);
  }

  async function expectRoutineOutcome(page: Page, turn: TurnTaken): Promise<void> {
    // From 25, 25 and 10: collect 21, 16 and 31; grow for 24 food; spend every mineral. Shuttles cost 8 science.
    await expect(totals(page)).toHaveText(["22", "41", "0", String(turn.scienceAfterExploring - 8)]);
    await expect(page.getByText("Planets (9)")).toBeVisible();
    for (const fact of [/^Thain\s*population 19/, /^Ithrane\s*population 0/, /^Thain's Crusaders\s*27 units/, /^Shuttles\s*A4/]) {
      await expect(page.getByRole("listitem").filter({ hasText: fact })).toBeVisible();
    }
    await expect(orders(page)).toHaveValue("");
  }

  test.describe("on a phone", () => {
    test.use(ON_A_PHONE);

    test("a routine turn takes at most 15 taps, and only those that commit load a page", async ({ page }) => {
      const turn = await takeRoutineTurn(page, async (control) => {
        await expectNoSidewaysScroll(page);
        await tap(control);
      });
      expectFewTaps(turn);
      expect(turn.navigations).toEqual(PAGE_LOADS);
      await expectRoutineOutcome(page, turn);
    });

    test("the next day, “Same as yesterday” fills the draft and rolls no dice", async ({ site, page }) => {
      await takeRoutineTurn(page, tap);
      await passDays(page, site, 1);
      await openTurn(page);
      await step(page, "Collect").tap();
      await choice(page, "Same as yesterday").tap();

      await expect(orders(page)).toHaveValue(/^(collect .*\n){8}(grow .*\n){8}(explore\n){3}(reinforce .*\n?)+$/);
      await expect(orders(page)).toHaveValue(/^collect 10 minerals from Arisne$/m);
      await expect(draftLines(page).filter({ hasText: "Refused" })).toHaveCount(0);
      await expect(page.getByText("You have not started today’s turn")).toBeVisible();
    });

    test("after missed days, catching up takes one tap", async ({ site, page }) => {
      await passDays(page, site, 3);
      await openTurn(page);
      await expect(page.getByText("You have 3 missed turns")).toBeVisible();
      await choice(page, "Catch up: collect, explore and grow").tap();

      await expect(page.getByText("You have not started today’s turn")).toBeVisible();
      await expect(dice(page)).toHaveCount(9);
      await expect(page.getByRole("listitem").filter({ hasText: /^Thain\s*population 21/ })).toBeVisible();
      await expect(orders(page)).toHaveValue("");
    });
  });

  test("a routine turn can be taken by keyboard alone", async ({ page }) => {
    const keys: number[] = [];
    const turn = await takeRoutineTurn(page, async (control) => keys.push(await pressByKeyboard(control)));
    record("keys", keys.reduce((sum, each) => sum + each));
    expect(turn.navigations).toEqual(PAGE_LOADS);
    await expectRoutineOutcome(page, turn);
  });

  test.describe("with JavaScript off", () => {
    test.use({ ...ON_A_PHONE, javaScriptEnabled: false });

    test("a routine turn takes the same taps", async ({ page }) => {
      const turn = await takeRoutineTurn(page, tap, { hasScripts: false });
      expectFewTaps(turn);
      expect(turn.navigations).toEqual(turn.presses);
      await expectRoutineOutcome(page, turn);
    });
  });

  test("an unavailable choice says why, and links its rule", async ({ page }) => {
    await openTurn(page);
    await step(page, "Forces").click();
    await choice(card(page, "Argonauts"), "Reinforce +10").click();

    const spartans = card(page, "Spartans");
    await expect(choice(spartans, "Reinforce")).toHaveCount(0);
    const reason = spartans.getByRole("paragraph").filter({ hasText: /^Reinforce: / });
    await expect(reason).toContainText("1 mineral");
    await link(reason, /^G2-/).click();
    await expect(page).toHaveURL(new RegExp(`${DEMO}/rules#G2-`));
    await expect(page.locator(":target")).toContainText(/reinforc/i);
    await expect(page.locator(":target")).toBeInViewport();
  });

  test("the review lists what is unused, and leads back to it", async ({ page }) => {
    const unused = page.getByRole("listitem").filter({ has: button(page, /^Go to /) });
    const growth = /^8 planets can still grow: Thain, /;
    const collecting = /^8 planets can still collect: Thain, /;
    const building = /^8 planets can still build/;
    const others = [/^3 explorations left/, /^1 colonization left/, /^1 research project left/, /^1 recon left/, /^6 forces can still act/];
    await openTurn(page);
    await step(page, "Review").click();
    await expect(heading(page, "Still unused")).toBeVisible();
    await expect(unused).toHaveText([collecting, building, growth, ...others]);

    await button(unused.filter({ hasText: growth }), "Go to Expand").click();
    await choice(page, "Grow all").click();
    await step(page, "Review").click();
    await expect(unused).toHaveText([collecting, building, ...others]);
    await expect(page.getByText("Ending the turn commits the 8 orders in your draft.")).toBeVisible();
  });

  test("the engine is at most 600 KB compressed", async ({ page }) => {
    const [response] = await Promise.all([page.waitForResponse(/\/app\.wasm/), openTurn(page)]);
    expect(await response.headerValue("content-encoding")).toMatch(/^(gzip|br)$/);
    const { responseBodySize } = await response.request().sizes();
    record("bytes", responseBodySize);
    expect(responseBodySize).toBeGreaterThan(0);
    expect(responseBodySize).toBeLessThanOrEqual(MOST_WASM_BYTES);
  });
});

test.describe("an empire of 60 planets", () => {
  test.use(ON_A_PHONE);

  test("fits a phone, can be searched, and takes no more taps", async ({ site, page }) => {
    const planets = await growEmpire(site, page.request, 60);
    await page.goto(`${LONG_GAME}/turn`);
    await expectAwake(page);

    await test.step("“Find by name” narrows the cards", async () => {
      const titles = page.locator(".card").getByRole("strong");
      await expect(titles).toHaveCount(60);
      await expectNoSidewaysScroll(page);
      const wanted = planets.at(-1) ?? "";
      await field(page, "Find by name").fill(wanted.toUpperCase());
      await expect(titles).toHaveText(planets.filter((name) => name.toLowerCase().includes(wanted.toLowerCase())));
      await field(page, "Find by name").clear();
      await expect(titles).toHaveCount(60);
    });

    await page.goto(LONG_GAME);
    const turn = await takeRoutineTurn(page, async (control) => {
      await expectNoSidewaysScroll(page);
      await tap(control);
    });
    expectFewTaps(turn);
    expect(turn.navigations).toEqual(PAGE_LOADS);
    await expect(page.getByText("Planets (61)")).toBeVisible();
    await expect(panel(page, "Committed")).toBeVisible();
    await expectNoSidewaysScroll(page);
  });
});
