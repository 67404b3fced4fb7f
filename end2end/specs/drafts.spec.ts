// One draft, edited by buttons and by text, which outlasts reloads, lost connections and other devices.

import type { Page } from "@playwright/test";

import { awakeEngine, card, choice, collect, dice, draft, draftLines, expectAwake, expectSaved } from "../support/command";
import { orders, showList, showPlanet, skipTo, totals, typing } from "../support/command";
import { DISCONNECTED, REFUSED_SAVE, TURN, disconnect, openTurn, test } from "../support/devices";
import { button, link, panel } from "../support/page";
import { DEMO, signInToDemo } from "../support/steps";
import { PHONE, expect } from "../support/test";

const ARISNE = "collect 9 minerals from Arisne";
const ANTIOCH = "collect 11 food from Antioch";
const MIDGARD = "collect 5 energy from Midgard";
const SAVED = 204;

const warning = (page: Page) => draft(page).getByRole("alert");
const expectDraft = (page: Page, ...lines: string[]) => expect(orders(page)).toHaveValue(lines.join("\n"));

test.use({ demo: true });

test.beforeEach(async ({ site, page }) => {
  await signInToDemo(page, site, "Tharinian Republic");
});

test.describe("editing", () => {
  test.beforeEach(({ page }) => openTurn(page));

  test("buttons and text edit one draft", async ({ page }) => {
    await collect(page, "Arisne");
    await expectDraft(page, ARISNE);

    await orders(page).press("ControlOrMeta+End");
    await orders(page).pressSequentially(`\n${ANTIOCH}\ngrow Thain`);
    await expect(await showPlanet(page, "Antioch")).toContainText("Collected");
    await expect(choice(card(page, "Antioch"), "Collect")).toHaveCount(0);

    // A button's order goes into its own phase.
    await collect(page, "Midgard");
    await expectDraft(page, ARISNE, ANTIOCH, MIDGARD, "grow Thain");
    await expect(totals(page)).toHaveText(["25 → 33", "25 → 30", "10 → 19", "167"]);

    await orders(page).fill(MIDGARD);
    await expect(choice(await showPlanet(page, "Arisne"), "Collect")).toBeVisible();
    await expect(totals(page)).toHaveText(["25", "25 → 30", "10", "167"]);
  });

  test("a line can be removed, and Undo steps back through every press", async ({ page }) => {
    for (const planet of ["Arisne", "Antioch", "Midgard"]) await collect(page, planet);
    await button(page, `Remove line 2: ${ANTIOCH}`).click();
    await expectDraft(page, ARISNE, MIDGARD);
    await expect(choice(await showPlanet(page, "Antioch"), "Collect")).toBeVisible();

    for (const earlier of [[ARISNE, ANTIOCH, MIDGARD], [ARISNE, ANTIOCH], [ARISNE], []]) {
      await button(page, "Undo").click();
      await expectDraft(page, ...earlier);
    }
    await expect(button(page, "Undo")).toHaveCount(0);
    await expect(totals(page)).toHaveText(["25", "25", "10", "167"]);
  });

  test("after exploring there is no Undo, and the roll stands", async ({ page }) => {
    await collect(page, "Arisne");
    await showList(page, "Empire");
    await expect(button(page, "Undo")).toBeVisible();
    await choice(page, "Explore once").click();
    await expect(dice(page)).toHaveCount(1);
    await expectAwake(page);
    await expect(button(page, "Undo")).toHaveCount(0);
    await expectDraft(page);
    const rolled = await panel(page, "Committed").innerText();
    const stock = await totals(page).allInnerTexts();

    await choice(await showPlanet(page, "Thain"), "Grow").click();
    await expectSaved(page);
    await Promise.all([page.waitForResponse((response) => response.status() === SAVED), button(page, "Undo").click()]);
    await expectDraft(page);
    await expect(button(page, "Undo")).toHaveCount(0);
    await expect(panel(page, "Committed")).toHaveText(rolled, { useInnerText: true });

    await page.goBack();
    await openTurn(page);
    await showList(page, "Empire");
    await expect(card(page, "Observatories")).toContainText("2 explorations left");
    await expect(totals(page)).toHaveText(stock);
    await expect(button(page, "Undo")).toHaveCount(0);
  });

  test("the text form completes names", async ({ page }) => {
    const completions = page.getByRole("group", { name: "Completions" });
    await orders(page).pressSequentially("reinf");
    await button(completions, "reinforce").click();
    await page.keyboard.type("guardians o");
    await expect(completions.getByRole("button")).toHaveText([/Guardians of Khalen/]);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.keyboard.type("with 2");
    await expectDraft(page, 'reinforce "Guardians of Khalen" with 2');
    await expect(draftLines(page)).toContainText(["Legal"]);

    await orders(page).fill("recon planet hog");
    await expect(completions.getByRole("button")).toHaveText(["Hôgdig", "Hôgdigian Fleet"]);
  });
});

