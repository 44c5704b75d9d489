local check = require "talus.check"
local checker = require "talus.dsl.checker"
local native = require "talus.native"
local paths = require "talus.dsl.paths"
local tables = require "talus.tables"

---@class talus.Slice
---@field name string It owns `state[name]`.
---@field initial? any Its first state, or a function of the store's pack; by default an empty table.
---@field scope? "root"|"entity" Lets programs read it: by its name, or as `actor.<name>`.
---@field on? table<string, fun(state: any, action: talus.Action)> By action type; they write in place.
---@field reducer? fun(state: any, action: talus.Action): any A classic reducer, in place of `on`.
---@field handles? string[] The types that the classic reducer acts on, or "*" for any. A strict store needs it.
---@field thunks? table<string, talus.Reaction> By action type; they run after the reducers.
---@field onEvent? table<string, talus.Reaction>|fun(pack: talus.Pack): table<string, talus.Reaction>? By event name; they run from the queue.
---@field before? table<string, talus.BeforeHandler> By the name of an intent; they run as one is about to be applied.
---@field version? integer Of the form of its state; 1.
---@field migrate? fun(oldState: any, oldVersion: integer): any Brings an older save's state up to that.
---@field contentIds? fun(state: any): table<string, string[]> The pack's ids that its state holds, by section.
---@field badges? table<string, string> What tools call the badges of its messages.
---@field settle? talus.ThunkFunction Runs whenever the queue has emptied after a change.

local validate = checker.validator({
  type = "record",
  -- Those that are `any` are checked below.
  fields = {
    { name = "name", type = "any" },
    { name = "initial", type = "any" },
    { name = "scope", type = "enum", values = { "root", "entity" } },
    { name = "on", type = "any" },
    { name = "reducer", type = "function" },
    { name = "handles", type = "list", of = "string" },
    { name = "thunks", type = "any" },
    { name = "onEvent", type = "any" },
    { name = "before", type = "any" },
    { name = "settle", type = "function" },
    { name = "version", type = "whole", min = 1 },
    { name = "migrate", type = "function" },
    { name = "contentIds", type = "function" },
    { name = "badges", type = "any" },
  },
  refused = {
    actions = "if this is a module of rules, use its `slice`",
    initialState = 'did you mean "initial"?',
    reducers = 'case reducers go in "on", by action type',
  },
}, "invalid_argument")
local RESERVED = { world = true, clock = true }

local slices = {}

---@param handlers any
---@param path string
local function checkHandlers(handlers, path)
  if handlers == nil then return end
  check.type(handlers, "table", "a slice's handlers", path)
  for name, handler in tables.pairs(handlers) do
    check.type(name, "string", "an action's type or an event's name", path)
    check.type(handler, "function", "a handler", ("%s[%s]"):format(path, native.describe(name)))
  end
end

---@param slice talus.Slice
local function checkScope(slice)
  local name = slice.name
  if paths.isTaken(slice.scope, name) or name:find(".", 1, true) then
    local message = 'programs could not read a slice named "%s"; choose a word that the language does not use'
    native.raise("invalid_argument", message:format(name), name .. ".scope")
  end
end

---Checks the definition of a slice, and returns it.
---@param slice talus.Slice
---@return talus.Slice
function slices.check(slice)
  check.type(slice, "table", "a slice")
  local name = slice.name
  if name == nil and slice[1] ~= nil then
    native.raise("invalid_argument", "a list of slices is where one slice should be; drop the braces around it")
  end
  validate(slice, type(name) == "string" and name or "slice")
  if type(name) ~= "string" or name == "" then check.refuse(name, "a slice's name", "a word") end
  if RESERVED[name] then
    native.raise("invalid_argument", ('the slice name "%s" is reserved; choose another'):format(name))
  end
  for _, field in ipairs { "on", "thunks", "onEvent", "before" } do
    if field ~= "onEvent" or type(slice.onEvent) ~= "function" then
      checkHandlers(slice[field], name .. "." .. field)
    end
  end
  check.optional(slice.badges, "table", "the labels of badges", name .. ".badges")
  for _, label in pairs(slice.badges or {}) do
    check.type(label, "string", "a badge's label", name .. ".badges")
  end
  if slice.scope ~= nil then checkScope(slice) end
  if slice.on and slice.reducer then
    native.raise("invalid_argument", "a slice has `on` or a classic `reducer`, not both", name)
  end
  if slice.handles and not slice.reducer then
    native.raise("invalid_argument", "`handles` is only for a classic `reducer`; remove it", name .. ".handles")
  end
  local initial = slice.initial
  if
    slice.on
    and initial ~= nil
    and type(initial) ~= "table"
    and type(initial) ~= "function"
    and not native.isView(initial)
    and not native.isGrid(initial)
  then
    check.refuse(initial, "state that case reducers write in place", "a table", name .. ".initial")
  end
  return slice
end

---@param slice talus.Slice
---@param content talus.Pack
---@return any
function slices.firstState(slice, content)
  local state = slice.initial
  if type(state) == "function" then
    state = native.observe(state, content)
    if slice.on and state ~= nil and not native.isGrid(state) then
      check.table(state, ("what %s.initial returns"):format(slice.name))
    end
  end
  -- A reducer ported from Redux gives its own default.
  if state == nil and slice.reducer then state = native.observe(slice.reducer, nil, { type = "talus/init" }) end
  if state == nil then return {} end
  return state
end

---@param list talus.Slice[]
---@param content talus.Pack
---@return table<string, talus.Reaction>[] reactions Those of each, by event.
function slices.reactions(list, content)
  local reactions = {}
  for i, slice in ipairs(list) do
    local own = slice.onEvent
    if type(own) == "function" then
      own = native.observe(own, content)
      checkHandlers(own, slice.name .. ".onEvent")
    end
    reactions[i] = own or {}
  end
  return reactions
end

-- Every selector of a rule system asks, so a view is checked only once.
local knownStates = setmetatable({}, { __mode = "k" })

---@param state any
local function checkState(state)
  if native.isView(state) then
    knownStates[state] = true
  elseif type(state) ~= "table" then
    local message = "a selector takes the state first, from store:getState(), not %s"
    native.raise("invalid_argument", message:format(native.describe(state)))
  end
end

---A slice's state, for its selectors. It raises a clear error if the store lacks the slice.
---@param state table What `getState` returns.
---@param name string
---@return any
function slices.of(state, name)
  if not knownStates[state] then checkState(state) end
  local own = state[name]
  if own ~= nil then return own end
  check.type(name, "string", "a slice's name")
  if RESERVED[name] then native.raise("invalid_argument", "this is not a store's whole state") end
  local module = name:gsub("^[a-z]", function(letter) return string.char(letter:byte() - 32) end)
  local message = "the store has no slice %s; add it to the store's slices, as in slices = { %s.slice }"
  native.raise("missing_slice", message:format(native.describe(name), module), "state." .. name)
end

return slices
