// A game of the group's own: made in forms, played on phones, refereed, ended and verified.

import { execFileSync } from "node:child_process";

import type { Locator, Page } from "@playwright/test";

import { inspect } from "../support/inspect";
import { button, field, follow, heading, leave, link, open, panel, press, unfold } from "../support/page";
import { galaxy } from "../support/programs";
import type { Site } from "../support/site";
import { fill, invite, makeAccount } from "../support/steps";
import { expect, PHONE, test } from "../support/test";

const GAME = "/c/five-rivers";

const tab = (page: Page, name: string) => page.goto(`${GAME}/referee/${name}`);
const map = (page: Page) => page.getByRole("group", { name: "Map", exact: true });
const spot = (page: Page, name: string) => link(map(page), new RegExp(`^${name},`));

async function create(master: Page, site: Site): Promise<void> {
  await master.goto(site.setupLink);
  await makeAccount(master, "wenna", "Become the owner");
  await follow(master, "Create a campaign");
  await field(master, "Title").fill("Five Rivers");
  await field(master, "Who can read it").selectOption("public");
  await master.locator("select[name=edition]").selectOption("homebrew");
  await press(master, "Create campaign");
}

/** Sends one of the design's forms. `choices` are picked by their labels. */
async function add(master: Page, part: string | RegExp, typed: Record<string, string>, choices: Record<string, string> = {}): Promise<void> {
  await follow(master, part);
  await fill(master, typed);
  for (const [name, label] of Object.entries(choices)) await field(master, name).selectOption({ label });
  await press(master, "Save");
  await expect(master.getByRole("status")).toContainText("The game is changed.");
}

async function paste(master: Page, kind: string, rows: string): Promise<void> {
  await tab(master, `records?kind=${kind}`);
  await field(await unfold(master, "Paste or import rows"), "Rows").fill(rows);
  await press(master, "Bring the rows in");
  await expect(master.getByRole("status")).toContainText("Kept");
}

async function publish(master: Page, headline: string): Promise<void> {
  await tab(master, "publish");
  await field(master, "Headline").fill(headline);
  await leave(master, link(master.locator("#preview > .chips"), "Birch"));
  await expect(field(master, "Headline")).toHaveValue(headline);
  await press(master, "Publish");
  await expect(master.getByText("Published. Every player has been told.")).toBeVisible();
}

async function march(player: Page, army: string, region: string): Promise<void> {
  await open(player, "Your turn");
  await leave(player, spot(player, army));
  await spot(player, region).focus();
  await Promise.all([player.waitForEvent("load"), player.keyboard.press("Enter")]);
  await leave(player, button(panel(player, `${army} → ${region}`), "Give the order: march"));
  await expect(panel(player, "Your orders")).toContainText(`March ${army} to ${region}`);
}

async function closeAtTheDeadline(master: Page, site: Site): Promise<void> {
  site.advanceDays(8);
  await expect(async () => {
    await master.goto(`${GAME}/referee`);
    await expect(master.getByText("Orders are closed, and with the referee.")).toBeVisible({ timeout: 500 });
  }).toPass();
}

async function change(master: Page, scope: Locator, target: string, value: string, names: string): Promise<void> {
  await field(scope, "What to change").selectOption({ label: target });
  await field(scope, "Value").fill(value);
  await field(scope, "Which ones").fill(names);
  await leave(master, button(scope, "Make the change"));
}

test.describe.configure({ mode: "parallel", timeout: 300_000 });

