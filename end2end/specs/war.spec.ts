// Two empires talk, trade, spy and fight, each in a browser of its own.

import { spawnSync } from "node:child_process";

import type { Locator, Page } from "@playwright/test";

import { mark, row, showForce, showList } from "../support/command";
import { crawl } from "../support/crawl";
import { button, card, field, fold, follow, heading, leave, link, open, openTab, panel, press, unfold } from "../support/page";
import { galaxy } from "../support/programs";
import {
  DEMO, DOMINION, REPUBLIC, createCampaign, endTurn, fill, invite, openChart, passDays, play, signInToDemo, total,
} from "../support/steps";
import { expect, test } from "../support/test";

const alerts = (player: Page) => player.getByRole("status").getByRole("link");
const unitsIn = (form: Locator, column: number) => field(form, `Units in column ${column}`);

/** Fails if the page is loaded again between the start of `work` and its end. */
async function withoutReload(page: Page, work: () => Promise<void>): Promise<void> {
  const birth = () => page.evaluate(() => performance.timeOrigin);
  const before = await birth();
  await work();
  expect(await birth(), "when the open page was loaded").toBe(before);
}

async function expectStock(player: Page, stock: Record<string, number>): Promise<void> {
  await open(player, "Your turn");
  for (const [resource, amount] of Object.entries(stock)) await expect(total(player, resource)).toHaveText(String(amount));
}

const given = (form: Locator, resource: string): Locator => form.getByLabel(`${resource} to give`);
const asked = (form: Locator, resource: string): Locator => form.getByLabel(`${resource} to get`);

/** Unfolds a force's attack form, and picks its target. */
async function aim(player: Page, force: string, target: string): Promise<Locator> {
  const form = await unfold(await showForce(player, force), "Attack…");
  await form.getByRole("combobox", { name: "Target" }).selectOption({ label: target });
  return form;
}

async function moveForce(player: Page, force: string, to: string): Promise<void> {
  const form = await unfold(await showForce(player, force), "Move…");
  await form.getByRole("combobox", { name: "Move to" }).selectOption({ label: to });
  await button(form, "Move").click();
  await expect(card(player, force)).toContainText("Moved");
}

