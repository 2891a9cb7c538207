local runner, passed, failed = {}, 0, 0

function runner.equal(got, want)
  if got ~= want then
    local caller = debug.getinfo(2, "Sl")
    error(("%s:%d: expected %s, got %s"):format(caller.source:match("[^/\\@]*$"), caller.currentline, tostring(want), tostring(got)), 0)
  end
end

function runner.test(name, body)
  local ok, report = xpcall(body, function(problem) return debug.traceback(problem, 2) end)
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    print("FAIL " .. name .. ": " .. report:match("^(.-)\nstack traceback:"))
  end
end

function runner.finish() print(passed .. " passed, " .. failed .. " failed") end

return runner
