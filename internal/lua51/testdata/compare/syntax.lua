for _, source in ipairs{
  "x =", "x = = 1", "if x then", "if x then\n\nelse", "for i do end", "for i = 1 do end", "for a, b = 1, 2 do end", "f(", "f(\n1", "x = {1 2}",
  "x = {\n1,\n2", "local 1", "local function", "function f(a,) end", "function f(..., a) end", "function a:b.c() end", "x", "x.y", "(x) = 1",
  "f() = 1", "a, f() = 1", "return 1 x = 2", "break", "while x do local f = function() break end end", "end", "x = 'a", "x = 'a\nb'", "x = 1e", "x = 3..2",
  "x = 0x", "x = 12ab", "function f() return ... end", "f\n(1)", "a:b", "repeat\nx()", "x = @", "do\n\n\nx = }", "x = a[1",
  "local goto = 1 goto = goto + 1 return goto", "return 'a\\\nb', '\\a\\65\\0659\\q', \"\\\"\"", "return [==[\n]]]=]\r\n]==]", "--[==x\nreturn 1",
  "--[[\n]] return debug.getinfo(1, 'l').currentline", "\r\n\n\r\rreturn debug.getinfo(1, 'l').currentline", "return\f1,\v2;", "return 0010, 08, 0xA, 1E+2, .5, 5.",
  "return not 1 == 2, 1 .. 2 == '12', -3 % 5, #'ab' + 1, 1 or 2 and nil", "return #{ 1; 2, x = 3; }", "return type'', type{}, type[[]]", "",
} do
  local chunk, problem = loadstring(source, "=source")
  if chunk then show(source, pcall(chunk)) else show(source, problem) end
end
