-- A monster's choice among its behaviours, as one linked expression that reads `actor` and any `target`.
local behaviours = require "talus.rules.abilities.behaviours"
local talus = require "talus"

local B, sliceOf = talus.dsl.build, talus.sliceOf

local CHOSEN, FIRST, IS_ALIVE = B.ref("chosen", false), B.ref "first", B.test(B.ref "actor.alive")

---@param build fun(call: talus.Call): any
---@return talus.Program
local function expression(build) return talus.dsl.link("expression", build) end

---False if the behaviour can't be followed. Otherwise its position, if it keeps the target that was given; or else a
---list of its position and what it chose. The usual choice thus needs no table.
---@param pack talus.Pack
---@param behaviour table
---@param position integer
---@return talus.Program
local function linkOne(pack, behaviour, position)
  local keepsTarget = B.eq(CHOSEN, B.ref("target.id", talus.null))
  local result = expression(
    function() return B.cond(B.test(CHOSEN), B.cond(keepsTarget, position, { list = { position, CHOSEN } }), false) end
  )
  return expression(function(call)
    local chosen = call(behaviours.programOf(pack, behaviour), { "actor", "target" })
    return call(result, { "target", chosen = chosen })
  end)
end

---The first of those results that is not false. The list is halved, since calls can't nest as deep as it may be long.
---@param programs talus.Program[]
---@param low integer
---@param high integer
---@return talus.Program
local function linkFirst(programs, low, high)
  if low == high then return programs[low] end
  local middle = math.floor((low + high) / 2)
  local earlier, later = linkFirst(programs, low, middle), linkFirst(programs, middle + 1, high)
  local either = expression(function(call) return B.cond(B.test(FIRST), FIRST, call(later, { "actor", "target" })) end)
  return expression(
    function(call) return call(either, { "actor", "target", first = call(earlier, { "actor", "target" }) }) end
  )
end

---@class Abilities.Choice
---@field program talus.Program
---@field behaviours table[] By position.

---@param isLeftOut fun(behaviour: table): any
---@return fun(state: table, monster: string): Abilities.Choice|false
local function choiceWithout(isLeftOut)
  return talus.content.memo(function(pack, monster)
    local kept, programs = {}, {}
    for _, behaviour in ipairs(behaviours.gather(monster).ranked) do
      if not isLeftOut(behaviour) then
        kept[#kept + 1] = behaviour
        programs[#kept] = linkOne(pack, behaviour, #kept)
      end
    end
    if #kept == 0 then return false end
    local first = linkFirst(programs, 1, #kept)
    local ifAlive = expression(function(call) return B.cond(IS_ALIVE, call(first, { "actor", "target" }), false) end)
    return { program = ifAlive, behaviours = kept }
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

---@param mayRoll boolean
---@return fun(state: table, id: string, target?: string): string?, talus.Where?, "item"|"move"|nil
local function chooser(mayRoll)
  local ifAimed, otherwise = mayRoll and withDice or withoutDiceIfAimed, mayRoll and withDice or withoutDice
  return function(state, id, target)
    local entity = sliceOf(state, "world").entities[id]
    if not entity then return nil end
    if state.abilities == nil then sliceOf(state, "abilities") end
    local from = entity.from
    local choice = from and (target and ifAimed or otherwise)(state, from)
    local result = choice and choice.program:evaluate(id, target, state)
    if not result then return nil end
    local behaviour = choice.behaviours[result]
    if not behaviour then
      behaviour, target = choice.behaviours[result[1]], result[2]
    end
    if behaviour.use then return behaviour.use, target ~= true and target or nil end
    return behaviour.useItem or behaviour.move, target, behaviour.useItem and "item" or "move"
  end
end

return { withDice = chooser(true), withoutDice = chooser(false) }
