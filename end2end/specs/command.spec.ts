// The command screen: a turn in a few taps, by any means and at any size.

import type { Locator, Page } from "@playwright/test";

import { card, chart, choice, dice, draftLines, drawer, expectAwake, mark, nextStep, orders, pressByKeyboard, row } from "../support/command";
import { showForce, showList, skipTo, takeRoutineTurn, totals, typing, type TurnTaken } from "../support/command";
import { inspect } from "../support/inspect";
import { LONG_GAME, growEmpire } from "../support/large-empire";
import { button, expectNoSidewaysScroll, field, link, panel } from "../support/page";
import { DEMO, passDays, play, signInToDemo } from "../support/steps";
import { expect, test } from "../support/test";

/** One of them opens the page. */
const MOST_TAPS = 8;
const MOST_KEYS = 25;
const MOST_WASM_BYTES = 600_000;
const ON_A_PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
/** The two presses that commit. */
const PAGE_LOADS = ["Explore all", "End turn"];

/** Each step's button stands where the last one did, so a quicker tap would be taken for half of a double one. */
async function tap(control: Locator): Promise<void> {
  await expect(control.page().locator("html")).not.toHaveClass(/settling/);
  await control.tap();
}

function record(what: string, figure: number): void {
  test.info().annotations.push({ type: what, description: String(figure) });
}

function expectFewTaps({ presses }: TurnTaken): void {
  record("taps", presses.length + 1);
  expect(presses.length + 1).toBeLessThanOrEqual(MOST_TAPS);
}

