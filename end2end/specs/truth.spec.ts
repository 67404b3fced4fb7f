// A page shows the game as it is or says that it does not, "saved" means saved, and a form acts on what it was made for.

import type { Locator, Page } from "@playwright/test";

import { card, choice, collect, dice, draft, draftLines, expectAwake, expectSaved, mark, nextStep, orders } from "../support/command";
import { showForce, showPlanet, skipTo, typing } from "../support/command";
import { DISCONNECTED, REFUSED_SAVE, TURN, disconnect, openTurn, test } from "../support/devices";
import { button, field, fold, follow, heading, leave, link, open, openTab, panel, press, unfold } from "../support/page";
import type { Site } from "../support/site";
import {
  DEMO, DOMINION, REPUBLIC, createCampaign, fill, invite, makeAccount, openChart, passDays, play, signInToDemo, total,
} from "../support/steps";
import { PHONE, expect } from "../support/test";

const ARISNE = "collect 9 minerals from Arisne";
const ANTIOCH = "collect 11 food from Antioch";
const ATTACK_ON_BRITAIN = "attack Great Britain with High Fleet formation 16 frigate";
const ATTACK_ON_KHALEN = "attack Khalen with Axis Squadron";
const STRIKERS = "Admiral Benbow's Strikers";
const ON_A_PHONE = { viewport: PHONE, hasTouch: true, isMobile: true };
const NOT_STARTED = "You have not started today’s turn.";

const warning = (page: Page) => draft(page).getByRole("alert");
const savedWord = (page: Page) => draft(page).getByText("Your draft is saved.");
const main = (page: Page) => page.getByRole("main");

/** The draft that the server holds, and would run. */
async function savedDraft(page: Page): Promise<string | undefined> {
  const source = await (await page.request.get(TURN)).text();
  return /<textarea[^>]* id="orders"[^>]*>([^<]*)/.exec(source)?.[1]?.trim();
}

/** Someone else, who needs no engine. */
async function rival(newVisitor: (options: { javaScriptEnabled: false }) => Promise<Page>, site: Site, who: string): Promise<Page> {
  const player = await newVisitor({ javaScriptEnabled: false });
  await signInToDemo(player, site, who);
  return player;
}

/** A double click whose first answer never shows: the server gets the form twice, and the browser sees the second answer. */
async function pressTwice(page: Page, control: Locator): Promise<void> {
  await page.route("**/*", async (route) => {
    await route.fetch({ maxRedirects: 0 });
    await route.continue();
  }, { times: 1 });
  await leave(page, control);
}

