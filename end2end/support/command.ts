// The command screen: its parts, and a routine turn taken on it.

import { expect, type Locator, type Page } from "@playwright/test";

import { button, link, panel } from "./page";

const MOST_TABS = 200;

export const orders = (page: Page) => page.locator("textarea#orders");
export const draft = (page: Page) => page.getByRole("region", { name: "Your draft" });
export const draftLines = (page: Page) => draft(page).getByRole("listitem");
export const card = (page: Page, title: string) => page.getByRole("group", { name: title, exact: true });
export const nextStep = (page: Page) => page.getByRole("region", { name: "Next step" });
export const chart = (page: Page) => page.getByRole("group", { name: /^Star chart/ });
/** A planet or force on the chart. Its name goes on to give its facts. */
export const mark = (page: Page, name: string) => link(chart(page), new RegExp(`^${name}(,|$)`)).first();
export const drawer = (page: Page) => page.locator("#drawer");
/** Food, energy, minerals and science. */
export const totals = (page: Page) => page.getByLabel("Resources now, and after your draft").getByRole("definition");
export const dice = (page: Page) => panel(page, "Committed").locator(".roll");
export const awakeEngine = (page: Page) => page.locator("leptos-island[data-awake]");

/** A choice's name goes on to give its cost. The screen repeats some, so this is the first. */
export const choice = (scope: Page | Locator, start: string) =>
  scope.getByRole("button", { name: new RegExp(`^${start.replace("+", "\\+")}( |$)`) }).first();

/** Opens the box for typed orders, and returns it. With scripts, it then stays open from page to page. */
export async function typing(page: Page): Promise<Locator> {
  if (await orders(page).isHidden()) await draft(page).locator("summary").click();
  return orders(page);
}

/** Opens Planets, Forces, Empire or Rivals. */
export async function showList(page: Page, name: string): Promise<Locator> {
  if (await drawer(page).isVisible()) {
    await link(drawer(page), "Close").click();
    await expect(drawer(page)).toHaveCount(0);
  }
  await link(page.getByRole("navigation", { name: "Lists" }), new RegExp(`^${name}`)).click();
  await expect(drawer(page)).toHaveAccessibleName(name);
  return drawer(page);
}

export const row = (page: Page, title: string) => drawer(page).getByRole("link").filter({ has: page.getByText(title, { exact: true }) });

async function showThing(page: Page, list: string, name: string): Promise<Locator> {
  await showList(page, list);
  await row(page, name).click();
  await expect(drawer(page)).toHaveAccessibleName(name);
  return card(page, name);
}

export const showPlanet = (page: Page, name: string) => showThing(page, "Planets", name);
export const showForce = (page: Page, name: string) => showThing(page, "Forces", name);

/** With the first resource that the planet offers. */
export async function collect(page: Page, planet: string): Promise<void> {
  await choice(await showPlanet(page, planet), "Collect").click();
}

/** Skips the next step until it is the one named, and returns its button. */
export async function skipTo(page: Page, name: string): Promise<Locator> {
  const bright = nextStep(page).getByRole("button").first();
  for (let label = await bright.innerText(); !label.startsWith(name); label = await bright.innerText()) {
    await button(nextStep(page), "Skip").click();
    await expect(bright).not.toHaveText(label, { useInnerText: true });
  }
  return bright;
}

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
  // On a new page, the first Tab finds the link that skips the masthead.
  const isAtTheTop = await control.evaluate(() => document.activeElement === document.body && !location.hash);
  const skipping = isAtTheTop ? ["Tab", "Enter"] : [];
  for (const key of skipping) await keyboard.press(key);
  for (let keys = skipping.length + 1; keys <= MOST_TABS; keys++) {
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

/** From the turn page, by the next step alone: collect, grow, explore, colonize, research, reinforce and end. */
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
  const press = async (name: string, result: Locator) => {
    presses.push(name);
    await use(choice(nextStep(page), name));
    await expect(result, `the result of “${name}”`).toBeAttached();
    await page.waitForLoadState();
    if (hasScripts) await expectAwake(page);
  };
  const drafted = (verb: string) => page.locator(`[aria-label^="Remove line"][aria-label*=": ${verb} "]`).first();

  await press("Collect everywhere", drafted("collect"));
  await press("Grow all", drafted("grow"));
  await expect(nextStep(page)).toContainText("This cannot be undone.");
  await press("Explore all", dice(page).first());
  const scienceAfterExploring = Number(await totals(page).last().innerText());
  await expect(dice(page).first()).toBeInViewport();
  await press("Colonize", drafted("colonize"));
  await press("Research", drafted("research"));
  await press("Reinforce evenly", drafted("reinforce"));
  await expect(nextStep(page)).toContainText("This cannot be undone.");
  await press("End turn", page.getByText("You have ended today’s turn"));
  return { presses: [...presses], navigations: [...navigations], scienceAfterExploring };
}