test.describe("in the middle of a game", () => {
  test.use({ demo: true });
  test.slow();

  test("talks fail, and a homeworld falls", async ({ site, page: republic, newVisitor, watchdog }) => {
    const [fleet, army] = ["Admiral Benbow's Strikers", "Guardians of Khalen"];
    const dominion = await newVisitor();
    const guest = await newVisitor();
    await signInToDemo(republic, site, "Tharinian Republic");
    await signInToDemo(dominion, site, "The Dominion");

    await test.step("a reply appears in the open conversation", async () => {
      await openTab(republic, "Diplomacy");
      const form = fold(republic, "New message");
      if (!(await field(form, "Message").isVisible())) await unfold(republic, "New message");
      await field(form, "The Dominion").check();
      await field(form, "Message").fill("Sell us your food.");
      await press(republic, "Send");
      await expect(heading(republic, "With The Dominion")).toBeVisible();

      await withoutReload(republic, async () => {
        await openTab(dominion, "Diplomacy");
        await leave(dominion, link(panel(dominion, "Messages"), "Tharinian Republic"));
        await expect(dominion.getByRole("listitem").filter({ hasText: "Sell us your food." })).toBeVisible();
        await field(dominion, "Your reply").fill("Name a price.");
        await press(dominion, "Send");
        await expect(republic.getByRole("listitem").filter({ hasText: "Name a price." })).toContainText("The Dominion");
      });
    });

    await test.step("an offer is countered, and the counter-offer accepted", async () => {
      await expectStock(republic, { Food: 25, Energy: 25, Minerals: 10 });
      await expectStock(dominion, { Food: 35, Energy: 35, Minerals: 38 });

      await openTab(republic, "Diplomacy");
      await leave(republic, link(panel(republic, "Make an offer"), "The Dominion"));
      const offer = card(republic, "Trade with The Dominion");
      await given(offer, "Energy").fill("2");
      await asked(offer, "Food").fill("7");
      await press(republic, /^Make the offer/);

      await openTab(dominion, "Diplomacy");
      const received = card(dominion, /^Offer \d+ from Tharinian Republic$/);
      await expect(received).toContainText("You get 2 energy, and give 7 food.");
      const counter = await unfold(received, "Counter-offer…");
      await expect(given(counter, "Food")).toHaveValue("7");
      await asked(counter, "Energy").fill("4");
      await press(dominion, /^Decline, and offer this/);

      const countered = card(republic, /^Offer \d+ from The Dominion$/);
      await expect(countered).toContainText("You get 7 food, and give 4 energy.");
      await expect(card(republic, /^Offer \d+ to The Dominion$/)).toHaveCount(0);
      await leave(republic, button(countered, /^Accept/));

      await expectStock(republic, { Food: 32, Energy: 21, Minerals: 10 });
      await expectStock(dominion, { Food: 28, Energy: 39, Minerals: 38 });
    });

    await test.step("a declaration shows on the roster", async () => {
      const declaration = panel(guest, "The Dominion").getByText("Declares war on Tharinian Republic");
      await guest.goto(`${DEMO}/players`);
      await expect(declaration).toHaveCount(0);
      await openTab(dominion, "Diplomacy");
      await field(dominion, "Declare").selectOption("war");
      await field(dominion, "Towards").selectOption({ label: "Tharinian Republic" });
      await press(dominion, "Declare publicly");
      await guest.reload();
      await expect(declaration).toBeVisible();
    });

    await test.step("a recon lands in the dossier, and starts the simulator", async () => {
      await openChart(republic);
      await showList(republic, "Empire");
      const spies = await unfold(card(republic, "Black ops"), "Send spies…");
      await spies.getByRole("combobox", { name: "Target" }).selectOption({ label: "The Dominion: Axis Squadron (fleet)" });
      await press(republic, /^Send them/);

      await openTab(republic, "Intelligence");
      await leave(republic, link(republic, "The Dominion").first());
      await expect(panel(republic, "From spies and battles")).toContainText("Axis Squadron has 62 units, elite");

      await follow(republic, "Battle simulator");
      const defender = card(republic, "Defender");
      await unfold(defender, "Start from a force that you know");
      await leave(republic, link(defender, "Axis Squadron: fleet of 62 units, of The Dominion, as seen on 2 Jan"));
      await expect(field(defender, "Experience")).toHaveValue("elite");
      const units = await Promise.all([1, 2, 3].map((column) => field(defender, `Units ${column}`).inputValue()));
      expect(units).toEqual(["21", "21", "20"]);
      await press(republic, "Fight");
      await expect(heading(republic, "The defender wins")).toBeVisible();
    });

    await test.step("the fleet gains a column and an army, and the homeworld’s guard leaves", async () => {
      await openChart(republic);
      await moveForce(republic, army, `Aboard ${fleet}`);
      await button(await unfold(await showForce(republic, fleet), "Upgrade…"), /^Fit Warp Drive/).click();
      await endTurn(republic);
      await expect(await showForce(republic, fleet)).toContainText(/Warp Drive.*2 columns/);

      await openChart(dominion);
      await moveForce(dominion, "Axis Guard", "Char");
      await endTurn(dominion);
      await passDays(republic, site, 1);
    });

    await test.step("an attack built in the formation editor reaches the defender’s open page", async () => {
      await openChart(republic);
      const form = await aim(republic, fleet, "Axis (The Dominion)");
      const formation = card(form, `Formation of ${fleet}: place all 29 units`);
      const leftEdges: number[] = [];
      for (const column of ["5", "3", "1", "2", "4"]) {
        leftEdges.push((await formation.getByText(column, { exact: true }).boundingBox())?.x ?? NaN);
      }
      expect(leftEdges, "columns 5 3 1 2 4, from the left").toEqual([...new Set(leftEdges)].filter(isFinite).sort((a, b) => a - b));

      await expect(unitsIn(form, 1)).toHaveValue("15");
      await expect(unitsIn(form, 2)).toHaveValue("14");
      await button(form, "One more in column 1").click();
      await expect(unitsIn(form, 1)).toHaveValue("16");
      await expect(unitsIn(form, 2)).toHaveValue("13");
      await field(form, "Upgrade in column 1").selectOption({ label: "Assault Ship" });
      await field(form, "Upgrade in column 2").selectOption({ label: "Frigate" });
      await expect(form).toContainText("attacks Axis in formation 16 assault ship / 13 frigate");

      await open(dominion, "Your turn");
      const alarm = panel(dominion, "You are under attack");
      await expect(alarm).toHaveCount(0);
      await withoutReload(dominion, async () => {
        await press(republic, /^Attack with Admiral/);
        await expect(alarm).toContainText(`${fleet}, a green fleet of Tharinian Republic, attacks Axis.`);
        await expect(alarm).toContainText(/Answer by Mon,? 4 Jan, 12:00/);
        await expect(alerts(dominion)).toHaveText(["An attack waits for your answer"]);
      });

      const home = await dominion.context().newPage();
      await home.goto("/");
      await follow(home, "An attack waits for your answer");
      await expect(heading(home, "You are under attack")).toBeVisible();
      await home.close();
    });

    await test.step("the battle’s report links its rules, and is public only once shared", async () => {
      await press(dominion, /^Defend with Axis Reserve/);
      await follow(republic, "The battle report");
      const working = republic.getByRole("table", { name: `Column 1: won by ${fleet}` });
      await expect(working.getByRole("columnheader")).toHaveText([fleet, "Axis Reserve"]);
      for (const line of await working.getByRole("rowheader").all()) {
        const rule = line.getByRole("link");
        await expect(rule).toHaveAttribute("href", `${DEMO}/rules#${await rule.innerText()}`);
      }
      await expect(working.getByRole("link").first()).toHaveText(/^G2-/);

      const path = new URL(republic.url()).pathname;
      watchdog.allowNotFound(path);
      expect((await guest.goto(path))?.status()).toBe(404);
      await unfold(republic, "Share with the newsroom");
      await press(republic, "Share this report");
      expect((await guest.goto(path))?.status()).toBe(200);
      await expect(guest.getByRole("row", { name: /^Admiral/ }).first()).toContainText(/16 → \d+Assault Ship/);
    });

    const axisOf = (player: Page) => mark(player, "Axis, population \\d+");

    await test.step("the next day the fleet blockades the planet", async () => {
      await passDays(republic, site, 1);
      await open(dominion, "Your turn");
      await expect(axisOf(dominion)).not.toContainText("blockaded");
      await openChart(republic);
      await showForce(republic, fleet);
      await withoutReload(dominion, async () => {
        await press(republic, /^Blockade Axis/);
        await expect(panel(dominion, "Since you were away")).toContainText(`${fleet} of Tharinian Republic blockades Axis.`);
      });
      await open(dominion, "Your turn");
      await expect(axisOf(dominion)).toContainText("blockaded");
    });

    await test.step("and its army takes it", async () => {
      await openChart(republic);
      await aim(republic, army, "Axis (The Dominion)");
      await press(republic, /^Attack with Guardians/);
      const news = "Tharinian Republic takes Axis from The Dominion.";
      await expect(axisOf(republic)).toContainText("population 17");
      await expect(panel(dominion, "Since you were away")).toContainText(news);
      await open(dominion, "Your turn");
      await expect(link(dominion, "Planets (6)")).toBeVisible();
      await expect(axisOf(dominion)).toHaveCount(0);
      await showList(dominion, "Rivals");
      await row(dominion, "Tharinian Republic").click();
      await link(card(dominion, "Tharinian Republic"), "Axis").click();
      await expect(card(dominion, "Axis")).toContainText("You once held it. It is fertile.");
      await guest.goto(`${DEMO}/wire`);
      await expect(guest.getByText(news)).toBeVisible();
    });
  });

  test("a defender who withdraws finds the attacker’s formation nowhere", async ({ site, page: attacker, newVisitor }) => {
    // Its first column: in words, in a battle's table, in an island's data or a field, and in a simulator's address.
    const formation = /\b37\W{1,3}(assault|D2|→)|(&quot;:|":|="?)37(?![\w.%-])/i;
    const defender = await newVisitor();
    await signInToDemo(attacker, site, "United Kingdom");
    await signInToDemo(defender, site, "The Dominion");

    await openChart(attacker);
    const form = await aim(attacker, "British Navy", "Axis (The Dominion)");
    await unitsIn(form, 1).fill("37");
    await field(form, "Upgrade in column 1").selectOption({ label: "Assault Ship" });
    await unitsIn(form, 2).fill("7");
    await field(form, "Upgrade in column 2").selectOption({ label: "Frigate" });
    await press(attacker, /^Attack with British Navy/);
    await openTab(attacker, "History");
    await follow(attacker, "your whole log");
    await expect(attacker.getByRole("main")).toContainText("37 assault ship / 7 frigate");
    expect(await (await attacker.request.get(attacker.url())).text()).toMatch(formation);

    const expectNoLeak = async (when: string, path: string, evidence: string) => {
      const sources = await crawl(defender, site.origin);
      const expected = ["/turn/log", "/turn/history", "/turn/intelligence", "/simulator", "/wire", "/record"];
      expect([...sources.keys()]).toEqual(expect.arrayContaining(expected.map((path) => DEMO + path)));
      expect(sources.get(DEMO + path)?.includes(evidence), `${path} says “${evidence}”`).toBe(true);
      const leaks = [...sources].flatMap(([path, source]) => {
        const at = source.search(formation);
        return at < 0 ? [] : [`${path}: ${source.slice(Math.max(0, at - 60), at + 60)}`];
      });
      expect(leaks, `pages that hold the formation ${when}`).toEqual([]);
    };
    await expectNoLeak("while the attack waits", "/turn", "You are under attack");
    await open(defender, "Your turn");
    await press(defender, /^Withdraw/);
    await expectNoLeak("after the withdrawal", "/turn/log", "Your fleets withdraw from Axis.");
  });
});