test.describe("in the demo", () => {
  test.use({ demo: true });

  test.beforeEach(async ({ site, page }) => {
    await signInToDemo(page, site, "Tharinian Republic");
  });

  test("a draft committed before the page’s script arrives is not offered again", async ({ page }) => {
    let sendScript = () => {};
    const hasLeft = new Promise<void>((resolve) => (sendScript = resolve));
    await page.route("**/draft.js*", (route) => hasLeft.then(() => route.continue()));
    await page.goto(TURN);
    await page.route(`**${TURN}`, async (route) => {
      const answer = await route.fetch({ maxRedirects: 0 });
      sendScript();
      await new Promise((resolve) => setTimeout(resolve, 2000));
      await route.fulfill({ response: answer });
    }, { times: 1 });
    await (await typing(page)).fill(ARISNE);
    await button(page, "Commit").click();
    await expect(panel(page, "Committed")).toBeVisible();
    await expectAwake(page);
    await expect(warning(page)).toBeEmpty();
  });

  test.describe("over the day’s end", () => {
    test("an open page moves on to the new day, and says so", async ({ site, page }) => {
      await openTurn(page);
      await skipTo(page, "End turn");
      site.advanceDays(1);

      await expect(page.getByText(/^A new day has begun. Sunday’s turn closes/)).toBeInViewport();
      await expect(page.locator("#day")).toContainText("You have 1 missed turn");
      await expect(button(nextStep(page), "End turn")).toHaveCount(0);
      await expect(choice(page, "Catch up: collect, explore and grow")).toBeVisible();
    });

    test("yesterday’s End turn does not end today’s", async ({ site, page, otherDevice }) => {
      await play(page, "grow Thain");
      const stale = await otherDevice({ javaScriptEnabled: false });
      await passDays(page, site, 1);
      await press(stale, "End turn");

      await expect(heading(stale, "That did not go through")).toBeVisible();
      await expect(main(stale)).toContainText(NOT_STARTED);
    });

    test("text that was not saved in time is neither lost nor carried into the new day unasked", async ({ site, page, newVisitor, excuse }) => {
      excuse(DISCONNECTED);
      excuse(REFUSED_SAVE);
      const guest = await newVisitor();
      await guest.goto(DEMO);
      await openTurn(page);
      const reconnect = await disconnect(page);
      await collect(page, "Arisne");
      await expect(page.getByText("this page may be out of date")).toBeInViewport();
      await passDays(guest, site, 1);
      await reconnect();

      await expect(warning(page)).toContainText("The day ended before this text was saved");
      await expect(page.getByText("out of date")).toHaveCount(0);
      await expect(orders(page)).toHaveValue(ARISNE);
      expect(await savedDraft(page)).toBe("");

      await openTurn(page);
      await expect(orders(page)).toHaveValue("");
      await expect(warning(page)).toContainText(ARISNE);
      await button(page, "Use that one").click();
      await expect.poll(() => savedDraft(page)).toBe(ARISNE);
    });
  });

  test.describe("“saved”", () => {
    test("is not said after a clash, and nothing is overwritten until the player chooses", async ({ page, otherDevice, excuse }) => {
      excuse(DISCONNECTED);
      excuse(REFUSED_SAVE);
      await openTurn(page);
      const tablet = await otherDevice();
      const reconnect = await disconnect(tablet);
      await collect(page, "Arisne");
      await expectSaved(page);
      await collect(tablet, "Antioch");
      await reconnect();
      await expect(warning(tablet)).toContainText("not saved");

      await press(tablet, "Commit");
      await expectAwake(tablet);
      await expect(orders(tablet)).toHaveValue(ANTIOCH);
      await expect(savedWord(tablet)).toBeHidden();
      await expect(warning(tablet)).toContainText(ARISNE);
      await button(tablet, "End turn").click();
      await expect(warning(tablet)).toContainText("Choose a draft first.");
      expect(await savedDraft(page)).toBe(ARISNE);

      await button(tablet, "Keep this page’s text").click();
      await expectSaved(tablet);
      expect(await savedDraft(page)).toBe(ANTIOCH);
      await expect(orders(page)).toHaveValue(ANTIOCH);
    });

    test("follows a draft that was changed, then committed, on another device", async ({ page, otherDevice }) => {
      await openTurn(page);
      await collect(page, "Arisne");
      await expectSaved(page);
      const tablet = await otherDevice();
      await orders(tablet).fill(ANTIOCH);
      await expect(orders(page)).toHaveValue(ANTIOCH);
      await expect(total(page, "Food")).toHaveText("25 → 36");

      await press(tablet, "Commit");
      await expect(orders(page)).toHaveValue("");
      await expect(total(page, "Food")).toHaveText("36");
      await expect(savedWord(page)).toBeHidden();
    });

    test("is true on a page that Back brings again", async ({ page }) => {
      await openTurn(page);
      await collect(page, "Arisne");
      await expectSaved(page);
      await open(page, "News");
      await page.goBack();
      await expectAwake(page);
      await expect(orders(page)).toHaveValue(ARISNE);
      await collect(page, "Antioch");
      await expect.poll(() => savedDraft(page)).toBe(`${ARISNE}\n${ANTIOCH}`);
    });

    test("is not said of a text that is too long", async ({ page, excuse }) => {
      excuse(/^413: POST/);
      await openTurn(page);
      await collect(page, "Arisne");
      await expectSaved(page);
      await orders(page).fill("explore ".repeat(13_000));
      await expect(warning(page)).toContainText("too long to be saved");
      await expect(savedWord(page)).toBeHidden();

      await orders(page).fill(ANTIOCH);
      await expectSaved(page);
      await expect(warning(page)).toBeEmpty();
    });

    test("a different draft on this device can be read, outlasts typing, and can be discarded", async ({ page, context, otherDevice, excuse }) => {
      excuse(DISCONNECTED);
      await openTurn(page);
      const tablet = await otherDevice();
      const reconnect = await disconnect(page);
      await collect(page, "Arisne");
      await page.close();
      await reconnect();
      await collect(tablet, "Antioch");
      await expectSaved(tablet);

      const reopened = await context.newPage();
      await openTurn(reopened);
      await expect(warning(reopened)).toContainText(ARISNE);
      await orders(reopened).fill("grow Thain");
      await expectSaved(reopened);
      await openTurn(reopened);
      await expect(warning(reopened)).toContainText(ARISNE);

      await button(reopened, "Discard it").click();
      await openTurn(reopened);
      await expect(warning(reopened)).toBeEmpty();
      await expect(orders(reopened)).toHaveValue("grow Thain");
    });
  });

  test.describe("live news", () => {
    test("changes the totals and the verdicts", async ({ site, page, newVisitor }) => {
      const dominion = await rival(newVisitor, site, "The Dominion");
      await play(page, "offer Dominion 1 food for 5 minerals");
      await expectAwake(page);
      await orders(page).fill("reinforce Argonauts with 15");
      await expect(draftLines(page)).toContainText(["Refused"]);

      await play(dominion, "accept from Tharinian Republic");
      await expect(total(page, "Minerals")).toHaveText("15 → 0");
      await expect(draftLines(page)).toContainText(["Legal"]);
    });

    test("takes away a captured planet, and leaves a half-filled form and the focus alone", async ({ site, page, newVisitor }) => {
      const dominion = await newVisitor();
      await signInToDemo(dominion, site, "The Dominion");
      await play(page, `move Guardians of Khalen to ${STRIKERS}`, "end");
      await play(dominion, "end");
      await passDays(page, site, 1);
      await openChart(dominion);
      await expect(mark(dominion, "Char, population \\d+")).toBeAttached();
      const mix = await unfold(await showPlanet(dominion, "Zerrikan"), "Mix…");
      const energy = mix.getByRole("spinbutton", { name: "Energy" });
      await energy.fill("5");

      await play(page, `attack Char with ${STRIKERS} then invade`);
      await expect(mark(dominion, "Char, population \\d+")).toHaveCount(0);
      await expect(dominion.getByText("Planets (6)")).toBeVisible();
      await expect(energy).toHaveValue("5");
      await expect(energy).toBeFocused();
      await expect(dominion.locator(".card details[open]")).toHaveCount(1);
    });

    test("of an attack is in view on a phone, wherever the page is scrolled", async ({ site, newVisitor, otherDevice }) => {
      const dominion = await rival(newVisitor, site, "The Dominion");
      const phone = await otherDevice(ON_A_PHONE);
      await orders(phone).fill(ARISNE);
      await play(dominion, ATTACK_ON_KHALEN);

      const alarm = link(phone, "An attack waits for your answer").last();
      await expect(alarm).toBeInViewport();
      await expect(orders(phone)).toBeFocused();
      await expect(orders(phone)).toBeInViewport();
      await alarm.tap();
      await expect(heading(phone, "You are under attack")).toBeInViewport();
    });

    test("leaves a commit’s dice in view", async ({ page, otherDevice }) => {
      await play(page, "explore");
      await expectAwake(page);
      await orders(await otherDevice()).fill("grow Thain");
      await expect(orders(page)).toHaveValue("grow Thain");
      await expect(dice(page)).toHaveCount(1);
    });

    test("that the empire has ended takes the screen away, and keeps what was typed", async ({ site, page, newVisitor }) => {
      const host = await rival(newVisitor, site, "host");
      await openTurn(page);
      await orders(page).fill(ARISNE);
      await open(host, "Host’s desk");
      await unfold(host, "Expel an empire");
      await field(host, "Empire to expel").selectOption({ label: "Tharinian Republic" });
      await field(host, "I understand that this is final").check();
      await press(host, "Expel this empire");

      await expect(page.locator("#day")).toContainText("Your empire is out of the game.");
      await expect(button(page, "Commit")).toHaveCount(0);
      await expect(page.getByRole("textbox", { name: /^No more orders can be given/ })).toHaveValue(ARISNE);
    });

    test("that cannot be fetched, for want of a session, is owned up to", async ({ site, page, context, newVisitor }) => {
      const dominion = await rival(newVisitor, site, "The Dominion");
      await openTurn(page);
      await context.clearCookies();
      await play(dominion, ATTACK_ON_KHALEN);
      await expect(page.getByText("You are signed out, so this page may be out of date.")).toBeInViewport();
    });

    test("that a page cannot show is owned up to", async ({ site, page }) => {
      await play(page, "grow Thain", "end");
      await openTab(page, "History");
      site.advanceDays(1);
      await expect(page.getByText("This page is out of date.")).toBeInViewport();
    });
  });

  test("a double click on the next step does not take the one after it", async ({ page }) => {
    await openTurn(page);
    await choice(nextStep(page), "Collect everywhere").click();
    await choice(nextStep(page), "Grow all").dispatchEvent("click", { detail: 2 });
    await expect(orders(page)).toHaveValue(/^(collect .*\n?){8}$/);
    await choice(nextStep(page), "Grow all").click();
    await expect(orders(page)).toHaveValue(/\ngrow /);
  });

  test.describe("pressing Grow all twice does not explore", () => {
    async function expectOnlyGrowth(page: Page): Promise<void> {
      await expect(orders(page)).toHaveValue(/^(grow .*\n?){8}$/);
      await expectSaved(page);
      await openTurn(page);
      await expect(main(page)).toContainText(NOT_STARTED);
    }

    test("by finger", async ({ otherDevice }) => {
      const phone = await otherDevice(ON_A_PHONE);
      await skipTo(phone, "Grow all");
      const growAll = choice(phone, "Grow all");
      await growAll.tap({ trial: true });
      const { x, y } = (await growAll.boundingBox()) ?? { x: 0, y: 0 };
      await phone.touchscreen.tap(x + 40, y + 20);
      await expect(growAll).toHaveCount(0);
      await phone.touchscreen.tap(x + 40, y + 20);
      await expectOnlyGrowth(phone);
    });

    test("by keyboard", async ({ page }) => {
      await openTurn(page);
      await (await skipTo(page, "Grow all")).focus();
      await page.keyboard.press("Enter");
      await expectSaved(page);
      await expect(choice(page, "Explore all")).not.toBeFocused();
      await expectOnlyGrowth(page);
    });
  });

  test("Undo keeps lines typed since the last button", async ({ page }) => {
    await openTurn(page);
    await collect(page, "Arisne");
    await orders(page).press("ControlOrMeta+End");
    await page.keyboard.type("\ngrow Thain");
    await button(page, "Undo").click();
    await expect(orders(page)).toHaveValue("grow Thain");
  });

  test("“Always withdraw” holds at once, and leaves the draft as it is", async ({ site, page, newVisitor }) => {
    const dominion = await rival(newVisitor, site, "The Dominion");
    await openTurn(page);
    const standing = await unfold(await showForce(page, STRIKERS), "Standing order…");
    await orders(page).fill(ARISNE);
    await choice(standing, "Always withdraw").click();
    await expect(panel(page, "Committed")).toContainText(/Strikers.* withdraw/);
    await expect(orders(page)).toHaveValue(ARISNE);
    await expect(main(page)).toContainText(NOT_STARTED);

    await play(dominion, ATTACK_ON_KHALEN);
    await passDays(dominion, site, 2);
    await openTurn(page);
    await expect(await showForce(page, STRIKERS)).toContainText(/29 units.*above Thain/);
  });

  test("a caretaker lets a drafted defence answer first", async ({ site, page, newVisitor }) => {
    const britain = await rival(newVisitor, site, "United Kingdom");
    await open(britain, "Your turn");
    await (await typing(britain)).fill("defend with British Navy formation 37 assault ship / 7 frigate");
    await press(britain, "Preview");
    await britain.goto(`${DEMO}/seat`);
    await press(britain, "Let a bot mind it");

    await play(page, ATTACK_ON_BRITAIN);
    await follow(page, "The battle report");
    await expect(page.getByRole("row", { name: /^British Navy/ }).first()).toContainText(/37 → \d+Assault Ship/);
  });

  test("a vote from Diplomacy is confirmed", async ({ page }) => {
    await openTab(page, "Diplomacy");
    await unfold(page, "Vote…");
    await press(page, /^Vote for a draw/);
    await expect(main(page)).toContainText("Tharinian Republic votes for a draw.");
    await expect(page.locator(".banner.good")).toContainText(/vote/i);
    await expect(main(page)).not.toContainText("has not been applied again");
  });

  test("a second, different handicap after Back is applied", async ({ site, page, newVisitor }) => {
    const host = await newVisitor();
    await signInToDemo(host, site, "host");
    await open(host, "Host’s desk");
    for (const food of ["2", "3"]) {
      const form = fold(host, "Handicap an empire");
      if ((await form.getAttribute("open")) === null) await unfold(host, "Handicap an empire");
      await field(form, "Empire to handicap").selectOption({ label: "Tharinian Republic" });
      await field(form, "Fine in food").fill(food);
      await press(host, "Give the handicap");
      await host.goBack();
    }
    await openTurn(page);
    await expect(total(page, "Food")).toHaveText("20");
  });

  test("an offer’s maker sees the answer on Diplomacy", async ({ site, page, newVisitor }) => {
    const dominion = await rival(newVisitor, site, "The Dominion");
    await play(page, "offer Dominion 1 food for 5 minerals");
    await openTab(page, "Diplomacy");
    await play(dominion, "decline from Tharinian Republic");
    await expect(main(page)).toContainText(/The Dominion has declined offer \d+/);
    await expect(page.getByText("out of date")).toHaveCount(0);
  });

  test("an offer on one device does not fail the other’s next press", async ({ page, otherDevice }) => {
    const plain = await otherDevice({ javaScriptEnabled: false });
    await showPlanet(plain, "Arisne");
    await openTab(page, "Diplomacy");
    await leave(page, link(panel(page, "Make an offer"), "The Dominion"));
    await page.getByLabel("Energy to give").fill("2");
    await press(page, /^Make the offer/);

    await leave(plain, choice(card(plain, "Arisne"), "Collect"));
    await expect(orders(plain)).toHaveValue(ARISNE);
    expect(await savedDraft(page)).toBe(ARISNE);
  });

  test("a message that is half typed outlasts the making of an offer", async ({ page }) => {
    await openTab(page, "Diplomacy");
    const message = page.locator('textarea[name="message"]');
    if (await message.isHidden()) await unfold(page, "New message");
    await message.fill("Half a thought");
    await leave(page, link(panel(page, "Make an offer"), "The Dominion"));
    await page.getByLabel("Energy to give").fill("2");
    await press(page, /^Make the offer/);
    await expect(message).toHaveValue("Half a thought");
  });

  test("notes from a second device do not overwrite the first’s", async ({ page, otherDevice }) => {
    const tablet = await otherDevice({ javaScriptEnabled: false });
    for (const device of [page, tablet]) await openTab(device, "Intelligence");
    await field(page, "Your notes").fill("Axis is weak.");
    await press(page, "Save notes");
    await field(tablet, "Your notes").fill("Britain lies.");
    await press(tablet, "Save notes");

    await expect(field(tablet, "Your notes")).toHaveValue("Britain lies.");
    await expect(main(tablet)).toContainText("Axis is weak.");
    await openTab(page, "Intelligence");
    await expect(field(page, "Your notes")).toHaveValue("Axis is weak.");
  });
});

