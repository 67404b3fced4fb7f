// Each tabletop game from set-up to its end, with one player on a phone without JavaScript.

import type { Page } from "@playwright/test";

import { inspect } from "../support/inspect";
import { button, field, follow, heading, open, panel, press, unfold } from "../support/page";
import { signInToDemo } from "../support/steps";
import {
  awaited, disputeAndCorrect, gather, move, offered, outcome, playUntil, readFirstReport, setHouseRules, start, TABLE, type, waiting,
} from "../support/table";
import { expect, PHONE, test } from "../support/test";

const PLAIN_PHONE = { viewport: PHONE, javaScriptEnabled: false };
const SLOW = { "Hours for a move": "336" };
const BY_HAND = { ...SLOW, "Cards’ effects and forced moves": "Players declare and make them all" };

async function expectEnding(reader: Page, words: string | RegExp): Promise<void> {
  await expect(async () => {
    await reader.goto(`${TABLE}/table`);
    await expect(heading(reader, "The game is over")).toBeVisible({ timeout: 500 });
  }).toPass();
  await expect(waiting(reader)).toContainText(words);
  await follow(reader, "Step through it");
  await reader.getByText("Check the dice", { exact: true }).last().click();
  await expect(reader.getByRole("link", { name: "Download the record" })).toBeVisible();
}

test.describe.configure({ mode: "parallel", timeout: 240_000 });

test("Battlestar Galactica", async ({ page: Ann, newVisitor, site }) => {
  const [Bo, Cy, judge] = [await newVisitor(PLAIN_PHONE), await newVisitor(), await newVisitor()];
  const company = { Ann, Bo, Cy };
  const routine = ["Pick", "Draw", "End, and draw the Crisis", "Take the check", "Take the first option", "Start the check", "Pass", "Continue", "It has no effect"];
  const rare = ["Activate in this order", "Choose the target", /^Go to /, "Second the declaration"];
  await gather(site, "Battlestar Galactica", company, judge);

  await test.step("the host brings the Crisis cards, and mends a fault in them", async () => {
    await setHouseRules(Ann, SLOW);
    await follow(Ann, "Cards");
    await follow(Ann, "Crises");
    const rows = "ID;Name;Count;Colours;Difficulty;Activation;Jump\r\nc1;Sour Water;20;politics,tactics;hard;raiders;no\r\n";
    await field(Ann, "A CSV file").setInputFiles({ name: "crises.csv", mimeType: "text/csv", buffer: Buffer.from(`\uFEFF${rows}`, "utf16le") });
    await press(Ann, "Check and preview");
    await expect(Ann.getByRole("alert")).toContainText("Row 2, column difficulty: “hard” is not a whole number");
    const typed = field(Ann, "Or paste the rows, with their headings");
    await typed.fill((await typed.inputValue()).replace("hard", "6"));
    await press(Ann, "Check and preview");
    await inspect(Ann);
    await press(Ann, "Use these cards");
  });

  await test.step("the game starts only once the host agrees to practice cards for the rest", async () => {
    await open(Ann, "Host’s desk");
    const consent = Ann.getByRole("checkbox", { name: /^Play with the practice cards where you have brought none of your own: .+\.$/ });
    await button(Ann, "Start the game").click();
    await expect(consent.and(Ann.locator(":invalid"))).toBeFocused();
    await consent.check();
    await press(Ann, "Start the game");
    await expect(Ann.getByRole("status")).toHaveText("The game is under way.");
  });

  await test.step("a skill check is played face down, and shows on a table that is left open", async () => {
    const player = await awaited(company, await playUntil(company, Ann, /add to the skill check/, routine));
    const watcher = player === Cy ? Ann : Cy;
    await open(watcher, "Table");
    await judge.goto(`${TABLE}/table`);
    await expect(panel(watcher, "The Crisis")).toContainText("2 cards face down");
    await move(player, "Add to the check", (form) => form.getByRole("checkbox").first().check());
    await expect(outcome(player)).toContainText("adds 1 card to the check");
    for (const page of [watcher, judge]) await expect(panel(page, "The Crisis")).toContainText("3 cards face down");
    await expect(watcher.getByText(/^You are a Cylon|^Unless another card/).first()).toBeHidden();
    await unfold(watcher, "Show my loyalty (1)");
    await expect(watcher.getByText(/^You are a Cylon|^Unless another card/).first()).toBeVisible();
    const current = await awaited(company, await playUntil(company, player, /declare the card’s effects/, routine));
    await expect(panel(current, "Effects owed")).toContainText("Sour Water");
    await move(current, "Change a dial or a track", (form) => field(form, "What").selectOption("morale"));
    await expect(outcome(current)).toContainText("changes morale by −1, to 9 (declared: Sour Water)");
    await playUntil(company, current, /^Turn 4/, [...routine, ...rare]);
  });

  await test.step("a declaration is disputed, and the report shows it corrected", async () => {
    await open(Bo, "Table");
    await move(Bo, "Change a dial or a track", async (form) => {
      await field(form, "What").selectOption("food");
      await field(form, "By").fill("-5");
      await field(form, "Card or reason").fill("Weevils");
    });
    await expect(Bo.locator(".dial.red")).toContainText("Food3");
    await disputeAndCorrect(Cy, judge, "Weevils", "Bo", { counter: "Food", "Raise it by": "5" });
    await readFirstReport(judge, site);
    await expect(judge.getByRole("article")).toContainText("Food8");
    await expect(judge.getByRole("row").filter({ hasText: "Unknown" })).toHaveCount(3);
  });

  await test.step("the fleet runs dry, and every loyalty is shown", async () => {
    await type(Cy, "adjust fuel -8 because the tanker is lost");
    await playUntil(company, Cy, /The game is over/, [...routine, ...rare]);
    await expectEnding(judge, "The Cylons win.");
    await judge.goto(`${TABLE}/reports/2`);
    await expect(judge.getByRole("row").filter({ hasText: "Unknown" })).toHaveCount(0);
  });
});

