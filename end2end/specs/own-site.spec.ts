// From an empty server to a bound book.

import { readFileSync } from "node:fs";

import type { Page } from "@playwright/test";

import { inspect } from "../support/inspect";
import { expectNoSidewaysScroll, field, follow, heading, link, open, press, unfold } from "../support/page";
import { DEMO, fill, makeAccount, signInToDemo, writePost } from "../support/steps";
import { expect, PHONE, test } from "../support/test";

const GAME = "/c/the-marches";
const LOOKS = ["Broadsheet", "Chronicle", "Dossier", "Poster"];

const accent = (page: Page) => page.locator("#sample-name").evaluate((name) => getComputedStyle(name).color);

test("a host names the site, restyles a campaign, brings four friends by one link, plays to the end and has the book", async ({ site, page: host, newVisitor }) => {
  await host.goto(site.setupLink);
  await makeAccount(host, "wenna", "Become the owner");
  await host.goto("/owner/site");
  await field(host, "The site’s name").fill("The Keep");
  await press(host, "Save");
  await host.goto("/campaigns/new");
  await field(host, "Title").fill("The Marches");
  await field(host, "Who can read it").selectOption("public");
  await host.locator("select[name=edition]").selectOption("homebrew");
  await press(host, "Create campaign");
  await press(host, /^Start from .*map campaign/);

  await open(host, "Host’s desk");
  await follow(host, "Name the paper and choose its look");
  await field(host, "The paper’s name").fill("The Herald");
  await field(host, "Look").selectOption({ label: "Chronicle" });
  await expect(host.locator("html")).toHaveAttribute("data-look", "chronicle");
  await expect(host.getByRole("group", { name: "Preview" })).toContainText("The Herald");
  await field(host, "Colour").fill("#004400");
  await expect.poll(() => accent(host)).toBe("rgb(0, 68, 0)");
  await press(host, "Save");
  await inspect(host);

  await follow(host, "People");
  await fill(host, { "Who is it for?": "all", "How many people": "4" });
  await press(host, "Make an invite link");
  await expect(host.getByRole("img", { name: "The link as a QR code" })).toBeVisible();
  const invitation = await field(host, "Link for all").inputValue();
  for (const name of ["Ash", "Birch", "Cedar", "Dogwood"]) {
    const friend = await newVisitor();
    await friend.setViewportSize(PHONE);
    await friend.goto(invitation);
    await makeAccount(friend, name.toLowerCase(), "Make account and accept");
    await friend.locator("input[name=name]").fill(name);
    await press(friend, "Join");
    await expect(heading(friend, "How shall we call you?")).toBeVisible();
    await friend.close();
  }

  await open(host, "Host’s desk");
  await expect(link(host.getByRole("navigation", { name: "Campaign" }), "Join")).toHaveCount(0);
  await press(host, "Start the game");
  await host.goto(`${GAME}/referee/publish`);
  await press(host, /^Publish/);
  await writePost(host, "The thaw", "The passes are open.");
  await press(host, "Publish");
  site.advanceDays(1);
  await host.goto(`${GAME}/referee/publish`);
  const ending = await unfold(host, "End the game now");
  await ending.getByRole("checkbox", { name: /Cedar/ }).check();
  await press(host, "End the game");

  await host.goto(GAME);
  await expect(heading(host, "Victory for Cedar")).toBeVisible();
  await expect(host.locator("body")).not.toContainText(/galax|galactic/i);
  await inspect(host);
  await follow(host, "Step through the whole game");
  const firstDay = await host.locator("#day").innerText();
  await field(host, "Slide through the days").press("End");
  await expect(host.locator("#day")).not.toHaveText(firstDay);
  await expect(field(host, "Slide through the days")).toBeFocused();
  await expect(host.getByText("SHA-256")).toBeHidden();

  await host.goto(GAME);
  await follow(host, "Read it as a book");
  await expect(heading(host, "The thaw")).toBeVisible();
  await inspect(host);
  const [download] = await Promise.all([host.waitForEvent("download"), link(host, "Download as EPUB").click()]);
  expect(readFileSync(await download.path()).includes("application/epub+zip")).toBe(true);
});

test.describe("in the demo", () => {
  test.use({ demo: true });

  test("every look can be read in both themes", async ({ site, page }) => {
    await signInToDemo(page, site, "host");
    for (const label of LOOKS) {
      await page.goto(`${DEMO}/settings/paper`);
      await field(page, "Look").selectOption({ label });
      await press(page, "Save");
      await page.goto(DEMO);
      await inspect(page);
    }
  });

  test("on a phone the masthead is one row, the standings come early, and a rulebook is read by chapter", async ({ page }) => {
    await page.setViewportSize(PHONE);
    await page.goto(DEMO);
    const top = async (selector: string) => (await page.locator(selector).first().boundingBox())?.y ?? NaN;
    expect(await top("main")).toBeLessThan(60);
    expect(await top(".standings")).toBeLessThan(await top(".teaser:not(.lead)"));

    await open(page, "Rules");
    await expect(page.locator("[id='G2-8.3']")).toBeHidden();
    await page.goto(`${DEMO}/rules#G2-8.3`);
    await expect(page.locator("[id='G2-8.3']")).toBeInViewport();
    await expect(page.locator("[id='G2-4.5']")).toBeHidden();
    await field(page, "Show every chapter").check();
    await expect(page.locator("[id='G2-4.5']")).toBeVisible();
  });

  test("long names and large text never scroll a page sideways", async ({ site, page }) => {
    await signInToDemo(page, site, "host");
    await page.goto(`${DEMO}/settings/campaign`);
    await field(page, "Title").fill("W".repeat(60));
    await press(page, "Save");
    await writePost(page, "M".repeat(80), "M".repeat(200));
    await press(page, "Publish");
    const story = new URL(page.url()).pathname.slice(DEMO.length);
    await page.setViewportSize(PHONE);
    for (const path of ["", story, "/players", "/reports/1", "/rules", "/archive", "/wire", "/turn", "/settings", "/settings/paper", "/settings/people", "/newsroom", "/book"]) {
      await page.goto(DEMO + path);
      await page.evaluate(() => (document.documentElement.style.fontSize = "150%"));
      await page.locator(".menu > summary").click();
      await expectNoSidewaysScroll(page);
    }
  });
});
