local actions = require "talus.rules.narrative.actions"
local check = require "talus.rules.narrative.check"
local constants = require "talus.rules.narrative.constants"
local internal = require "talus.rules.narrative.internal_types"
local records = require "talus.rules.narrative.records"
local talus = require "talus"
local types = require "talus.rules.narrative.types"

local writer = talus.log.writer
local LOG = {
  stakes = writer "{{objective}} At stake: {{player}} Or else: {{enemy}}",
  success = writer "{{who}} succeeds",
  cost = writer "{{who}} succeeds, at a cost",
  complication = writer "{{who}} meets a complication",
  told = writer "{{text}}",
  setback = writer "{{who}} suffers a setback: {{setback}}",
  finished = writer "The scene ends: {{how}}",
  activated = writer "{{who}} uses {{what}}",
  evolved = writer "{{old}} becomes {{new}} for {{who}}",
  resolved = writer "The threat is over: {{what}}",
  lost = writer "{{who}} loses {{amount}} {{kind}}",
  condition = writer "{{who}} is {{condition}}",
  position = writer "{{who}} is now {{position}}",
  threat = writer "A threat opens: {{what}}",
  counter = writer "The scene's {{kind}} rises by {{amount}}",
}

---@param defined Narrative.Records
---@param selectors table<string, function>
---@param lookup Narrative.Lookup
---@return table<string, talus.Reaction>
return function(defined, selectors, lookup)
  local function nameOf(kind, id) return lookup.record(kind, id).name or id end

  local function pay(dispatch, state, character, price)
    local who, kind = nameOf("characters", character), price.kind
    if price.text then LOG.told(price.text) end
    if kind == "hp" or kind == "mana" then
      LOG.lost(who, math.min(price.amount, lookup.character(state, character)[kind]), kind)
    elseif kind == "condition" or kind == "position" then
      LOG[kind](who, price[kind])
    elseif kind ~= "threat" then
      LOG.counter(kind, price.amount or 1)
    elseif selectors.threat(state, price.threat) ~= "open" then
      LOG.threat(nameOf("threats", price.threat))
    end
    dispatch { type = internal.PAID, character = character, price = talus.toTable(price) }
  end

  local function achieve(dispatch, state, scene, intention)
    local success = intention.success
    if success.text then LOG.told(success.text) end
    if success.setback and not state.narrative.scene.setbacks[success.setback] then
      LOG.setback(nameOf("enemies", scene.enemy), success.setback)
    end
    dispatch { type = internal.ACHIEVED, intention = intention.id, setback = success.setback }
    if success.finish then dispatch(actions.finish(success.finish, success.victory)) end
  end

  local function attempt(dispatch, state, action)
    local scene = assert(lookup.scene(state))
    local intention, fields = scene.intentions[action.intention], talus.toTable(action.circumstances or {})
    records.validateCircumstances(fields, "circumstances")
    fields.character, fields.ability, fields.dc = action.character, intention.ability, intention.dc
    local result = dispatch(actions.check(fields))
    local costMargin = scene.costMargin or defined.costMargin or constants.USUAL_COST_MARGIN
    result.outcome = result.success and "success" or result.margin >= -costMargin and "cost" or "complication"
    dispatch { type = internal.ATTEMPTED }
    LOG[result.outcome](nameOf("characters", action.character))
    for _, price in ipairs(not result.success and intention[result.outcome] or {}) do
      pay(dispatch, state, action.character, price)
    end
    if result.outcome ~= "complication" then achieve(dispatch, state, scene, intention) end
    return result
  end

  local function begin(dispatch, _, action)
    local scene = defined.scenes[action.scene]
    dispatch { type = internal.OPENED, scene = scene.id }
    LOG.stakes(scene.objective, scene.stakes.player, scene.stakes.enemy)
    return true
  end

  local function finish(dispatch, _, action)
    records.validateReason(action.reason, "reason")
    if action.victory ~= nil then records.validateVictory(action.victory, "victory") end
    dispatch { type = internal.FINISHED, reason = action.reason, victory = action.victory }
    LOG.finished(action.victory or action.reason)
    return true
  end

  local function activate(dispatch, _, action)
    local ability = lookup.ability(action.ability)
    dispatch { type = internal.PAID, character = action.character, price = { kind = "mana", amount = ability.mpCost } }
    LOG.activated(nameOf("characters", action.character), ability.name or ability.id)
    return true
  end

  local function evolve(dispatch, _, action)
    local ability, kind = lookup.ability(action.ability)
    dispatch {
      type = internal.EVOLVED,
      character = action.character,
      kind = kind,
      from = ability.id,
      to = ability.evolvesTo,
    }
    LOG.evolved(ability.name or ability.id, nameOf(kind, ability.evolvesTo), nameOf("characters", action.character))
    return true, ability.evolvesTo
  end

  local function resolveThreat(dispatch, _, action)
    dispatch { type = internal.THREAT_RESOLVED, threat = action.threat }
    LOG.resolved(nameOf("threats", action.threat))
    return true
  end

  ---Makes a thunk that runs only if the selector `can` allows it. The selector gets the two named fields of the action.
  local function ifAllowed(can, run, first, second)
    return function(dispatch, getState, action)
      local may, reason, sentence = can(getState(), action[first], action[second])
      if not may then return false, reason, sentence end
      return run(dispatch, getState(), action)
    end
  end

  return {
    [types.CHARACTER_CHECK] = function(dispatch, _, action)
      return dispatch(talus.thunk(types.CHECK, check.run, lookup.check(action.check)))
    end,
    [types.BEGIN] = ifAllowed(selectors.canBegin, begin, "scene"),
    [types.ATTEMPT] = ifAllowed(selectors.canAttempt, attempt, "character", "intention"),
    [types.FINISH] = ifAllowed(selectors.canFinish, finish),
    [types.ACTIVATE] = ifAllowed(selectors.canActivate, activate, "character", "ability"),
    [types.EVOLVE] = ifAllowed(selectors.canEvolve, evolve, "character", "ability"),
    [types.RESOLVE_THREAT] = ifAllowed(selectors.canResolveThreat, resolveThreat, "threat"),
  }
end
