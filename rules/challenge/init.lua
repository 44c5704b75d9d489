-- Challenges: 3d6 roll-under goals with several ways through, where asking again is never a reroll.
local addBooks = require "talus.rules.challenge.books"
local addResolve = require "talus.rules.challenge.resolve"
local definitions = require "talus.rules.challenge.definitions"
local makeSheets = require "talus.rules.challenge.sheets"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"

---@class Challenge.Extension
---@field form fun(defined: Challenge.Definitions, options: any): Form That of its options.
---@field install fun(game: Challenge.Game, options: any)

---@type table<string, Challenge.Extension>
local EXTENSIONS = {
  progression = require "talus.rules.challenge.progression",
  reporting = require "talus.rules.challenge.reporting",
  resilience = require "talus.rules.challenge.resilience",
}

local Challenge = {
  check = require("talus.rules.challenge.roll").check,
  types = require "talus.rules.challenge.types",
}

---Checks the definitions, and raises `RpgError` with every fault.
---@param given table
---@return { slice: talus.Slice, actions: table<string, fun(...): talus.Action>, selectors: table<string, function> }
function Challenge.define(given)
  local defined = definitions.read(given, EXTENSIONS)
  ---@type Challenge.Game
  local game =
    { defined = defined, sheets = makeSheets(defined), hooks = {}, actions = {}, selectors = {}, thunks = {} }
  addBooks(game)
  addResolve(game)
  for name, extension in talus.pairs(EXTENSIONS) do
    if given[name] then extension.install(game, given[name]) end
  end
  return { slice = slice.new(game.thunks), actions = game.actions, selectors = game.selectors }
end

return Challenge
