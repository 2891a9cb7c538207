-- Goes before each file in compare/. Output is compared with lua5.1's.
local function describe(v, depth)
  if type(v) == "string" then return (("%q"):format(v):gsub("\n", "n")) end
  if type(v) == "number" then return v == 0 and "0" or v ~= v and "nan" or tostring(v) end
  if type(v) == "boolean" or v == nil then return tostring(v) end
  if type(v) ~= "table" or depth == 2 then return type(v) end
  local parts = {}
  for k, item in pairs(v) do parts[#parts + 1] = describe(k, 2) .. "=" .. describe(item, depth + 1) end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end
local function list(...)
  local parts = {}
  for i = 1, select("#", ...) do parts[i] = describe((select(i, ...)), 0) end
  return table.concat(parts, ", ")
end
function show(...) print(list(...)) end
-- try shows a call and its outcome.
function try(f, ...) print(list(...), "->", list(pcall(function(...) return list(f(...)) end, ...))) end
-- each tries f with every combination from some lists.
function each(f, first, second, third)
  for _, a in ipairs(first) do
    if not second then try(f, a) end
    for _, b in ipairs(second or {}) do
      if not third then try(f, a, b) end
      for _, c in ipairs(third or {}) do try(f, a, b, c) end
    end
  end
end
-- lines runs each line of a text as a chunk of its own.
function lines(text)
  for line in text:gmatch("[^\n]+") do
    local chunk, problem = loadstring(line, "=line")
    print(line, "->", chunk and list(pcall(chunk)) or problem)
  end
end