test("a map game is made from nothing, played for three turns and verified", async ({ page: master, newVisitor, site }) => {
  const phone = { viewport: PHONE };
  const [Ash, Birch, Cedar] = [await newVisitor(phone), await newVisitor({ ...phone, javaScriptEnabled: false }), await newVisitor(phone)];
  const [Dogwood, Elm] = [await newVisitor(phone), await newVisitor(phone)];
  const players = { Ash, Birch, Cedar, Dogwood, Elm };

  await test.step("the game master makes the game in forms", async () => {
    await create(master, site);
    await press(master, "Start from nothing");
    await tab(master, "map");
    await field(master, "Shape").selectOption("hexes");
    await fill(master, { Across: "4", Down: "3" });
    await press(master, "Generate");
    await inspect(master);
    await tab(master, "design");
    for (const Name of ["Grain", "Timber"]) await add(master, "Add a field to Sides", { Name, "First value": "5" });
    await add(master, "Add a field to Sides", { Name: "Ambition" }, { "What it holds": "A text", "Who sees it": "Its owner" });
    await follow(master, "Add a kind of record");
    await fill(master, { "What one is called": "Army", "What several are called": "Armies" });
    await field(master, "Each stands in a region, as a piece on the map").check();
    await press(master, "Save");
    await add(master, "Add an order", { "Its verb": "march", "How much": "1" }, { "What it costs": "Grain" });
    await add(master, /^Add a blank to March/, { Name: "army" }, { "What it holds": "One of the armies", "For a record: whose it must be": "The player’s own" });
    await add(master, /^Add a blank to March/, { Name: "goal", "The word before it": "to", "At most": "1" }, { "What it holds": "One of the regions" });
    await add(master, /^Add an effect to March/, { Value: "goal" }, { "What to change": "army: Region" });
    await add(master, "The standings", {}, { "Rank by": "Timber" });
    await inspect(master);
    await paste(master, "side", `Name\tAmbition\tFor a player\n${Object.keys(players).map((name) => `${name}\tThe crown of ${name}\tyes`).join("\n")}`);
    await paste(master, "army", "Name,Owner,Region\nAsh Host,Ash,A1\nBirch Host,Birch,C1\nCedar Host,Cedar,D3");
    await inspect(master);
  });

  await test.step("five players join, and the opening is published", async () => {
    for (const [name, player] of Object.entries(players)) {
      await invite(master, player, name.toLowerCase(), "Player");
      await player.goto(`${GAME}/join`);
      await expect(player.getByText("wenna is the game master")).toBeVisible();
      await player.locator("input[name=name]").fill(name);
      await leave(player, player.getByRole("main").getByRole("button").last());
    }
    await open(master, "Host’s desk");
    await press(master, "Start the game");
    await publish(master, "The rivers rise");
  });

  await test.step("sealed orders clash, and dice decide the battle", async () => {
    await march(Ash, "Ash Host", "B1");
    await march(Birch, "Birch Host", "B1");
    await march(Cedar, "Cedar Host", "D2");
    await expect(panel(Ash, "Your sheet")).toContainText("The crown of Ash");
    await expect(Ash.getByRole("main")).not.toContainText(/crown of Birch|March Birch/);
    await inspect(Ash);
    await open(Elm, "Your turn");
    await press(Elm, "I am ready");
    await closeAtTheDeadline(master, site);
    await expect(master.getByText("None from Dogwood or Elm.")).toBeVisible();
    await press(master, "Carry out the 1 order with no clash");
    const first = panel(master, "A clash in B1").getByRole("listitem").filter({ hasText: "March Ash Host" }).first();
    await leave(master, link(first, "Roll"));
    await field(first, "What it is for").fill("The battle of B1");
    await field(first, "Dice").fill("2d6");
    await field(first, "Everyone").check();
    await leave(master, button(first, "Roll the dice"));
    await leave(master, button(first, "Carry out"));
    await inspect(master);
    await publish(master, "Blood at the ford");
    await expect(panel(Ash, "Your results: Turn 1")).toContainText("region A1 → B1");
  });

  await test.step("a mistake is corrected, and two more turns end the game", async () => {
    await change(master, await unfold(master, "Change records"), "Side: Timber", "9", "Ash");
    await tab(master, "publish");
    await field(master, "What is being put right").fill("Ash won the timber of B1.");
    await press(master, "Publish the correction");
    for (const [region, headline] of [["B2", "Onward"], ["B3", ""]] as const) {
      await march(Ash, "Ash Host", region);
      await closeAtTheDeadline(master, site);
      await press(master, "Carry out the 1 order with no clash");
      if (headline) await publish(master, headline);
    }
    await tab(master, "publish");
    await field(master, "This ends the game").check();
    await field(master, "Ash").check();
    await inspect(master);
    await press(master, "Publish");
  });

  await test.step("a reader steps through the map, and verifies the record", async () => {
    const reader = await newVisitor(phone);
    await reader.goto(`${GAME}/map`);
    await follow(reader, "← Earlier");
    await follow(reader, "← Earlier");
    await expect((await unfold(reader, "The map as a table")).getByRole("row", { name: /^B1 / })).toContainText("Ash Host");
    await inspect(reader);
    await follow(reader, "After turn 1");
    await expect(heading(reader, /Blood at the ford/)).toBeVisible();
    await expect(reader.getByRole("main")).toContainText("Correction. Ash won the timber of B1.");
    const input = await (await reader.request.get(`${GAME}/record.json`)).text();
    expect(input).toContain("The battle of B1");
    execFileSync(galaxy(), ["verify", "-"], { input });
  });
});

test("regions are pinned and drawn on a picture, and their borders are suggested", async ({ page: master, site }) => {
  await create(master, site);
  await press(master, "Start from nothing");
  await tab(master, "map");
  const buffer = await master.screenshot({ clip: { x: 0, y: 0, width: 600, height: 400 } });
  await field(await unfold(master, "Use a picture"), "The map’s picture").setInputFiles({ name: "map.png", mimeType: "image/png", buffer });
  await press(master, "Upload it");
  const regions = { West: [[40, 40], [200, 40], [200, 200], [40, 200]], East: [[202, 42], [360, 40], [360, 200], [201, 198]], Tower: [[280, 260]] } as const;
  for (const [name, points] of Object.entries(regions)) {
    for (const [x, y] of points) await map(master).locator("svg").click({ position: { x, y } });
    await field(master, "Name").fill(name);
    await press(master, "Save the region");
  }
  await expect(panel(master, "Your work")).toContainText("Places East, which borders West.");
  await expect(map(master).locator("polygon")).toHaveCount(2);
  await expect(map(master).locator("circle")).toHaveCount(1);
});
