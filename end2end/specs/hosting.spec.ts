// Running a campaign: who comes in, who can read, and when play stops.

import { chart } from "../support/command";
import { button, field, follow, heading, link, open, panel, press } from "../support/page";
import { DEMO, commit, createCampaign, fill, invite, makeAccount, passDays, play, signInToDemo } from "../support/steps";
import { expect, test } from "../support/test";

test.describe("in the middle of a game", () => {
  test.use({ demo: true });

  test("a newcomer asks to join, and plays once the host approves", async ({ site, page: newcomer, newVisitor }) => {
    await newcomer.goto(DEMO);
    await open(newcomer, "Join");
    await follow(newcomer, "Make an account");
    await makeAccount(newcomer, "newcomer", "Make account");
    await fill(newcomer, { Empire: "Rim League", Homeworld: "Verge", Army: "Verge Militia", Fleet: "Rim Patrol" });
    await field(newcomer, "History").fill("Late, but armed.");
    await press(newcomer, "Send request");
    await expect(newcomer.getByRole("status")).toHaveText("Your request is with the host.");
    await open(newcomer, "Empires");
    await expect(heading(newcomer, "Rim League")).toBeHidden();

    const host = await newVisitor();
    await signInToDemo(host, site, "host");
    await open(host, "Host’s desk");
    await expect(panel(host, "Rim League")).toContainText("newcomer asks to join");
    await press(host, "Approve Rim League");

    await open(newcomer, "Empires");
    await expect(panel(newcomer, "Rim League")).toContainText("Late, but armed.");
    await play(newcomer, "grow Verge");
    await expect(chart(newcomer)).toContainText("population 11");
  });

  test("a player rewrites their lore, but not their names", async ({ site, page: player, newVisitor }) => {
    await signInToDemo(player, site, "The Dominion");
    await open(player, "Empires");
    await follow(player, "Edit your empire");
    await expect(field(player, "History")).not.toBeEmpty();
    await expect(field(player, "Empire")).toHaveCount(0);
    await field(player, "History").fill("We have *always* been at peace.");
    await press(player, "Save");

    const reader = await newVisitor();
    await reader.goto(`${DEMO}/players`);
    await expect(panel(reader, "The Dominion")).toContainText("We have always been at peace.");
  });

  test("a pause starts and stops at a day’s end, and costs no turn", async ({ site, page: host }) => {
    await signInToDemo(host, site, "host");
    await open(host, "Host’s desk");
    await press(host, "Pause the game");
    await expect(panel(host, "In play")).toContainText("The game will pause when this day ends.");
    await play(host, "grow India");

    await passDays(host, site, 2);
    await expect(heading(host, "Paused")).toBeVisible();
    await expect(panel(host, "The wire")).toContainText("The game is paused from Sunday 3 January.");
    await commit(host, "grow India");
    await expect(link(host.getByRole("alert"), "G2-R1")).toBeVisible();

    await open(host, "Host’s desk");
    await press(host, "Resume the game");
    await expect(panel(host, "Paused")).toContainText("Play resumes when this day ends");
    await passDays(host, site, 1);
    await expect(heading(host, "In play")).toBeVisible();
    await play(host, "grow Greece");
  });

  test("a holiday pauses and resumes the game by itself", async ({ site, page: host, newVisitor }) => {
    await signInToDemo(host, site, "host");
    await open(host, "Host’s desk");
    await follow(host, "Calendar");
    await fill(host, { "First day off": "2027-01-04", "Last day off": "2027-01-05", Occasion: "Comet Festival" });
    await press(host, "Add the holiday");

    const reader = await newVisitor();
    await reader.goto(DEMO);
    await expect(panel(reader, "In play")).toContainText("Comet Festival: Monday 4 January to Tuesday 5 January");
    for (const standing of ["In play", "Paused", "Paused", "In play"]) {
      await passDays(reader, site, 1);
      await expect(heading(reader, standing), site.today).toBeVisible();
    }
    await expect(panel(reader, "The wire")).toContainText("Play resumes on Wednesday 6 January.");
  });
});

test("a private campaign does not exist for a guest, until invited", async ({ site, page, newVisitor, watchdog }) => {
  const host = await newVisitor();
  await createCampaign(host, site, "private");
  const sections = ["", "/players", "/reports", "/rules", "/questions", "/wire", "/feed.atom", "/join", "/turn"];
  const paths = sections.map((section) => `/c/border-war${section}`);
  watchdog.allowNotFound(...paths);

  await page.goto("/");
  await expect(page.getByText("There is no public campaign here.")).toBeVisible();
  for (const path of paths) {
    const response = await page.goto(path);
    expect(response?.status(), path).toBe(404);
    expect(await page.content(), path).not.toContain("Border War");
  }

  await invite(host, page, "reader", "Reader");
  await expect(page).toHaveTitle("Border War");
});

test("with no mail, the owner sees a reset link once its days of notice are over", async ({ site, page: owner, newVisitor }) => {
  const [member, laptop] = [await newVisitor(), await newVisitor()];
  await createCampaign(owner, site);
  await invite(owner, member, "forgetful", "Reader");
  await owner.goto("/owner/passwords");
  await field(owner, "The account").fill("forgetful");
  await press(owner, "Ask for a reset link");
  await member.goto("/account/resets");
  await expect(button(member, "Refuse")).toBeVisible();

  site.advanceMinutes(3 * 24 * 60 - 1);
  await owner.goto("/owner/passwords");
  await expect(button(owner, "Call it off")).toBeVisible();
  await expect(button(owner, "Show the link")).toHaveCount(0);

  site.advanceMinutes(1);
  await owner.reload();
  await press(owner, "Show the link");
  await laptop.goto(await field(owner, "The reset link").inputValue());
  await field(laptop, "New password").fill("some other words entirely");
  await press(laptop, "Save password");
  await expect(link(laptop.getByRole("banner"), "forgetful")).toBeVisible();
  await member.goto("/");
  await expect(link(member.getByRole("banner"), "Sign in")).toBeVisible();
});
