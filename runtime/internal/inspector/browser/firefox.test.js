import assert from "node:assert/strict";
import { eventually, hero } from "./game.js";
import { field, scenario } from "./visit.js";

scenario(
  "the page works in Firefox",
  async (page, game) => {
    await page.shows("#system-list", "flutter");
    await page.click("#picture");
    await page.enter(field("level"), "42");
    await game.evaluates(`ncs.get(${hero}, Hero).level`, "42");

    const still = await page.picture();
    await page.click("#pause");
    await page.tab.focus("#speed");
    await page.keyboard.down("ArrowRight");
    await game.evaluates(`ncs.get(${hero}, Position).x > 22`, "true");
    await page.keyboard.up("ArrowRight");
    assert.equal((await game.get("state")).speed, 1);
    await eventually(async () => assert.notEqual(await page.picture(), still));

    await page.enter("#tick", "1");
    await game.answers("state", `"tick":1,`);
    await page.shows("#plot-list", "20");
    for (const [tab, text] of Object.entries({ arenas: "6 active", data: "1–12 of 31", values: "presses" })) {
      await page.click(`#tab-${tab}`);
      await page.shows(`#${tab}`, text);
    }
    await page.enter("#code", "SPEED * 777");
    await page.shows("#log .result:last-child", "777");
  },
  { browser: "firefox" },
);
