// A practice game, the formation adviser and the balance lab, all on a phone.

import type { Locator, Page } from "@playwright/test";

import { expectAwake, nextStep, showForce } from "../support/command";
import { inspect } from "../support/inspect";
import { button, card, field, follow, heading, leave, link, open, openTab, panel, press, unfold } from "../support/page";
import { fill, makeAccount, openChart, signInToDemo } from "../support/steps";
import { PHONE, expect, test } from "../support/test";

const FLEET = "Axis Squadron";
const DRAWN = "Drawn for you";

test.use({ viewport: PHONE });

const suggestions = (scope: Locator) => scope.getByRole("listitem").filter({ hasText: /Wins \d+%/ });
const formationOf = (suggestion: Locator) => suggestion.locator("strong").innerText();

/** The editor's three columns, spelt as the adviser spells them. */
async function formationIn(form: Locator): Promise<string> {
  const column = async (number: number) => {
    const upgrade = await field(form, `Upgrade in column ${number}`).locator("option:checked").textContent();
    return `${await field(form, `Units in column ${number}`).inputValue()} ${upgrade?.toLowerCase() ?? ""}`;
  };
  return (await Promise.all([1, 2, 3].map(column))).join(" / ");
}

/** Aims the fleet at Thain, where many formations win, in one that the adviser would not choose. Returns the form. */
async function prepareAttack(player: Page): Promise<Locator> {
  const form = await unfold(await showForce(player, FLEET), "Attack…");
  await form.getByRole("combobox", { name: "Target" }).selectOption({ label: "Thain (Tharinian Republic)" });
  for (const number of [1, 2, 3]) await field(form, `Upgrade in column ${number}`).selectOption({ label: "None" });
  await unfold(form, `Ask the adviser about ${FLEET}…`);
  return form;
}

/** Presses whatever is bright: the next step, or the button of the form that it has opened. */
async function pressWhatIsBright(page: Page): Promise<void> {
  await expectAwake(page);
  const form = page.locator("#answer, #drawer").locator("form.slip button.final").filter({ visible: true }).first();
  const bright = (await form.isVisible()) ? form : nextStep(page).getByRole("button").first();
  if (await bright.evaluate((control) => control.matches(".final"))) return leave(page, bright);
  const label = await bright.innerText();
  await bright.click({ clickCount: 1 });
  await expect(nextStep(page).getByRole("button", { name: label })).toHaveCount(0);
}

// A whole game is slow, so only its first days are played unless GALAXY_WHOLE_GAMES is set.
test("a newcomer plays a practice game by pressing whatever is bright", async ({ page }) => {
  const isWhole = Boolean(process.env.GALAXY_WHOLE_GAMES);
  if (isWhole) test.setTimeout(1_800_000);
  await page.goto("/");
  await follow(page, "Practise against bots");
  await inspect(page);
  await makeAccount(page, "newcomer", "Start the game");
  await expectAwake(page);
  await inspect(page);

  const result = page.locator(".result");
  let [presses, goals] = [0, ""];
  while (!(await (isWhole ? result : page.getByText("It is Tuesday 5 January")).isVisible())) {
    await pressWhatIsBright(page);
    presses += 1;
    const [now] = await page.getByText(/^Goals: /).allInnerTexts();
    if (isWhole && now && now !== goals) console.log(`${now} after ${presses} presses. ${await page.locator("#day").innerText()}`);
    goals = now ?? goals;
  }
  if (isWhole) {
    console.log(`${await result.getByRole("heading").innerText()}, after ${presses} presses. ${goals}`);
    await follow(page, "Play again");
    return expect(button(page, "Start afresh")).toBeVisible();
  }
  await expect(page.locator(".goals li").filter({ hasText: "Build somewhere to research" })).toContainText("Done");
  await openTab(page, "Diplomacy");
  await expect(panel(page, "Messages")).toContainText("Enjoy the truce.");
});

