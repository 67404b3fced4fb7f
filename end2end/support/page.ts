// Finding and using what is on any page, by role and label.

import { expect, type Locator, type Page } from "@playwright/test";

type Scope = Page | Locator;

export const heading = (scope: Scope, name: string | RegExp) => scope.getByRole("heading", { name, exact: true });
export const link = (scope: Scope, name: string | RegExp) => scope.getByRole("link", { name, exact: true });
export const button = (scope: Scope, name: string | RegExp) => scope.getByRole("button", { name, exact: true });
export const field = (scope: Scope, label: string) =>
  scope.getByLabel(label, { exact: true }).and(scope.locator("input, select, textarea"));
export const card = (scope: Scope, title: string | RegExp) => scope.getByRole("group", { name: title, exact: true });

/** The section or article under a heading. */
export const panel = (page: Page, title: string | RegExp) =>
  page.locator("section, article").filter({ has: heading(page, title) });

/** What folds away under a summary. */
export const fold = (scope: Scope, summary: string | RegExp) =>
  scope.locator("summary").filter({ hasText: typeof summary === "string" ? whole(summary) : summary }).locator("..");

const whole = (text: string) => new RegExp(`^${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`);

/** Opens a fold, and returns it. */
export async function unfold(scope: Scope, summary: string): Promise<Locator> {
  const found = fold(scope, summary);
  await found.locator("summary").first().click();
  return found;
}

/** Presses a form's button, and waits for the page that answers. */
export async function press(page: Page, name: string | RegExp): Promise<void> {
  await leave(page, button(page, name));
}

export async function follow(page: Page, name: string | RegExp): Promise<void> {
  await leave(page, link(page.getByRole("main"), name));
}

/** On a phone, a campaign's masthead is folded away. */
export async function openMenu(page: Page): Promise<void> {
  if (await page.getByRole("navigation", { name: "Site" }).isHidden()) await page.locator(".menu > summary").click();
}

/** Opens one of the campaign's sections from the masthead. */
export async function open(page: Page, section: string): Promise<void> {
  const sections = page.getByRole("navigation", { name: "Campaign" });
  await openMenu(page);
  await leave(page, link(sections, section));
}

/** Opens one of a player's own pages, from any page of the campaign. */
export async function openTab(page: Page, tab: string): Promise<void> {
  const tabs = page.getByRole("navigation", { name: "Your empire" });
  if (!(await tabs.isVisible())) await open(page, "Your turn");
  await leave(page, link(tabs, tab));
}

/** Clicks a control, and waits for the page that answers. */
export async function leave(page: Page, control: Locator): Promise<void> {
  await Promise.all([page.waitForEvent("load"), control.click()]);
}

/** The picture with this description has been fetched and decoded. */
export async function expectPicture(scope: Scope, description: string): Promise<void> {
  const picture = scope.getByRole("img", { name: description, exact: true });
  await picture.scrollIntoViewIfNeeded();
  await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
}

export async function expectNoSidewaysScroll(page: Page): Promise<void> {
  const excess = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  expect.soft(excess, `pixels by which ${page.url()} is too wide`).toBe(0);
}
