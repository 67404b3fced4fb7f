// Everything that a visitor can reach by following links.

import { expect, type Page } from "@playwright/test";

/** Stops a crawl that would never end. A player of the demo reaches about 700 pages, most of them a form to dispute one event or rule. */
const MOST_PAGES = 1500;

const linksIn = (source: string) =>
  Array.from(new DOMParser().parseFromString(source, "text/html").querySelectorAll("a[href]"), (link) => link.getAttribute("href") ?? "");

/** The source of each page, by its path: a secret hidden in markup is given away too. */
export async function crawl(visitor: Page, origin: string): Promise<Map<string, string>> {
  const sources = new Map<string, string>();
  const paths = new Set(["/"]);
  for (const path of paths) {
    const response = await visitor.request.get(path);
    await expect(response, `the link to ${path}`).toBeOK();
    sources.set(path, await response.text());
    if (!response.headers()["content-type"]?.startsWith("text/html")) continue;

    const here = new URL(path, origin);
    for (const href of await visitor.evaluate(linksIn, await response.text())) {
      const url = new URL(href, here);
      // The simulator's starting forces combine without end, so each is followed from the bare page only.
      const isCombination = here.pathname.endsWith("/simulator") && url.pathname === here.pathname && here.searchParams.size > 1;
      if (url.origin === origin && !isCombination) paths.add(url.pathname + url.search);
    }
    expect(paths.size, "pages found by following links").toBeLessThan(MOST_PAGES);
  }
  return sources;
}
