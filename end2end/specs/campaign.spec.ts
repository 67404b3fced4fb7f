// The main story: from an empty site to Friday's report.

import { mark, typing } from "../support/command";
import { crawl } from "../support/crawl";
import { field, follow, heading, link, open, panel, press } from "../support/page";
import { DOMINION, REPUBLIC, commit, createCampaign, fill, invite, passDays, play, writePost } from "../support/steps";
import { expect, test } from "../support/test";

const SECRETS = { planet: "ZQX-771", orders: "Moonfall", headline: "Nightjar", text: "Quillwort" };
/** Live dice find a planet 15 times in 36, so 40 misses in a row come less than once in two billion runs. */
const MOST_EXPLORATIONS = 40;

test("friends play a week, and a reader sees the news but no secret", async ({ site, page: host, newVisitor }) => {
  test.slow();
  const dominion = await newVisitor();
  const republic = await newVisitor();
  const reporter = await newVisitor();
  const reader = await newVisitor();

  await test.step("the owner creates a campaign, and invites two players and a reporter", async () => {
    await createCampaign(host, site);
    await invite(host, dominion, "dominion", "Player");
    await invite(host, republic, "republic", "Player");
    await invite(host, reporter, "reporter", "Reporter");
  });

  await test.step("the players found their empires, and the host starts the game", async () => {
    await fill(dominion, { ...DOMINION, History: "Forged in the **long night**." });
    await press(dominion, "Join");
    await fill(republic, { ...REPUBLIC, History: "Nine moons, one vote each." });
    await press(republic, "Join");
    await follow(republic, "Done");
    await expect(panel(republic, "Dominion")).toContainText("Forged in the long night.");
    await expect(panel(republic, "Republic").getByRole("definition")).toHaveText(["Thain", "Crusaders", "High Fleet"]);

    await open(host, "Host’s desk");
    await press(host, "Start the game");
    await expect(panel(host, "In play")).toContainText(/Saturday’s turn closes Sun,? 3 Jan/);
  });

  await test.step("growing a planet twice is refused, with a link to the rule", async () => {
    const orders = ["collect 5 food from Axis", "grow Axis", "grow Axis"];
    await commit(dominion, ...orders);
    const refusal = dominion.getByRole("alert").filter({ hasText: "Line 3, “grow Axis”, was refused" });
    await expect(refusal).toBeVisible();
    await expect(field(dominion, "Your orders")).toHaveValue(orders.join("\n"));
    await expect(dominion.getByText("You have not started today’s turn")).toBeVisible();

    await link(refusal, "G2-4.5").click();
    await expect(dominion).toHaveURL("/c/border-war/rules#G2-4.5");
    await expect(dominion.locator(":target")).toContainText(/grow/i);
    await expect(dominion.locator(":target")).toBeInViewport();
  });

  await test.step("both take a turn", async () => {
    await play(dominion, "collect 5 food from Axis", "grow Axis", "end");
    await expect(mark(dominion, "Axis")).toContainText("population 11");
    await play(republic, "collect 5 minerals from Thain", "reinforce High Fleet with 2", "end");
    await expect(mark(republic, "High Fleet")).toContainText("12 units");
  });

  await test.step("the next day one attacks, the other defends, and both see the working", async () => {
    await passDays(dominion, site, 1);
    await play(dominion, "attack Thain with Axis Squadron formation 10 frigate");

    await open(republic, "Your turn");
    await expect(panel(republic, "You are under attack")).toContainText("Axis Squadron, a green fleet of Dominion");
    await field(panel(republic, "You are under attack"), "Units in column 1").fill("12");
    await field(panel(republic, "You are under attack"), "Upgrade in column 1").selectOption({ label: "Frigate" });
    await press(republic, /^Defend with High Fleet/);
    await expect(heading(republic, "You are under attack")).toBeHidden();

    await open(dominion, "Your turn");
    for (const player of [dominion, republic]) {
      await player.getByText("The working").click();
      const working = player.getByRole("table", { name: "Column 1: won by High Fleet" });
      await expect(working.getByRole("columnheader")).toHaveText(["Axis Squadron", "High Fleet"]);
      await expect(working.getByRole("row", { name: /^Strength/ }).getByRole("cell")).toHaveText(["10", "12"]);
    }
  });

  await test.step("the reporter publishes one story, and holds another back", async () => {
    await writePost(reporter, "Raid on Thain fails", "The **High Fleet** held its orbit.");
    await press(reporter, "Publish");
    await expect(reporter.getByRole("status")).toHaveText("Published.");

    await writePost(reporter, SECRETS.headline, SECRETS.text);
    await press(reporter, "Save draft");
    await open(reporter, "Newsroom");
    await follow(reporter, SECRETS.headline);
    await expect(field(reporter, "Text")).toHaveValue(SECRETS.text);
  });

  await test.step("the Dominion explores once a day until it finds a planet", async () => {
    const finds = mark(dominion, SECRETS.planet);
    for (let tries = 0; tries < MOST_EXPLORATIONS && !(await finds.isVisible()); tries++) {
      await passDays(dominion, site, 1);
      await play(dominion, `explore as ${SECRETS.planet}`, "end");
    }
    await expect(finds).toContainText("uncolonized");
  });

  await test.step("Friday ends, and the Dominion drafts its next turn", async () => {
    const daysToNextSaturday = 7 - ((site.now.getUTCDay() + 1) % 7);
    await passDays(dominion, site, daysToNextSaturday);

    const draft = `skip missed turns\nbuild starbase on Axis as ${SECRETS.orders}`;
    await open(dominion, "Your turn");
    await (await typing(dominion)).fill(draft);
    await expect(dominion.getByText("Your draft is saved.")).toBeVisible();
    await open(dominion, "Your turn");
    await expect(field(dominion, "Your orders")).toHaveValue(draft);
    await expect(mark(dominion, SECRETS.planet)).toContainText("uncolonized");
  });

  await test.step("a signed-out reader sees the story and the report", async () => {
    await reader.goto("/");
    await follow(reader, "Border War");
    await follow(reader, "Raid on Thain fails");
    await expect(reader.getByRole("article")).toContainText("The High Fleet held its orbit.");

    await open(reader, "Reports");
    await follow(reader, /week 1\b/i);
    await expect(reader).toHaveURL("/c/border-war/reports/1");
    const listed = (empire: string) => panel(reader, empire).last().getByRole("listitem");
    await expect(listed("Dominion")).toHaveText(["Axis", "Axis Guard green", "Axis Squadron green"]);
    await expect(listed("Republic")).toHaveText(["Thain", "Crusaders green", "High Fleet veteran"]);
  });

  await test.step("no page that the reader can reach holds a secret", async () => {
    const sources = await crawl(reader, site.origin);
    const expected = ["/players", "/wire", "/reports/1", "/feed.atom", "/posts/raid-on-thain-fails"];
    expect([...sources.keys()]).toEqual(expect.arrayContaining(expected.map((path) => `/c/border-war${path}`)));
    for (const secret of Object.values(SECRETS)) {
      const leaks = [...sources].filter(([, source]) => source.toLowerCase().includes(secret.toLowerCase()));
      expect(leaks.map(([path]) => path), `pages that hold ${secret}`).toEqual([]);
    }
  });
});
