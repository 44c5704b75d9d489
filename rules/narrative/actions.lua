-- A story's actions. Those that a player could be denied return false, a reason and a sentence.
local types = require "talus.rules.narrative.types"

---@class Narrative.Actions
local actions = {}

---Makes a d20 check with a character's score, and returns a Narrative.Result.
---@param fields Narrative.Check With a `character` in place of `score`.
---@return talus.Action
function actions.check(fields) return { type = types.CHARACTER_CHECK, check = fields } end

---Opens a scene, and logs what is at stake.
---@param scene string
---@return talus.Action
function actions.begin(scene) return { type = types.BEGIN, scene = scene } end

---Resolves one intention of the open scene. Returns a Narrative.Result, with its `outcome`.
---@param character string
---@param intention string
---@param circumstances? { modifiers: Skills.Modifier[]?, advantage: boolean|integer?, disadvantage: boolean|integer? }
---@return talus.Action
function actions.attempt(character, intention, circumstances)
  return { type = types.ATTEMPT, character = character, intention = intention, circumstances = circumstances }
end

---Ends the open scene, and keeps it in `state.narrative.finished`. With none open, returns false, `no_scene` and a
---sentence.
---@param reason "objective"|"threatChanged"|"withdrawn"
---@param victory? string Such as `escape` or `rescue`.
---@return talus.Action
function actions.finish(reason, victory) return { type = types.FINISH, reason = reason, victory = victory } end

---Sets off a skill or a spell, for its `mpCost`.
---@param character string
---@param ability string
---@return talus.Action
function actions.activate(character, ability) return { type = types.ACTIVATE, character = character, ability = ability } end

---Swaps a skill or a spell for its next form, whose id is the second result.
---@param character string
---@param ability string
---@return talus.Action
function actions.evolve(character, ability) return { type = types.EVOLVE, character = character, ability = ability } end

---Ends a threat, which nothing else does. If it has ended already, returns false, `already_resolved` and a sentence.
---@param threat string
---@return talus.Action
function actions.resolveThreat(threat) return { type = types.RESOLVE_THREAT, threat = threat } end

---Gives back hp and mana, up to the record's own, and ends conditions.
---@param character string
---@param what { hp: integer?, mana: integer?, conditions: string[]? }
---@return talus.Action
function actions.recover(character, what) return { type = types.RECOVER, character = character, what = what } end

return actions
