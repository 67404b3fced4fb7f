// The living rulebook: a question, a dispute and a new edition, each from its start to its effect.

import type { Page } from "@playwright/test";

import { mark, typing } from "../support/command";
import { inspect } from "../support/inspect";
import { button, field, fold, follow, heading, leave, link, open, panel, press, unfold } from "../support/page";
import type { Site } from "../support/site";
import { DEMO, DOMINION, REPUBLIC, commit, createCampaign, fill, invite, passDays, play, signInToDemo, total } from "../support/steps";
import { expect, test } from "../support/test";

const WAR = "/c/border-war";
const FORBIDDEN = 403;
const NOT_FOUND = 404;

const line = (page: Page, number: number) =>
  page.getByRole("listitem").filter({ has: button(page, new RegExp(`^Remove line ${number}:`)) });

/** What stands between the growth rule's heading and the next. */
const underGrowth = (page: Page) => page.locator("xpath=//h3[@id='G2-4.5']/following-sibling::*[preceding-sibling::h3[1][@id='G2-4.5']][not(self::h3)]");

async function startWar(site: Site, host: Page, dominion: Page, republic: Page): Promise<void> {
  await createCampaign(host, site);
  for (const [player, account, empire] of [[dominion, "dominion", DOMINION], [republic, "republic", REPUBLIC]] as const) {
    await invite(host, player, account, "Player");
    await fill(player, empire);
    await press(player, "Join");
  }
  await open(host, "Host’s desk");
  await press(host, "Start the game");
}

/** Leaves the Republic reading the report. */
async function fightBattle(dominion: Page, republic: Page): Promise<void> {
  await dominion.reload();
  await play(dominion, "attack Thain with Axis Squadron formation 10");
  await republic.reload();
  await play(republic, "defend with High Fleet formation 10");
  await follow(republic, "The battle report");
}

/** The engine in the page checks what is typed. */
async function typeOrders(player: Page, orders: string): Promise<void> {
  await open(player, "Your turn");
  await expect(player.locator("leptos-island[data-awake]")).toBeAttached();
  await (await typing(player)).fill(orders);
}

async function openDispute(page: Page): Promise<void> {
  await page.goto(WAR);
  await leave(page, link(page.getByRole("contentinfo"), "Disputes"));
  await follow(page, /^Dispute 1/);
}

test.describe("in the demo", () => {
  test.use({ demo: true });

  test("a refusal leads to a question, whose answer reaches the rule, the FAQ and a digest", async ({ site, page: player, newVisitor }) => {
    const question = "May a crowded homeworld grow twice by paying double?";
    const answer = "No price buys a second growth.";
    const moderator = await newVisitor();
    const reader = await newVisitor();

    await test.step("a second growth is refused, with links to its rule and to ask", async () => {
      await signInToDemo(player, site, "The Dominion");
      await typeOrders(player, "grow Axis\ngrow Axis");
      await expect(line(player, 2)).toContainText("Refused");
      await expect(player.getByText("Your draft is saved.").first()).toBeVisible();
      await leave(player, link(line(player, 2), "G2-4.5"));
      await expect(player.locator(":target")).toHaveText("G2-4.5 Growing");

      await open(player, "Your turn");
      await leave(player, link(line(player, 2), "Ask"));
      await expect(field(player, "The rule it concerns")).toHaveValue("G2-4.5");
      await field(player, "Your question").fill(question);
      await press(player, "Ask");
      await expect(panel(player, question)).toContainText("Waiting for an answer");
    });

    await test.step("the moderator answers, and publishes a digest", async () => {
      await signInToDemo(moderator, site, "moderator");
      await open(moderator, "Q&A");
      await leave(moderator, link(panel(moderator, question), "Answer"));
      await field(moderator, "Answer").fill(answer);
      await press(moderator, "Publish the answer");
      await open(moderator, "Q&A");
      await press(moderator, /^Publish \d+ new answers? as a post$/);
    });

    await test.step("a reader finds it in the digest, in the FAQ and beside the rule", async () => {
      await reader.goto(DEMO);
      await leave(reader, link(reader.getByRole("main"), /^Rules Q&A No\. \d+$/).first());
      await expect(reader.getByRole("article").first()).toContainText(question);
      await expect(reader.getByRole("article").first()).toContainText(answer);

      await open(reader, "Q&A");
      await expect(panel(reader, question)).toContainText(answer);
      await leave(reader, link(panel(reader, question), "G2-4.5"));
      const note = underGrowth(reader).filter({ hasText: question });
      await note.getByText(question).click();
      await expect(note.getByText(answer)).toBeVisible();
    });

    await test.step("the next to ask sees it as they type", async () => {
      await open(player, "Q&A");
      const form = await unfold(player, "Ask a question");
      await expect(fold(form, question)).toHaveCount(0);
      await field(player, "Your question").pressSequentially("crowded homeworld, grow twice");
      await expect((await unfold(form, question)).getByText(answer)).toBeVisible();
      await inspect(player, "main form");
    });
  });
});

