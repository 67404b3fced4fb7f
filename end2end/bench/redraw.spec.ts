// Times a tap on the command screen at 8 planets and at 60, for `scripts/bench redraw`. It prints a line of JSON for each.

import type { Page } from "@playwright/test";

import { expectAwake } from "../support/command";
import { HOMEWORLD, LONG_GAME, growEmpire } from "../support/large-empire";
import { test } from "../support/test";

const WARM_UP = 10;
const ROUNDS = 60;

/** In milliseconds, the median from each control's click until the page is laid out again. Painting is left out. */
function timeTaps(page: Page, selectors: string[]): Promise<number[]> {
  return page.evaluate(async ({ selectors, WARM_UP, ROUNDS }) => {
    const times = selectors.map((): number[] => []);
    const tasksDone = () => new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      for (const [at, selector] of selectors.entries()) {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 10)));
        const [control, before] = [document.querySelector(selector), document.querySelector(".command")?.textContent];
        const start = performance.now();
        control?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
        await tasksDone();
        document.body.getBoundingClientRect();
        if (round >= WARM_UP) times[at]?.push(performance.now() - start);
        if (document.querySelector(".command")?.textContent === before) throw new Error(`${selector} changed nothing.`);
      }
    }
    return times.map((each) => each.sort((one, other) => one - other)[ROUNDS / 2] ?? NaN);
  }, { selectors, WARM_UP, ROUNDS });
}

test.use({ viewport: { width: 390, height: 720 } });

for (const planets of [8, 60]) {
  test(`${planets} planets`, async ({ site, page }) => {
    await growEmpire(site, page.request, planets);
    await page.goto(`${LONG_GAME}/turn`);
    await expectAwake(page);
    const undo = "button[name=undo]";
    const [open, collect] = await timeTaps(page, [`svg a[data-go$=".${HOMEWORLD}"]`, "#drawer button[value^=collect]", undo, "#drawer .close"]);
    const [everywhere] = await timeTaps(page, ["#next .bright", undo]);
    console.log(JSON.stringify({ planets, open, collect, everywhere }));
  });
}
