-- Challenges: 3d6 roll-under goals with several ways through, where asking again is never a reroll.
local actions = require "talus.rules.challenge.actions"
local definitions = require "talus.rules.challenge.definitions"
local makeLookup = require "talus.rules.challenge.lookup"
local makeSelectors = require "talus.rules.challenge.selectors"
local makeThunks = require "talus.rules.challenge.thunks"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"

---@class Challenge.Extension
---@field options talus.FieldDeclaration What `define` takes under the extension's name.
---@field kinds? string[] The lists in those options whose ids may be referred to.
---@field check? fun(options: table, path: string, report: talus.ReportFault) The options' types may be wrong.
---@field install fun(game: Challenge.Game, options: any)

---@type table<string, Challenge.Extension>
local EXTENSIONS = {
  progression = require "talus.rules.challenge.extensions.progression",
  reporting = require "talus.rules.challenge.extensions.reporting",
  resilience = require "talus.rules.challenge.extensions.resilience",
}

local readDefinitions = definitions.reader(EXTENSIONS)

local Challenge = {
  check = require("talus.rules.challenge.roll").check,
  types = require "talus.rules.challenge.types",
}

---Makes a game's slice, actions and selectors from its definitions. It raises `RpgError` with every fault in them.
---@param given table
---@return { slice: talus.Slice, actions: Challenge.Actions, selectors: Challenge.Selectors }
function Challenge.define(given)
  local defined = readDefinitions(given)
  -- The actions are copied because extensions add to them.
  ---@type Challenge.Game
  local game = {
    defined = defined,
    lookup = makeLookup(defined),
    hooks = {},
    actions = talus.toTable(actions),
    selectors = {},
    thunks = {},
  }
  game.selectors, game.thunks = makeSelectors(game), makeThunks(game)
  for name, extension in talus.pairs(EXTENSIONS) do
    if given[name] then extension.install(game, given[name]) end
  end
  return { slice = slice.new(game.thunks), actions = game.actions, selectors = game.selectors }
end

return Challenge