test.describe("an empire of 8 planets and 8 forces", () => {
  test.use({ demo: true });

  test.beforeEach(async ({ site, page }) => {
    await signInToDemo(page, site, "Tharinian Republic");
    await page.goto(`${DEMO}/turn`);
  });

  async function openTurn(page: Page): Promise<void> {
    await page.goto(`${DEMO}/turn`);
    await expectAwake(page);
  }

  async function expectRoutineOutcome(page: Page, turn: TurnTaken): Promise<void> {
    // From 25, 25 and 10: collect 21, 16 and 31; grow nine planets for 27 food; spend every mineral. The cheapest technology, Cruiser, costs 1 science.
    await expect(totals(page)).toHaveText(["19", "41", "0", String(turn.scienceAfterExploring - 1)]);
    await expect(link(page, "Planets (9)")).toBeVisible();
    for (const fact of ["Thain, population 19", "Ithrane, population 1", "Thain's Crusaders, 27 units"]) await expect(mark(page, fact)).toBeAttached();
    await expect(panel(page, "Committed")).toContainText("Cruiser");
    await expect(orders(page)).toHaveValue("");
  }

  test.describe("on a phone", () => {
    test.use(ON_A_PHONE);

    test("the chart, the resources and the next step are all on the first screen", async ({ page }) => {
      await expectAwake(page);
      for (const part of [chart(page), totals(page).last(), page.locator("#day"), nextStep(page)]) await expect(part).toBeInViewport({ ratio: 1 });
      const [sky, step] = [await chart(page).boundingBox(), await nextStep(page).boundingBox()];
      expect((sky?.y ?? NaN) + (sky?.height ?? NaN), "the foot of the chart").toBeLessThan(step?.y ?? NaN);
      for (const planet of ["Thain", "Arisne", "Khalen", "Antioch", "Midgard", "Texla", "Kythene", "Aethlon"]) await expect(mark(page, planet)).toBeInViewport();
      await inspect(page);
    });

    test("a tap on a planet or a force opens what it can do, and it stays in sight", async ({ page }) => {
      await expectAwake(page);
      await mark(page, "Midgard").tap();
      await choice(card(page, "Midgard"), "Collect 5 energy").tap();
      await expect(mark(page, "Midgard, population \\d+, has worked today")).toBeAttached();
      const [planet, cover] = [await mark(page, "Midgard").boundingBox(), await drawer(page).boundingBox()];
      expect(planet?.y, "the planet, above its card").toBeLessThan((cover?.y ?? NaN) - 30);

      await link(drawer(page), "Close").tap();
      await button(page, "Show all").tap();
      await mark(page, "Thain's Crusaders").tap();
      await choice(card(page, "Thain's Crusaders"), "Reinforce +5").tap();
      await expect(mark(page, "Thain's Crusaders, 25 units")).toBeAttached();
      await expect(orders(page)).toHaveValue(/^collect 5 energy from Midgard\nreinforce .* with 5$/);
    });

    test("a routine turn takes at most 8 taps, and only those that commit load a page", async ({ page }) => {
      await expectAwake(page);
      const turn = await takeRoutineTurn(page, async (control) => {
        await expectNoSidewaysScroll(page);
        await tap(control);
      });
      expectFewTaps(turn);
      expect(turn.navigations).toEqual(PAGE_LOADS);
      await expectRoutineOutcome(page, turn);
    });

    test("the next day, “Same as yesterday” fills the draft and rolls no dice", async ({ site, page }) => {
      await expectAwake(page);
      await takeRoutineTurn(page, tap);
      await passDays(page, site, 1);
      await openTurn(page);
      await link(nextStep(page), "Other ways").tap();
      await choice(page, "Same as yesterday").tap();
      await link(drawer(page), "Close").tap();
      await typing(page);

      await expect(orders(page)).toHaveValue(/^(collect .*\n){8}(grow .*\n){8}(explore\n){3}grow Ithrane\n(reinforce .*\n?)+$/);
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
      await expect(mark(page, "Thain, population 21")).toBeAttached();
      await expect(orders(page)).toHaveValue("");
    });
  });

  test("a routine turn takes at most 25 keys", async ({ page }) => {
    await expectAwake(page);
    const keys: number[] = [];
    const turn = await takeRoutineTurn(page, async (control) => keys.push(await pressByKeyboard(control)));
    const total = keys.reduce((sum, each) => sum + each);
    record("keys", total);
    expect(total).toBeLessThanOrEqual(MOST_KEYS);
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
    await choice(await showForce(page, "Argonauts"), "Reinforce +10").click();

    const spartans = await showForce(page, "Spartans");
    await expect(choice(spartans, "Reinforce")).toHaveCount(0);
    const reason = spartans.getByRole("paragraph").filter({ hasText: /^Reinforce: / });
    await expect(reason).toContainText("1 mineral");
    await link(reason, /^G2-/).click();
    await expect(page).toHaveURL(new RegExp(`${DEMO}/rules#G2-`));
    await expect(page.locator(":target")).toContainText(/reinforc/i);
    await expect(page.locator(":target")).toBeInViewport();
  });

  test("the last step lists what is unused, and leads back to it", async ({ page }) => {
    const unused = drawer(page).locator("a.card");
    const growth = /^8 planets can still grow: Thain, /;
    const collecting = /^8 planets can still collect: Thain, /;
    const building = /^8 planets can still build/;
    const others = [/^3 explorations left/, /^1 colonization left/, /^1 research project left/, /^1 recon left/, /^6 forces can still act/];
    await openTurn(page);
    await skipTo(page, "End turn");
    await link(nextStep(page), "See what is unused").click();
    await expect(unused).toHaveText([collecting, building, growth, ...others]);

    await unused.filter({ hasText: growth }).click();
    await choice(drawer(page), "Grow all").click();
    await link(nextStep(page), "See what is unused").click();
    await expect(unused).toHaveText([collecting, building, ...others]);
    await expect(nextStep(page)).toContainText("It carries out the 8 orders in your draft.");
  });

  test("the chart pans and zooms, and a drag opens nothing", async ({ page }) => {
    await expectAwake(page);
    const place = async () => (await mark(page, "Thain").boundingBox()) ?? { x: NaN, y: NaN, width: NaN };
    const before = await place();
    await page.mouse.move(before.x + 25, before.y + 25);
    await page.mouse.down();
    await page.mouse.move(before.x + 125, before.y + 65, { steps: 4 });
    await page.mouse.up();
    const dragged = await place();
    expect([dragged.x - before.x, dragged.y - before.y].map(Math.round)).toEqual([100, 40]);
    await expect(drawer(page)).toHaveCount(0);

    await button(page, "Zoom in").click();
    expect((await place()).width / before.width).toBeCloseTo(1.4, 1);
    const zoomed = await place();
    await chart(page).press("ArrowLeft");
    expect((await place()).x - zoomed.x).toBeCloseTo(60, 0);
  });

  test("the chart shows a rival’s planet as spies saw it, and where there is news", async ({ site, page, newVisitor }) => {
    const dominion = await newVisitor({ javaScriptEnabled: false });
    await signInToDemo(dominion, site, "The Dominion");
    await expectAwake(page);
    await mark(page, "Axis").click();
    await expect(card(page, "Axis")).toContainText("Your spies have not seen it.");
    await play(page, "recon planet Axis");
    await expectAwake(page);
    await mark(page, "Axis").click();
    await expect(card(page, "Axis")).toContainText(/As seen on Saturday 2 January: fertile, population \d+/);

    await play(dominion, "attack Texla with Axis Squadron");
    await expect(mark(page, "Texla, population \\d+, 1 rival fleet, news")).toBeAttached();
    await mark(page, "Texla").click();
    await expect(card(page, "Texla")).toContainText("Axis Squadron of The Dominion (elite) is above it.");
  });

  test("the engine is at most 600 KB compressed", async ({ page, newVisitor }) => {
    const fresh = await newVisitor({ storageState: await page.context().storageState() });
    const [response] = await Promise.all([fresh.waitForResponse(/\/app\.wasm/), openTurn(fresh)]);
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

    await test.step("“Find by name” narrows the list", async () => {
      const titles = (await showList(page, "Planets")).getByRole("link").filter({ hasText: /population/ }).getByRole("strong");
      await expect(titles).toHaveCount(60);
      await expectNoSidewaysScroll(page);
      const wanted = planets.at(-1) ?? "";
      await field(page, "Find by name").fill(wanted.toUpperCase());
      await expect(titles).toHaveText(planets.filter((name) => name.toLowerCase().includes(wanted.toLowerCase())));
      await row(page, wanted).tap();
      await expect(mark(page, wanted)).toBeInViewport();
      await link(drawer(page), "Close").tap();
    });

    const turn = await takeRoutineTurn(page, async (control) => {
      await expectNoSidewaysScroll(page);
      await tap(control);
    });
    expectFewTaps(turn);
    expect(turn.navigations).toEqual(PAGE_LOADS);
    await expect(link(page, /^Planets \(6[1-4]\)$/)).toBeVisible();
    await expect(panel(page, "Committed")).toBeVisible();
    await expectNoSidewaysScroll(page);
  });
});
