-- Small functions that make the tables of the effect language, several of whose keys are Lua's
-- keywords. A function whose name is one has an underscore after it. A nil operand is null.
local check = require "talus.check"
local native = require "talus.native"
local tables = require "talus.tables"

---A function for each operator and effect. Each returns a plain table, for a dialect to compile.
---@class talus.Builders
---`ref(path, otherwise)` builds an expression that reads a path, or gives `otherwise` if it is missing or null.
---@field ref function
---`add(...)` builds the sum of its operands.
---@field add function
---`sub(a, b)` builds `a` minus `b`.
---@field sub function
---`mul(...)` builds the product of its operands.
---@field mul function
---`div(a, b)` builds the real division of `a` by `b`. A zero `b` is an error when it runs.
---@field div function
---`mod(a, b)` builds the remainder of `a` by `b`, which has the sign of `a`.
---@field mod function
---`min(...)` builds the least of its operands.
---@field min function
---`max(...)` builds the greatest of its operands.
---@field max function
---`neg(a)` builds the negative of a number.
---@field neg function
---`abs(a)` builds the absolute value of a number.
---@field abs function
---`floor(a)` builds a number rounded down.
---@field floor function
---`ceil(a)` builds a number rounded up.
---@field ceil function
---`round(a)` builds a number rounded to the nearest whole one, with halves going up.
---@field round function
---`clamp(value, low, high)` builds a value that is kept between two bounds.
---@field clamp function
---`roll(notation)` builds the total of a roll of dice.
---@field roll function
---`cond(when, a, b)` builds an expression that gives `a` if the predicate holds, and otherwise `b`.
---@field cond function
---`choose(who, options, { name, data })` builds an expression that asks, and gives the chosen option.
---@field choose function
---`select(group, { where, ... })` builds a selection of the living among `enemies`, `allies` or `all`.
---@field select function
---`distance(a, b)` builds the number of steps between two entities or places.
---@field distance function
---`toward(who, goal)` builds the next free cell on a cheapest way to the goal, or null.
---@field toward function
---`away(who, threat)` builds the free neighbour that is farthest from the threat, if that is farther; or null.
---@field away function
---`terrain(where)` builds the id of the terrain at an entity or a place, or null.
---@field terrain function
---`call(formula, with)` builds a call of one of the pack's `rules.formulas`.
---@field call function
---`object(fields)` builds an object from a table of expressions, leaving out any that is null.
---@field object function
---`concat(...)` builds the text of its operands, joined.
---@field concat function
---`length(a)` builds the length of a list, or of a string in code points.
---@field length function
---`list(...)` builds a list of its operands.
---@field list function
---`all(...)` builds a predicate that holds if every operand does.
---@field all function
---`any(...)` builds a predicate that holds if any operand does.
---@field any function
---`not_(a)` builds a predicate that holds if `a` does not.
---@field not_ function
---`eq(a, b)` builds a predicate that holds if two values are deeply equal.
---@field eq function
---`ne(a, b)` builds a predicate that holds if two values are not deeply equal.
---@field ne function
---`gt(a, b)` builds the predicate `a > b`, of two numbers or two strings.
---@field gt function
---`gte(a, b)` builds the predicate `a >= b`, of two numbers or two strings.
---@field gte function
---`lt(a, b)` builds the predicate `a < b`, of two numbers or two strings.
---@field lt function
---`lte(a, b)` builds the predicate `a <= b`, of two numbers or two strings.
---@field lte function
---`in_(value, list)` builds a predicate that holds if the list has the value.
---@field in_ function
---`chance(probability)` builds a predicate that holds with that probability.
---@field chance function
---`exists(path)` builds a predicate that holds if the path is present and not null.
---@field exists function
---`test(a)` builds a predicate that holds unless `a` is null, false, 0, an empty string or an empty list.
---@field test function
---`sees(a, b)` builds a predicate that holds if nothing blocks the sight between two entities or places.
---@field sees function
---`rule(when, effects, on)` builds a rule, whose effects run if the predicate holds.
---@field rule function
---`if_(when, effects, otherwise)` builds an effect that runs one list of effects or the other.
---@field if_ function
---`repeat_(times, effects)` builds an effect that repeats a list of effects, with `index` bound from 0.
---@field repeat_ function
---`forEach(list, name, effects)` builds an effect that runs the effects with `name` bound to each item.
---@field forEach function
---`let(name, value, effects)` builds an effect that runs the effects with `name` bound to the value.
---@field let function
---`steps(effects, ...)` builds an effect that evaluates each list only when those before have been applied.
---@field steps function
---`damage { target, amount, damageType, tags }` builds an effect that lowers the target's vital resource.
---@field damage function
---`heal { target, amount }` builds an effect that heals the target, up to its maximum.
---@field heal function
---`adjustResource { target, resource, amount }` builds an effect that changes a resource, within its bounds.
---@field adjustResource function
---`applyCondition { target, condition, duration, magnitude }` builds an effect that gives a condition.
---@field applyCondition function
---`removeCondition { target, condition }` builds an effect that ends a condition, without its `onExpire`.
---@field removeCondition function
---`setFlag { flag, value }` builds an effect that sets one of the world's flags, by default to true.
---@field setFlag function
---`learnLore { entry }` builds an effect that marks an entry of lore as known.
---@field learnLore function
---`grantItem { target, item, quantity }` builds an effect that adds to the target's inventory.
---@field grantItem function
---`removeItem { target, item, quantity }` builds an effect that takes from the target's inventory.
---@field removeItem function
---`adjustReputation { faction, amount }` builds an effect that changes the reputation with a faction.
---@field adjustReputation function
---`setDisposition { target, to }` builds an effect that makes the target `ally`, `neutral` or `hostile`.
---@field setDisposition function
---`adjustCurrency { amount }` builds an effect that changes the purse, which stops at 0.
---@field adjustCurrency function
---`move { target, to }` builds an effect that moves the target, unless something is in the way.
---@field move function
---`setTerrain { at, terrain }` builds an effect that changes the terrain of a cell.
---@field setTerrain function
---`setComponent { target, component, value }` builds an effect that sets a component; null removes it.
---@field setComponent function
---`emit { event, data }` builds an effect that emits an event.
---@field emit function
---`noise { sense, loudness, source }` builds an effect that emits the event `world/noise`.
---@field noise function
---`spawn { from, side, ... }` builds an effect that makes an entity from one of the pack's monsters.
---@field spawn function
---`despawn { target }` builds an effect that removes the target from the world.
---@field despawn function
---`use { ability, actor, target, cell }` builds an effect that has the actor pay for an ability and use it.
---@field use function
---`check { check, actor, target, ... }` builds an effect that makes one of the pack's checks, and runs a branch.
---@field check function
---@field [string] function Those of a game's own effects and operators.

