-- A monster's choice among its behaviours. They are tried in groups, each of which is one linked expression that reads
-- `actor` and any `target`. Most monsters have only one group, and any other is linked only if it is reached.
local behaviours = require "talus.rules.abilities.behaviours"
local talus = require "talus"

local B, null, sliceOf = talus.dsl.build, talus.null, talus.sliceOf

-- A pack decides how many behaviours there are, so each group costs steps. Otherwise a pack could hang the game.
local GROUP_SIZE, STEPS_PER_GROUP = 4, 128

local CHOSEN = B.ref("chosen", false)
local IS_ALIVE, KEEPS_TARGET = B.test(B.ref "actor.alive"), B.eq(CHOSEN, B.ref("target.id", null))

---The expression for the first behaviour of the group, from that position on, that can be followed; or false. It gives
---the position alone if the behaviour keeps the target that was given, and otherwise a list of that and what it chose.
---@param pack talus.Pack
---@param group table[]
---@param position integer
---@param call talus.Call
---@return any
local function firstFrom(pack, group, position, call)
  if not group[position] then return false end
  local decide = talus.dsl.link("expression", function(inner)
    local found = B.cond(KEEPS_TARGET, position, { list = { position, CHOSEN } })
    return B.cond(B.eq(CHOSEN, false), firstFrom(pack, group, position + 1, inner), found)
  end)
  local chosen = call(behaviours.programOf(pack, group[position]), { "actor", "target" })
  return call(decide, { "actor", "target", chosen = chosen })
end

---@type fun(state: table, group: table[]): talus.Program
local programOf = talus.content.memo(function(pack, group)
  return talus.dsl.link(
    "expression",
    function(call) return B.cond(IS_ALIVE, firstFrom(pack, group, 1, call), false) end
  )
end)

---@class Abilities.Choice
---@field [integer] table[] Each group of behaviours.
---@field program talus.Program That of the first.

---@param isLeftOut fun(behaviour: table): any
---@return fun(state: table, monster: string): Abilities.Choice|false
local function choiceWithout(isLeftOut)
  return talus.content.memo(function(pack, monster)
    local groups = {}
    for _, behaviour in ipairs(behaviours.gather(monster).ranked) do
      if not isLeftOut(behaviour) then
        if #groups == 0 or #groups[#groups] == GROUP_SIZE then groups[#groups + 1] = {} end
        table.insert(groups[#groups], behaviour)
      end
    end
    groups.program = groups[1] and programOf(pack, groups[1])
    return #groups > 0 and groups
  end, "monsters", false)
end

---@param program? talus.Program
---@return boolean?
local function rolls(program) return program and program.rolls end

local withDice = choiceWithout(function() return false end)
local withoutDice = choiceWithout(function(each) return rolls(each.when) or rolls(each.target) end)
-- A target that is given takes the place of a behaviour's own, unless that uses an item.
local withoutDiceIfAimed = choiceWithout(
  function(each) return rolls(each.when) or each.useItem and rolls(each.target) end
)

---@param state table
---@param id string
---@param target? string
---@param choice Abilities.Choice
---@return table[]? group
---@return any result
local function tryLaterGroups(state, id, target, choice)
  for i = 2, #choice do
    talus.spend(STEPS_PER_GROUP)
    local result = programOf(state, choice[i]):evaluate(id, target, state)
    if result then return choice[i], result end
  end
end

---Within `talus.observe`, the later groups share one limit on steps even outside a dispatch.
---@param ... any
---@return table[]? group
---@return any result
local function observeLaterGroups(...) return talus.observe(tryLaterGroups, ...) end

---@param mayRoll boolean
---@return fun(state: table, id: string, target?: string): string?, talus.Where?, "item"|"move"|nil
local function chooser(mayRoll)
  local ifAimed, otherwise = mayRoll and withDice or withoutDiceIfAimed, mayRoll and withDice or withoutDice
  local tryRest = mayRoll and tryLaterGroups or observeLaterGroups
  return function(state, id, target)
    local entity = sliceOf(state, "world").entities[id]
    if not entity then return nil end
    if state.abilities == nil and entity.alive then sliceOf(state, "abilities") end
    local from = entity.from
    local choice = from and (target and target ~= null and ifAimed or otherwise)(state, from)
    if not choice then return nil end
    local group, result = choice[1], choice.program:evaluate(id, target, state)
    if not result and choice[2] and entity.alive then
      group, result = tryRest(state, id, target, choice)
    end
    if not (group and result) then return nil end
    local behaviour = group[result]
    if not behaviour then
      behaviour, target = group[result[1]], result[2]
    end
    if behaviour.use then return behaviour.use, target ~= true and target or nil end
    return behaviour.useItem or behaviour.move, target, behaviour.useItem and "item" or "move"
  end
end

return { withDice = chooser(true), withoutDice = chooser(false) }
