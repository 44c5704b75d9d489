-- Talus: a rules engine with a Redux-style store. This table, `talus.testing` and `talus.rules.*`
-- are the public API; the other modules are its insides.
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
  thunk = compiled.thunk,
  actions = require "talus.actions",
  createSelector = native.createSelector,
  observe = native.observe,
  spend = native.spend,
  preview = odds.previewInThunk,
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

  null = native.null,
  grid = native.grid,
  isView = native.isView,
  isGrid = native.isGrid,
  pairs = tables.pairs,
  ipairs = tables.ipairs,
  keys = tables.keys,
  insert = tables.insert,
  remove = tables.remove,
  sort = tables.sort,
  sum = compiled.sum,
  toTable = tables.toTable,
  formatNumber = native.formatNumber,

  raise = native.raise,
  isError = native.isError,
  isPack = native.isPack,
  describe = native.describe,
  suggest = require "talus.suggest",
}

return talus