test("a dispute over a battle brings a handicap, and an appeal reverses it", async ({ site, page: host, newVisitor }) => {
  const dominion = await newVisitor();
  const republic = await newVisitor();
  const judge = await newVisitor();
  const harvest = "collect 5 food from Axis";

  await test.step("a battle is fought, and the attacker is a moderator too", async () => {
    await startWar(site, host, dominion, republic);
    await invite(host, judge, "judge", "Moderator");
    const member = host.getByRole("listitem").filter({ has: button(host, "Save roles of dominion") });
    await field(member, "Moderator").check();
    await press(host, "Save roles of dominion");
    await fightBattle(dominion, republic);
  });

  await test.step("the defender disputes it, and the attacker replies", async () => {
    await follow(republic, "Flag this");
    await fill(republic, { Title: "Raid in a truce", "Your statement": "We had agreed a truce." });
    await field(republic, "Dominion").check();
    await press(republic, "Open the dispute");
    await expect(heading(republic, "Dispute 1: Raid in a truce")).toBeVisible();

    await openDispute(dominion);
    await dominion.getByText("The working").click();
    await expect(dominion.getByRole("table", { name: /^Column 1: / })).toBeVisible();
    await unfold(dominion, "Add a statement");
    await field(dominion, "Your statement").fill("Nothing was signed.");
    await press(dominion, "Add the statement");
    await expect(dominion.getByText("Taking statements")).toBeVisible();
  });

  await test.step("the moderator who is a party cannot rule, even by direct request", async () => {
    await expect(fold(dominion, "Give a ruling")).toHaveCount(0);
    const csrf = await dominion.locator("input[name=csrf]").first().inputValue();
    for (const action of ["preview", "rule"]) {
      const response = await dominion.request.post(`${WAR}/disputes/1`, { form: { csrf, do: action, ruling: "I win.", rule: "G2-8.3" } });
      expect(response.status(), action).toBe(FORBIDDEN);
      expect(await response.text(), action).toContain("You are a party");
    }
  });

  await test.step("the other moderator previews a handicap, and gives it", async () => {
    await openDispute(judge);
    const form = await unfold(judge, "Give a ruling");
    await field(judge, "The ruling").fill("A truce is a truce.");
    await field(judge, "The rule it concerns").selectOption("G2-8.3");
    const remedies = await unfold(form, "Add a remedy");
    await field(judge, "Remedies fall on").selectOption({ label: "Dominion" });
    await remedies.locator("details").filter({ has: field(judge, "Fine in food") }).locator("summary").click();
    await fill(judge, { "Fine in food": "4", "Lower yield": "2", "Days of lower yield": "3" });
    await press(judge, "Preview the ruling");
    await expect(judge.getByRole("status").filter({ hasText: "nothing has been done yet" })).toContainText("a fine of 4 food");
    await inspect(judge);
    await press(judge, "Give this ruling");
    await expect(judge.getByText(/^A party can appeal/)).toBeVisible();
  });

  await test.step("the next turn suffers it", async () => {
    await passDays(dominion, site, 1);
    await commit(dominion, harvest);
    await expect(dominion.getByRole("alert").filter({ hasText: `“${harvest}”, was refused` })).toBeVisible();
    await expect(total(dominion, "Food")).toHaveText("1");
    await typeOrders(dominion, "collect 3 food from Axis");
    await expect(total(dominion, "Food")).toHaveText("1 → 4");
    await expect(dominion.getByText("Your draft is saved.").first()).toBeVisible();
  });

  await test.step("the host hears the appeal, and the fine and the yield come back", async () => {
    await openDispute(dominion);
    await unfold(dominion, "Appeal");
    await field(dominion, "Your grounds").fill("No rule binds a truce.");
    await press(dominion, "Send the appeal");

    await openDispute(host);
    await unfold(host, "Give a ruling");
    await field(host, "The first ruling").selectOption({ label: "Reverse it, and undo its remedies" });
    await field(host, "The ruling").fill("Promises are not enforced.");
    await field(host, "The rule it concerns").selectOption("G2-8.3");
    await press(host, "Preview the ruling");
    await press(host, "Give this ruling");
    await expect(host.getByText("Ruled, and final")).toBeVisible();

    await play(dominion, harvest);
    await expect(total(dominion, "Food")).toHaveText("10");
  });
});

