local check = require "talus.rules.narrative.check"
local talus = require "talus"

---@param record table
---@return string
local function nameOf(record) return record.name or record.id end

---@param list string[]
---@param id string
---@return boolean
local function has(list, id)
  for _, each in talus.ipairs(list) do
    if each == id then return true end
  end
  return false
end

---The `can` selectors give true; or false, a reason and a sentence.
---@param defined Narrative.Records
---@param lookup Narrative.Lookup
---@return table<string, function>
return function(defined, lookup)
  ---@class Narrative.Selectors
  ---Returns copies of the story's records, by kind and id. Only `Narrative.inContent` has this selector.
  ---@field records function
  local selectors = {}

  ---Returns a copy of a character's `hp`, `mana`, `skills`, `spells` and `conditions`. An unknown id raises.
  function selectors.character(state, id) return talus.toTable(lookup.character(state, id)) end

  ---Returns a copy of the open scene's state, or nil if none is open.
  function selectors.scene(state) return lookup.scene(state) and talus.toTable(state.narrative.scene) end

  ---Returns copies of the open scene's visible intentions.
  function selectors.intentions(state)
    local scene, visible = lookup.scene(state), {}
    for _, id in ipairs(scene and scene.order or {}) do
      if scene and scene.intentions[id].visible then visible[#visible + 1] = talus.toTable(scene.intentions[id]) end
    end
    return visible
  end

  ---Returns whether a threat is `dormant`, `open` or `resolved`. An unknown id raises.
  function selectors.threat(state, id)
    local isOpenAtFirst = lookup.record("threats", id).open
    return talus.sliceOf(state, "narrative").threats[id] or isOpenAtFirst and "open" or "dormant"
  end

  ---Returns the exact probability that a character's check succeeds.
  function selectors.chance(_, fields) return check.chance(lookup.check(fields)) end

  ---Returns true if the scene can be opened; or false, `scene_open` and a sentence.
  function selectors.canBegin(state, id)
    lookup.record("scenes", id)
    if lookup.scene(state) then return false, "scene_open", "another scene is still open" end
    return true
  end

  ---Returns true if there is a scene to finish; or false, `no_scene` and a sentence.
  function selectors.canFinish(state)
    if not lookup.scene(state) then return false, "no_scene", "no scene is open" end
    return true
  end

  ---Returns true if the character can attempt the intention; or false, `no_scene` or `down`, and a sentence.
  function selectors.canAttempt(state, character, intention)
    local now, scene = lookup.character(state, character), lookup.scene(state)
    if not scene then return false, "no_scene", "no scene is open" end
    lookup.intention(scene, intention) -- This raises for an unknown intention.
    if now.hp == 0 then return false, "down", nameOf(defined.characters[character]) .. " is down" end
    return true
  end

  local function knows(state, character, id)
    local ability, kind = lookup.ability(id)
    if has(lookup.character(state, character)[kind], id) then return true end
    return false, "unknown", ("%s does not know %s"):format(nameOf(defined.characters[character]), nameOf(ability))
  end

  ---Returns true if the character can use the skill or spell; or false, `unknown`, `down` or `mana`, and a sentence.
  function selectors.canActivate(state, character, id)
    local isKnown, reason, sentence = knows(state, character, id)
    if not isKnown then return false, reason, sentence end
    local now, ability = lookup.character(state, character), lookup.ability(id)
    if now.hp == 0 then return false, "down", nameOf(defined.characters[character]) .. " is down" end
    if now.mana < ability.mpCost then return false, "mana", nameOf(ability) .. " needs more mana" end
    return true
  end

  ---Returns true if the character's skill or spell can take its next form; or false, a reason and a sentence. The
  ---reason is `unknown`, `no_form` or `already_known`.
  function selectors.canEvolve(state, character, id)
    local isKnown, reason, sentence = knows(state, character, id)
    if not isKnown then return false, reason, sentence end
    local ability, kind = lookup.ability(id)
    if not defined[kind][ability.evolvesTo] then return false, "no_form", nameOf(ability) .. " has no next form yet" end
    if knows(state, character, ability.evolvesTo) then
      return false, "already_known", "its next form is known already"
    end
    return true
  end

  ---Returns true if the threat can be ended; or false, `already_resolved` and a sentence.
  function selectors.canResolveThreat(state, id)
    if selectors.threat(state, id) == "resolved" then
      return false, "already_resolved", "that threat has already ended"
    end
    return true
  end

  return selectors
end