test("a vote ends the game, and a guest replays and verifies its record", async ({ site, page: dominion, newVisitor }) => {
  const republic = await newVisitor();
  const guest = await newVisitor();
  await createCampaign(dominion, site);
  await invite(dominion, republic, "republic", "Player");
  await open(dominion, "Host’s desk");
  await follow(dominion, "Found your own empire");
  for (const [player, names] of [[dominion, DOMINION], [republic, REPUBLIC]] as const) {
    await fill(player, names);
    await press(player, "Join");
  }
  await open(dominion, "Host’s desk");
  await press(dominion, "Start the game");

  await play(dominion, "explore", "end");
  await play(republic, "grow Thain", "end");
  await passDays(dominion, site, 1);
  await play(dominion, "grow Axis", "end");
  await play(republic, "explore", "end");
  await passDays(dominion, site, 1);

  const vote = async (player: Page) => {
    await openTab(player, "Diplomacy");
    await unfold(player, "Vote…");
    await press(player, /^Vote for a draw/);
  };
  await vote(dominion);
  await guest.goto("/c/border-war/record");
  const commitment = await guest.getByText("The commitment").getByRole("code").innerText();
  await expect(link(guest, "Download the record")).toHaveCount(0);
  expect((await guest.request.get("/c/border-war/record.json")).status()).toBe(403);
  await vote(republic);

  await guest.goto("/c/border-war");
  await follow(guest, "Step through the whole game");
  await expect(heading(guest, "Saturday 2 January")).toBeVisible();
  await expect(link(guest, "← Day before")).toHaveCount(0);
  await expect(panel(guest, "Dominion")).toContainText("explore");
  await expect(panel(guest, "Republic")).toContainText("grow Thain");
  await follow(guest, "Next day →");
  await expect(heading(guest, "Sunday 3 January")).toBeVisible();
  await expect(panel(guest, "Dominion")).toContainText("grow Axis");
  await expect(panel(guest, "Republic")).not.toContainText("grow Thain");
  await follow(guest, "Next day →");
  await expect(heading(guest, "Monday 4 January")).toBeVisible();
  await expect(guest.getByRole("main")).toContainText("by unanimous vote");
  await expect(link(guest, "Next day →")).toHaveCount(0);
  await follow(guest, "← Day before");
  await expect(heading(guest, "Sunday 3 January")).toBeVisible();

  await unfold(guest, "Check the dice");
  const [download] = await Promise.all([guest.waitForEvent("download"), link(guest, "Download the record").click()]);
  const verify = async (hash: string) =>
    spawnSync(galaxy(), ["verify", await download.path(), "--commitment", hash], { encoding: "utf8" });
  const verdict = await verify(commitment);
  expect(verdict.status, verdict.stdout + verdict.stderr).toBe(0);
  expect((await verify("0".repeat(commitment.length))).status, "against another commitment").toBe(1);
});
