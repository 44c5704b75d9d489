-- Loops where Lua runs no hook.
local lu = require "luaunit"
local sim = require "spec.support.sim"
local support = require "spec.support"

local LOOP = "function() while true do end end"

local function failure(trial, flags)
  local result = sim.simulate(sim.scenario(trial), "--trials 300 --max-instructions 1e5 " .. flags)
  lu.assertEquals({ result.code, result.out }, { 1, "" }, result.err)
  support.contains(result.err, "stopped after 100000 Lua instructions")
  return result.err:match "trial (%d+) failed"
end

return {
  ["a loop in a handler or a finalizer ends the run, in the trial that made it"] = function()
    local function sometimes(code)
      return ("if roll(store, 40) == 1 then %s end return {}"):format(code:gsub("LOOP", LOOP))
    end
    local first = failure(sometimes "while true do end", "")
    lu.assertTrue(tonumber(first) > 1)
    for _, code in ipairs {
      "xpcall(error, LOOP)",
      "xpcall(LOOP, LOOP)",
      "coroutine.wrap(xpcall)(LOOP, LOOP)",
      "setmetatable({}, { __gc = LOOP })",
      "setmetatable({}, { __gc = LOOP }) collectgarbage()",
      "setmetatable({}, { __gc = function() xpcall(LOOP, LOOP) end })",
    } do
      for _, flags in ipairs { "--threads 1", "--threads 3" } do
        lu.assertEquals(failure(sometimes(code), flags), first, code)
      end
    end
  end,

  ["Ctrl-C ends a loop in a coroutine that an uncounted trial has made"] = function()
    for _, maker in ipairs { "coroutine.wrap(loop)()", "coroutine.resume(coroutine.create(loop))" } do
      local loop = 'local function loop() signal("INT") while true do end end '
      local result = sim.simulate(sim.scenario(loop .. maker .. " return {}"), "--threads 1 --max-instructions 1e15")
      lu.assertEquals(result.code, 130, result.err)
    end
  end,

  ["a finalizer that loops as the run closes does not hang it"] = function()
    local source = sim.scenario(
      "return { n = 1 }",
      ("kept = setmetatable({}, { __gc = %s }) return talus.createStore()"):format(LOOP)
    )
    lu.assertEquals(sim.measure(source, "--trials 10 --max-instructions 1e5").n.mean, 1)
  end,

  ["handlers and finalizers that end work as in stock Lua"] = function()
    local metrics = sim.measure(
      sim.scenario [[
      local finalized, meta = {}, {}
      function meta.__gc(object) finalized[#finalized + 1] = object.name end
      local isSame = getmetatable(setmetatable(setmetatable({ name = "a" }, meta), meta)) == meta and meta.__gc ~= nil
      collectgarbage()
      local resume = coroutine.wrap(xpcall)
      resume(function() error(coroutine.yield(), 0) end, string.upper)
      local isLocked = not pcall(setmetatable, setmetatable({}, { __metatable = 1 }), meta)
      return { finalized = table.concat(finalized) == "a", handled = select(2, resume "no") == "NO", same = isSame and isLocked }]],
      "--trials 3"
    )
    lu.assertEquals({ metrics.same.mean, metrics.finalized.mean, metrics.handled.mean }, { 1, 1, 1 })
  end,
}
