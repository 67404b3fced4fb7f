// The daily jobs, on a phone with JavaScript off.

import { choice, draft, mark, showForce, typing } from "../support/command";
import { button, card, expectNoSidewaysScroll, field, follow, heading, leave, link, open, panel, press } from "../support/page";
import { DEMO, play, signInToDemo, total, writePost } from "../support/steps";
import { PHONE, expect, test } from "../support/test";

test.use({ demo: true, javaScriptEnabled: false, viewport: PHONE });

test("a player taps an order, types another, previews and commits", async ({ site, page }) => {
  await signInToDemo(page, site, "United Kingdom");
  await expect(button(page, /theme/i), "a button that only a script shows").toBeHidden();
  await open(page, "Your turn");
  await leave(page, mark(page, "Great Britain, population 19"));
  await leave(page, choice(card(page, "Great Britain"), "Grow"));
  await expect(field(page, "Your orders")).toHaveValue("grow Great Britain");

  await follow(page, "Close");
  await (await typing(page)).fill("grow Great Britain\ngrow India");
  await press(page, "Preview");
  await expect(draft(page).getByRole("listitem").nth(1)).toContainText("Legal");
  await expect(total(page, "Food")).toHaveText("54 → 48");

  await press(page, "Commit");
  await expect(panel(page, "Committed")).toContainText("India");
  await expect(total(page, "Food")).toHaveText("48");
  await expect(mark(page, "Great Britain, population 20")).toBeAttached();
  await expect(field(page, "Your orders")).toBeEmpty();
});

test("one player attacks, and the other withdraws", async ({ site, page: attacker, newVisitor }) => {
  await signInToDemo(attacker, site, "Tharinian Republic");
  await play(attacker, "attack Great Britain with High Fleet formation 16 frigate");

  const defender = await newVisitor();
  await signInToDemo(defender, site, "United Kingdom");
  await open(defender, "Your turn");
  await expect(panel(defender, "You are under attack")).toContainText("attacks Great Britain");
  await expectNoSidewaysScroll(defender);
  await defender.getByRole("combobox", { name: "Withdraw to" }).selectOption({ label: "India" });
  await press(defender, /^Withdraw/);
  await expect(heading(defender, "You are under attack")).toBeHidden();
  await expect(await showForce(defender, "British Navy")).toContainText("India");

  await open(attacker, "Your turn");
  await expect(panel(attacker, "Since you were away")).toContainText(/withdr/);
});

test("a player asks a question, and the moderator answers it", async ({ site, page: player, newVisitor }) => {
  const question = "Can a desert planet grow?";
  await signInToDemo(player, site, "The Dominion");
  await open(player, "Q&A");
  await player.getByText("Ask a question").click();
  await field(player, "Your question").fill(question);
  await press(player, "Ask");
  await expect(panel(player, question)).toContainText("Waiting for an answer");

  const moderator = await newVisitor();
  await signInToDemo(moderator, site, "moderator");
  await open(moderator, "Q&A");
  await link(panel(moderator, question), "Answer").click();
  await field(moderator, "Answer").fill("Yes, like any other: see G2-4.5.");
  await press(moderator, "Publish the answer");

  await open(player, "Q&A");
  await expect(panel(player, question)).toContainText("Yes, like any other");
  await expect(link(panel(player, question), "G2-4.5")).toHaveAttribute("href", `${DEMO}/rules#G2-4.5`);
});

test("the reporter writes, previews and publishes a post", async ({ site, page: reporter, newVisitor }) => {
  const headline = "Quiet day on Thain";
  await signInToDemo(reporter, site, "reporter");
  await writePost(reporter, headline, "**Nothing** exploded.");
  await press(reporter, "Preview");
  await expect(panel(reporter, headline).getByRole("strong")).toHaveText("Nothing");
  await press(reporter, "Publish");

  const reader = await newVisitor();
  await reader.goto(DEMO);
  await follow(reader, headline);
  await expect(reader.getByRole("article")).toContainText("Nothing exploded.");
});
