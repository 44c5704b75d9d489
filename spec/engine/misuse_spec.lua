-- Every public function is given what it can't want, wherever it can be called from.
local game = require "spec.support.game"
local lu = require "luaunit"
local native = require "talus.native"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local TRIES, MOST_ARGUMENTS = tonumber(os.getenv "TALUS_TRIES") or 60, 4
local PACK = talus.content.load "spec/fixtures/pack-format-1.json"

local function playedStore()
  local store = game.new { content = PACK, history = 2, limits = { steps = 20000 } }
  store:dispatch(talus.world.actions.spawn { id = "ada", party = true })
  store:dispatch { type = "edit", how = 1, from = 1, to = 1 }
  return store
end

local function objects(store)
  return {
    store = store,
    view = store:getState().box,
    grid = store:getState().box.map,
    looseGrid = talus.grid(2, 2),
    cup = talus.dice "2d6",
    generator = talus.generator(1),
    pack = PACK,
    program = talus.dsl.expression { ref = "actor.level" },
    effects = talus.dsl.effects { { adjustCurrency = { amount = 1 } } },
    thunk = talus.thunk("t", function() end),
    error = select(2, pcall(talus.raise, "code", "message")),
  }
end

--- What a finalizer of the game's has brought back, after its own finalizer ran.
local function collected()
  local found
  local function bury()
    local buried = objects(playedStore())
    buried.pack = talus.content.parse {}
    local function dig() found = buried end
    local proxy = rawget(_G, "newproxy") and rawget(_G, "newproxy")(true)
    if proxy then getmetatable(proxy).__gc = dig end
    return proxy or setmetatable({}, { __gc = dig })
  end
  bury()
  support.collect()
  return assert(found)
end

local function oddValues(store)
  local cycle, other = {}, playedStore()
  cycle[1] = cycle
  local stale = other:getState().box.a
  other:dispatch { type = "edit", how = 4, from = 1, to = 1 }
  -- stylua: ignore
  local values = {
    true, false, 0, 1, -1, 2, 1.5, 2 ^ 53, -2 ^ 63, 0 / 0, math.huge, "", "ada", "scald", "abilities", "\255\0",
    {}, { 1, nil, 3 }, { "ada" }, { type = "idle" }, { type = 1 }, { [{}] = 1 }, { id = "ada", actor = "ada" }, cycle,
    support.nested(300), function() end, coroutine.create(function() end), io.stdin, talus.null,
    store:getState(), stale, other:getState(), talus.createStore():getState(),
  }
  for _, group in ipairs { objects(store), objects(other), collected() } do
    for _, object in talus.pairs(group) do
      values[#values + 1] = object
    end
  end
  return values
end

local CALLED_BY_TALUS = { slice = true, slices = true, sections = true }

local function addFunctions(found, name, value, seen)
  if type(value) == "function" then found[name] = value end
  if type(value) ~= "table" or seen[value] then return end
  seen[value] = true
  for key, child in talus.pairs(value) do
    if not CALLED_BY_TALUS[key] or type(child) == "function" then
      addFunctions(found, name .. "." .. tostring(key), child, seen)
    end
  end
end

local function method(object, name)
  return function(...) return object[name](object, ...) end
end

local function coreFunctions(store)
  local found, all = {}, objects(store)
  addFunctions(found, "talus", talus, {})
  for name, methods in pairs {
    store = { "dispatch", "getState", unpack(talus.keys(native.storeMethods)) },
    grid = { "get", "set", "fill", "read", "write" },
    looseGrid = { "get", "set", "fill", "read", "write" },
    cup = { "roll", "odds" },
    pack = { "get", "find", "ids", "warnings" },
    program = { "evaluate" },
    effects = { "evaluate" },
  } do
    for _, each in ipairs(methods) do
      found[name .. "." .. each], found[name .. ":" .. each] = assert(all[name][each], each), method(all[name], each)
    end
  end
  addFunctions(found, "generator", all.generator, {})
  found["view[]"] = function(key) return all.view[key] end
  found["view[] ="] = function(key, value) all.view[key] = value end
  found["store.saveFile"], found["store:saveFile"] =
    nil, function(path) store:saveFile(path ~= tostring(path) and path) end
  found.operators = function(a, b)
    for _, operate in ipairs { tostring, pairs, function() return #a, a .. b end, function() return a[b], a(b) end } do
      pcall(operate, a)
    end
  end
  return found
end

local function ruleFunctions()
  local found = {}
  for path in shell.run("ls rules/*/init.lua").out:gmatch "[^\n]+" do
    local name = "talus.rules." .. path:match "/(.*)/"
    addFunctions(found, name, require(name), {})
  end
  addFunctions(found, "testing", require "talus.testing", {})
  return found
end

--- Each runs a function as that part of a game, and gives what `pcall` gave there.
local function places(store)
  local reducing = support.store {}
  return {
    function(call) return pcall(call) end,
    function(call) return pcall(call) end,
    function(call)
      local ok, result
      pcall(store.dispatch, store, function()
        ok, result = pcall(call)
      end)
      return ok, result
    end,
    function(call)
      local ok, result
      pcall(
        reducing.dispatch,
        reducing,
        support.edit(function()
          ok, result = pcall(call)
        end)
      )
      return ok, result
    end,
    function(call)
      return talus.observe(function() return pcall(call) end, store:getState())
    end,
  }
end

--- Gives, by name, an error that was not one of Talus's own.
local function misuse(findFunctions)
  local store, random, unclear = playedStore(), talus.generator "misuse", {}
  local values, within = oddValues(store), places(store)
  for name, fn in talus.pairs(findFunctions(store)) do
    for _ = 1, TRIES do
      local arguments, count = {}, random.int(0, MOST_ARGUMENTS)
      for i = 1, count do
        arguments[i] = values[random.int(0, #values)]
      end
      -- Most selectors want the state first.
      if random.chance(0.3) then arguments[1] = store:getState() end
      local ok, result = random.pick(within)(function() return (fn(unpack(arguments, 1, count))) end)
      local isClear = ok or talus.isError(result) or tostring(result):find(lu.FAILURE_PREFIX, 1, true)
      if not isClear then unclear[name] = tostring(result) end
      if ok and name:find "record" then result:stop() end
      local isAction = ok and (type(result) == "table" or type(result) == "function") and name:find "actions"
      local hash = store:hash()
      if isAction and not pcall(store.dispatch, store, result) then lu.assertEquals(store:hash(), hash, name) end
    end
  end
  local fork = game.new { content = PACK }
  fork:restore(store:save())
  lu.assertEquals(fork:hash(), store:hash())
  return unclear
end

return {
  ["the core refuses any wrong argument with an error of its own, and stays whole"] = function()
    lu.assertEquals(misuse(coreFunctions), {})
  end,

  ["so do the bundled rules, and the testing module"] = function() lu.assertEquals(misuse(ruleFunctions), {}) end,
}
