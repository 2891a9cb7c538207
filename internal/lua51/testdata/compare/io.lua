local name = os.tmpname()
local function holding(text, mode)
  local file = assert(io.open(name, "wb"))
  file:write(text)
  file:close()
  return assert(io.open(name, mode))
end
local function contents()
  local file = assert(io.open(name, "rb"))
  return file:read("*a"), file:close()
end
local function attempt(f, ...) show(pcall(function(...) return f(...) end, ...)) end

for _, text in ipairs { "", "one", "one\n", "one\r\ntwo\n\n3.5 x", " \n 12 -0x1F 1e2,.5 7.", "-x", ("long"):rep(3000) .. "\nend" } do
  for _, format in ipairs { "*l", "*line", "*a", "*n", 0, 2, 5000, -1 } do
    local file = holding(text)
    for _ = 1, 4 do
      local value = file:read(format)
      show(format, type(value) == "string" and #value > 40 and #value or value, file:seek())
    end
    file:close()
  end
  local file, lengths = holding(text), {}
  for line in io.lines(name) do lengths[#lengths + 1] = #line end
  show(lengths, select("#", file:read("*n", "*n", "*l", 1)), file:close())
end

for _, mode in ipairs { "r", "w", "a", "r+", "w+", "a+", "rb", "r+b", "rb+", "wt" } do
  local file = holding("abcdef", mode)
  show(mode, file:seek(), file:read(2))
  show(file:seek("cur"), file:write("X", 1 / 3, 10))
  show(file:flush(), file:seek("set", 1), file:read("*l"))
  show(file:seek("end", -1), file:seek("set", -9))
  show(file:setvbuf("no"), file:setvbuf("line"), file:setvbuf("full", 64), file:close(), contents())
end
each(io.open, { "/no/such/file", "/", 5, true }, { "z", "", "r+" })
show(io.open("/"):read(1))
each(io.lines, { "/no/such/file", {} })
each(io.input, { "/no/such/file", {} })
each(io.output, { "/no/such/file", true })

local file = holding("a\nb\n")
each(file.read, { file, 1 }, { "*z", "l", true })
each(file.seek, { file }, { "middle", 1, "set" }, { 0, "x" })
each(file.setvbuf, { file }, { "some", true })
try(file.setvbuf, file)
each(file.write, { file, "x" }, { {}, true })
each(io.type, { file, io.stdin, io.stdout, io.stderr, 1, newproxy() })
try(io.type)
local nextLine = file:lines()
show(nextLine(), nextLine(), nextLine())
show(io.type(file), tostring(file):match("^file %(0x%x+%)$") ~= nil, io.close(file), io.type(file), tostring(file))
attempt(nextLine)
for _, method in ipairs { "close", "flush", "lines", "read", "seek", "setvbuf", "write" } do try(file[method], file) end
nextLine = io.lines(name)
show(nextLine(), nextLine(), nextLine())
attempt(nextLine)
attempt(holding("", "w"):lines())
show(io.stdout:close())

holding("a much longer text"):close()
show(io.output(name) == io.output(), io.write("short", 1), io.flush(), io.close())
try(io.write, "x")
try(io.flush)
show(io.output(io.stdout) == io.stdout, contents())
show(io.input(name) == io.input(), io.read(2), io.lines()(), io.read(), io.input():close())
try(io.read)
try(io.lines)

local temporary = io.tmpfile()
show(temporary:write("kept"), temporary:seek("set"), temporary:read("*a"), temporary:close())
local process = io.popen("echo one; echo two; exit 3")
show(io.type(process), process:read(), process:write("x"))
show(process:read("*a"), process:close())
process = io.popen("cat > " .. name, "w")
show(process:write("piped"), process:seek())
show(process:close(), contents())
try(io.popen, "true", "rw")

-- A new file has the permissions that the shell would give it.
os.remove(name)
io.open(name, "w"):close()
show(io.popen("ls -l " .. name):read(10), os.remove(name))
