-- Sprites that are all in view, for timing the display list. The benchmark supplies sheet.png.

local Position = ncs.component("Position", { x = 0, y = 0 })
local Look = ncs.component("Look", { frame = 1, angle = 0, flip = false })
local COUNT = ncs.param("sprites", 100000)

ncs.camera(800, 450, 1600)
ncs.draw("sprites", {
  Position, image = "sheet.png", size = 16, frame_size = { 8, 8 },
  frame = { Look, "frame" }, angle = { Look, "angle" }, flip = { Look, "flip" },
})

ncs.startup("scatter", function()
  ncs.spawn_many(COUNT, { Position, Look }, function(_, _, pos, look)
    pos.x, pos.y = math.random() * 1600, math.random() * 900
    look.frame, look.angle, look.flip = math.random(4), math.random() * 2 * math.pi, math.random() < 0.5
  end)
end)
