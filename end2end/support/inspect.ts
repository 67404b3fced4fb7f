// The check that a page fits its screen, and that axe finds no serious fault in it.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

import { expectNoSidewaysScroll } from "./page";

/**
 * Unfolds the page and checks it in both schemes. A fault does not stop the test, so that one run lists them all.
 * `part` spares axe the rest of a page that is checked whole elsewhere.
 */
export async function inspect(page: Page, part = "html"): Promise<void> {
  await page.evaluate(async () => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    await document.fonts.ready;
  });
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectNoSidewaysScroll(page);
    const { violations } = await new AxeBuilder({ page }).include(part).options({ resultTypes: ["violations"] }).analyze();
    const faults = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target.join(" ")}: ${node.failureSummary ?? ""}`));
    expect.soft(faults, `accessibility of ${page.url()} in the ${colorScheme} scheme`).toEqual([]);
  }
}
