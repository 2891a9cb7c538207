// A rewind shows what happened, and loses nothing that it need not.
import assert from "node:assert/strict";
import { hero, script } from "./game.js";
import { scenario } from "./visit.js";

scenario("a tick is the same after a save", async (page, game) => {
  await game.post("step", { ticks: 50 });
  await page.enter("#tick", "40");
  await game.answers("state", `"tick":40,`);
  const { hash } = await game.get("hash");
  game.save(script.replace("40 * math.random()", "5 * math.random()").replace(`ncs.plot("x", pos.x)`, "pos.x = pos.x + 1"));
  await page.shows("#log", "reloaded");
  await game.post("step", { ticks: 5 });
  await page.enter("#tick", "40");
  await game.answers("state", `"tick":40,`);
  assert.equal((await game.get("hash")).hash, hash);
  await page.click("#step");
  await game.evaluates(`ncs.get(${hero}, Position).x`, "21");
});

scenario("Step and Back keep the edits of a pause", async (page, game) => {
  await game.post("step", { ticks: 5 });
  await page.enter("#code", "ncs.spawn(Position, Moth)");
  await page.shows("#entities", "32");
  const { hash } = await game.get("hash");
  await page.click("#step");
  await page.shows("#tick", /^6$/);
  await page.click("#back");
  await page.shows("#tick", /^5$/);
  assert.equal((await game.get("hash")).hash, hash);
});

scenario("only a console line that changes the world drops the later ticks", async (page, game) => {
  await game.post("step", { ticks: 100 });
  const { hash } = await game.get("hash");
  await game.post("rewind", { tick: 20 });
  await page.enter("#code", "ncs.count()");
  await page.shows("#log .result", "31");
  await page.enter("#tick", "100");
  await game.answers("hash", hash);
  await game.post("rewind", { tick: 20 });
  await page.enter("#code", "tally.presses = 5");
  await page.shows("#log", "the ticks 21 to 100 are dropped");
  await game.answers("state", `"latest":20`);
});

scenario(
  "the plots survive a rewind and the return",
  async (page, game) => {
    await game.post("step", { ticks: 1500 });
    await game.post("keep");
    const { plots } = await game.get("plots");
    for (const tick of ["200", "1490"]) {
      await page.enter("#tick", tick);
      await page.shows(".plot:last-child .number", new RegExp(`^${tick * tick}$`));
    }
    await game.post("rewind", { tick: 1500 });
    assert.deepEqual((await game.get("plots")).plots, plots);
    await page.enter("#plot-tick", "700");
    await page.shows(".plot:last-child .number", "490000");
  },
  { source: `${script}ncs.system("chart", function() ncs.plot("square", ncs.tick ^ 2) end)` },
);
