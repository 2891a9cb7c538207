// No slip of the hand may harm the game.
import assert from "node:assert/strict";
import { hero, script } from "./game.js";
import { field, scenario } from "./visit.js";

scenario(
  "a ref refuses an entity that is not alive",
  async (page, game) => {
    const dead = await game.lua("local e = ncs.spawn(Moth) ncs.despawn(e) return e");
    const pet = await game.lua(`ncs.spawn(Pet{ owner = ${hero} }, Hero{ friend = ${hero} })`);
    await page.open(pet);
    for (const name of ["friend", "owner"]) {
      await page.enter(field(name), dead);
      await page.shows("#refusal", `${name} cannot refer to it`);
      await page.shows(field(name), `${hero}`);
    }
    await game.evaluates(`ncs.get(${pet}, Pet).owner, ncs.get(${pet}, Hero).friend`, `${hero} ${hero}`);
    await page.enter(field("friend"), "nil");
    await game.evaluates(`ncs.get(${pet}, Hero).friend`, "nil");
  },
  { source: `${script}ncs.component("Pet", { owner = ncs.ref{ cascade = true } })` },
);

const switches = Array.from({ length: 20 }, (_, i) => `b${i} = false`).join(", ");

scenario(
  "the second click on a row lands on nothing",
  async (page, game) => {
    const { hash } = await game.get("hash");
    await page.click("#tab-data");
    await page.click("#rows tr:nth-child(3)");
    await page.shows("#components", "b19");
    // Move the pointer onto a switch, as if the panel had put it there.
    const { x, y } = await (await page.tab.$(field("b5"))).clickablePoint();
    await page.mouse.move(x, y);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    assert.equal(await page.read(field("b5"), "checked"), false);
    assert.equal((await game.get("hash")).hash, hash);
    await page.click(field("b5"));
    await game.evaluates(`ncs.get(${await page.text("#entity-id")}, Flags).b5`, "true");
  },
  {
    source: `local Flags = ncs.component("Flags", { ${switches} })\n${script.replace("{ Position, Moth }", "{ Position, Moth, Flags }")}`,
  },
);

scenario("after a click on a control, keys go to the game", async (page, game) => {
  const plays = async (key, name) => {
    await page.keyboard.down(key);
    await game.evaluates(`ncs.input.down("${name}")`, "true", () => game.post("step"));
    await page.keyboard.up(key);
    await game.evaluates(`ncs.input.down("${name}")`, "false", () => game.post("step"));
  };
  await page.click("#restart");
  await game.answers("state", `"run":2`);
  await plays("Space", "space");
  await page.click("#speed");
  await page.keyboard.press("Escape");
  await plays("ArrowDown", "down");
  await page.click("#scrub");
  await plays("ArrowLeft", "left");
  await page.click(`input[title="Run flutter"]`);
  await plays("Space", "space");
  await game.answers("systems", `"on":false`);
  const { run, speed } = await game.get("state");
  assert.deepEqual({ run, speed }, { run: 2, speed: 1 });
});

scenario("a control that Tab has reached still takes its keys", async (page, game) => {
  await page.click("#pause");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await game.answers("state", `"paused":true`);
});

scenario("a restart can be undone, even twice over", async (page, game) => {
  await game.post("step", { ticks: 30 });
  const early = await game.get("hash");
  await game.post("step", { ticks: 100 });
  const late = await game.get("hash");
  await page.click("#restart", { count: 2 });
  await game.answers("state", `"run":3`);
  await page.tab.waitForSelector(`#runs option[value="2"]`);
  await page.tab.select("#runs", "1");
  await game.answers("hash", late.hash);
  await page.shows("#plot-list", "20");
  await page.enter("#tick", "30");
  await game.answers("hash", early.hash);
});

scenario("Escape cancels an edit", async (page, game) => {
  await page.open(hero);
  await page.type(field("level"), "99");
  await page.tab.waitForSelector(`${field("level")}.draft`);
  await page.keyboard.press("Escape");
  await page.shows(field("level"), /^1$/);
  await page.enter(field("name"), "bo");
  await game.evaluates(`ncs.get(${hero}, Hero).name, ncs.get(${hero}, Hero).level`, `"bo" 1`);
});

scenario("a string keeps its line breaks", async (page, game) => {
  await game.lua(`ncs.get(${hero}, Hero).name = "one\\ntwo" tally.windows = "a\\r\\nb"`);
  await page.open(hero);
  await page.shows(field("name"), "one\ntwo");
  await page.click(field("name"));
  await page.chord("Control", "End");
  await page.chord("Shift", "Enter");
  await page.keyboard.type("three\n");
  await game.evaluates(`ncs.get(${hero}, Hero).name == "one\\ntwo\\nthree"`, "true");
  await page.click("#tab-values");
  await page.shows(field("windows"), "a");
  assert.equal(await page.read(field("windows"), "readOnly"), true);
});

scenario("the tick box takes only a tick", async (page, game) => {
  await game.post("step", { ticks: 1200 });
  await page.shows("#tick", "1200");
  await page.enter("#tick", "");
  await page.shows("#tick", "1200");
  await page.enter("#tick", "1.5");
  await page.shows("#refusal", `A tick is a whole number, not "1.5"`);
  await page.shows("#tick", "1200");
  assert.equal((await game.get("state")).tick, 1200);
  await page.enter("#tick", "1,100");
  await game.answers("state", `"tick":1100,`);
});

scenario("letting go of Meta releases every key", async (page, game) => {
  await page.click("#pause");
  await page.keyboard.down("Meta");
  await page.keyboard.down("c");
  await game.evaluates(`ncs.input.down("c")`, "true");
  await page.keyboard.up("Meta");
  await game.evaluates(`ncs.input.down("c"), ncs.input.down("meta")`, "false false");
});