test("Galactic Orders", async ({ page: Ann, newVisitor, site }) => {
  const [Bo, Cy, judge] = [await newVisitor(PLAIN_PHONE), await newVisitor(), await newVisitor()];
  const company = { Ann, Bo, Cy };
  const routine = ["Lead this faction", "Pick", "Draw", "Finish the Energy Phase", "I have resolved the Event"];
  await gather(site, "Core Worlds: Galactic Orders", company, judge);
  await setHouseRules(Ann, { ...BY_HAND, "Consuls of the Empire": "Played" });
  await start(Ann);

  await test.step("a Round is played", async () => {
    const player = await awaited(company, await playUntil(company, Ann, /^Round 1, turn 1/, routine));
    await move(player, "Deploy");
    await expect(outcome(player)).toContainText("deploys");
    await move(player, "End your turn");
    await expect(offered(player).getByRole("button")).toHaveText(["Undo"]);
    await playUntil(company, player, /^Round 2/, ["Pass for the Round"]);
  });

  await test.step("points are disputed, and the report has the scores", async () => {
    await type(Bo, "adjust points +40 because a grateful Senate");
    await expect(panel(Bo, "Projected scores").getByRole("row", { name: /^Bo/ })).toContainText("40");
    await disputeAndCorrect(Cy, judge, "a grateful Senate", "Bo", { counter: "Empire Points", "Lower it by": "25" });
    await readFirstReport(judge, site);
    await expect(judge.getByRole("article")).toContainText(/the best projected score is 1\d: Bo/);
  });

  await test.step("with a short clock, the referee plays out the rest", async () => {
    await setHouseRules(Ann, { "Hours for a move": "1" });
    site.advanceDays(14);
    await expectEnding(judge, "The win goes to Bo.");
  });
});

test("Galaxy Garrison", async ({ page: Ann, newVisitor, site }) => {
  const [Bo, Cy, judge] = [await newVisitor(PLAIN_PHONE), await newVisitor(), await newVisitor()];
  const company = { Ann, Bo, Cy };
  await gather(site, "Star Trek: Galaxy Garrison", company, judge);
  await setHouseRules(Ann, { ...BY_HAND, "Paired play": "In pairs", "The game ends": "With one affiliation left" });
  await start(Ann);

  await test.step("seats are claimed, and an illegal deck is refused", async () => {
    await open(Bo, "Table");
    await move(Bo, "Claim the seat", (form) => field(form, "Seat").selectOption({ label: "Federation" }));
    await type(Ann, "claim borg\nclaim klingon\nclaim romulan");
    await type(Cy, "claim ferengi\nclaim bajoran\nclaim dominion\nclaim cardassian");
    await open(Bo, "Table");
    await follow(Bo, "Bring your own cards");
    const deck = (border: string) => `id,name,count,deck,type,border\na,Deck Hand,40,draw,personnel,${border}`;
    await field(Bo, "Or paste the rows, with their headings").fill(deck("klingon"));
    await press(Bo, "Check and preview");
    await expect(Bo.getByRole("alert")).toContainText("GG-");
    await field(Bo, "Or paste the rows, with their headings").fill(deck("federation"));
    await press(Bo, "Check and preview");
    await press(Bo, "Use these cards");
    await playUntil(company, Bo, /^Turn 1/, [/take the practice deck/i, /play counter-clockwise/i, /finish seeding/i]);
  });

  await test.step("a mission is completed against the facing seat's dilemmas", async () => {
    await open(Bo, "Table");
    await move(Bo, "Play a card");
    await move(Bo, "Attempt a mission");
    await playUntil(company, Bo, /^Turn 2/, [/reveal from/i, /get past it/i, /complete the mission/i, /end the turn/i]);
    await expect(panel(Bo, "The score ledger").getByRole("row", { name: /^Federation/ })).toContainText("Completed");
    await playUntil(company, Cy, /^Turn 5/, [/end the turn/i]);
  });

  await test.step("points are disputed, and the report has every seat", async () => {
    await type(Ann, "adjust points +90 for borg because resistance was futile");
    await disputeAndCorrect(Cy, judge, "resistance was futile", "Ann", { counter: "Points of Borg", "Lower it by": "90" });
    await readFirstReport(judge, site);
    await expect(judge.getByRole("row").filter({ hasText: "Not yet" })).toHaveCount(8);
  });

  await test.step("the last affiliation wins", async () => {
    const rivals = { borg: Ann, klingon: Ann, romulan: Ann, ferengi: Cy, bajoran: Cy, dominion: Cy, cardassian: Cy };
    for (const [victim, holder] of Object.entries(rivals)) {
      await type(Bo, `eliminate ${victim} by federation`);
      await open(holder, "Table");
      await move(holder, /confirm the elimination/i);
    }
    await expectEnding(judge, "won by Bo");
  });
});

test.describe("in the demo", () => {
  test.use({ demo: true, viewport: PHONE });

  test("each table fits a phone, and can be used with a screen reader", async ({ page, site }) => {
    await page.goto("/c/battlestar-galactica/table");
    await inspect(page, "header");
    await signInToDemo(page, site, "Ines");
    for (const game of ["battlestar-galactica", "galaxy-garrison", "galactic-orders"]) {
      await page.goto(`/c/${game}/turn`);
      await expect(waiting(page)).toBeInViewport();
      await inspect(page);
      await page.goto(`/c/${game}/reports/1`);
      expect(await page.locator(".scrolls").first().evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
      await inspect(page, "main");
    }
  });
});