test.describe("keeping", () => {
  test.beforeEach(({ page }) => openTurn(page));

  test("a draft survives a reload, and shows on a second device", async ({ page, otherDevice }) => {
    await orders(page).fill(ANTIOCH);
    await collect(page, "Arisne");
    await expectSaved(page);
    await page.reload();
    await expectDraft(page, ANTIOCH, ARISNE);

    const tablet = await otherDevice();
    await expectDraft(tablet, ANTIOCH, ARISNE);
    await expect(totals(tablet)).toHaveText(["25 → 36", "25", "10 → 19", "167"]);
  });

  test("a draft survives a reload that comes before it is saved", async ({ page, otherDevice }) => {
    await collect(page, "Arisne");
    await page.reload();
    await expectDraft(page, ARISNE);
    await expectSaved(page);
    await expectDraft(await otherDevice(), ARISNE);
  });

  test("offline, taps and typing still work, and are saved when the connection returns", async ({ page, context, otherDevice, excuse }) => {
    excuse(DISCONNECTED);
    await context.setOffline(true);
    await orders(page).fill("grow Thain\ngrow Thain");
    await collect(page, "Arisne");
    await expect(totals(page)).toHaveText(["25 → 22", "25", "10 → 19", "167"]);
    await expect(draftLines(page)).toContainText(["Legal", "Legal", "Refused"]);
    await expect(link(draftLines(page).last(), "G2-4.5")).toBeVisible();
    await button(page, "Remove line 3: grow Thain").click();
    await expect(draft(page).getByText("is not saved yet")).toBeVisible();

    await (await skipTo(page, "Explore all")).click();
    await expect(warning(page)).toContainText("You are offline.");
    await expect(warning(page)).toBeInViewport();
    await expectDraft(page, ARISNE, "grow Thain");

    await context.setOffline(false);
    await expectSaved(page);
    await expectDraft(await otherDevice(), ARISNE, "grow Thain");
  });

  test("the offline warning goes when the connection returns", async ({ page, context, excuse }) => {
    excuse(DISCONNECTED);
    await context.setOffline(true);
    await collect(page, "Arisne");
    await button(page, "Commit").click();
    await expect(warning(page)).toContainText("You are offline.");

    await context.setOffline(false);
    await expectSaved(page);
    await expect(warning(page)).toBeEmpty();
  });

  test("an unsaved draft outlasts a visit on which saving fails again", async ({ page, excuse }) => {
    excuse(DISCONNECTED);
    await page.route("**/turn*", (route) => (route.request().method() === "POST" ? route.abort("internetdisconnected") : route.continue()));
    await collect(page, "Arisne");
    await expect(draft(page).getByText("This text is not saved yet.")).toBeVisible();
    await openTurn(page);

    await page.goto(DEMO);
    await page.unrouteAll();
    await openTurn(page);
    await expectDraft(page, ARISNE);
    await expectSaved(page);
  });

  test("a draft made offline is saved when the page is next loaded", async ({ page, context, otherDevice, excuse }) => {
    excuse(DISCONNECTED);
    await context.setOffline(true);
    await orders(page).fill(ANTIOCH);
    await collect(page, "Arisne");
    await expect(page.reload()).rejects.toThrow(DISCONNECTED);
    await page.close();

    await context.setOffline(false);
    const reopened = await context.newPage();
    await openTurn(reopened);
    await expectDraft(reopened, ANTIOCH, ARISNE);
    await expectSaved(reopened);
    await expect(totals(reopened)).toHaveText(["25 → 36", "25", "10 → 19", "167"]);
    await expectDraft(await otherDevice(), ANTIOCH, ARISNE);
  });
});

