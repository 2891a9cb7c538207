// The page draws the display list as --png does.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, hero } from "./game.js";
import { scenario } from "./visit.js";

const asset = (name) => readFileSync(new URL(`../../../../scripts/survivors/${name}`, import.meta.url));
const files = Object.fromEntries(
  ["graveyard.tmx", "art/tiles.png", "art/creatures.png", "art/icons.png"].map((name) => [name, asset(name)]),
);

const source = `local Position = ncs.component("Position", { x = 0, y = 0 })
local Pose = ncs.component("Pose", { frame = 1, angle = 0, flip = false, tint = "white", name = "<b>ada</b>" })
local heat = ncs.cells("heat", { width = 30, height = 24 })
local view = ncs.resource("view", { x = 40 })
ncs.draw("map", { tiled = "graveyard.tmx" })
ncs.draw("heat", { cells = heat, range = { 0, 10 }, color = "orange" })
ncs.draw("arrows", { Position, shape = "triangle", size = 4, angle = { Pose, "angle" }, color = "#48f6" })
ncs.draw("sprites", {
  Position, image = "art/creatures.png", frame_size = { 16, 16 }, size = 4,
  frame = { Pose, "frame" }, angle = { Pose, "angle" }, flip = { Pose, "flip" }, color = { Pose, "tint" },
})
ncs.draw("names", { Position, text = { Pose, "name" }, size = 0.75 })
ncs.startup("pose", function()
  ncs.spawn(Position{ x = 40, y = 30 }, Pose{ frame = 7 })
  ncs.spawn(Position{ x = 45, y = 30 }, Pose{ frame = 7, flip = true })
  ncs.spawn(Position{ x = 50, y = 30 }, Pose{ frame = 19, flip = true, angle = 1 })
  ncs.spawn(Position{ x = 35, y = 30 }, Pose{ frame = 13, tint = "#f84" })
  ncs.spawn(Position{ x = 30, y = 30 }, Pose{ frame = 13, tint = "#fff6", name = "héllo" })
end)
ncs.system("show", function()
  heat:set(24 + ncs.tick % 6, 22, ncs.tick * 3)
  ncs.camera(view.x, 30, 32)
  ncs.box(0.25, 0.8, 0.5, 0.15, "#c24c")
  for i, align in ipairs{ "left", "center", "right" } do
    ncs.text(0.5, 0.08 * i - 0.07, "<i>Score</i> " .. ncs.tick, { size = 0.07, align = align, color = "gold" })
  end
end)`;

/** The greatest difference between the page and a PNG, in the mean of one channel over a square of 16 pixels. */
function difference(page, png) {
  const compare = async (canvas, bytes) => {
    const [ours, theirs] = [canvas, await createImageBitmap(new Blob([new Uint8Array(bytes)]))].map((image) => {
      const pen = new OffscreenCanvas(1024, 576).getContext("2d");
      pen.drawImage(image, 0, 0);
      return pen.getImageData(0, 0, 1024, 576).data;
    });
    const sums = new Float64Array(64 * 36 * 4);
    for (let at = 0; at < ours.length; at++) sums[((at >> 16) * 64 + ((at >> 6) & 63)) * 4 + (at & 3)] += ours[at] - theirs[at];
    return Math.max(...sums.map(Math.abs)) / 256;
  };
  return page.tab.$eval("#picture", compare, [...png]);
}

async function agreesWithPNG(page, game, ticks) {
  const png = game.png(ticks);
  await eventually(async () => {
    const worst = await difference(page, png);
    assert.ok(worst < 20, `the pictures differ by ${worst} of 255`);
  });
}

async function drawsAsPNGDoes(page, game) {
  await page.tab.$eval("#picture", ({ style }) => Object.assign(style, { width: "1024px", height: "576px" }));
  await game.post("step", { ticks: 2 });
  await agreesWithPNG(page, game, 2);
  // Cells and a saved image both replace pixels that the page has kept.
  game.save(files["art/icons.png"], "art/creatures.png");
  await page.shows("#log", "reloaded");
  await game.post("step");
  await agreesWithPNG(page, game, 3);
}

scenario("sprites, labels, cells, tiles and the overlay are drawn as --png draws them", drawsAsPNGDoes, { source, files });
scenario("Firefox draws them so too", drawsAsPNGDoes, { source, files, browser: "firefox" });

scenario(
  "the view keeps to the script's camera until it is moved",
  async (page, game) => {
    const pointsAt = (x) => game.evaluates("math.floor(ncs.input.mouse() + 0.5)", `${x}`, () => game.post("step"));
    await game.post("step");
    await page.tab.waitForSelector(`#game-view[aria-pressed="true"]:not([hidden])`);
    await page.click("#picture");
    await page.shows("#entity-id", `${hero}`);
    await pointsAt(40);
    // The pointer stands still while the world moves under it.
    await game.lua("view.x = 20");
    await pointsAt(20);

    await page.mouse.wheel({ deltaY: 2000 });
    await page.tab.waitForSelector(`#game-view[aria-pressed="false"]`);
    await page.shows("#layers", "sprites5");
    await page.click("#game-view");
    await page.shows("#layers", "sprites2");
  },
  { source, files },
);
