-- `strict = true`: a store that raises on slips which would otherwise give a plausible wrong result.
-- engine/binding/dispatch/strict.c has the core's part.
local lostWrites = require "talus.lost_writes"
local native = require "talus.native"
local suggest = require "talus.suggest"
local worldActions = require "talus.world.actions"

local describe = native.describe

local strict = {}

local ANY_TYPE = "*"

local BUILT_IN_TYPES = {}
for _, types in ipairs { native.builtinTypes, native.keys(worldActions) } do
  for _, actionType in ipairs(types) do
    BUILT_IN_TYPES[actionType] = true
  end
end

---@param name string
---@return boolean
local function isReserved(name) return (name:find "^world[/.]" or name:find "^talus[/.]") ~= nil end

---Raises for a reaction to one of the world's events that does not exist.
---@param content talus.Pack
---@param name string
---@param path? string
function strict.checkEvent(content, name, path)
  local events = native.declarationOf(content).events
  if events[name] ~= nil or not isReserved(name) then return end
  local advice = BUILT_IN_TYPES[name] and "that is an action's type, so use `thunks` or store:onAction"
    or suggest(name, native.keys(events))
  native.raise("invalid_argument", ("the world has no event %s; %s"):format(describe(name), advice), path)
end

---Raises for a handler of actions that has an event's name, or a type of Talus's that does not exist.
---@param content talus.Pack
---@param actionType string
---@param path? string
function strict.checkActionType(content, actionType, path)
  if native.declarationOf(content).events[actionType] ~= nil then
    local form =
      "%s is an event, and no action has that type; react to it in the slice's `onEvent`, or by store:onEvent"
    native.raise("invalid_argument", form:format(describe(actionType)), path)
  end
  if BUILT_IN_TYPES[actionType] or not isReserved(actionType) then return end
  local nearest = native.nearest(actionType, native.keys(BUILT_IN_TYPES))
  local advice = nearest and ("did you mean %s?"):format(describe(nearest))
    or "for an event use `onEvent`, and start a type of your own with another word"
  native.raise("invalid_argument", ("Talus has no action %s; %s"):format(describe(actionType), advice), path)
end

---@param config talus.StoreConfig
---@param reactions table<string, talus.Reaction>[] Those of each slice, by event.
local function checkSlices(config, reactions)
  for i, slice in ipairs(config.slices) do
    for _, field in ipairs { "on", "thunks" } do
      for _, actionType in ipairs(native.keys(slice[field] or {})) do
        strict.checkActionType(config.content, actionType, slice.name .. "." .. field)
      end
    end
    if slice.reducer and not slice.handles then
      local form = "a strict store must know the types that the classic reducer of %s acts on; list them in its slice, "
        .. 'as in `handles = { "score/add" }`, or write `handles = { "*" }` if it acts on any type'
      native.raise("invalid_argument", form:format(describe(slice.name)), slice.name .. ".handles")
    end
    for _, actionType in ipairs(slice.handles or {}) do
      strict.checkActionType(config.content, actionType, slice.name .. ".handles")
    end
    for _, name in ipairs(native.keys(reactions[i])) do
      strict.checkEvent(config.content, name, slice.name .. ".onEvent")
    end
  end
end

---Whether a classic reducer says that it acts on any type, so that no action may be refused.
---@param slices talus.Slice[]
---@return boolean
local function handlesAnyType(slices)
  for _, slice in ipairs(slices) do
    for _, actionType in ipairs(slice.handles or {}) do
      if actionType == ANY_TYPE then return true end
    end
  end
  return false
end

---The thunk for an action of a type that no slice names.
---@param store talus.Store
---@param slices talus.Slice[]
---@param known string[] The types that are handled.
---@return talus.Reaction? refuse Nil if every type is handled.
function strict.refuserOfActions(store, slices, known)
  if handlesAnyType(slices) then return nil end
  local hasClassic = false
  for _, slice in ipairs(slices) do
    hasClassic = hasClassic or slice.reducer ~= nil
  end
  local remark = hasClassic and " (if a classic reducer does, list the type in its slice's `handles`)" or ""
  return function(_, _, action)
    if native.getListeners(store).actions[action.type] then return end
    local nearest = native.nearest(action.type, known)
    local prefix = action.type:match "^(.-)/"
    local isOfMissingSlice = prefix and prefix ~= "talus" and store:getState()[prefix] == nil
    local advice = nearest and ("did you mean %s?"):format(describe(nearest))
      or isOfMissingSlice and ("is the slice %s missing from the store's `slices`?"):format(describe(prefix))
      or "give a slice a reducer or a thunk for it; or to tell middleware or subscribers of something, use talus.actions.emit"
    native.raise(
      "invalid_action",
      ("nothing handles the action %s%s; %s"):format(describe(action.type), remark, advice)
    )
  end
end

-- A spawn's fields that only a rule system's slice reads, which has the same name.
local FOR_SLICES = { abilities = "Abilities", skills = "Skills" }
local SET_LATER = {
  alive = "an entity starts alive, so spawn it and then deal damage",
  conditions = "spawn it, and then apply an applyCondition",
}

---@type table<talus.Pack, table<string, true>>
local spawnFieldsByPack = setmetatable({}, { __mode = "k" })

