// Each tabletop game in practice on a phone, from the deal to a winner, with no typed order and no declaration.
// Whole games are slow, so only the first moves are played unless GALAXY_WHOLE_GAMES is set.

import type { Page } from "@playwright/test";

import { inspect } from "../support/inspect";
import { follow, heading, leave } from "../support/page";
import { makeAccount } from "../support/steps";
import { move, offered, waiting } from "../support/table";
import { expect, PHONE, test } from "../support/test";

const WHOLE = Boolean(process.env.GALAXY_WHOLE_GAMES);
const FIRST_MOVES = 10;

/** What a player in a hurry prefers, best first. Failing those, they take the first move that is offered. */
const GAMES: Record<string, RegExp[]> = {
  "Battlestar Galactica": [/^Use (?!your)/, /^End/],
  "Core Worlds: Galactic Orders": [/^Take /, /^Deploy$/, /^Finish/, /^Leave no/, /^Draft$/, /^End your/, /^Pass/],
  "Star Trek: Galaxy Garrison": [/^Attempt/, /^Add to a crew/, /^Fly/, /^End/],
};

/** Makes the move of the first card or place that takes a tap and asks for no ticks. Returns whether there was one. */
async function tapTheBoard(page: Page): Promise<boolean> {
  const sheets = await page.locator("#sheets > :not(:has([type=checkbox]))").evaluateAll((all) => all.map(({ id }) => `#board [popovertarget="${id}"]`));
  const tap = page.locator(sheets.join() || "#board:empty").first();
  if (!(await tap.count())) return false;
  await tap.click();
  const form = page.getByRole("dialog").locator("form").first();
  if (!(await form.isVisible())) await page.getByRole("dialog").locator("summary").first().click();
  await leave(page, form.getByRole("button"));
  await expect(page.getByRole("alert")).toHaveCount(0);
  return true;
}

async function makeAMove(page: Page, wishes: RegExp[]): Promise<void> {
  const labels = await offered(page).locator(".moves button").allTextContents();
  const label = wishes.map((wish) => labels.find((each) => wish.test(each))).find(Boolean) ?? labels[0] ?? "";
  const wanted = Number(/Choose (\d+)/.exec((await offered(page).textContent()) ?? "")?.[1] ?? Number(label.startsWith("Add to the")));
  await move(page, label, async (form) => {
    for (const box of (await form.getByRole("checkbox").all()).slice(0, wanted)) await box.check();
  });
}

test.use({ viewport: PHONE });
test.describe.configure({ mode: "parallel", timeout: WHOLE ? 1_800_000 : 120_000 });

for (const [game, wishes] of Object.entries(GAMES)) {
  test(game, async ({ page }) => {
    await page.goto("/practice");
    await follow(page, game);
    await makeAccount(page, "newcomer", "Start the game");
    let [moves, taps] = [0, 0];
    // How soon a card can be tapped depends on the deal.
    while ((WHOLE || moves < FIRST_MOVES || taps < 2) && !(await heading(page, "The game is over").isVisible())) {
      await expect(waiting(page)).toBeInViewport();
      await expect(page.locator("#board h2").first()).toBeInViewport();
      await expect(offered(page)).toContainText("A bot would choose");
      await expect(waiting(page)).not.toContainText("declare");
      if (taps < 2 && (await tapTheBoard(page))) taps += 1;
      else await makeAMove(page, wishes);
      moves += 1;
    }
    expect(taps).toBe(2);
    if (!WHOLE) return inspect(page, "main");
    await expect(waiting(page)).toContainText(/win|won/);
    console.log(`${game}, after ${moves} moves: ${await waiting(page).innerText()}`);
    await follow(page, "Play again");
    await expect(page.getByRole("main")).toContainText(game);
  });
}
