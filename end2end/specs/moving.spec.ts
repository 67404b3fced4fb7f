// Moving a blog in, and taking it away.

import { existsSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";

import { expectPicture, follow, heading, leave, link, open, panel, press, unfold } from "../support/page";
import { DEMO, previewImport, signInToDemo } from "../support/steps";
import { expect, test } from "../support/test";

test.use({ demo: true });

test("the host previews a WordPress export, and imports it", async ({ site, page: host, newVisitor }) => {
  const counts = "3 posts, 4 drafts, 1 page and 3 comments";
  await signInToDemo(host, site, "host");
  await open(host, "Host’s desk");
  await follow(host, "Blog");
  await follow(host, "Import a blog");
  await previewImport(host, "wordpress-1.2.xml");
  const preview = panel(host, "Rim Dispatches");
  await expect(preview).toContainText(`This will add ${counts}.`);
  await expect(preview.getByText("Smoke & mirrors", { exact: true })).toBeVisible();
  await expect(await unfold(preview, "Skipped (5)")).toContainText("it is in the trash");
  await expect(await unfold(preview, "Pictures that stay on the old site, as links (2)")).toContainText("/img/map.png");

  const reader = await newVisitor();
  await reader.goto(`${DEMO}/archive`);
  await expect(heading(reader, "2026")).toBeVisible();
  await expect(heading(reader, "2008")).toBeHidden();

  await press(host, "Import it");
  await expect(panel(host, "The import is done")).toContainText(`It added ${counts}.`);
  await follow(host, "See the drafts");
  await expect(link(host, "ZQX-771 Ambush plan")).toBeVisible();

  await reader.reload();
  await leave(reader, link(panel(reader, "2008"), "December"));
  await follow(reader, "Smoke & mirrors");
  await expect(reader.getByRole("article")).toContainText("The decoys worked.");
  await expect(panel(reader, /^\d+ comments$/)).toContainText("How many decoys?");
});

test("the exported site reads from disk", async ({ site, browser }) => {
  const root = pathToFileURL(`${site.exportAsSite("galaxy-ii")}/`).href;
  const picture = "Seven ships in formation above a rust-colored planet";
  // The watchdog would take the disk for another origin.
  const page = await browser.newPage();
  const faults: string[] = [];
  page.on("request", (request) => request.url().startsWith(root) || faults.push(`Outside the export: ${request.url()}`));
  page.on("console", (message) => message.type() === "error" && faults.push(`${message.location().url}: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`Uncaught: ${error.message}`));

  const expectWhole = async () => {
    await expect(page.getByRole("heading", { level: 1 })).toHaveCSS("font-family", /Newsreader/);
    const links = await page.locator("a[href]").evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href }) => href));
    const broken = links.filter((href) => !href.startsWith(root) || !existsSync(fileURLToPath(href)));
    expect.soft(broken, `broken links in ${page.url()}`).toEqual([]);
  };

  await page.goto(`${root}index.html`);
  await expectPicture(page, picture);
  await expectWhole();
  await follow(page, /^Republic blockades three worlds/);
  await expectPicture(page, picture);
  await expect(heading(page, /^\d+ comments?$/)).toBeVisible();
  await expectWhole();
  await leave(page, link(page.getByRole("list", { name: "Tags" }), "War"));
  await follow(page, "High Fleet destroyed over Thain");
  await expect(heading(page, "High Fleet destroyed over Thain")).toBeVisible();
  for (const section of ["Reports", "Empires", "Rules", "Q&A", "Archive", "News"]) {
    await open(page, section);
    await expectWhole();
  }
  await follow(page, "The full report");
  await expect(heading(page, "Across the weeks")).toBeVisible();
  await expectWhole();
  expect(faults).toEqual([]);
  await page.close();
});