---@param content talus.Pack
---@return table<string, true>
local function spawnFields(content)
  if spawnFieldsByPack[content] then return spawnFieldsByPack[content] end
  local names = { components = true } -- The core reads this one without a declaration.
  for _, action in ipairs(native.declarationOf(content).actions.fields) do
    for _, field in ipairs(action.name == "world/spawn" and action.fields or {}) do
      names[field.name] = true
    end
  end
  spawnFieldsByPack[content] = names
  return names
end

---@type talus.Reaction
function strict.checkSpawn(_, getState, action)
  local state = getState()
  local known = spawnFields(native.contentOf(state))
  for _, name in ipairs(native.keys(action)) do
    local advice
    if not known[name] then
      local nearest = type(name) == "string" and native.nearest(name, native.keys(known))
      advice = SET_LATER[name]
        or nearest and ("did you mean %s?"):format(describe(nearest))
        or 'put the game\'s own data in "components" or "extra", or declare the field in a dialect'
    elseif FOR_SLICES[name] and state[name] == nil then
      advice = ("add %s.slice to the store's slices"):format(FOR_SLICES[name])
    end
    if advice then
      native.raise("invalid_action", ("a spawn can't have the field %s here; %s"):format(describe(name), advice))
    end
  end
end

---@type table<function, string>? The names of the core's action creators.
local coreCreators

---@return table<function, string>
local function findCoreCreators()
  local talus, names = require "talus", {}
  for prefix, owner in pairs {
    talus = talus,
    ["talus.world"] = talus.world,
    ["talus.log"] = talus.log,
    ["talus.dsl"] = talus.dsl,
  } do
    for name, creator in pairs(owner.actions) do
      names[creator] = prefix .. ".actions." .. name
    end
  end
  return names
end

---@param name string
---@param remark? string
local function refuseCreator(name, remark)
  local message = name .. " makes an action, and is not one; call it, and dispatch what it returns"
  native.raise("invalid_action", message .. (remark or ""))
end

---Raises for one of Talus's action creators. A rule system makes some of its creators for each game, so those are known
---by their file: none of a rule system's functions is itself an action.
---@param thunk function|table
local function checkNotTalusCreator(thunk)
  coreCreators = coreCreators or findCoreCreators()
  local system = type(thunk) == "function" and debug.getinfo(thunk, "S").source:match "talus[/\\]rules[/\\](%a+)[/\\]"
  local name = coreCreators[thunk] or system and "this function of talus.rules." .. system
  if name then refuseCreator(name) end
end

---Data may have a `type` too. So it must be one that the store handles, unless the table holds `dispatch`, which a
---creator has taken for its first argument.
---@param value any
---@param store talus.Store
---@param isKnown table<string, true>
---@return boolean
local function isAction(value, store, isKnown)
  if type(value) == "function" then
    local removesListener = debug.getinfo(value, "S").source:find "talus[/\\]listeners"
    return value ~= store.dispatch and not removesListener
  end
  if type(value) ~= "table" then return false end
  if native.isThunk(value) then return true end
  local actionType = rawget(value, "type")
  if type(actionType) ~= "string" then return false end
  for _, field in next, value do
    if rawequal(field, store.dispatch) then return true end
  end
  return isKnown[actionType] or native.getListeners(store).actions[actionType] ~= nil
end

---Makes the store refuse an action creator that is dispatched without being called. One of the game's own is known by
---what it does: it returns an action, and has not dispatched, rolled, asked or called `getState`.
---@param store talus.Store
---@param isKnown table<string, true> The types that slices handle.
function strict.guardFunctions(store, isKnown)
  local state, reads = store:getState(), 0
  local function getState()
    reads = reads + 1
    return state
  end
  local function checkResults(thunk, workBefore, readsBefore, ...)
    local result = ...
    local isIdle = result and reads == readsBefore and native.workDone(store) == workBefore
    if isIdle and result ~= getState and isAction(result, store, isKnown) then
      local source = type(thunk) == "function" and debug.getinfo(thunk, "S")
      local name = source and ("the function at %s:%d"):format(source.short_src, source.linedefined) or "this table"
      refuseCreator(name, "; or if it is meant as a thunk, name it with talus.thunk")
    end
    return ...
  end
  native.makeStrict(store, function(thunk, dispatch)
    checkNotTalusCreator(thunk)
    return checkResults(thunk, native.workDone(store), reads, thunk(dispatch, getState))
  end, lostWrites.noteCopy)
end

local guardedFunctions = setmetatable({}, { __mode = "k" })

---Replaces a library's `random` with one that raises within a strict store's dispatch, and is otherwise the same.
---@param library any
local function guardRandom(library)
  local random = type(library) == "table" and rawget(library, "random")
  if type(random) ~= "function" or guardedFunctions[random] then return end
  local function guarded(...)
    native.checkRandom()
    return random(...)
  end
  guardedFunctions[guarded] = true
  rawset(library, "random", guarded)
end

---@param config talus.StoreConfig
---@param reactions table<string, talus.Reaction>[] Those of each slice, by event.
function strict.start(config, reactions)
  checkSlices(config, reactions)
  native.watchGenerator(math.random)
  -- LuaJIT could not compile the replacement, which would slow all of a game's drawing. There the watch must do.
  if not rawget(_G, "jit") then guardRandom(math) end
  guardRandom(type(rawget(_G, "love")) == "table" and rawget(_G, "love").math)
end

return strict
