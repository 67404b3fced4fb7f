// From a tip to a story, and the editor in which it is written.

import { readFileSync } from "node:fs";

import type { Locator, Page } from "@playwright/test";

import { button, expectPicture, field, follow, heading, leave, link, open, panel, press, unfold } from "../support/page";
import { sample } from "../support/programs";
import { BATTLE, DEMO, fill, signInToDemo, tipOffBattle, writePost } from "../support/steps";
import { expect, test } from "../support/test";

test.use({ demo: true });

const HEADLINE = "Quiet day on Thain";
const PICTURE = "Smoke over the shipyards";
const RIGHT_TO_LEFT = { alignedTo: "right", endsOn: "left" };
const LEFT_TO_RIGHT = { alignedTo: "left", endsOn: "right" };

const text = (page: Page) => field(page, "Text");
const preview = (page: Page) => page.getByRole("region", { name: "Preview" });
const status = (page: Page, words: string) => page.getByRole("status").filter({ hasText: words });
const tool = (page: Page, name: string) => button(page.getByRole("group", { name: "Formatting" }), name);

async function choosePicture(page: Page): Promise<void> {
  const buffer = await page.screenshot({ caret: "initial" });
  await field(page, "Picture file").setInputFiles({ name: "smoke.png", mimeType: "image/png", buffer });
}

async function select(page: Page, words: string): Promise<void> {
  await text(page).evaluate((area: HTMLTextAreaElement, words) => {
    const start = area.value.indexOf(words);
    area.setSelectionRange(start, start + words.length);
  }, words);
}

async function paste(page: Page, clipboard: { html: string; plain: string }): Promise<{ isLeftToBrowser: boolean }> {
  await text(page).focus();
  return text(page).evaluate((area, { html, plain }) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/html", html);
    clipboardData.setData("text/plain", plain);
    return { isLeftToBrowser: area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true })) };
  }, clipboard);
}

/** Where one line of text is drawn in its block, and on which side of the line its closing mark falls. */
const layoutOf = (block: Locator) =>
  block.evaluate((element) => {
    const words = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode() as Text;
    const range = document.createRange();
    range.selectNodeContents(words);
    const [box, line] = [element.getBoundingClientRect(), range.getBoundingClientRect()];
    range.setStart(words, words.length - 1);
    const sideOf = (inner: DOMRect, outer: DOMRect) => (["left", "right"] as const).find((side) => Math.abs(inner[side] - outer[side]) < 2);
    return { alignedTo: sideOf(line, box), endsOn: sideOf(range.getBoundingClientRect(), line) };
  });

