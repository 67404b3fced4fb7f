// The check that a page fits its screen, and that axe finds no serious fault in it.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

import { expectNoSidewaysScroll } from "./page";

const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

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
    // Legacy mode spares axe a blank page, which only frames need. A scheme changes nothing but colours.
    const axe = new AxeBuilder({ page }).setLegacyMode().include(part).options({ resultTypes: ["violations"] });
    const { violations } = await (colorScheme === "dark" ? axe.withRules(COLOUR_RULES) : axe).analyze();
    const faults = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target.join(" ")}: ${node.failureSummary ?? ""}`));
    expect.soft(faults, `accessibility of ${page.url()} in the ${colorScheme} scheme`).toEqual([]);
  }
}
