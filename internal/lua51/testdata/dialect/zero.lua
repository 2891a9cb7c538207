-- There is one zero and one NaN.
local zero, text = 0, "-0"
for i, z in ipairs{ -0, -0.0, 0 * -1, -zero, zero * -1, zero / -5, -text, text * 1, "0" * "-1", tonumber(text), math.ceil(-0.5),
  math.fmod(-4, 2), -4 % 2, math.modf(-0.5), (select(2, math.modf(-3))), -1e-300 * 1e-300, (-1e-200) ^ 3, math.min(-zero, 0), -1 / math.huge } do
  assert(1 / z == math.huge and z ^ -1 == math.huge and math.atan2(z, -1) > 0, i)
  assert(tostring(z) == "0" and z .. "" == "0" and ("%g %.1f"):format(z, z) == "0 0.0", i)
end
assert(1 / -0 == math.huge and 1 / -zero == math.huge and 1 / text == math.huge)
for _, nan in ipairs{ 0 / 0, -(0 / 0), zero / zero, -(zero / zero), math.sqrt(-1), tonumber("nan") } do
  assert(tostring(nan) == "nan" and ("%f"):format(nan) == "nan")
end
