// What people do in more than one story.

import { expect, type Page } from "@playwright/test";

import { draft, expectAwake, typing } from "./command";
import { button, field, follow, heading, leave, open, panel, press } from "./page";
import { sample } from "./programs";
import type { Site } from "./site";

export const DEMO = "/c/galaxy-ii";
export const DOMINION = { Empire: "Dominion", Homeworld: "Axis", Army: "Axis Guard", Fleet: "Axis Squadron" };
export const REPUBLIC = { Empire: "Republic", Homeworld: "Thain", Army: "Crusaders", Fleet: "High Fleet" };

/** Fills in fields by their labels. */
export async function fill(page: Page, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) await field(page, label).fill(value);
}

export async function makeAccount(page: Page, name: string, submit: string): Promise<void> {
  await fill(page, { "Account name": name, Password: "a few words in a row" });
  await press(page, submit);
}

/** `who` is an empire or a role. */
export async function signInToDemo(page: Page, site: Site, who: string): Promise<void> {
  await page.goto(site.signInLink(who));
  await press(page, /^Sign in as /);
  await page.goto(DEMO);
}

/** Sets up the site, and creates the campaign at /c/border-war. */
export async function createCampaign(owner: Page, site: Site, visibility = "public"): Promise<void> {
  await owner.goto(site.setupLink);
  await makeAccount(owner, "owner", "Become the owner");
  await expect(owner.getByRole("status")).toContainText("You own this site.");
  await follow(owner, "Create a campaign");
  await field(owner, "Title").fill("Border War");
  await field(owner, "Who can read it").selectOption(visibility);
  await press(owner, "Create campaign");
  await expect(owner.getByRole("status")).toContainText("Your campaign is ready.");
}

/** The host makes a link, and the guest makes an account with it. */
export async function invite(host: Page, guest: Page, account: string, role: string): Promise<void> {
  await open(host, "Host’s desk");
  await follow(host, "People");
  await field(host, "Who is it for?").fill(account);
  await field(host, "As").selectOption({ label: role });
  await press(host, "Make an invite link");
  await guest.goto(await field(host, `Link for ${account}`).inputValue());
  await makeAccount(guest, account, "Make account and accept");
  await expect(guest.getByRole("status")).toHaveText("Welcome to the campaign.");
}

/** Opens the turn page, and waits until the engine in it is running. */
export async function openChart(player: Page): Promise<void> {
  await open(player, "Your turn");
  await expectAwake(player);
}

export async function endTurn(player: Page): Promise<void> {
  await typing(player);
  await leave(player, button(draft(player), "End turn"));
}

/** A resource in the turn page's bar: "54", or "54 → 51" if the draft changes it. */
export const total = (player: Page, resource: string) =>
  player.getByLabel("Resources now, and after your draft").locator(`dt:text-is("${resource}") + dd`);

export async function commit(player: Page, ...orders: string[]): Promise<void> {
  await open(player, "Your turn");
  await (await typing(player)).fill(orders.join("\n"));
  await press(player, "Commit");
}

export async function play(player: Page, ...orders: string[]): Promise<void> {
  await commit(player, ...orders);
  await expect(player.getByRole("alert").filter({ hasText: /\S/ })).toHaveCount(0);
  await expect(panel(player, "Committed")).toBeVisible();
}

export async function writePost(writer: Page, headline: string, text: string): Promise<void> {
  await open(writer, "Newsroom");
  await follow(writer, "Write a post");
  await expect(heading(writer, "New post")).toBeVisible();
  await fill(writer, { Headline: headline, Text: text });
}

/** The Dominion's win at Thain, in the demo. */
export const BATTLE = "Axis Squadron of The Dominion defeats High Fleet of Tharinian Republic at Thain";

/** Sends an anonymous tip once, which is as far as the warning. */
export async function tipOffBattle(dominion: Page, tip: string): Promise<void> {
  await open(dominion, "Press");
  await field(dominion, "Your tip").fill(tip);
  await dominion.getByRole("radio", { name: BATTLE }).check();
  await dominion.getByRole("radio", { name: /^Anonymous/ }).check();
  await press(dominion, "Send the tip");
}

export async function previewImport(host: Page, file: string): Promise<void> {
  await field(host, "The export file").setInputFiles(sample(`blogs/${file}`));
  await press(host, "Preview the import");
}

/** Moves the clock, and rereads the front page until the scheduler has caught up. */
export async function passDays(page: Page, site: Site, days: number): Promise<void> {
  site.advanceDays(days);
  await expect(async () => {
    await open(page, "News");
    const state = page.getByRole("complementary", { name: "The state of the game" });
    const dayEnd = await state.getByRole("time").first().getAttribute("datetime");
    expect(Date.parse(dayEnd ?? ""), `the end of ${site.today}`).toBeGreaterThan(site.now.getTime());
  }).toPass({ intervals: [250], timeout: 20_000 });
}