test("a tip becomes a story, which goes out on time and draws a comment", async ({ site, page: reporter, newVisitor }) => {
  const headline = "Admiral mislays a fleet";
  const tip = "The admiral was at luncheon throughout.";
  const [player, reader] = [await newVisitor(), await newVisitor()];

  await test.step("a player sends an anonymous tip, and is warned that its battle gives them away", async () => {
    await signInToDemo(player, site, "The Dominion");
    await tipOffBattle(player, tip);
    await expect(player.getByRole("alert")).toContainText(/would give you away.*Tharinian Republic will know/);
    await expect(heading(player, "Tips that you have sent")).toBeHidden();
    await press(player, "Send the tip anyway");
    await expect(player.getByRole("status")).toHaveText("Your tip is with the newsroom.");
  });

  await test.step("the reporter starts a draft from it", async () => {
    await signInToDemo(reporter, site, "reporter");
    await open(reporter, "Newsroom");
    await follow(reporter, "Tips (1 new)");
    for (const words of ["Anonymous", tip, BATTLE]) await expect(reporter.getByRole("article")).toContainText(words);
    await press(reporter, "Start a draft");
    await expect(text(reporter)).toHaveValue(/^\*\*THAIN\*\* — .*\{\{battle \w+\}\}$/s);
  });

  await test.step("adds a second dateline and a picture, and schedules it", async () => {
    await field(reporter, "Headline").fill(headline);
    await text(reporter).press("ControlOrMeta+End");
    await text(reporter).press("Enter");
    await tool(reporter, "Dateline").click();
    await reporter.keyboard.type("AXIS");
    await reporter.keyboard.press("ControlOrMeta+End");
    await reporter.keyboard.insertText("The Chairman declined to gloat.");
    await tool(reporter, "Picture").click();
    await choosePicture(reporter);
    await button(reporter, "Add the picture").click();
    await expect(reporter.getByRole("alert"), "a picture needs its alt text").toContainText("description");
    await field(reporter, "Description").fill(PICTURE);
    await button(reporter, "Add the picture").click();
    await expectPicture(preview(reporter), PICTURE);

    await unfold(reporter, "Publish later");
    await field(reporter, "Publish at").fill("2027-01-02T18:00");
    await press(reporter, "Schedule");
    await expect(reporter.getByRole("status")).toHaveText("Scheduled. It will go out by itself.");
  });

  const placesThatShowIt = async () => {
    const places = { "front page": DEMO, feed: `${DEMO}/feed.atom`, search: `${DEMO}/search?q=luncheon` };
    const found = [];
    for (const [place, path] of Object.entries(places)) {
      const response = await reader.request.get(path);
      await expect(response).toBeOK();
      if ((await response.text()).includes(headline)) found.push(place);
    }
    return found;
  };

  await test.step("it is nowhere a minute before its time", async () => {
    // An earlier post, once out, shows that the scheduler has seen the new time.
    await writePost(reporter, HEADLINE, "Nothing exploded.");
    await unfold(reporter, "Publish later");
    await field(reporter, "Publish at").fill("2027-01-02T17:59");
    await press(reporter, "Schedule");
    site.advanceMinutes(6 * 60 - 1);
    await expect.poll(async () => (await reader.request.get(DEMO)).text()).toContain(HEADLINE);
    expect(await placesThatShowIt()).toEqual([]);
  });

  await test.step("then it is on the front page, in the feed and in search", async () => {
    site.advanceMinutes(1);
    await expect.poll(placesThatShowIt).toEqual(["front page", "feed", "search"]);
    await reader.goto(DEMO);
    await expect(reader.getByRole("article").first().getByRole("heading")).toHaveText(headline);
    await leave(reader, link(reader, "Search"));
    await reader.getByRole("searchbox").fill("luncheon");
    await press(reader, "Search");
    await expect(panel(reader, headline).locator("mark")).toHaveText("luncheon");
    await follow(reader, headline);

    const story = reader.getByRole("article");
    await expect(story.getByRole("time")).toHaveAttribute("datetime", "2027-01-02T18:00:00Z");
    await expect(story.locator(".dateline")).toHaveText(["THAIN", "AXIS"]);
    await expectPicture(story, PICTURE);
    await expect(story.locator(".embed")).toContainText(BATTLE);
    await expect((await unfold(story, "The working")).getByRole("row", { name: /^Strength/ })).toBeVisible();
  });

  await test.step("a member comments", async () => {
    await open(player, "News");
    await follow(player, headline);
    await field(player, "Your comment").fill("Who *could* have told them?");
    await press(player, "Send the comment");
    await reader.reload();
    await expect(panel(reader, "1 comment")).toContainText(/dominion.*Who could have told them\?/);
  });
});

test("a right-to-left headline, paragraph and comment start at the right", async ({ site, page }) => {
  const [headline, paragraph, comment] = ["הצי הגיע!", "הצי עזב את Axis ויגיע אל Traxon מחר.", "وصل الأسطول إلى Traxon اليوم!"];
  const english = "The fleet is in.";
  await signInToDemo(page, site, "reporter");
  await writePost(page, headline, `${paragraph}\n\n${english}`);
  await press(page, "Publish");
  await open(page, "News");
  expect(await layoutOf(heading(page, headline)), "on the front page").toEqual(RIGHT_TO_LEFT);
  await follow(page, headline);
  await field(page, "Your comment").fill(comment);
  await press(page, "Send the comment");

  expect(await layoutOf(heading(page, headline)), "the headline").toEqual(RIGHT_TO_LEFT);
  for (const [words, layout] of [[paragraph, RIGHT_TO_LEFT], [english, LEFT_TO_RIGHT], [comment, RIGHT_TO_LEFT]] as const) {
    expect(await layoutOf(page.getByRole("paragraph").filter({ hasText: words })), words).toEqual(layout);
  }
});

