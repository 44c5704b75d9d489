-- The yardstick for whole fights: the fight of content/skirmish.lua as a designer would write a
-- throwaway simulator for it. Mutable tables and math.random; no content, log, rollback or checks.
-- Usage: lua5.4 plain_skirmish.lua [TRIALS]. Prints the means, and microseconds of CPU a trial.
local random, floor, min, max = math.random, math.floor, math.min, math.max

local function modifier(score) return floor((score - 4) / 2) end

local function creature(base, level)
  local c = { base = base, conditions = {}, readyAt = {} }
  c.brawn, c.grace, c.craft = base.brawn or 4, base.grace or 4, base.craft or 4
  c.maxHealth = c.brawn + 4 * (base.level or level)
  c.maxBreath = max(1, 2 + modifier(c.craft))
  c.health, c.breath = c.maxHealth, c.maxBreath
  return c
end

local function evasion(c) return modifier(c.grace) - (c.conditions.tangled and 2 or 0) end
local function armour(c) return (c.base.armour or 0) + (c.conditions.braced and 1 or 0) end

local function damage(fight, source, target, amount, kind)
  if target.health == 0 then return end
  amount = min(target.health, max(0, floor(amount * (target.base.multipliers[kind] or 1))))
  target.health = target.health - amount
  if not source.base.isWarden then return end
  if target.health == 0 then fight.later[#fight.later + 1] = { breath = source } end
  if kind == "edge" and amount >= 8 then fight.later[#fight.later + 1] = { tangle = target } end
end

local function heal(c, amount)
  if c.health > 0 then c.health = min(c.maxHealth, c.health + amount) end
end

local STACKING = { smouldering = "refresh", stung = "stack", tangled = "extend", braced = "ignore" }
local ORDER = { "braced", "smouldering", "stung", "tangled" }

local function afflict(source, target, name, turns)
  if target.health == 0 or target.base.immune[name] then return end
  local old, stacking = target.conditions[name], STACKING[name]
  if not old or stacking == "refresh" then
    target.conditions[name] = { turns = turns, magnitude = 1, source = source }
  elseif stacking == "extend" then
    old.turns = old.turns + turns
  elseif stacking == "stack" then
    old.turns, old.magnitude, old.source = turns, old.magnitude + 1, source
  end
end

local ABILITIES = {
  hold_the_row = { cost = 2, reach = "allies", use = function(_, a, t) afflict(a, t, "braced", 3) end },
  lop = {
    attribute = "brawn",
    use = function(f, a, t) damage(f, a, t, random(8) + modifier(a.brawn) - armour(t), "edge") end,
  },
  windfall = {
    attribute = "grace",
    use = function(f, a, t)
      for _ = 1, 2 do
        damage(f, a, t, random(4) - armour(t), "impact")
      end
    end,
  },
  ember = {
    attribute = "craft",
    use = function(f, a, t)
      damage(f, a, t, random(4), "fire")
      if random() < 0.5 then afflict(a, t, "smouldering", 2) end
    end,
  },
  poultice = {
    cost = 2,
    cooldown = 2,
    when = function(t) return t.health <= t.maxHealth / 2 end,
    use = function(_, a, t)
      heal(t, random(6) + modifier(a.craft))
      t.conditions.stung = nil
    end,
  },
  flail = {
    attribute = "brawn",
    use = function(f, a, t) damage(f, a, t, random(4) + random(4) + modifier(a.brawn) - armour(t), "impact") end,
  },
  cast_twine = {
    cooldown = 4,
    reach = "enemies",
    when = function(t) return not t.conditions.tangled end,
    use = function(_, a, t)
      if random() < 0.6 then afflict(a, t, "tangled", 2) end
    end,
  },
  sting = {
    attribute = "brawn",
    use = function(f, a, t)
      damage(f, a, t, 1, "venom")
      afflict(a, t, "stung", 2)
    end,
  },
}

local NONE = {}
local PARTY = {
  {
    isWarden = true,
    brawn = 7,
    rank = 1,
    armour = 1,
    abilities = { "hold_the_row", "lop" },
    immune = NONE,
    multipliers = NONE,
  },
  { grace = 7, rank = 1, abilities = { "windfall" }, immune = NONE, multipliers = NONE },
  { craft = 8, rank = 0, abilities = { "poultice", "ember" }, immune = NONE, multipliers = NONE },
}
local SCARECROW = {
  level = 6,
  brawn = 8,
  grace = 2,
  rank = 1,
  restuffs = true,
  abilities = { "cast_twine", "flail" },
  immune = { stung = true },
  multipliers = { fire = 2, impact = 0.5 },
}
local WASP = {
  level = 1,
  brawn = 2,
  grace = 6,
  rank = 2,
  abilities = { "sting" },
  immune = { stung = true, tangled = true },
  multipliers = NONE,
}

local function standing(side)
  local list = {}
  for i = 1, #side do
    if side[i].health > 0 then list[#list + 1] = side[i] end
  end
  return list
end

local function weakest(side)
  local found
  for i = 1, #side do
    local c = side[i]
    if c.health > 0 and (not found or c.health < found.health) then found = c end
  end
  return found
end

local function use(fight, actor, name, target)
  local ability = ABILITIES[name]
  if not target or (ability.when and not ability.when(target)) then return false end
  if (actor.readyAt[name] or 0) > fight.turn or actor.breath < (ability.cost or 0) then return false end
  actor.breath = actor.breath - (ability.cost or 0)
  if ability.cooldown then actor.readyAt[name] = fight.turn + ability.cooldown end
  if ability.attribute then
    local bonus = modifier(actor[ability.attribute]) + actor.base.rank - evasion(target)
    if random(6) + random(6) + bonus < 8 then return true end
  end
  if not ability.reach then
    ability.use(fight, actor, target)
  else
    for _, each in ipairs(standing(fight.heroes)) do
      ability.use(fight, actor, each)
    end
  end
  return true
end

local function tick(fight, c)
  local conditions = c.conditions
  if conditions.smouldering then damage(fight, conditions.smouldering.source, c, random(3), "fire") end
  if conditions.stung then damage(fight, conditions.stung.source, c, conditions.stung.magnitude, "venom") end
  for _, name in ipairs(ORDER) do
    local condition = conditions[name]
    if condition then
      condition.turns = condition.turns - 1
      if condition.turns == 0 then conditions[name] = nil end
    end
  end
  if c.base.restuffs and not conditions.smouldering then heal(c, 1) end
end

local function round(fight)
  for _, hero in ipairs(standing(fight.heroes)) do
    for _, name in ipairs(hero.base.abilities) do
      if use(fight, hero, name, weakest(ABILITIES[name].attribute and fight.monsters or fight.heroes)) then break end
    end
  end
  for _, monster in ipairs(standing(fight.monsters)) do
    local targets = standing(fight.heroes)
    local target = targets[1] and targets[random(#targets)]
    for _, name in ipairs(monster.base.abilities) do
      if use(fight, monster, name, target) then break end
    end
  end
  fight.turn = fight.turn + 1
  for _, side in ipairs { fight.monsters, fight.heroes } do
    for _, c in ipairs(standing(side)) do
      tick(fight, c)
    end
  end
  for _, job in ipairs(fight.later) do
    if job.breath then job.breath.breath = min(job.breath.maxBreath, job.breath.breath + 1) end
    if job.tangle then afflict(nil, job.tangle, "tangled", 1) end
  end
  fight.later = {}
end

local function trial()
  local fight = { turn = 0, later = {}, heroes = {}, monsters = { creature(SCARECROW) } }
  for i, base in ipairs(PARTY) do
    fight.heroes[i] = creature(base, 2)
  end
  for i = 2, 4 do
    fight.monsters[i] = creature(WASP)
  end
  repeat
    round(fight)
  until not weakest(fight.heroes) or not weakest(fight.monsters) or fight.turn == 50
  return weakest(fight.heroes) and not weakest(fight.monsters), fight.turn
end

local trials, wins, rounds = tonumber(arg[1]) or 20000, 0, 0
math.randomseed(1)
local start = os.clock()
for _ = 1, trials do
  local won, turns = trial()
  wins, rounds = wins + (won and 1 or 0), rounds + turns
end
print(
  ("partyWins %.4f rounds %.3f microseconds %.1f"):format(
    wins / trials,
    rounds / trials,
    1e6 * (os.clock() - start) / trials
  )
)
