local Modifiers = require "talus.rules.modifiers"
local Skills = require "talus.rules.skills"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local add, remove, skillCheck = Modifiers.actions.add, Modifiers.actions.remove, Skills.actions.skillCheck
local forCheck = Modifiers.selectors.forCheck

local OVERLAY = {
  content = {
    skills = { { id = "stealth", attribute = "wits", tags = { "quiet" } } },
    ancestries = {
      {
        id = "marsh",
        name = "Marshborn",
        checkModifiers = { { amount = 2, tags = { "quiet", "wet" } }, { amount = 1, attributes = { "might" } } },
      },
    },
  },
}
local BRAWL = { actor = "ada", skill = "brawling" }

local function new() return world.new(OVERLAY, { slices = { Skills.slice, Modifiers.slice }, history = 10 }) end

local function explained(state, query) return Modifiers.explain(forCheck(state, query)) end

--- With no pack and no entities: only the temporary ones count.
local function bare()
  local store = talus.createStore { slices = { Modifiers.slice } }
  return store, store:getState()
end

return {
  ["forCheck labels each source, in a fixed order"] = function()
    local store, state = new()
    store:dispatch(talus.world.actions.spawn { id = "bo", ancestry = "marsh", attr = { might = 14 } })
    store:dispatch(Skills.actions.setRank("bo", "brawling", 3))
    store:dispatch(world.apply({ op = "grantItem", target = "bo", item = "rake" }, world.afflict("bo", "afraid", 2)))
    store:dispatch(talus.world.actions.equip("bo", "rake"))
    store:dispatch(add("bo", { id = "hungry", amount = -2 }))
    local list = forCheck(state, { actor = "bo", skill = "brawling" })
    lu.assertEquals(Modifiers.explain(list), "might +2, brawling +3, Marshborn +1, rake +1, afraid -1, hungry -2")
    lu.assertEquals({ list[1], Modifiers.total(list) }, { { label = "might", amount = 2 }, 4 })
    lu.assertEquals(explained(state, { actor = "bo", skill = "stealth" }), "Marshborn +2, afraid -1, hungry -2")
  end,

  ["a filtered modifier counts once if any of its filters matches"] = function()
    local store, state = new()
    store:dispatch(
      add("crab", { id = "x", amount = 1, skills = { "throwing" }, attributes = { "wits" }, tags = { "wet" } })
    )
    local function total(query)
      query.actor = "crab"
      return Modifiers.total(forCheck(state, query))
    end
    lu.assertEquals(
      { total { skill = "throwing" }, total { attribute = "wits" }, total { tags = { "wet" } } },
      { 1, 1, 1 }
    )
    lu.assertEquals({ total { skill = "brawling" }, total { tags = { "dry" } }, total {} }, { 0, 0, 0 })
  end,

  ["an opponent's are negated, and the check's own come last"] = function()
    local store, state = new()
    store:dispatch(Skills.actions.setRank("crab", "brawling", 1))
    store:dispatch(world.apply(world.afflict("crab", "afraid", 2)))
    local against = { actor = "crab", skill = "brawling" }
    lu.assertEquals(
      explained(state, { actor = "ada", skill = "brawling", against = against, modifiers = { -3 } }),
      "might +2, Brine Crab's brawling -1, Brine Crab's afraid +1, -3"
    )
  end,

  ["one lasts so many ticks, and the same id refreshes it"] = function()
    local store, state = bare()
    store:dispatch(add("ada", { id = "startled", amount = -1, turns = 2 }))
    world.tick(store)
    store:dispatch(add("ada", { id = "startled", amount = -2, turns = 2 }))
    world.tick(store)
    lu.assertEquals(Modifiers.selectors.temporary(state, "ada"), { { id = "startled", amount = -2, turns = 1 } })
    world.tick(store)
    lu.assertEquals(talus.toTable(state.modifiers), {})
  end,

  ["one with no end lasts until it is removed, or its bearer despawns"] = function()
    local store, state = new()
    store:dispatch(add("ada", { id = "hungry", amount = -1 }))
    store:dispatch(add("crab", { id = "hungry", amount = -1 }))
    world.tick(store, 5)
    lu.assertEquals(explained(state, { actor = "ada" }), "hungry -1")
    store:dispatch(remove("ada", "hungry"))
    store:dispatch(talus.world.actions.despawn "crab")
    lu.assertEquals(talus.toTable(state.modifiers), {})
    testing.assertUnchanged(store, remove("ada", "hungry"))
  end,

  ["skillCheck spends a use only of what counted, the opponent's too"] = function()
    local store, state = new()
    store:dispatch(add("ada", { id = "aim", amount = 2, uses = 2, group = "focus" }))
    store:dispatch(add("ada", { id = "hunch", amount = 1, uses = 1, group = "focus" }))
    store:dispatch(add("ada", { id = "wind", amount = 1, uses = 1, skills = { "throwing" } }))
    store:dispatch(add("crab", { id = "shell", amount = 1, uses = 1 }))
    testing.forceDice(store, { 2, 3 })
    local result = store:dispatch(skillCheck { actor = "ada", skill = "brawling", against = { actor = "crab" } })
    lu.assertEquals({ result.success, result.total, #result.breakdown }, { true, 8, 3 })
    local own = state.modifiers.ada
    lu.assertEquals({ own.aim.uses, own.hunch.uses, own.wind.uses, state.modifiers.crab }, { 1, 1, 1 })
    store:undo()
    lu.assertEquals({ own.aim.uses, state.modifiers.crab.shell.uses }, { 2, 1 })
  end,

  ["one that a check's outcome adds is not spent by that check"] = function()
    local store, state = new()
    local boost = add("ada", { id = "momentum", amount = 1, uses = 1 })
    store:dispatch(boost)
    store:dispatch(skillCheck(BRAWL, boost, boost))
    lu.assertEquals(state.modifiers.ada.momentum.uses, 1)
  end,

  ["selectors neither roll nor write, and their lists are copies"] = function()
    local store, state = new()
    store:dispatch(add("ada", { id = "aim", amount = 2, uses = 1 }))
    testing.assertUnchanged(store, function()
      forCheck(state, BRAWL)[2].amount = 9
      Modifiers.selectors.temporary(state, "ada")[1].uses = 9
    end)
    lu.assertEquals(explained(state, BRAWL), "might +2, aim +2")
    local rolling =
      { rules = { conditions = { { id = "lucky", checkModifiers = { { amount = { roll = "1d4" } } } } } } }
    support.contains(world.faults(rolling)[1], "roll")
  end,

  ["the odds of a skillCheck are those of its modifiers"] = function()
    for bonus, ways in pairs { [-4] = 6, [-2] = 15, [-1] = 21 } do
      local store, state = new()
      store:dispatch(add("ada", { id = "x", amount = bonus, uses = 1 }))
      testing.assertOdds(store, skillCheck(BRAWL), function(_, result) return result.success end, ways / 36)
      lu.assertAlmostEquals(Skills.selectors.chance(forCheck(state, BRAWL)), ways / 36, 1e-12)
    end
  end,

  ["combine joins selectors and lists, and passes its arguments on"] = function()
    local _, state = new()
    local function dark(_, query) return query.skill == "brawling" and { { label = "dark", amount = -1.5 } } or nil end
    local all = Modifiers.combine(forCheck, dark, { 0 })
    lu.assertEquals(Modifiers.explain(all(state, BRAWL)), "might +2, dark -1.5, +0")
    lu.assertEquals(all(state, { actor = "ada" }), { 0 })
    lu.assertEquals(Modifiers.combine(false, { 1 })(state), { 1 })
    lu.assertFalse(pcall(Modifiers.combine { label = "no list", amount = 1 }, state))
    support.raises("invalid_argument", "returns a selector", Modifiers.combine, state, forCheck)
  end,

  ["a bad modifier or query is refused with its path"] = function()
    local store = new()
    for text, modifier in pairs {
      ["modifier.amount is missing"] = { id = "x" },
      ["modifier.amount must be a number"] = { id = "x", amount = "1" },
      ["modifier.turns must be a whole number of 1 or more"] = { id = "x", amount = 1, turns = 0 },
      ["modifier.skills must be a list"] = { id = "x", amount = 1, skills = "brawling" },
      ["modifier.tags can't be empty"] = { id = "x", amount = 1, tags = {} },
      ['did you mean "uses"?'] = { id = "x", amount = 1, use = 1 },
    } do
      support.refuses(store, add("ada", modifier), "invalid_modifier", text)
    end
    support.refuses(store, remove(nil, "x"), "invalid_modifier", "actor must be")
    support.raises("invalid_argument", "what getState returns", forCheck, store, BRAWL)
    store:dispatch(add("carb", { id = "x", amount = 1 }))
    support.refuses(store, skillCheck { skill = "brawling" }, "invalid_query", "query.actor is missing")
    local err = support.refuses(
      store,
      skillCheck { actor = "ada", against = { actor = "carb" } },
      "invalid_query",
      "no such entity"
    )
    lu.assertEquals(err.path, "query.against.actor")
    support.refuses(store, skillCheck { actor = "ada", skill = "brawlng" }, "invalid_argument", '"brawling"')
  end,

  ["property: temporary modifiers follow a simple model"] = function()
    local store, state = bare()
    local dice, model = talus.createStore { seed = 5 }, {}
    local function pick(n)
      return dice:dispatch(function() return talus.random.int(1, n) end)
    end
    --- Returns the total, and who counts in it. The first id wins a tie.
    local function expected()
      local total, counted, best = 0, {}, {}
      for id, m in talus.pairs(model) do
        local key = m.group and m.group .. tostring(m.amount > 0) or id
        if not best[key] or math.abs(m.amount) > math.abs(best[key].amount) then best[key] = m end
      end
      for _, m in pairs(best) do
        total, counted[m.id] = total + m.amount, m
      end
      return total, counted
    end
    local function countDown(which, counter)
      for id, m in pairs(which) do
        m[counter] = m[counter] and m[counter] - 1
        if m[counter] == 0 then model[id] = nil end
      end
    end
    for _ = 1, 1500 do
      local move, id = pick(6), "m" .. pick(6)
      if move <= 3 then
        local lasts = { nil, 1, 2, 3 }
        model[id] = {
          id = id,
          amount = pick(3) * (pick(2) * 2 - 3),
          turns = lasts[pick(4)],
          uses = lasts[pick(4)],
          group = ({ "a", "b" })[pick(3)],
        }
        store:dispatch(add("ada", model[id]))
      elseif move == 4 then
        model[id] = nil
        store:dispatch(remove("ada", id))
      elseif move == 5 then
        countDown(model, "turns")
        world.tick(store)
      else
        local total, counted = expected()
        lu.assertEquals(store:dispatch(skillCheck { actor = "ada" }).modifiers, total)
        countDown(counted, "uses")
      end
      lu.assertEquals(talus.toTable(state.modifiers.ada or {}), model)
    end
  end,
}
