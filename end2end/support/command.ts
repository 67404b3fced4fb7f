// The command screen: its parts, and a routine turn taken on it.

import { expect, type Locator, type Page } from "@playwright/test";

import { button, field, heading, link, panel } from "./page";

const MOST_TABS = 200;

export const orders = (page: Page) => field(page, "Your orders").and(page.getByRole("textbox"));
export const draft = (page: Page) => page.getByRole("region", { name: "Your orders" });
export const draftLines = (page: Page) => draft(page).getByRole("listitem");
export const card = (page: Page, title: string) => page.getByRole("group", { name: title, exact: true });
export const step = (page: Page, name: string) => button(page.getByRole("navigation", { name: "Steps of the turn" }), name);
/** Food, energy, minerals and science. */
export const totals = (page: Page) => page.getByLabel("Resources now, and after your draft").getByRole("definition");
export const dice = (page: Page) => panel(page, "Committed").locator(".roll");
export const awakeEngine = (page: Page) => page.locator("leptos-island[data-awake]");

/** A choice's name goes on to give its cost. The screen repeats some, so this is the first. */
export const choice = (scope: Page | Locator, start: string) =>
  scope.getByRole("button", { name: new RegExp(`^${start.replace("+", "\\+")}( |$)`) }).first();

export async function expectAwake(page: Page): Promise<void> {
  await expect(awakeEngine(page)).toBeAttached();
}

export async function expectSaved(page: Page): Promise<void> {
  await expect(draft(page).getByText("Your draft is saved.")).toBeVisible();
}

/** Reaches a control with Tab or Shift+Tab, whichever leads to it, and presses Enter. Returns the keys pressed. */
export async function pressByKeyboard(control: Locator): Promise<number> {
  const { keyboard } = control.page();
  // The screen places the focus in the frame after it redraws.
  await control.evaluate(() => new Promise(requestAnimationFrame));
  for (let keys = 1; keys <= MOST_TABS; keys++) {
    const key = await control.evaluate((element) => {
      const focused = document.activeElement ?? document.body;
      if (focused === element) return "Enter";
      return focused.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
    });
    await keyboard.press(key);
    if (key === "Enter") return keys;
  }
  throw new Error(`${MOST_TABS} presses of Tab did not reach ${control.toString()}.`);
}

export interface TurnTaken {
  /** Every control used, in order. */
  presses: string[];
  /** Those that loaded a page. */
  navigations: string[];
  /** Science once the dice were rolled. */
  scienceAfterExploring: number;
}

/** From any page of the campaign: collect, grow, explore, colonize, research, reinforce, review and end. */
export async function takeRoutineTurn(
  page: Page,
  use: (control: Locator) => Promise<unknown>,
  { hasScripts = true } = {},
): Promise<TurnTaken> {
  const presses: string[] = [];
  const navigations: string[] = [];
  page.on("request", (request) => {
    if (request.isNavigationRequest() && !request.redirectedFrom()) navigations.push(presses.at(-1) ?? "");
  });
  const press = async (name: string, result: Locator, control = choice(page, name)) => {
    presses.push(name);
    await use(control);
    await expect(result, `the result of “${name}”`).toBeVisible();
    await page.waitForLoadState();
    if (hasScripts) await expectAwake(page);
  };
  const drafted = (verb: string) => button(page, new RegExp(`^Remove line \\d+: ${verb} `)).first();

  await press("Your turn", heading(page, "Collect or build"), link(page.getByRole("banner"), /^Your turn/));
  await press("Collect everywhere", drafted("collect"));
  await press("Next: Expansion", heading(page, "Expansion"));
  await press("Grow all", drafted("grow"));
  await press("Explore all", dice(page).first());
  const scienceAfterExploring = Number(await totals(page).last().innerText());
  await expect(dice(page).first()).toBeInViewport();
  await press("Colonize", drafted("colonize"));
  await press("Research", drafted("research"));
  await press("Next: Military", heading(page, "Military"));
  await press("Reinforce evenly", drafted("reinforce"));
  await press("Next: Review", heading(page, "Review"));
  await press("End turn", page.getByText("You have ended today’s turn"));
  return { presses: [...presses], navigations: [...navigations], scienceAfterExploring };
}
