// Everything that a visitor can reach by following links.

import { expect, type Page } from "@playwright/test";

const MOST_PAGES = 300;

/** The source of each page, by its path: a secret hidden in markup is given away too. */
export async function crawl(visitor: Page, origin: string): Promise<Map<string, string>> {
  const sources = new Map<string, string>();
  const paths = new Set(["/"]);
  for (const path of paths) {
    const response = await visitor.request.get(path);
    await expect(response, `the link to ${path}`).toBeOK();
    sources.set(path, await response.text());
    if (!response.headers()["content-type"]?.startsWith("text/html")) continue;

    await visitor.goto(path);
    for (const href of await visitor.evaluate(() => Array.from(document.links, (link) => link.href))) {
      const url = new URL(href);
      if (url.origin === origin) paths.add(url.pathname + url.search);
    }
    expect(paths.size, "pages found by following links").toBeLessThan(MOST_PAGES);
  }
  return sources;
}
