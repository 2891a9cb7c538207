// What the page shows is current, exact and within reach.
import assert from "node:assert/strict";
import { eventually, hero, script } from "./game.js";
import { field, scenario } from "./visit.js";

const charts = `${script}ncs.system("chart", function()
  ncs.plot("near a million", 1000000 + ncs.tick)
  ncs.plot("money", 123456.78 + ncs.tick - 1234)
  if ncs.tick % 100 == 0 then ncs.plot("rare", ncs.tick / 100) end
end)`;

scenario(
  "every plot is read at one chosen tick",
  async (page, game) => {
    const axis = (pattern) =>
      eventually(async () => assert.match(await page.read(".plot:nth-child(2) canvas", "ariaLabel"), pattern));
    await game.post("step", { ticks: 4000 });
    await axis(/^from 1,002,200 to 1,004,000, over the ticks 2,200 to 4,000$/);
    await page.enter("#plot-tick", "1234");
    await page.shows("#plot-list", "near a millionat tick 1,2341001234moneyat tick 1,234123456.78rareat tick 1,20012");
    await page.tab.focus("#plot-list");
    await page.keyboard.press("ArrowRight");
    await page.shows("#plot-list", "1001235moneyat tick 1,235123457.78");
    await page.keyboard.press("Home");
    await page.keyboard.press("+");
    await axis(/the ticks 1 to 901$/);
    for (let i = 0; i < 4; i++) await page.click("#plot-out");
    await axis(/^from 1,000,001 to 1,004,000, over the ticks 1 to 4,000$/);
    await page.click(".plot canvas");
    await page.shows("#plot-tick", /^[12]\d\d\d$/);
    await page.mouse.wheel({ deltaY: -600 });
    await axis(/the ticks [\d,]{3,5} to [23],\d\d\d$/);
    await page.click("#plot-live");
    await page.shows("#plot-list", "near a million1004000");
  },
  { source: charts },
);

const counting = (body) => `${script}ncs.system("count", { Position, with = Moth }, function(e, pos) ${body} end)`;
const count = ".system:last-child";

scenario(
  "a system's figures are those of its present code",
  async (page, game) => {
    await game.post("step", { ticks: 20 });
    await page.shows(`${count} summary`, /exits|interpreted/);
    game.save(counting("pos.x = pos.x + 1"));
    await page.shows(`${count} summary`, "not timed yet");
    await page.click("#step");
    await page.shows(`${count} summary`, "30 a run");
    await page.click(`${count} h3`);
    await page.shows(`${count} .more`, "since it was loaded 1 run");
    assert.doesNotMatch(await page.text(count), /exits|interpreted/);
  },
  { source: counting("if pos.x >= 0 then coroutine.wrap(function() end)() end") },
);

scenario(
  "time spent in the interpreter is shown",
  async (page, game) => {
    await page.click("#restart");
    await game.answers("state", `"run":2`);
    await game.post("step", { ticks: 5 });
    await page.shows(".system summary", "flutterinterpreted");
    await page.shows("#startup-list", "begininterpreted");
  },
  { flags: ["--no-compile"] },
);

scenario("the startups are timed", async (page) => {
  await page.click("#restart");
  await page.shows("#startup-list", /^begin.*\d [nµm]?s$/);
});

scenario("a system's text can be selected while the game runs", async (page, game) => {
  await page.click("#pause");
  await page.click(".system h3");
  await page.shows(".system .more", "lately");
  await page.click(".system .facts div:nth-child(2) span", { count: 3 });
  const selection = () => page.tab.evaluate(() => getSelection().toString());
  assert.match(await selection(), /Position.x, Position.y/);
  const figures = new Set();
  await eventually(async () => assert.ok(figures.add(await page.text(".system .more")).size > 3));
  assert.match(await selection(), /Position.x, Position.y/);
  await game.answers("state", `"paused":false`);
});

scenario(
  "an error is shown for as long as its system is suspended",
  async (page, game) => {
    await game.post("step", { ticks: 10 });
    await page.shows("#alert", "boom");
    await page.shows(`${count} .failure`, "24 | ncs.system");
    await page.enter("#tick", "999");
    await page.shows("#refusal", "out of reach");
    await page.shows("#alert", "boom");
    await page.click("#step");
    await page.hides("#refusal");
    await page.shows("#alert", "boom");
    await page.enter("#tick", "2");
    await page.hides("#alert");
    await page.hides(`${count} .failure`);

    game.save("broken(");
    await page.shows("#alert", "reload failed");
    await game.post("set", { set: ["params.speed=2"] });
    await page.shows("#log", "params.speed 1 -> 2");
    await page.click("#step");
    await page.shows("#tick", /^3$/);
    await page.shows("#alert", "reload failed");
  },
  { source: counting(`if ncs.tick == 5 then error("boom") end`) },
);

scenario("a box never keeps a value that is not the game's", async (page, game) => {
  await page.open(hero);
  await page.enter(field("level"), "300");
  await page.shows("#refusal", "0 to 255");
  await page.shows(field("level"), /^1$/);
  await page.click(field("level"));
  await game.lua(`ncs.get(${hero}, Hero).level = 7 ncs.get(${hero}, Position).x = 123456.78`);
  await page.shows(field("level"), /^7$/);
  await page.click("#tab-data");
  await page.shows("#rows", "123456.78");
});

scenario("a hidden layer stays marked when its colour changes", async (page, game) => {
  await page.click("#layers button:nth-child(3)");
  game.save(script.replace("size = 4", `size = 4, color = "red"`).replace(`"hurt"`, `"sore"`));
  await page.shows("#layers", "sore");
  await page.shows("#layers .hidden", "hero");
});

scenario(
  "an edited setting is marked, and can be dropped",
  async (page, game) => {
    await page.click("#tab-values");
    await page.enter(field("speed"), "7");
    await page.shows("#params .override", "over 2 from config.yaml:2");
    game.save("params:\n  speed: 3\n", "config.yaml");
    await page.shows("#params .override", "over 3 from config.yaml:2");
    await page.shows("#log .warning", "params.speed is now 3 here, but stays 7");
    await page.click("#params .override button");
    await page.shows(field("speed"), /^3$/);
    await page.hides("#params .override");
    await game.evaluates("SPEED", "3");
  },
  { files: { "config.yaml": "params:\n  speed: 2\n" } },
);

scenario(
  "the arenas paste into one file",
  async (page, game) => {
    await game.post("set", { set: ["arenas.awake.hot_capacity=70", "arenas.fast asleep.sweep=0.5"] });
    const configs = async () => (await game.get("arenas")).arenas.map(({ config }) => config);
    const edited = await configs();
    await page.click("#tab-arenas");
    await page.click("#copy-yaml");
    await page.shows("#yaml", "fast asleep");
    const yaml = await page.text("#yaml");
    await game.post("set", { unset: ["arenas.awake.hot_capacity", "arenas.fast asleep.sweep"] });
    assert.notDeepEqual(await configs(), edited);
    game.save(yaml, "config.yaml");
    await eventually(async () => assert.deepEqual(await configs(), edited));
  },
  { source: `${script}ncs.arena("fast asleep")` },
);

scenario("the console says that it cannot set a local", async (page, game) => {
  await page.enter("#code", "SPEED = 100");
  await page.shows("#log .warning", "the script's local is unchanged");
  await game.post("input", { pressed: ["right"] });
  await game.post("step");
  await game.evaluates(`ncs.get(${hero}, Position).x`, "21");
});
