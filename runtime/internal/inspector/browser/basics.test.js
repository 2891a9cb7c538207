import assert from "node:assert/strict";
import { eventually, hero, script } from "./game.js";
import { field, scenario } from "./visit.js";

scenario("the picture changes", async (page) => {
  await page.click("#pause");
  const pictures = new Set();
  await eventually(async () => assert.ok(pictures.add(await page.picture()).size > 3));
});

scenario("a key moves the player", async (page, game) => {
  await page.click("#pause");
  await page.keyboard.down("ArrowRight");
  await game.evaluates(`ncs.get(${hero}, Position).x > 22`, "true");
  await page.keyboard.up("ArrowRight");
  await game.evaluates(`ncs.input.down("right")`, "false");
});

scenario("a field edit sticks", async (page, game) => {
  // The hero stands in the middle of the map, and so of the picture.
  await page.click("#picture");
  await page.shows("#entity-id", `${hero}`);
  await page.enter(field("level"), "42");
  await game.answers(`entity?id=${hero}`, `"value":42`);
  await page.click("#step");
  await page.shows("#tick", /^1$/);
  await page.shows(field("level"), "42");
  await page.enter(field("level"), "300");
  await page.shows("#refusal", "0 to 255");
  await game.evaluates(`ncs.get(${hero}, Hero).level, math.floor(ncs.input.mouse() + 0.5)`, "42 20");
});

scenario("a saved file shows up", async (page, game) => {
  game.save(`${script}ncs.system('broken' function() end)\n`);
  await page.shows("#alert", "24 | ncs.system('broken'");
  game.save(`${script}ncs.system('newcomer', function() end)\n`);
  await page.shows("#log", "reloaded");
  await page.shows("#system-list", "newcomer");
  await page.hides("#alert");
});

scenario("rewind restores the hash", async (page, game) => {
  await game.post("step", { ticks: 70 });
  const { hash } = await game.get("hash");
  await game.post("step", { ticks: 30 });
  await page.shows("#tick", "100");
  await page.enter("#tick", "71");
  await page.shows("#scrub", "71");
  await page.click("#back");
  await game.answers("hash", hash);
});

scenario("every panel steers the game", async (page, game) => {
  await page.click(`input[title="Run flutter"]`);
  await game.answers("systems", `"on":false`);
  await page.click("#tab-arenas");
  await page.enter(field("hot_capacity"), "2K");
  await game.answers("arenas", `"hot_capacity":2000`);
  await page.click("#copy-yaml");
  await page.shows("#yaml", "  awake:\n    hot_capacity: 2000\n");
  await page.click("#tab-data");
  await page.click("#next");
  await page.shows("#range", "13–24 of 31");
  await page.click("#archetypes button:last-child");
  await page.shows("#range", "1–1 of 1");
  await page.click("#tab-values");
  await page.enter(field("speed"), "7");
  await game.answers("settings", `"params.speed","value":"7"`);
  await page.enter("#code", "SPEED * 111");
  await page.shows("#log", "777");
  await page.click("#step");
  await page.shows("#plot-list", "20");
});

scenario("an arena is clustered and unclustered live", async (page, game) => {
  await page.click("#tab-arenas");
  await page.click(field("clustered"));
  await game.answers("arenas", `"clustered":true`);
  await page.click("#step");
  await page.shows(".tiers", "in place6 of 6");
  await page.click(field("clustered"));
  await game.answers("arenas", `"in_place":0`);
  await page.shows(".tiers", /fallback2$/);
});

scenario(
  "a task's runs are listed with their lines and locals",
  async (page, game) => {
    await game.post("step", { ticks: 3 });
    await page.click("#tab-tasks");
    await page.shows(".task .range", "1–5 of 30 runs");
    await page.shows(".run", /goes on in 118 turns, 1.97 s.*game.lua:26 · nap.*ncs.wait\(2, "nap"\).*note = "<u>1<\/u>"/s);
    await page.click(`.task [aria-label="Next runs"]`);
    await page.shows(".run", `note = "<u>6</u>"`);
    await page.click(".run button");
    await page.shows("#components", "Moth");
  },
  {
    source: `${script}local doze = ncs.task("doze", function(e, i)
  local note = "<u>" .. i .. "</u>"
  ncs.wait(2, "nap")
  print(note)
end)
ncs.startup("rest", function() local i = 0 for e in ncs.query{ Moth }:iter() do i = i + 1 doze:start_for(e, i) end end)`,
  },
);

scenario("names are text", async (page, game) => {
  await game.lua(`print("<u>said</u>") ncs.plot("<s>chart</s>", 1)`);
  await page.click("#tab-data");
  await page.shows("#layers", "<i>moths</i>");
  await page.shows("#log", "<u>said</u>");
  await page.shows("#plot-list", "<s>chart</s>");
  await page.shows("#rows", "<b>ada</b>");
});

scenario("the token is needed", async (page, game) => {
  assert.equal((await page.tab.goto(game.url.origin)).status(), 401);
  assert.equal(await page.tab.$("#picture"), null);
});
