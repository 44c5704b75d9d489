-- What most specs need.
local lu = require "luaunit"
local native = require "talus.native"
local talus = require "talus"

local support = {}

--- A store whose slice `s` runs any function as its reducer: see `edit`. Also returns its view.
function support.store(initial, options)
  options = options or {}
  options.slices = options.slices or {}
  table.insert(options.slices, { name = "s", initial = initial, on = { edit = function(s, action) action.run(s) end } })
  local store = talus.createStore(options)
  return store, store:getState().s
end

--- A function of some Lua source, on any VM.
function support.compile(source, name, environment)
  local setEnvironment = rawget(_G, "setfenv")
  if not setEnvironment then return assert(load(source, name, "t", environment or _G)) end
  return setEnvironment(assert(rawget(_G, "loadstring")(source, name)), environment or _G)
end

function support.edit(run) return { type = "edit", run = run } end

function support.set(key, value)
  return support.edit(function(s) s[key] = value end)
end

function support.contains(text, part) lu.assertStrContains(tostring(text), part, false) end

--- The call raises a Talus error with that code, and that text in it. Returns the error.
function support.raises(code, text, fn, ...)
  local ok, err = pcall(fn, ...)
  lu.assertFalse(ok, "expected an error with: " .. text)
  support.contains(err, text)
  lu.assertEquals(err.code, code)
  return err
end

--- The same for a dispatch, which must also leave the store as it was.
function support.refuses(store, action, code, text)
  local hash, messages = store:hash(), store:messages { all = true }
  local err = support.raises(code, text, store.dispatch, store, action)
  lu.assertEquals(store:hash(), hash)
  lu.assertEquals(store:messages { all = true }, messages)
  return err
end

function support.texts(store, query)
  local texts = {}
  for i, message in ipairs(store:messages(query)) do
    texts[i] = message.text
  end
  return texts
end

function support.list(count, make)
  local items = {}
  for i = 1, count do
    items[i] = make(i)
  end
  return items
end

--- Tables within tables, so many deep.
function support.nested(levels)
  local value = {}
  for _ = 2, levels do
    value = { value }
  end
  return value
end

--- Enough for finalizers to run, and for what they let go of to be freed in turn.
function support.collect()
  if rawget(_G, "jit") then rawget(_G, "jit").flush() end -- A trace keeps what it was compiled for.
  local calm, least = 0, math.huge
  repeat
    collectgarbage()
    local bytes = collectgarbage "count" * 1024 + native.heapBytes()
    calm, least = bytes < least and 0 or calm + 1, math.min(least, bytes)
  until calm == 3
end

--- For work that fills the Lua stack: a finalizer that fell due just then would be skipped, and leak.
function support.withoutCollector(work, ...)
  collectgarbage "stop"
  local ok, result = pcall(work, ...)
  collectgarbage "restart"
  if not ok then error(result, 0) end
  return result
end

--- The caller's file and line, `offset` lines on, as errors show them.
function support.here(offset)
  local caller = debug.getinfo(2, "Sl")
  return ("%s:%d"):format(caller.short_src, caller.currentline + (offset or 0))
end

return support
