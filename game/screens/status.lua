-- The panel beside the map: the hero, and the odds against each foe in sight.
local Abilities = require "talus.rules.abilities"
local Combat = require "game.rules.combat"
local Level = require "game.rules.level"
local talus = require "talus"
local words = require "game.screens.words"

local HERO, MOST_FOES = Level.HERO, 4

---@param page game.Page
---@param state table
---@param id string
---@param indent? integer
local function addConditions(page, state, id, indent)
  local names = { id ~= HERO and not state.level.awake[id] and "asleep" or nil }
  for condition in talus.pairs(state.world.entities[id].conditions) do
    names[#names + 1] = select(2, words.entry(state, "conditions", condition))
  end
  page:text(table.concat(names, ", "), "orange", indent)
end

---@param page game.Page
---@param state table
---@param use fun(ability: table)
local function addAbilities(page, state, use)
  for _, id in ipairs(Abilities.selectors.known(state, HERO)) do
    local ability, name = words.entry(state, "abilities", id)
    local wait = Abilities.selectors.cooldown(state, HERO, id)
    if ability.key then
      page:line(
        { { ability.key, "yellow" }, { " " .. name, wait > 0 and "salt" or "grey" } },
        { { wait > 0 and ("in %d"):format(wait) or "", "salt" } }
      )
      table.insert(page.actions, { key = ability.key, run = function() use(ability) end })
    end
  end
end

---@param page game.Page
---@param store talus.Store
---@param id string
local function addFoe(page, store, id)
  local state = store:getState()
  local entity, kind = state.world.entities[id], Level.kindOf(state, id)
  page:line(
    { { kind.glyph, kind.colour }, { " " .. words.shortName(entity) } },
    { { talus.formatNumber(entity.res.health), "red" } }
  )
  local ok, odds = pcall(Combat.prospect, store, Combat.attack(HERO, "strike", id), id)
  if ok then
    page:line { { ("  hit %s kill %s"):format(words.percent(odds.hit), words.percent(odds.kill)), "green" } }
  end
  addConditions(page, state, id, 2)
end

---@param page game.Page
---@param store talus.Store
---@param use fun(ability: table)
return function(page, store, use)
  local state = store:getState()
  local levels, most = state.world.entities[HERO].res, talus.world.selectors.stats(state, HERO).max
  page:meter(" Health", levels.health, most.health, levels.health * 3 <= most.health and "hurt" or "moss")
  page:meter(" Oil", levels.oil or 0, most.oil or 0, "amber")
  addConditions(page, state, HERO)
  addAbilities(page, state, use)
  local foes = Level.foes(state)
  if not foes[1] then return end
  page:gap()
  page:section "If you strike"
  for i = 1, math.min(#foes, MOST_FOES) do
    addFoe(page, store, foes[i].id)
  end
end
