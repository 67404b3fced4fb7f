// A scripted game is forked, changed, tried and played, with no game master.

import type { Page } from "@playwright/test";

import { inspect } from "../support/inspect";
import { button, field, follow, leave, link, open, panel, press, unfold } from "../support/page";
import { invite, makeAccount } from "../support/steps";
import { expect, PHONE, test } from "../support/test";

const GAME = "/c/north";
const RULE = "\tfor _, house in game.players() do house.renown += house.lnads end\n\tgame.announce(\"The heralds count the land.\")\n";

async function edit(host: Page, old: string, text: string): Promise<void> {
  const editor = field(host, "The script");
  await editor.fill((await editor.inputValue()).replace(old, text));
}

async function join(player: Page, name: string): Promise<void> {
  await player.goto(`${GAME}/join`);
  await player.locator("input[name=name]").fill(name);
  await leave(player, player.getByRole("main").getByRole("button").last());
}

test("a host changes Marches in the workshop, and it referees two people and two bots", async ({ page: host, newVisitor, site }) => {
  const birch = await newVisitor({ viewport: PHONE });
  const sandbox = host.locator("#sandbox");

  await test.step("the host forks it", async () => {
    await host.goto(site.setupLink);
    await makeAccount(host, "wenna", "Become the owner");
    await host.goto("/rulesets/marches");
    await follow(host, "Fork it into a campaign");
    await field(host, "Title").fill("North");
    await press(host, "Create campaign");
    await open(host, "Referee");
    await expect(host.locator(".layers .word").first()).toHaveText("local");
  });

  await test.step("a typo is shown at its line, and mended", async () => {
    await edit(host, "\tomen()\n", `\tomen()\n${RULE}`);
    await press(host, "Save and check");
    await expect(host.getByRole("alert")).toContainText("Did you mean “lands”?");
    await expect(host.locator(".layers .faulty")).toContainText("house.lnads");
    await link(host, /^script\.luau, line \d+$/).click();
    await expect(field(host, "The script")).toBeFocused();
    await edit(host, "lnads", "lands");
    await press(host, "Save and check");
    await expect(host.getByRole("alert")).toContainText("“renown” should be “1”, and it is “3”");
    await field(host, "The examples").fill("");
  });

  await test.step("the sandbox tries the rule, and keeps the moment", async () => {
    await field(sandbox, "Choose an order").selectOption("march Highfell Guard to Ravensby");
    await press(host, "Give the order");
    await press(host, "House 5");
    await field(sandbox, "Or type one").fill("march Thornwick Guard to Ravensby");
    await Promise.all([host.waitForEvent("load"), host.keyboard.press("Enter")]);
    await field(await unfold(sandbox, "Set the dice"), "The next dice give").fill("1, 6");
    await press(host, "Set them");
    await press(host, "Resolve the phase");
    await press(host, "Step back");
    await expect(sandbox).toContainText("Sandbox: Turn 1");
    await press(host, "Resolve the phase");
    await expect(sandbox).toContainText(/House 5 holds the field[^]*The heralds count the land/);
    await field(await unfold(sandbox, "Keep this moment as an example"), "What it shows").fill("The heralds");
    await press(host, "Keep it");
    await expect(host.getByRole("status")).toContainText("1 example and 3 playtests ran with no fault");
    await host.setViewportSize(PHONE);
    await inspect(host);
  });

  await test.step("the lab compares it, and it is published", async () => {
    await follow(host, "Compare in the lab");
    await field(host, "Games").fill("4");
    await press(host, "Play the games");
    await expect(host.getByRole("row", { name: /^Games that ended/ })).toHaveText(/4\s*4$/);
    await inspect(host);
    await follow(host, "Script");
    await press(host, "Test and publish");
    await expect(host.getByRole("status")).toContainText("is in force");
    await inspect(host, "#change");
  });

  await test.step("a turn is published with nobody there", async () => {
    await join(host, "Ash");
    await invite(host, birch, "birch", "Player");
    await join(birch, "Birch");
    for (let bot = 0; bot < 2; bot++) {
      await host.goto(`${GAME}/settings/seats`);
      await leave(host, button(await unfold(host, "Seat a bot"), "Seat the bot"));
    }
    await open(host, "Host’s desk");
    await press(host, "Start the game");
    await open(birch, "Your turn");
    await field(await unfold(birch, "Type orders"), "Orders, one to a line").fill("march Ironholt Guard to Wyndale");
    await press(birch, "Give these orders");
    site.advanceDays(4);
    await expect(panel(birch, "Your results: Turn 1")).toContainText("Wyndale is now yours");
    await follow(birch, "What everyone was told");
    await expect(birch.getByRole("main")).toContainText(/The heralds count the land[^]*\(bot\) takes/);
  });
});
