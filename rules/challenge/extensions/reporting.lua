-- The reporting extension: events that hold only what both the author and the player allow.
local approaches = require "talus.rules.challenge.approaches"
local records = require "talus.rules.challenge.records"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"
local types = require "talus.rules.challenge.types"

local OPTIONS = { type = "record", fields = { { name = "disclose", type = records.DISCLOSE } } }

local validatePermissions = records.validator { type = "list", of = { type = "enum", values = records.DISCLOSURES } }

-- A field that isn't here is never disclosed. A margin gives away the score, and so may a critical.
local NEEDS = {
  { "ids", fields = { "profile", "actor", "challenge", "approach" } },
  { "availability", fields = { "status", "reason" } },
  { "costs", fields = { "timeCost", "energyCost", "timeSpent", "energySpent" } },
  { "ability", fields = { "ability" } },
  { "ability", "calculation", fields = { "calculation" } },
  { "calculation", fields = { "score" } },
  { "chance", fields = { "odds" } },
  { "outcome", fields = { "outcome", "achieved" } },
  { "dice", fields = { "dice", "roll" } },
  { "dice", "calculation", fields = { "margin", "critical" } },
  { "opposition", "ids", fields = { "opponent" } },
  { "opposition", "ability", "calculation", fields = { "oppositionCalculation" } },
  { "opposition", "calculation", fields = { "oppositionScore" } },
  { "opposition", "dice", fields = { "oppositionDice", "oppositionRoll" } },
  { "opposition", "dice", "calculation", fields = { "oppositionMargin", "oppositionCritical" } },
}

---@param source table A copy of an assessment or a result.
---@param approach table
---@param allowed table<string, boolean>
---@return table
local function disclosed(source, approach, allowed)
  local data = {}
  source.ability, source.opponent = approach.skill or approach.attribute, approach.opponent
  if not source.roll then source.dice = nil end
  if not source.oppositionRoll then source.oppositionDice = nil end
  if approach.opponent and not allowed.opposition then source.odds = nil end
  for _, need in ipairs(NEEDS) do
    local isAllowed = true
    for _, permission in ipairs(need) do
      isAllowed = isAllowed and allowed[permission]
    end
    for _, field in ipairs(isAllowed and need.fields or {}) do
      data[field] = source[field]
    end
  end
  return data
end

---@param game Challenge.Game
---@param options true|{ disclose: string[]? }
local function install(game, options)
  local actions, thunks = game.actions, game.thunks
  local usual = talus.toTable(options ~= true and options.disclose or {})

  local function report(dispatch, state, name, source, approach)
    local hidden, allowed = slice.read(state, "hidden"), {}
    for _, permission in talus.ipairs(approach.disclose or usual) do
      allowed[permission] = not hidden[permission]
    end
    local data = disclosed(source, approach, allowed)
    -- Even an empty event would tell that something was tried.
    if next(data) == nil then return nil end
    dispatch(talus.actions.emit(name, data))
    return data
  end

  function actions.allow(permissions) return { type = types.ALLOW, permissions = permissions } end
  thunks[types.ALLOW] = function(dispatch, _, action)
    local hidden = {}
    for _, permission in ipairs(records.DISCLOSURES) do
      hidden[permission] = true
    end
    for _, permission in talus.ipairs(validatePermissions(action.permissions, "permissions")) do
      hidden[permission] = nil
    end
    dispatch(slice.change({}, { hidden = hidden }))
  end

  function actions.reportAssessment(profile, challenge, approach)
    return { type = types.REPORT_ASSESSMENT, profile = profile, challenge = challenge, approach = approach }
  end
  thunks[types.REPORT_ASSESSMENT] = function(dispatch, getState, action)
    local assessment = game.selectors.assess(getState(), action.profile, action.challenge, action.approach)
    local approach = approaches.find(game.defined, action.profile, action.challenge, action.approach)
    return report(dispatch, getState(), "rpg.assessment", assessment, approach)
  end

  function actions.reportRoll(result) return { type = types.REPORT_ROLL, result = result } end
  thunks[types.REPORT_ROLL] = function(dispatch, getState, action)
    local approach = approaches.ofResult(game.defined, action.result)
    return report(dispatch, getState(), "rpg.roll", talus.toTable(action.result), approach)
  end
end

---@class Challenge.Actions
---With `reporting`, `allow(permissions)` sets what the player allows to be disclosed.
---@field allow fun(...): talus.Action
---With `reporting`, `reportAssessment(profile, challenge, approach)` emits what may be disclosed of an assessment as
---`rpg.assessment`, and returns that data. If nothing may be, it emits nothing and returns nil.
---@field reportAssessment fun(...): talus.Action
---With `reporting`, `reportRoll(result)` emits what may be disclosed of a result as `rpg.roll`, and returns that data.
---If nothing may be, it emits nothing and returns nil.
---@field reportRoll fun(...): talus.Action

---@type Challenge.Extension
return { options = { type = "union", types = { "boolean", OPTIONS } }, install = install }