test.describe("with JavaScript off", () => {
  test.use({ javaScriptEnabled: false });

  test("the reporter previews a post, adds a picture and publishes", async ({ site, page, newVisitor }) => {
    await signInToDemo(page, site, "reporter");
    await writePost(page, HEADLINE, "**Nothing** exploded.");
    await expect(tool(page, "Bold")).toBeHidden();
    await press(page, "Preview");
    await expect(preview(page).getByRole("strong")).toHaveText("Nothing");

    await unfold(page, "Add a picture");
    await choosePicture(page);
    await fill(page, { Description: PICTURE, Caption: "Only the kitchens." });
    await press(page, "Add the picture");
    await expect(text(page)).toHaveValue(/^\*\*Nothing\*\* exploded\.\n\n!\[Smoke/);
    await expectPicture(preview(page), PICTURE);
    await press(page, "Publish");
    await expect(page.getByRole("status")).toHaveText("Published.");

    const reader = await newVisitor();
    await reader.goto(DEMO);
    await follow(reader, HEADLINE);
    await expect(reader.getByRole("article")).toContainText("Nothing exploded.");
    await expect(reader.getByRole("figure")).toContainText("Only the kitchens.");
    await expectPicture(reader, PICTURE);
  });
});

test.describe("in the editor", () => {
  test.beforeEach(async ({ site, page }) => {
    await signInToDemo(page, site, "reporter");
    await writePost(page, HEADLINE, "Nothing exploded.");
    await expect(status(page, "Draft saved.")).toBeVisible();
  });

  test("the toolbar marks up the text, and the preview follows", async ({ page }) => {
    const toggles = {
      Bold: "Nothing **exploded**.",
      Italic: "Nothing *exploded*.",
      Heading: "## Nothing exploded.",
      Quote: "> Nothing exploded.",
      List: "- Nothing exploded.",
    };
    for (const [name, marked] of Object.entries(toggles)) {
      await select(page, "exploded");
      await tool(page, name).click();
      await expect(text(page)).toHaveValue(marked);
      await tool(page, name).click();
      await expect(text(page)).toHaveValue("Nothing exploded.");
    }

    await select(page, "Nothing");
    await page.keyboard.press("ControlOrMeta+b");
    await expect(preview(page).getByRole("strong")).toHaveText("Nothing");
    await page.keyboard.press("ControlOrMeta+z");
    await expect(text(page)).toHaveValue("Nothing exploded.");

    await select(page, "exploded");
    await tool(page, "Link").click();
    await page.keyboard.insertText(`${DEMO}/wire`);
    await expect(link(preview(page), "exploded")).toHaveAttribute("href", `${DEMO}/wire`);

    await page.keyboard.press("ControlOrMeta+End");
    await tool(page, "Embed").click();
    await button(page, "Week 2").click();
    await button(page, "The Dominion").click();
    await expect(text(page)).toHaveValue(`Nothing [exploded](${DEMO}/wire).\n\n{{report 2}}\n\n[[The Dominion]]`);
    await expect(link(preview(page), "The full report for week 2")).toBeVisible();
    await expect(link(preview(page).locator(".prose"), "The Dominion")).toHaveAttribute("href", `${DEMO}/empires/1`);
  });

  test("autosave survives a reload, and a revision is compared and restored", async ({ site, page }) => {
    await page.reload();
    await expect(field(page, "Headline")).toHaveValue(HEADLINE);
    await expect(text(page)).toHaveValue("Nothing exploded.");

    // Autosaves of one sitting make one revision.
    site.advanceMinutes(10);
    await text(page).fill("Everything exploded.");
    await expect(status(page, "Draft saved.")).toBeVisible();
    await follow(page, "Revisions");
    await expect(page.getByRole("deletion")).toHaveText("Nothing");
    await expect(page.getByRole("insertion")).toHaveText("Everything");

    const revisions = page.getByRole("complementary", { name: "All revisions" }).getByRole("link");
    await expect(revisions).toHaveCount(2);
    await leave(page, revisions.last());
    await press(page, "Restore this revision");
    await expect(status(page, "The revision is restored.")).toBeVisible();
    await expect(text(page)).toHaveValue("Nothing exploded.");
    await follow(page, "Revisions");
    await expect(page.getByRole("deletion")).toHaveText("Everything");
  });

  test("two people are warned of each other, and a clash loses neither text", async ({ site, page: reporter, newVisitor }) => {
    await unfold(reporter, "Summary, tags and byline");
    await field(reporter, "Let the rest of the newsroom edit it").check();
    await press(reporter, "Save draft");

    const host = await newVisitor();
    await signInToDemo(host, site, "host");
    await open(host, "Newsroom");
    await follow(host, HEADLINE);
    await expect(status(host, "Also open in the editor of tharinian.")).toBeVisible();

    await text(reporter).fill("Something exploded.");
    await expect(status(reporter, "Draft saved.")).toBeVisible();
    await expect(status(reporter, "Also open in the editor of kingdom.")).toBeVisible();

    await text(host).fill("Everything exploded.");
    await expect(status(host, "Someone else has saved this post.")).toBeVisible();
    await press(host, "Save draft");
    await expect(host.getByRole("alert").filter({ hasText: "Nothing was changed." })).toBeVisible();
    await expect(text(host)).toHaveValue("Everything exploded.");
    const difference = panel(host, "From their text to yours");
    await expect(difference.getByRole("deletion")).toHaveText("Something");
    await expect(difference.getByRole("insertion")).toHaveText("Everything");
    await reporter.reload();
    await expect(text(reporter)).toHaveValue("Something exploded.");

    await press(host, "Save draft");
    await reporter.reload();
    await expect(text(reporter)).toHaveValue("Everything exploded.");
  });

  test("a paste keeps its paragraphs and bullets", async ({ page }) => {
    const plain = "The fleet left at dawn.\nNobody waved.\nFood\nEnergy\nMinerals\nExplore\nColonize";
    const prose = preview(page).locator(".prose");
    for (const source of ["word", "google-docs", "gmail"]) {
      await test.step(`from ${source}`, async () => {
        await text(page).clear();
        await expect(prose).toBeHidden();
        await paste(page, { html: readFileSync(sample(`pastes/${source}.html`), "utf8"), plain });
        await expect(prose.locator("> p")).toHaveText(["The fleet left at dawn.", "Nobody waved."]);
        await expect(prose.getByRole("strong")).toHaveText("dawn");
        await expect(prose.locator("ul > li")).toHaveText(["Food", "Energy", "Minerals"]);
        await expect(prose.locator("ol > li")).toHaveText(["Explore", "Colonize"]);
      });
    }

    const html = `<meta charset='utf-8'><div style="font-family: monospace;white-space: pre;"><div><span>**dawn**</span></div></div>`;
    expect(await paste(page, { html, plain: "**dawn**" }), "Markdown from a code editor").toEqual({ isLeftToBrowser: true });
  });

  test("a paste says what it left out, until the next paste", async ({ page }) => {
    const drawing = "<svg><text>Here be dragons</text></svg>";
    const lost = "This could not be pasted: “Here be dragons”.";
    const pastes = [
      { html: `<p>A <b>map</b>.</p>${drawing}`, plain: "A map.\nHere be dragons", result: "A **map**.", alerts: [lost] },
      { html: drawing, plain: "Here be dragons", result: "Here be dragons", alerts: ["Only the plain text was pasted."] },
      { html: `<p>A chart.</p>${drawing}`, plain: "A chart.", result: "A chart.", alerts: [lost] },
      { html: "<p>A <b>globe</b>.</p>", plain: "A globe.", result: "A **globe**.", alerts: [] },
    ];
    for (const { html, plain, result, alerts } of pastes) {
      await text(page).clear();
      await paste(page, { html, plain });
      await expect(text(page)).toHaveValue(result);
      await expect(status(page, "Draft saved.")).toBeVisible();
      await expect(page.getByRole("alert"), html).toHaveText(alerts);
    }
  });

  test("with a fault in one field, the status says which fields are kept", async ({ page }) => {
    const typeWithFault = async (body: string) => {
      await unfold(page, "Summary, tags and byline");
      await fill(page, { "Pen name": "The Dominion", Summary: "All is calm.", Text: body });
    };
    const fault = "The Dominion is the name of a member or an empire. Choose another pen name.";

    await typeWithFault("Little exploded.");
    await expect(status(page, fault)).toHaveText(`Only the headline and text are saved. ${fault}`);
    await page.reload();
    await expect(text(page)).toHaveValue("Little exploded.");
    await expect(field(page, "Summary")).toHaveValue("");

    const editor = page.url();
    await press(page, "Publish");
    await page.goto(editor);
    await typeWithFault("Much exploded.");
    await expect(status(page, fault)).toHaveText(`Kept for you. ${fault} Readers will not see your edit until you press “Update the post”.`);
    await page.reload();
    await expect(text(page)).toHaveValue("Much exploded.");
    await expect(field(page, "Summary")).toHaveValue("All is calm.");
    await expect(field(page, "Pen name")).toHaveValue("The Dominion");
  });
});
