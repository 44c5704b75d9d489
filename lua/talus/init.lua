-- Talus: a rules engine with a Redux-style store. This table, `talus.testing`, `talus.love` and
-- `talus.rules.*` are the public API; the other modules are its insides.
local loader = require "talus.loader"
loader.checkVersion()
local isLoaded, refusal = loader.load "native"
if not isLoaded then error(refusal, 0) end

local native = require "talus.native"
native.markLibrary()

local compiled = require "talus.compiled"
local dialect = require "talus.dsl.dialect"
local log = require "talus.log"
local odds = require "talus.odds"
local random = require "talus.random"
local tables = require "talus.tables"
local world = require "talus.world"

---@class talus
local talus = {
  version = "0.1.0",

  createStore = require "talus.store",
  slice = require("talus.slice").check,
  sliceOf = require("talus.slice").of,
  ---Makes a thunk with a type, by which errors, middleware, reactions and specs know it. When the thunk is dispatched,
  ---`fn(dispatch, getState, ...)` runs with up to eight further arguments.
  thunk = compiled.thunk,
  actions = require "talus.actions",
  createSelector = require "talus.selector",
  observe = native.observe,
  spend = native.spend,
  choose = native.choose,
  policies = require "talus.policies",
  measure = require "talus.measure",
  ---In a thunk or a policy, does `store:preview(action, look, options)` on the running store. It raises `not_allowed`
  ---elsewhere, and in a policy that gives no `seed`.
  preview = odds.previewInThunk,
  ---In a thunk or a policy, returns `store:odds(action, measure, options)` of the running store. It raises
  ---`not_allowed` elsewhere.
  odds = odds.surveyInThunk,
  log = { actions = { add = log.add }, writer = log.writer, render = native.render },

  dsl = dialect.standard,
  content = dialect.standard.content,
  world = { actions = world.actions, selectors = world.selectors, templates = world.templates },
  json = require "talus.json",
  watch = require "talus.watch",
  explain = require "talus.explain",
  logger = require "talus.logger",

  dice = random.dice,
  random = random.main,
  generator = random.generator,
  newSeed = native.newSeed,

  null = native.null,
  grid = native.grid,
  space = require "talus.space",
  isView = native.isView,
  isGrid = native.isGrid,
  pairs = tables.pairs,
  ipairs = tables.ipairs,
  keys = tables.keys,
  pluck = tables.pluck,
  insert = tables.insert,
  remove = tables.remove,
  sort = tables.sort,
  ---Returns the sum of a list's numbers; an item that is a table gives its `field`. A gap in the list raises.
  sum = compiled.sum,
  toTable = tables.toTable,
  formatNumber = native.formatNumber,

  validator = require "talus.validator",
  raise = native.raise,
  isError = native.isError,
  isPack = native.isPack,
  describe = native.describe,
  suggest = require "talus.suggest",
}

return talus