test.describe("in practice, End day", () => {
  test.beforeEach(async ({ page }) => {
    await page.goto("/practice");
    await makeAccount(page, "newcomer", "Start the game");
    await expectAwake(page);
  });

  test("takes orders that autosave has not sent", async ({ page, excuse }) => {
    excuse(DISCONNECTED);
    await page.route("**/turn", (route) => (route.request().method() === "POST" ? route.abort("internetdisconnected") : route.continue()));
    await (await typing(page)).fill("grow Haven");
    await press(page, "End day");
    await expect(main(page)).toContainText("It is Sunday 3 January");
    await expect(mark(page, "Haven, population 11")).toBeAttached();
    await expectAwake(page);
    await expect(orders(page)).toHaveValue("");
    await expect(warning(page)).toBeEmpty();
  });

  test("warns of what a turn would throw away, and ends one day however often it is pressed", async ({ page }) => {
    const endDay = await skipTo(page, "End day");
    await expect(nextStep(page)).toContainText(/cannot be undone.*1 planet can still collect/);
    await pressTwice(page, endDay);
    await expect(page.locator("#day")).toContainText("It is Sunday 3 January, until you end the day. You have not started");
  });
});

test.describe("a double click gives the first click’s answer", () => {
  test("on Create", async ({ site, page }) => {
    await page.goto(site.setupLink);
    await makeAccount(page, "owner", "Become the owner");
    await follow(page, "Create a campaign");
    await field(page, "Title").fill("Border War");
    await pressTwice(page, button(page, "Create campaign"));
    await expect(main(page)).toContainText("Your campaign is ready.");
    await page.goto("/");
    await expect(link(page, "Border War")).toHaveCount(1);
  });

  test("on Accept", async ({ site, page: host, newVisitor }) => {
    const guest = await newVisitor();
    await createCampaign(host, site);
    await open(host, "Host’s desk");
    await follow(host, "People");
    await field(host, "Who is it for?").fill("guest");
    await press(host, "Make an invite link");
    await guest.goto(await field(host, "Link for guest").inputValue());
    await fill(guest, { "Account name": "guest", Password: "a few words in a row" });
    await pressTwice(guest, button(guest, "Make account and accept"));
    await expect(main(guest)).toContainText("Welcome to the campaign.");
    await expect(button(guest, "Sign out")).toBeVisible();
  });

  test("on Start", async ({ site, page: dominion, newVisitor }) => {
    const republic = await newVisitor();
    await createCampaign(dominion, site);
    await invite(dominion, republic, "republic", "Player");
    await open(dominion, "Host’s desk");
    await follow(dominion, "Found your own empire");
    for (const [player, names] of [[dominion, DOMINION], [republic, REPUBLIC]] as const) {
      await fill(player, names);
      await press(player, "Join");
    }
    await open(dominion, "Host’s desk");
    await pressTwice(dominion, button(dominion, "Start the game"));
    await expect(main(dominion)).toContainText("The game is under way.");
  });
});
