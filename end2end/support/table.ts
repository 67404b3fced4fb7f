// Sitting at a tabletop game.

import { expect, type Locator, type Page } from "@playwright/test";

import { button, field, follow, heading, leave, link, open, press, unfold } from "./page";
import type { Site } from "./site";
import { fill, invite, makeAccount } from "./steps";

export const TABLE = "/c/game-night";

/** The players by their names at the table. The first is the host. */
export type Company = Record<string, Page>;

/** From a new site to a lobby in which everyone has a seat. */
export async function gather(site: Site, game: string, company: Company, judge: Page): Promise<void> {
  const [host] = Object.values(company) as [Page];
  await host.goto(site.setupLink);
  await makeAccount(host, "owner", "Become the owner");
  await follow(host, "Create a campaign");
  await field(host, "Title").fill("Game Night");
  await host.locator("select#edition").selectOption({ label: game });
  await press(host, "Create campaign");
  await invite(host, judge, "judge", "Moderator");
  for (const [name, player] of Object.entries(company)) {
    if (player !== host) await invite(host, player, name.toLowerCase(), "Player");
    await player.goto(`${TABLE}/join`);
    await field(player, "Name at the table").fill(name);
    await press(player, "Join");
    await expect(player.getByRole("status")).toHaveText("You are on the roster.");
  }
}

export async function start(host: Page): Promise<void> {
  await open(host, "Host’s desk");
  await press(host, "Start the game");
  await expect(host.getByRole("status")).toHaveText("The game is under way.");
}

export const waiting = (page: Page) => page.locator("#waiting");
export const offered = (page: Page) => page.locator("#moves");
export const outcome = (page: Page) => page.locator("#outcome");

/** The first player for whom the game waits, with their table freshly opened. `last` has just moved. */
export async function awaited(company: Company, last: Page): Promise<Page> {
  if (!last.url().includes("/turn")) await open(last, "Table");
  const [name = ""] = (await waiting(last).locator("li strong").first().innerText()).split(/, | and /);
  const player = name === "You" ? last : company[name];
  if (!player) throw new Error(`The game waits for ${name}, who is not at the table.`);
  if (player !== last) await player.goto(`${TABLE}/turn`);
  await expect(heading(player, "It is your move")).toBeVisible();
  return player;
}

/** Unfolds a move if it is folded, lets `fillIn` at its form, and sends it. */
export async function move(player: Page, name: string | RegExp, fillIn?: (form: Locator) => Promise<unknown>): Promise<void> {
  const submit = player.getByRole("button", { name, exact: true, includeHidden: true });
  const form = player.locator("form:not(#sheets *)").filter({ has: submit }).first();
  for (const fold of await form.locator("xpath=ancestor::details").all()) {
    if ((await fold.getAttribute("open")) === null) await fold.locator("summary").first().click();
  }
  await fillIn?.(form);
  await leave(player, button(form, name));
  await expect(player.getByRole("alert")).toHaveCount(0);
}

/** Makes the first of `choices` that is offered, for whoever is awaited, until the table says `goal`. Returns the last to move. */
export async function playUntil(company: Company, from: Page, goal: RegExp, choices: (string | RegExp)[]): Promise<Page> {
  let player = from;
  if (!player.url().includes("/turn")) await open(player, "Table");
  while (!goal.test((await waiting(player).textContent()) ?? "")) {
    player = await awaited(company, player);
    const labels = await offered(player).locator("button").allTextContents();
    const fits = (choice: string | RegExp) => labels.find((label) => (typeof choice === "string" ? label === choice : choice.test(label)));
    const label = choices.map(fits).find(Boolean);
    if (!label) throw new Error(`None of the choices is among ${labels.join(", ")}.`);
    await move(player, label);
  }
  return player;
}

export async function type(player: Page, orders: string): Promise<void> {
  await open(player, "Table");
  const fold = await unfold(player.locator("#other-moves"), "Type an order");
  await field(fold, "Orders, one to a line").fill(orders);
  await leave(player, button(fold, "Send"));
  await expect(player.getByRole("alert")).toHaveCount(0);
}

/** A player disputes an item of the wire, and the moderator corrects a counter. */
export async function disputeAndCorrect(player: Page, judge: Page, item: string, party: string, terms: Record<string, string>): Promise<void> {
  await open(player, "Table");
  await follow(player, "Flag a move");
  await leave(player, link(player.getByRole("listitem").filter({ hasText: item }), "Flag this"));
  await player.getByRole("checkbox", { name: party }).check();
  await player.locator("#title").fill("No card says so");
  await player.locator("#statement").fill("I have read them all.");
  await press(player, "Open the dispute");

  await judge.goto(`${TABLE}/disputes/1`);
  await expect(judge.getByRole("main")).toContainText(item);
  await unfold(judge, "Give a ruling");
  await unfold(judge, "Add a remedy");
  await unfold(judge, "Correction");
  await field(judge, "The ruling").fill("It is undone.");
  await judge.locator("select#rule").selectOption({ index: 1 });
  await judge.locator("select#party").selectOption({ label: party });
  const { counter, ...amounts } = terms;
  await field(judge, "What to correct").selectOption({ label: counter });
  await fill(judge, amounts);
  await press(judge, "Preview the ruling");
  await press(judge, "Give this ruling");
  await open(player, "Table");
  await expect(player.locator("#log")).toContainText(`A ruling on ${party} corrects “${counter}”`);
}

/** Passes the week's end, and opens the report that comes out. */
export async function readFirstReport(reader: Page, site: Site): Promise<void> {
  site.advanceDays(7);
  await expect(async () => {
    await reader.goto(`${TABLE}/reports`);
    await expect(link(reader, "Status report: week 1")).toBeVisible({ timeout: 500 });
  }).toPass();
  await follow(reader, "Status report: week 1");
}

export async function setHouseRules(host: Page, rules: Record<string, string>): Promise<void> {
  await host.goto(`${TABLE}/settings/rules`);
  for (const [label, value] of Object.entries(rules)) {
    const control = field(host, label);
    if (/^\d+$/.test(value)) await control.fill(value);
    else await control.selectOption({ label: value });
  }
  await press(host, "Save house rules");
}
