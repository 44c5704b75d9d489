-- Three travellers against a scarecrow and its wasps, by the rules of the starter pack. The pack has the same fight as
-- an encounter, which needs no Lua. This is how to write one by hand, with a loop and rolls of your own.
--
--   talus sim content/skirmish.lua --set wasps=4 --set level=3
local Abilities = require "talus.rules.abilities"
local Loot = require "talus.rules.loot"
local Skills = require "talus.rules.skills"
local talus = require "talus"

local B, World = talus.dsl.build, talus.world.actions

local FOLDER = debug.getinfo(1, "S").source:match "^@(.*[/\\])" or ""
local PACK = talus.content.load(FOLDER .. "starter")
local MOST_ROUNDS = 50

-- Each tries its abilities in order.
local PARTY = {
  {
    id = "warden",
    name = "The warden",
    ancestry = "hillfolk",
    attr = { brawn = 6 },
    skills = { melee = 1 },
    abilities = { "hold_the_row", "lop" },
    inventory = { billhook = 1, quilted_coat = 1 },
  },
  { id = "picker", name = "The picker", attr = { grace = 7 }, skills = { slings = 1 }, abilities = { "windfall" } },
  { id = "witch", name = "The witch", attr = { craft = 8 }, abilities = { "poultice", "ember" } },
}

---For each attack, what is added to its 2d6: attribute and skill, less the target's evasion.
---@type table<string, talus.Program>
local BONUSES = {}
for _, id in ipairs(PACK:ids "abilities") do
  local check = PACK:get("abilities", id).check
  local skill = check and PACK:get("checks", check).skill
  BONUSES[id] = skill
    and talus.dsl.expression(
      B.add(
        B.ref("actor.mod." .. PACK:get("skills", skill).attribute),
        B.ref("actor.skills." .. skill, 0),
        B.neg(B.ref "target.derived.evasion")
      )
    )
end

---@alias Fighter { id: string, res: table } Its resources are a view, which stays live.

---@type Fighter[], Fighter[]
local heroes, monsters = {}, {}

---@param fighters Fighter[]
---@return string[] ids
local function standing(fighters)
  local ids = {}
  for i = 1, #fighters do
    if fighters[i].res.health > 0 then ids[#ids + 1] = fighters[i].id end
  end
  return ids
end

---@param fighters Fighter[]
---@return string? id
local function weakest(fighters)
  local least, id = math.huge, nil
  for i = 1, #fighters do
    local health = fighters[i].res.health
    if health > 0 and health < least then
      least, id = health, fighters[i].id
    end
  end
  return id
end

---@param dispatch talus.Dispatch
---@param actor string
---@param ability string
---@param target? string
---@return boolean isUsed
local function use(dispatch, actor, ability, target)
  local bonus = target and BONUSES[ability]
  local check = bonus and Skills.actions.taskCheck { bonus:evaluate(actor, target) }
  return (dispatch(Abilities.actions.use(actor, ability, target, { check = check })))
end

---Heroes help the weakest of their own, or hit the weakest monster. Monsters go for anyone.
---@type talus.ThunkFunction
local function round(dispatch, getState)
  for i, hero in ipairs(PARTY) do
    for _, ability in ipairs(heroes[i].res.health > 0 and hero.abilities or {}) do
      if use(dispatch, hero.id, ability, weakest(BONUSES[ability] and monsters or heroes)) then break end
    end
  end
  for _, id in ipairs(standing(monsters)) do
    local targets = standing(heroes)
    local ability, target = Abilities.selectors.choose(getState(), id, targets[1] and talus.random.pick(targets))
    if ability then
      use(dispatch, id, ability, target --[[@as string?]])
    end
  end
  dispatch(talus.actions.tick())
end

return {
  params = { level = 2, scarecrows = 1, wasps = 3 },

  setup = function(params)
    local store = talus.createStore { content = PACK, slices = { Abilities.slice, Loot.slice, Skills.slice } }
    local function enter(side, action)
      local id = store:dispatch(action)
      side[#side + 1] = { id = id, res = store:getState().world.entities[id].res }
    end
    heroes, monsters = {}, {}
    for _, hero in ipairs(PARTY) do
      local spawn = World.spawn(hero)
      spawn.party, spawn.level = true, params.level
      enter(heroes, spawn)
      for item in talus.pairs(hero.inventory or {}) do
        store:dispatch(World.equip(hero.id, item))
      end
    end
    for i = 1, params.scarecrows + params.wasps do
      enter(monsters, World.spawn { from = i <= params.scarecrows and "scarecrow" or "frost_wasp" })
    end
    return store
  end,

  trial = function(store)
    local state = store:getState()
    local survivors, foes
    repeat
      store:dispatch(round)
      survivors, foes = standing(heroes), standing(monsters)
    until #survivors == 0 or #foes == 0 or state.clock.turn == MOST_ROUNDS
    local looter = #foes == 0 and survivors[1] or nil
    for _, monster in ipairs(monsters) do
      local loot = Loot.selectors.tableOf(state, monster.id)
      if looter and loot then store:dispatch(Loot.actions.roll(loot, looter)) end
    end
    return {
      partyWins = looter ~= nil,
      rounds = state.clock.turn,
      survivors = #survivors,
      applesIfWon = looter and (state.world.inventory[looter].winter_apple or 0),
    }
  end,
}
