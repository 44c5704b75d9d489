-- Small packs for specs of fights. Every creature has 50 hp unless its level says otherwise.
local talus = require "talus"

local arena = { ACTOR = { ref = "actor.id" }, TARGET = { ref = "target.id" }, SOURCE = { ref = "source.id" } }

local BASE = {
  rules = {
    vitalResource = "hp",
    resources = {
      {
        id = "hp",
        max = { cond = { eq = { { ref = "actor.level" }, 1 } }, ["then"] = 50, ["else"] = { ref = "actor.level" } },
      },
    },
    damageTypes = { { id = "fire" } },
  },
}

function arena.pack(data, dialect)
  return (dialect or talus.dsl).content.parse({ ["base.json"] = BASE }, { ["own.json"] = data or {} })
end

--- `creatures` has the fields of each spawn, by id, or a monster's id. Returns the store and its entities.
function arena.new(data, creatures, options)
  options = options or {}
  options.content = options.content or arena.pack(data)
  local store = talus.createStore(options)
  for id, fields in talus.pairs(creatures or {}) do
    local spawn = talus.world.actions.spawn(type(fields) == "string" and { from = fields } or fields)
    spawn.id, spawn.name = id, id
    store:dispatch(spawn)
  end
  return store, store:getState().world.entities
end

--- A pack of monsters, from the traits of each.
function arena.withTraits(traits)
  local monsters = {}
  for id, list in talus.pairs(traits) do
    monsters[#monsters + 1] = { id = id, traits = list }
  end
  return { content = { monsters = monsters } }
end

function arena.damage(target, amount, damageType)
  return { damage = { target = target, amount = amount, damageType = damageType } }
end

--- The action by which one creature, or with nil nobody, deals damage.
function arena.hit(source, target, amount, damageType)
  return talus.dsl.actions.apply(
    { { op = "damage", target = target, amount = amount, damageType = damageType } },
    source
  )
end

function arena.afflict(source, target, condition, duration, magnitude)
  local intent =
    { op = "applyCondition", target = target, condition = condition, duration = duration, magnitude = magnitude }
  return talus.dsl.actions.apply({ intent }, source)
end

function arena.run(effects, bindings) return talus.dsl.actions.run(talus.dsl.effects(effects), bindings) end

--- Each creature's hp, by id.
function arena.health(entities)
  local levels = {}
  for id, entity in talus.pairs(entities) do
    levels[id] = entity.res.hp
  end
  return levels
end

function arena.trail(store) return store:getState().world.flags.trail end

--- The pack's errors and warnings, a line each, with their hints.
function arena.faults(data, dialect)
  local ok, result = pcall(arena.pack, data, dialect)
  local lines = {}
  for i, fault in ipairs(ok and result:warnings() or result.faults or error(result)) do
    lines[i] = ("%s %s: %s; %s"):format(fault.severity, fault.path, fault.message, fault.hint or "")
  end
  return table.concat(lines, "\n")
end

return arena