local KEYWORDS =
  "and break do else elseif end false for function goto if in local nil not or repeat return then true until while"

-- The operators of the first release. This list never grows: any other operator yields to a game's effect of its name.
local FIRST_OPERATORS = " abs add all any ceil chance clamp concat cond div eq exists floor gt gte in length list lt lte "
  .. "max min mod mul ne neg not ref roll round sub test "

---@param value any
---@return any
local function orNull(value)
  if value == nil then return native.null end
  return value
end

---@param effects { name: string, bare: boolean? }[]
---@param forms { name: string, namespace: string? }[]
---@return table<string, function>
return function(effects, forms)
  local build = {}
  for _, effect in ipairs(effects) do
    build[effect.name] = function(fields) return { [effect.name] = fields or {} } end
  end
  -- A released game may have an effect with the name of a later operator, and that must keep its builder.
  local own = {}
  for _, operator in ipairs(native.operators()) do
    local name = operator.name
    if not FIRST_OPERATORS:find(" " .. name .. " ", 1, true) then own[name] = build[name] end
  end
  for _, effect in ipairs(effects) do
    if effect.bare then build[effect.name] = function(...) return { [effect.name] = { ... } } end end
  end
  for _, operator in ipairs(native.operators()) do
    local name = operator.name
    build[name] = function(...)
      if operator.most == 0 then return { [name] = orNull((...)) } end
      local operands = { ... }
      for i = 1, select("#", ...) do
        operands[i] = orNull(operands[i])
      end
      return { [name] = operands }
    end
  end

  function build.ref(path, otherwise) return { ref = orNull(path), ["else"] = otherwise } end
  function build.cond(when, a, b) return { cond = orNull(when), ["then"] = orNull(a), ["else"] = orNull(b) } end
  function build.choose(who, options, details)
    details = details or {}
    check.fields(details, { "name", "data" }, "what follows the options")
    return { choose = orNull(options), who = orNull(who), name = details.name, data = details.data }
  end
  function build.call(formula, arguments) return { call = orNull(formula), with = arguments } end
  function build.select(group, details)
    check.optional(details, "table", "what follows the group")
    local node = tables.shallowCopy(details or {})
    node.select = orNull(group)
    return node
  end
  function build.rule(when, body, on) return { on = on, when = when, ["then"] = body } end
  function build.forEach(list, name, body) return { forEach = { ["in"] = list, as = name, ["do"] = body } } end
  function build.let(name, value, body) return { let = { name = name, value = orNull(value), ["in"] = body } } end
  build["if"] = function(when, body, otherwise)
    return { ["if"] = { when = when, ["then"] = body, ["else"] = otherwise } }
  end
  build["repeat"] = function(times, body) return { ["repeat"] = { times = times, ["do"] = body } } end
  for name, builder in pairs(own) do
    build[name] = builder
  end
  for _, form in ipairs(forms) do
    if form.namespace == "operator" then
      build[form.name] = function(fields) return { [form.name] = fields or {} } end
    end
  end

  for name in KEYWORDS:gmatch "%S+" do
    if build[name] then
      build[name .. "_"], build[name] = build[name], nil
    end
  end
  return build
end
