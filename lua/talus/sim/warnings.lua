-- Slips in a scenario that don't stop its run. Each Lua state notes its own, and the program's state gathers them all.
local native = require "talus.native"
local suggest = require "talus.suggest"

local MOST = 20

local warnings = {}

local CERTAIN, WITHDRAWN = "!", ""

---By each warning's text, the evidence for it. A warning that rests on a seed is given once that seed has been seen
---twice, and is withdrawn if another is seen. engine/sim/trial.c reads this.
---@type table<string, string> The evidence is a seed, after CERTAIN if the warning is to be given; or WITHDRAWN.
warnings.found = {}

local count = 0

---@param text string
---@param evidence string
local function note(text, evidence)
  local earlier = warnings.found[text]
  if not earlier and count == MOST then return end
  count = count + (earlier and 0 or 1)
  local seed = evidence:gsub("^!", "")
  local agrees = earlier and evidence ~= WITHDRAWN and earlier:gsub("^!", "") == seed
  warnings.found[text] = not earlier and evidence or agrees and CERTAIN .. seed or WITHDRAWN
end

---@param level integer As for `debug.getinfo` in the caller.
---@return string? place A file and line; nil for Talus's own code.
local function placeAt(level)
  local call = debug.getinfo(level + 1, "Sl")
  local isScenarios = call and call.currentline > 0 and not call.source:find "^@talus/"
  return isScenarios and call.short_src .. ":" .. call.currentline or nil
end

-- A scenario may read an optional parameter in every step of every trial.
local isNoted = {}

---The core treats a table that has this as plain data.
warnings.PARAMS_METATABLE = {
  __index = function(params, name)
    local place = type(name) == "string" and placeAt(2)
    if not place or count == MOST or isNoted[place .. name] then return nil end
    isNoted[place .. name] = true
    local known = {}
    for key in pairs(params) do
      known[key] = type(key) == "string" or nil
    end
    local advice = next(known) and suggest(name, native.keys(known)) or "give it a default in the scenario's `params`"
    note(
      ("%s: there is no parameter %s, so it is nil; %s"):format(place, native.describe(name), advice),
      CERTAIN .. "any"
    )
    return nil
  end,
}

local SAME_DICE = {
  made = "%s: this store is made within a trial with the same seed each time, so it rolls the same dice in every trial; "
    .. "use the store that the trial is given, or seed = talus.newSeed()",
  copied = "%s: this copies a store's dice, which do not follow the trial's seed, so the copy rolls the same dice in "
    .. "every trial; use the store that the trial is given, or dispatch talus.actions.reseed(talus.newSeed()) to the copy",
}

-- A function of the scenario's may make several stores from one line, each with a seed of its own.
local MOST_FROM_A_PLACE = 3

---A store that has been given dice within this trial. It may be reseeded before it rolls, so it is judged later.
---@class talus.OtherStore
---@field store talus.Store
---@field text string The warning.
---@field defaultSeed? string If it was given none. If it rolls with that, one trial is evidence enough.

---A list of those that are yet to be judged; and by a warning's text, how many stores its place has given.
---@type table?
local others

---@param other talus.OtherStore
---@param rolledSeed? string
local function judge(other, rolledSeed)
  if rolledSeed then note(other.text, (rolledSeed == other.defaultSeed and CERTAIN or "") .. rolledSeed) end
end

---Call it from the function that a trial has called to make, fork or restore a store.
---@param store talus.Store
---@param how "made"|"copied"
---@param hasDefaultSeed? boolean
function warnings.noteStore(store, how, hasDefaultSeed)
  local seed, rolledSeed = native.takeSeeds(store)
  if not seed then return end
  others = others or {}
  for i = #others, 1, -1 do
    if others[i].store == store then judge(table.remove(others, i), rolledSeed) end -- A restore has replaced its dice.
  end
  local text = SAME_DICE[how]:format(placeAt(3) or "the scenario")
  local ordinal = (others[text] or 0) + 1
  others[text] = ordinal
  if ordinal > MOST_FROM_A_PLACE then return end
  if ordinal > 1 then text = ("%s (this is store %d from that line)"):format(text, ordinal) end
  others[#others + 1] = { store = store, text = text, defaultSeed = hasDefaultSeed and seed or nil }
end

---The same trial, which also notes the seeds that its other stores have rolled with.
---@param trial function
---@return function
function warnings.watchStores(trial)
  return function(store, params)
    others = nil
    local metrics = trial(store, params)
    if not others then return metrics end
    for _, other in ipairs(others) do
      judge(other, select(2, native.takeSeeds(other.store)))
    end
    return metrics
  end
end

---@param list string[] Each text and then its evidence, from other states.
function warnings.gather(list)
  for i = 1, #list, 2 do
    note(list[i], list[i + 1])
  end
end

---@return string[]
function warnings.list()
  local texts = {}
  for _, text in ipairs(native.keys(warnings.found)) do
    if warnings.found[text]:sub(1, 1) == CERTAIN then texts[#texts + 1] = text end
  end
  return texts
end

return warnings
