-- Worlds for specs: the sample pack, with anything laid over it.
local support = require "spec.support"
local talus = require "talus"

local world = { SAMPLE = "spec/fixtures/pack-format-1.json" }

local sample = { ["pack.json"] = require("spec.support.shell").read(world.SAMPLE) }

world.ACTOR, world.TARGET = { ref = "actor.id" }, { ref = "target.id" }

function world.pack(overlay, dialect)
  return (dialect or talus.dsl).content.parse(sample, { ["overlay.json"] = overlay or {} })
end

--- Ada, in the party, has 12 hp and the crab has 10. Returns the store and its state.
function world.new(overlay, options)
  options = options or {}
  options.content = options.content or world.pack(overlay)
  local store = talus.createStore(options)
  local abilities = { "pinch", "scald", "bellow" }
  store:dispatch(talus.world.actions.spawn { id = "ada", party = true, attr = { might = 14 }, abilities = abilities })
  store:dispatch(talus.world.actions.spawn { id = "crab", from = "brine_crab" })
  return store, store:getState()
end

--- Dispatches, and returns the events as a list of { name, data }.
function world.events(store, action)
  local heard = {}
  local stop = store:subscribe(function(events)
    for i, event in ipairs(events) do
      heard[i] = { (event.name:gsub("^world/", "")), event.data }
    end
  end)
  store:dispatch(action)
  stop()
  return heard
end

--- The action that applies these intents, with Ada as their source.
function world.apply(...) return talus.dsl.actions.apply({ ... }, "ada") end

function world.hurt(target, amount, damageType)
  return { op = "damage", target = target, amount = amount, damageType = damageType }
end

function world.afflict(target, condition, duration, magnitude)
  return { op = "applyCondition", target = target, condition = condition, duration = duration, magnitude = magnitude }
end

--- The effect that adds a word to `flags.trail`, to show what ran and in what order.
function world.mark(...) return { setFlag = { flag = "trail", value = { concat = { { ref = "flags.trail" }, ... } } } } end

function world.tick(store, times)
  for _ = 1, times or 1 do
    store:dispatch(talus.actions.tick())
  end
end

--- The action is denied for that reason, and changes nothing.
function world.denied(store, action, reason)
  local hash, messages = store:hash(), #store:messages()
  local lu, ok, said, sentence = require "luaunit", store:dispatch(action)
  lu.assertEquals(
    { ok, said, type(sentence), store:hash(), #store:messages() },
    { false, reason, "string", hash, messages }
  )
end

--- The pack's faults, each as "path: message; hint".
function world.faults(data, dialect)
  local ok, result = pcall((dialect or talus.dsl).content.parse, sample, { ["overlay.json"] = data })
  if not ok then support.contains(result.code, "invalid_content") end
  local lines = {}
  for i, fault in ipairs(ok and result:warnings() or result.faults) do
    local label = fault.severity == "warning" and "warning " or ""
    lines[i] = ("%s%s: %s%s"):format(label, fault.path or "", fault.message, fault.hint and "; " .. fault.hint or "")
  end
  return lines
end

return world