test.describe("in the demo", () => {
  test.use({ demo: true });

  test("the adviser fills in an attack’s formation, with scripts and without", async ({ site, page, context, newVisitor }) => {
    await signInToDemo(page, site, "The Dominion");

    await test.step("without scripts, the form comes back open and filled in", async () => {
      const plain = await newVisitor({ javaScriptEnabled: false, viewport: PHONE, storageState: await context.storageState() });
      await plain.goto(page.url());
      await open(plain, "Your turn");
      const form = await prepareAttack(plain);
      await leave(plain, button(form, "Advise"));
      const drawn = suggestions(form).filter({ hasText: DRAWN });
      await expect(drawn).toBeVisible();
      await expect(field(form, "Units in column 1")).toBeVisible();
      await expect.soft(form, "the form that was asked about").toBeInViewport({ timeout: 3000 });
      expect(await formationIn(form)).toBe(await formationOf(drawn));
      await expect(form.getByRole("combobox", { name: "Target" })).toHaveValue(/^Thain/);
      await expect(button(form, "Use it")).toHaveCount(0);
    });

    await test.step("with them, the advice arrives in place, and another formation is sent", async () => {
      await openChart(page);
      const form = await prepareAttack(page);
      const loadedAt = await page.evaluate(() => performance.timeOrigin);
      await button(form, "Advise").click();
      const drawn = await formationOf(suggestions(form).filter({ hasText: DRAWN }));
      expect(await formationIn(form)).toBe(drawn);

      const other = suggestions(form).filter({ hasNotText: DRAWN }).last();
      const chosen = await formationOf(other);
      await button(other, "Use it").click();
      await expect(field(form, "Units in column 1")).toBeInViewport();
      expect(await formationIn(form)).toBe(chosen);
      expect(chosen).not.toBe(drawn);
      expect(await page.evaluate(() => performance.timeOrigin), "when the page was loaded").toBe(loadedAt);
      await inspect(page, ".adviser:has(.advice)");

      await leave(page, button(form, /^Attack with/));
      await expect(panel(page, "Committed")).toContainText(chosen);
    });
  });

  test("units and upgrades are dragged into columns, and the odds follow", async ({ site, page }) => {
    await signInToDemo(page, site, "The Dominion");
    await openChart(page);
    const form = await prepareAttack(page);
    const odds = form.locator(".odds");
    const column = (number: number) => form.locator(".column").filter({ has: field(page, `Units in column ${number}`) });
    await expect(odds).toHaveText(/^Wins \d+%/);
    expect(await formationIn(form)).toBe("21 none / 21 none / 20 none");

    // The stack is half full, so this takes hold of it halfway up.
    const { height } = (await column(2).locator(".stack").boundingBox()) ?? { height: NaN };
    await column(2).locator(".stack").dragTo(column(1), { sourcePosition: { x: 20, y: 0.75 * height } });
    await form.locator(".reserve").getByText("Cruiser").dragTo(column(3).locator("select"));
    expect(await formationIn(form)).toMatch(/^3[12] none \/ 1[01] none \/ 20 cruiser$/);
    await form.locator(".reserve").getByText("Cruiser").dragTo(column(1).locator("select"));
    expect(await formationIn(form)).toMatch(/cruiser \/ .* none \/ 20 none$/);

    await button(form, "Advise").click();
    const drawn = suggestions(form).filter({ hasText: DRAWN });
    await expect(drawn).toBeVisible();
    await expect(odds).toHaveText(/Wins .*? they \d+\./.exec(await drawn.innerText())?.[0] ?? "the adviser’s figures");
    await field(form, "Units in column 1").fill("99");
    await expect(odds).toHaveText("No odds for this formation.");
  });

  test("a host fights the simulator’s advice, and studies an edition", async ({ site, page }) => {
    await signInToDemo(page, site, "host");

    await test.step("the simulator fights the formation that it suggests", async () => {
      await page.goto("/simulator");
      const attacker = card(page, "Attacker");
      for (const side of [attacker, card(page, "Defender")]) await field(side, "Units 2").fill("10");
      await field(attacker, "Units 1").fill("14");
      await press(page, "Advise the attacker");
      const first = suggestions(panel(page, "The adviser suggests")).first();
      await expect(first).toBeInViewport();
      const units = (await formationOf(first)).split(" / ").map((column) => parseInt(column));
      expect(units, "the formation that was typed").not.toEqual([14, 10]);
      await inspect(page);
      await leave(page, link(first, "Fight it"));
      for (const [index, count] of units.entries()) await expect(field(attacker, `Units ${index + 1}`)).toHaveValue(String(count));
      await expect(heading(page, /^The (attacker|defender) wins$/)).toBeInViewport();
    });

    await test.step("a study of ten games ends in charts", async () => {
      await page.goto("/rulesets/galaxy-ii");
      await follow(page, "Balance lab");
      await inspect(page);
      await field(page, "Games").selectOption("10");
      await fill(page, { Seed: "7" });
      await press(page, "Start");
      // The page reloads itself until the study is over.
      await expect(page.getByText(/of 10 games won/)).toBeVisible({ timeout: 90_000 });
      await expect(page.getByRole("progressbar")).toHaveCount(0);
      await expect(page.getByRole("main").getByRole("heading", { level: 2 })).toHaveText(["Governments", "Strategies", "Length", "Technologies"]);
      const warlord = page.getByRole("row", { name: /^Warlord/ });
      await expect(warlord).toContainText(/\d+% \(\d+–\d+%\)/);
      await expect(warlord.locator("circle")).toBeVisible();
      await expect(page.getByText("Seed 7.")).toBeVisible();
      await inspect(page);
    });
  });
});
