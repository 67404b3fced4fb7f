// The engine in the browser, which checks a draft as it is typed.

import type { Page } from "@playwright/test";

import { typing } from "../support/command";
import { button, field, link, open } from "../support/page";
import { DEMO, signInToDemo, total } from "../support/steps";
import { expect, test } from "../support/test";

test.use({ demo: true });

const awakeIsland = (page: Page) => page.locator("leptos-island[data-awake]");
const line = (page: Page, number: number) =>
  page.getByRole("listitem").filter({ has: button(page, new RegExp(`^Remove line ${number}:`)) });

function recordRequests(page: Page): string[] {
  const paths: string[] = [];
  page.on("request", (request) => paths.push(new URL(request.url()).pathname));
  return paths;
}

test.beforeEach(async ({ site, page }) => {
  await signInToDemo(page, site, "United Kingdom");
});

test("refusals and totals follow the typing, even offline", async ({ page, context, watchdog }) => {
  await open(page, "Your turn");
  await expect(awakeIsland(page)).toBeAttached();
  watchdog.allowOffline();
  await context.setOffline(true);
  const orders = await typing(page);

  await orders.pressSequentially("grow India\n");
  await expect(line(page, 1)).toContainText("Legal");
  await expect(total(page, "Food")).toHaveText("54 → 51");

  await orders.pressSequentially("grow India");
  await expect(line(page, 2)).toContainText("Refused");
  await expect(link(line(page, 2), "G2-4.5")).toHaveAttribute("href", `${DEMO}/rules#G2-4.5`);

  await orders.fill("grow India\ngrow Greece");
  await expect(line(page, 2)).toContainText("Legal");
  await expect(total(page, "Food")).toHaveText("54 → 48");
});

test("what is typed before the engine arrives is kept and checked", async ({ page }) => {
  let deliver = () => {};
  const delivered = new Promise<void>((resolve) => (deliver = resolve));
  await page.route("**/app.wasm*", async (route) => {
    await delivered;
    await route.continue();
  });
  await page.goto(`${DEMO}/turn`, { waitUntil: "commit" });
  await (await typing(page)).fill("grow India\ngrow India");
  await expect(awakeIsland(page)).toHaveCount(0);
  await expect(line(page, 2)).toHaveCount(0);

  deliver();
  await expect(awakeIsland(page)).toBeAttached();
  await expect(line(page, 2)).toContainText("Refused");
  await expect(field(page, "Your orders")).toHaveValue("grow India\ngrow India");
});

test("markup in a draft stays text", async ({ page }) => {
  const draft = "</textarea><b>x";
  await open(page, "Your turn");
  await (await typing(page)).fill(draft);
  await expect(awakeIsland(page)).toBeAttached();
  await expect(page.getByText("Your draft is saved.").first()).toBeVisible();
  await page.reload();
  await expect(awakeIsland(page)).toBeAttached();

  await expect(field(page, "Your orders")).toHaveValue(draft);
  await expect(button(line(page, 1), `Remove line 1: ${draft}`)).toBeVisible();
  await expect(page.locator("b")).toHaveCount(0);
});

test("only the turn page loads the engine", async ({ page }) => {
  const requests = recordRequests(page);
  const engineFiles = () => requests.filter((path) => /\.wasm$|\/(app|command)\.js$/.test(path));
  const sections = ["", "/posts/welcome-to-galaxy-ii", "/reports", "/reports/1", "/players", "/rules", "/questions"];
  for (const path of ["/", ...sections.map((section) => DEMO + section)]) await page.goto(path);
  expect(engineFiles()).toEqual([]);

  await open(page, "Your turn");
  await expect(awakeIsland(page)).toBeAttached();
  expect(engineFiles()).toContain("/assets/app.wasm");
});