test("an edition’s typed numbers survive a change of tab, and are reviewed before it is published", async ({ site, page: host }) => {
  const growth = "Food to grow a planet";
  await createCampaign(host, site);
  await leave(host, link(host.getByRole("contentinfo"), "Rulebooks"));
  await follow(host, "Galaxy II");
  await press(host, "Fork this edition");
  await field(host, "Title").fill("Lean Years");
  await press(host, "Settings");
  await unfold(host, "Costs");

  await test.step("a number that cannot be saved keeps its tab open", async () => {
    await field(host, growth).fill("many");
    await press(host, "Text");
    await expect(field(host, growth)).toHaveValue("many");
    await expect(field(host, growth)).toHaveAccessibleDescription(/“many” is not a whole number/);
  });

  await test.step("one that can is there on coming back", async () => {
    await field(host, growth).fill("4");
    await press(host, "Text");
    await expect(link(host, "edit the whole text")).toBeVisible();
    await follow(host, "Settings");
    await expect(field(host, growth)).toHaveValue("4");
  });

  await test.step("the review shows the number typed last, and publishes nothing by itself", async () => {
    await field(host, growth).fill("5");
    await press(host, "Name and publish");
    await expect(field(host, "Title")).toHaveValue("Lean Years");
    await expect(button(host, "Publish for good")).toHaveCount(0);
    await press(host, "Review and publish");
    await expect(host.getByRole("row", { name: growth }).getByRole("cell")).toHaveText(["3", "5"]);
    await expect(host.getByText("A draft, which only you can see.")).toBeVisible();
    expect((await host.request.get("/rulesets/lean-years")).status()).toBe(NOT_FOUND);
    await inspect(host);
  });

  await press(host, "Publish for good");
  await host.goto("/rulesets/lean-years");
  await expect(underGrowth(host).filter({ hasText: "to add 1 population" })).toContainText("Pay 5 food");
});

test("a running campaign moves to a fork, and book, page and server agree", async ({ site, page: host, newVisitor, watchdog }) => {
  const dominion = await newVisitor();
  const republic = await newVisitor();
  const growth = "Food to grow a planet";
  const growthRule = underGrowth(host).filter({ hasText: "to add 1 population" });
  await startWar(site, host, dominion, republic);
  await fightBattle(dominion, republic);
  const battle = () => republic.locator("table.battlefield, table.working").allTextContents();
  const report = republic.url();
  const battleAsFought = await battle();
  expect(battleAsFought).not.toEqual([]);

  await test.step("impossible numbers are refused, field by field", async () => {
    await leave(host, link(host.getByRole("contentinfo"), "Rulebooks"));
    await follow(host, "Galaxy II");
    await press(host, "Fork this edition");
    await press(host, "Settings");
    await unfold(host, "Costs");
    await unfold(host, "Battle bonuses");
    await fill(host, { [growth]: "-1", "Flank bonus": "many" });
    await press(host, "Save the settings");
    await expect(host.getByRole("alert").getByRole("listitem")).toHaveCount(2);
    await expect(field(host, growth)).toHaveAccessibleDescription(/“-1” is not a whole number/);
    await expect(field(host, "Flank bonus")).toHaveAccessibleDescription(/“many” is not a whole number/);
  });

  await test.step("the host publishes the fork, and moves the campaign to it", async () => {
    await fill(host, { [growth]: "4", "Flank bonus": "" });
    await field(host, "Flank").selectOption("adjacent");
    await press(host, "Save the settings");
    await press(host, "Name and publish");
    await field(host, "Title").fill("Lean Years");
    await press(host, "Review and publish");
    await press(host, "Publish for good");

    await host.goto(WAR);
    await open(host, "Host’s desk");
    await follow(host, "Rules");
    await field(host, "Move to").selectOption("lean-years");
    await press(host, "See what would change");
    await expect(host.getByRole("row", { name: growth }).getByRole("cell")).toHaveText(["3", "4"]);
    await expect(host.getByRole("row", { name: /^Flank/ }).getByRole("cell").last()).toHaveText("Its own bonus only");
    await inspect(host);
    await press(host, "Move the campaign");
    await expect(heading(host, "From the end of this day: Lean Years")).toBeVisible();
  });

  await test.step("until the day ends, growth costs 3", async () => {
    await open(host, "Rules");
    await expect(growthRule).toContainText("Pay 3 food");
    await play(republic, "grow Thain");
    await expect(total(republic, "Food")).toHaveText("2");
  });

  await test.step("then it costs 4, and the battle reads as before", async () => {
    await passDays(host, site, 1);
    await open(host, "Rules");
    await expect(growthRule).toContainText("Pay 4 food");
    await republic.goto(report);
    expect(await battle()).toEqual(battleAsFought);

    // Offline, only the page's own engine can name the price.
    await typeOrders(dominion, "");
    watchdog.allowOffline();
    await dominion.context().setOffline(true);
    await field(dominion, "Your orders").fill("grow Axis");
    await expect(line(dominion, 1)).toContainText("for 4 food");
    await expect(total(dominion, "Food")).toHaveText("5 → 1");
    await dominion.context().setOffline(false);

    await press(dominion, "Commit");
    await expect(mark(dominion, "Axis")).toContainText("population 11");
    await expect(total(dominion, "Food")).toHaveText("1");
  });
});
