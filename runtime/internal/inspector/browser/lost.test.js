// There is always a way to find the game again.
import assert from "node:assert/strict";
import { eventually, hero, script } from "./game.js";
import { field, scenario } from "./visit.js";

const crowd = `local Position = ncs.component("Position", { x = 0, y = 0 })
ncs.draw("crowd", { Position, size = 0 })
ncs.startup("begin", function()
  ncs.spawn_many(1000000, { Position }, function(e, i, pos) pos.x, pos.y = i % 1000, math.floor(i / 1000) end)
end)
ncs.system("drift", { Position }, function(_, pos) pos.x = pos.x + 5000 end)`;

/** The place in the world that is in the middle of the picture, as the page tells it to the pointer. */
async function middle(page) {
  await page.mouse.move(0, 0);
  await page.tab.hover("#picture");
  return (/^x (\S+) +y (\S+)/.exec(await page.text("#readout")) ?? []).slice(1).map(Number);
}

function centresOn(page, x, y, tolerance) {
  return eventually(async () => {
    const [left, top] = await middle(page);
    assert.ok(Math.hypot(left - x, top - y) < tolerance, `the middle is at ${left}, ${top}`);
  });
}

scenario(
  "Follow keeps an entity that is not in the sample of a million",
  async (page, game) => {
    await page.shows("#layers", "of 1M");
    const [{ id }] = (await game.get("entities?offset=654320&limit=1")).entities;
    const items = Buffer.from((await game.get("display")).items, "base64");
    assert.ok(items.length > 0);
    for (let at = 32; at < items.length; at += 40) assert.notEqual(items.readDoubleLE(at), id, "choose one that is not sampled");
    await page.open(id);
    await page.click("#follow");
    await page.shows("#readout", `following entity ${id} at x 321  y 654`);
    await centresOn(page, 321, 654, 4);
    // Each tick takes it several screens away.
    await page.click("#step", { count: 2 });
    await centresOn(page, 10321, 654, 4);
    await game.lua(`ncs.despawn(${id})`);
    await page.mouse.move(0, 0);
    await page.shows("#readout", "cannot be followed");
  },
  { source: crowd },
);

scenario("Fit starts afresh after a restart", async (page, game) => {
  await game.lua(`ncs.get(${hero}, Position).x = 5000`);
  await centresOn(page, 2500, 20, 200);
  await page.click("#restart");
  await centresOn(page, 20, 20, 3);
});

scenario("there is a way back from a ref", async (page, game) => {
  const friend = await game.lua(`local e = ncs.spawn(Moth) ncs.get(${hero}, Hero).friend = e return e`);
  await page.open(hero);
  await page.click(`${field("friend")} + button`);
  await page.shows("#entity-id", friend);
  await page.click("#entity-back");
  await page.shows("#entity-id", `${hero}`);
  await page.shows("#components", "friend");
});

scenario("the page says that ncsrun has stopped, or started again", async (page, game) => {
  await game.post("step", { ticks: 12 });
  await page.shows("#tick", "12");
  await game.stop();
  await page.shows("#connection", /has stopped.*tick 12.*Start it again/);
  await game.launch(`--ui=${game.url.port}`);
  await page.shows("#connection", /started again.*open the one that the new run printed/);
  assert.equal((await page.tab.reload()).status(), 401);
  await page.shows("body", "belongs to an earlier run");
  await page.tab.goto(game.url.href);
  await page.shows("#status", "running");
});

scenario("the page says that the game is not answering", async (page, game) => {
  game.process.kill("SIGSTOP");
  await page.shows("#connection", "not answering");
  game.process.kill("SIGCONT");
  await page.hides("#connection");
});

scenario(
  "a print for every entity leaves a short log",
  async (page, game) => {
    await game.lua("ncs.spawn_many(20000, { Position, Moth })");
    await page.enter("#code", "error('keep me')");
    await page.shows("#log .thrown", "keep me");
    for (let tick = 1; tick <= 4; tick++) {
      await game.post("step");
      await page.shows("#log", `end of tick ${tick}`);
      const lines = await page.tab.$$eval("#log .print", (prints) => prints.flatMap((print) => print.textContent.split("\n")));
      assert.ok(lines.length <= 3000, `${lines.length} lines`);
      for (const line of lines) assert.match(line, /^(moth\t\d+|end of tick \d)$/);
    }
    await page.shows("#log", /[\d,]+ lines are left out/);
    await page.shows("#log .thrown", "keep me");
  },
  {
    source: `${script}ncs.system("talk", { Position, with = Moth }, function(e) print("moth", e) end)
ncs.system("sign", function() print("end of tick " .. ncs.tick) end)`,
  },
);