test.describe("two devices at once", () => {
  let tablet: Page;

  test.beforeEach(async ({ page, otherDevice, excuse }) => {
    excuse(REFUSED_SAVE);
    excuse(DISCONNECTED);
    await openTurn(page);
    tablet = await otherDevice();
    const reconnect = await disconnect(tablet);
    await collect(page, "Arisne");
    await expectSaved(page);
    await collect(tablet, "Antioch");
    await reconnect();
    await expect(warning(tablet)).toContainText("changed or committed elsewhere, so this text is not saved");
    await expectDraft(tablet, ANTIOCH);
  });

  test("the later one can load the other’s draft, and still go back to its own", async ({ page }) => {
    await button(tablet, "Load the saved draft").click();
    await expectDraft(tablet, ARISNE);
    await button(warning(tablet), "Use that one").click();
    await expectDraft(tablet, ANTIOCH);
    await expectSaved(tablet);

    await expectDraft(page, ANTIOCH);
    await collect(page, "Midgard");
    await expectSaved(page);
    await expectDraft(tablet, ANTIOCH, MIDGARD);
  });

  test("committing shows both drafts before one replaces the other", async () => {
    await button(tablet, "Commit").click();
    await expect(tablet.getByRole("textbox", { name: "The draft that was saved elsewhere" })).toHaveValue(ARISNE);
    await expectDraft(tablet, ANTIOCH);
    await expect(tablet.getByText("You have not started today’s turn")).toBeVisible();

    await button(tablet, "Commit").click();
    await expect(totals(tablet)).toHaveText(["36", "25", "10", "167"]);
  });

  test("the warning is in view on a phone, where the tap was made", async () => {
    await tablet.setViewportSize(PHONE);
    await collect(tablet, "Thain");
    await expect(card(tablet, "Thain")).toContainText("Collected");
    await expect(tablet.getByText(/not saved/).filter({ visible: true }).first()).toBeInViewport();
  });
});

test.describe("before the engine arrives", () => {
  let deliver: () => void;

  test.beforeEach(async ({ page }) => {
    const delivered = new Promise<void>((resolve) => (deliver = resolve));
    await page.route("**/app.wasm*", async (route) => {
      await delivered;
      await route.continue();
    });
    await Promise.all([page.waitForRequest(/\/app\.wasm/), page.goto(TURN, { waitUntil: "commit" })]);
    await typing(page);
  });

  async function wake(page: Page): Promise<void> {
    await expect(awakeEngine(page)).toHaveCount(0);
    deliver();
    await expectAwake(page);
  }

  test("a button pressed, and text typed on either side of it, are not lost", async ({ page }) => {
    await orders(page).fill(ANTIOCH);
    await collect(page, "Arisne");
    await expectDraft(page, ANTIOCH, ARISNE);
    await orders(page).press("ControlOrMeta+End");
    await page.keyboard.type("\ngrow Th");

    await wake(page);
    await page.keyboard.type("ain");
    await expectDraft(page, ANTIOCH, ARISNE, "grow Thain");
    await expect(totals(page)).toHaveText(["25 → 33", "25", "10 → 19", "167"]);
    await expectSaved(page);
  });

  test("a card’s half-filled form is not lost", async ({ page }) => {
    const thain = await showPlanet(page, "Thain");
    await orders(page).fill(ANTIOCH);
    await thain.getByText("Mix…").click();
    for (const [name, amount] of Object.entries({ Food: "1", Energy: "2", Minerals: "7" })) {
      await thain.getByRole("spinbutton", { name }).fill(amount);
    }

    await wake(page);
    await button(thain, "Collect this mix").click();
    await expectDraft(page, ANTIOCH, "collect 1 food, 2 energy, 7 minerals from Thain");
  });
});
