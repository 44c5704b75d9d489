local lu = require "luaunit"
local native = require "talus.native"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local null = talus.null
local RULES = { attributes = { { id = "brawn" }, { id = "wits" } } }

local function layer(name, monsters) return { [name] = { content = { monsters = monsters } } } end

local function base(monsters)
  local abilities = { { id = "bite" }, { id = "claw" }, { id = "howl" } }
  return { ["base.json"] = { rules = RULES, content = { abilities = abilities, monsters = monsters } } }
end

local GOBLIN = {
  id = "goblin",
  name = "Goblin",
  level = 2,
  attributes = { brawn = 3, wits = 4 },
  abilities = { "bite", "claw" },
  behaviour = { { use = "bite", priority = 1 }, { use = "claw" } },
}

local function patched(changes)
  changes.id, changes.patch = "goblin", true
  return talus.content.parse(base { GOBLIN }, layer("mod.json", { changes })):get("monsters", "goblin")
end

local function faultsOf(...)
  local ok, result = pcall(talus.content.parse, ...)
  local lines = {}
  for i, fault in ipairs(ok and result:warnings() or result.faults) do
    lines[i] = ("%s %s %s: %s; %s"):format(fault.file, fault.code, fault.path, fault.message, fault.hint or "")
  end
  return lines
end

local function hasFault(text, ...)
  local faults = faultsOf(...)
  lu.assertEquals(#faults, 1, table.concat(faults, "\n"))
  support.contains(faults[1], text)
end

--- Any JSON with no nulls, but for an overlay, whose members may be.
local function anyValue(random, depth, isOverlay)
  local kind = random.int(1, depth > 0 and 4 or 2)
  if kind == 1 then return random.int(0, 9) end
  if kind == 2 then return random.pick { "a", "b", true } end
  local object = { [random.pick { "p", "q" }] = random.int(0, 9) }
  for _ = 1, random.int(0, 3) do
    local isRemoval = isOverlay and depth == 3 and random.int(1, 4) == 1
    object[random.pick { "x", "y", "z" }] = isRemoval and null or anyValue(random, depth - 1, isOverlay)
  end
  return object
end

local function modelMerge(old, new)
  if type(old) ~= "table" or type(new) ~= "table" then return new end
  local merged = talus.toTable(old)
  for key, value in pairs(new) do
    merged[key] = value ~= null and modelMerge(old[key], value) or nil
  end
  return merged
end

return {
  ["an entry that extends another starts as a copy of it, wherever that is written"] = function()
    local chief = { id = "chief", extends = "goblin", level = 5, attributes = { brawn = 6 } }
    local pack = talus.content.parse(base { { id = "king", extends = "chief", name = "King" }, chief, GOBLIN })
    local king = pack:get("monsters", "king")
    lu.assertEquals({ king.id, king.name, king.level, king.abilities }, { "king", "King", 5, { "bite", "claw" } })
    lu.assertEquals({ king.attributes, king.extends }, { { brawn = 6, wits = 4 } })
    lu.assertEquals(pack:get("monsters", "goblin").attributes, GOBLIN.attributes)
    lu.assertEquals(pack:ids "monsters", { "king", "chief", "goblin" })
    lu.assertEquals(pack:idsWith("monsters", "abilities"), { "king", "chief", "goblin" })
  end,

  ["a patch changes only what it names, and null removes a field"] = function()
    local goblin = patched { level = null, attributes = { wits = null, brawn = 0 } }
    lu.assertEquals({ goblin.name, goblin.level, goblin.attributes }, { "Goblin", 1, { brawn = 0 } })
    lu.assertEquals(patched({ skills = { unknown = null } }).skills, {})
  end,

  ["a list is replaced by a list, and edited by an object"] = function()
    lu.assertEquals(patched({ abilities = { "howl" } }).abilities, { "howl" })
    lu.assertEquals(patched({ abilities = {} }).abilities, {})
    lu.assertEquals(patched({ abilities = { append = { "howl" } } }).abilities, { "bite", "claw", "howl" })
    lu.assertEquals(patched({ abilities = { prepend = { "howl" }, claw = null } }).abilities, { "howl", "bite" })
    lu.assertEquals(patched({ abilities = { ["0"] = "howl" } }).abilities, { "howl", "claw" })
    lu.assertEquals(patched({ abilities = { ["2"] = "howl" } }).abilities, { "bite", "claw", "howl" })
    lu.assertEquals(patched({ extra = { tags = { append = { "x" } }, gone = null } }).extra, { tags = { "x" } })
    local behaviour = patched({ behaviour = { ["0"] = null, ["1"] = { priority = 7 } } }).behaviour
    lu.assertEquals({ #behaviour, behaviour[1].use, behaviour[1].priority }, { 1, "claw", 7 })
    lu.assertEquals(patched({ conditionImmunities = { append = {} } }).conditionImmunities, {})
  end,

  ["a mod that changes an entry changes those that extend it"] = function()
    local pack = talus.content.parse(
      base { GOBLIN, { id = "chief", extends = "goblin", attributes = { brawn = 6 } } },
      layer("a.json", { { id = "goblin", patch = true, attributes = { brawn = 1, wits = 9 } } }),
      layer("b.json", { { id = "chief", patch = true, level = 8 } })
    )
    local chief = pack:get("monsters", "chief")
    lu.assertEquals({ chief.level, chief.attributes }, { 8, { brawn = 6, wits = 9 } })
  end,

  ["a patch may be in the same pack as its entry, in a file before or after it, but only one may"] = function()
    local files = base { GOBLIN }
    files["a.json"] = { content = { monsters = { { id = "goblin", patch = true, level = 9 } } } }
    lu.assertEquals(talus.content.parse(files):get("monsters", "goblin").level, 9)
    files["z.json"] = files["a.json"]
    hasFault('z.json repeated_id content.monsters.0.id: the monster "goblin" is repeated', files)
  end,

  ["patched effects and rules play, and an error in them names the file that they are written in"] = function()
    local hurt = { damage = { target = world.TARGET, amount = 1 } }
    local broken = { damage = { target = world.TARGET, amount = { ref = "flags.missing" } } }
    local sample = { ["a.json"] = require("spec.support.shell").read(world.SAMPLE) }
    local function packWith(effect)
      return talus.content.parse(
        sample,
        { ["b.json"] = { content = { traps = { { id = "t", onTrigger = { hurt, effect } } } } } },
        { ["c.json"] = { content = { traps = { { id = "t", patch = true, onTrigger = { append = { hurt } } } } } } }
      )
    end
    local function spring(pack)
      local store, state = world.new(nil, { content = pack })
      store:dispatch(talus.dsl.actions.run(pack:get("traps", "t").onTrigger, { actor = "ada", target = "crab" }))
      return state.world.entities.crab.res.hp
    end
    lu.assertEquals(spring(packWith(hurt)), 10 - 3)
    local _, err = pcall(spring, packWith(broken))
    lu.assertStrMatches(err.message, "b%.json:.*at content%.traps%.0%.onTrigger%.1%.damage%.amount.*")
  end,

  ["a cycle of extends is one fault, with its path"] = function()
    local ring = { { id = "a", extends = "b" }, { id = "b", extends = "c" }, { id = "c", extends = "a" } }
    ring[4] = { id = "d", extends = "a" }
    hasFault('content.monsters.0.extends: "extends" forms a cycle: a > b > c > a', base(ring))
    hasFault('cycle: a > a; to change an entry that exists, write "patch": true', base { { id = "a", extends = "a" } })
    local mod = layer("mod.json", { { id = "a", patch = true } })
    hasFault("cycle: a > b > a", base { { id = "a", extends = "b" }, { id = "b", extends = "a" } }, mod)
  end,

  ["a chain as long as the pack takes no stack, and a cycle that long has a short message"] = function()
    local chain = {}
    for i = 1, 20000 do
      chain[i] = { id = "m" .. i, extends = "m" .. i % 20000 + 1 }
    end
    hasFault("cycle: m1 > ... > m19994 > m19995", base(chain))
    chain[20000] = { id = "m20000", level = 7 }
    lu.assertEquals(talus.content.parse(base(chain)):get("monsters", "m1").level, 7)
  end,

  ["each misuse of extends and patch says how to mend it"] = function()
    for fault, entry in
      talus.pairs {
        ['unknown_id content.monsters.0.extends: there is no monster "gobln"; did you mean "goblin"?'] = {
          id = "a",
          extends = "gobln",
        },
        ['there is no monster "gobln" to patch; did you mean "goblin"?'] = { id = "gobln", patch = true },
        ['a patch needs "id"'] = { patch = true },
        ['a monster needs "id"'] = { extends = "goblin" },
        ['this null removes nothing: the entry has no "levle"'] = { id = "goblin", patch = true, levle = null },
        ['has no item "3"'] = { id = "a", extends = "goblin", abilities = { ["3"] = "howl", ["0"] = "howl" } },
        ['"patch" must be true or false, not "yes"'] = { id = "goblin", patch = "yes" },
        ['"extends" must be an id, not a list'] = { id = "a", extends = { "goblin" } },
        ['both "patch" and "extends"'] = { id = "goblin", patch = true, extends = "goblin" },
        ['"extend" is not a field of a monster; did you mean "extends"?'] = { id = "a", extend = "goblin" },
        ['has no item "add"; change a list with "append"'] = { id = "a", extends = "goblin", abilities = { add = {} } },
        ['has no item "2"'] = { id = "a", extends = "goblin", abilities = { ["2"] = null } },
        ['"append" must be a list'] = { id = "a", extends = "goblin", abilities = { append = "howl" } },
        ["name the same item"] = { id = "a", extends = "goblin", abilities = { bite = null, ["0"] = null } },
        ["mod.json unknown_id content.monsters.0.abilities.append.0"] = {
          id = "a",
          extends = "goblin",
          abilities = { append = { "spit" } },
        },
      }
    do
      hasFault(fault, base { GOBLIN }, layer("mod.json", { entry }))
    end
  end,

  ["a fault that many entries inherit is listed once, where it is written"] = function()
    local family = { { id = "b", extends = "a" }, { id = "c", extends = "b" }, { id = "a", level = "high" } }
    hasFault("content.monsters.2.level", base(family))
  end,

  ["a whole replacement that drops fields is warned of, unless it says that it is meant"] = function()
    local function replacement(entry) return base { GOBLIN }, layer("mod.json", { entry }) end
    hasFault(
      'mod.json dropped_fields content.monsters.0.id: this replaces the monster "goblin" whole, and so drops its '
        .. "abilities, attributes.wits, behaviour; ",
      replacement { id = "goblin", name = "G", level = null, attributes = { brawn = 1 } }
    )
    lu.assertEquals(faultsOf(replacement { id = "goblin", patch = false }), {})
    lu.assertEquals(faultsOf(replacement(GOBLIN)), {})
    lu.assertNil(talus.content.parse(replacement { id = "goblin", patch = false }):get("monsters", "goblin").name)
  end,

  ["a game's own field keeps the name extends or patch, and a part of a default can be changed"] = function()
    local fields = {
      { name = "patch", type = "string" },
      { name = "tags", type = "list", of = "string", default = { "plain" } },
    }
    local dialect = talus.dsl.extend { sections = { fields = { fields = fields } } }
    local function plot(entry) return { p = { content = { fields = { entry } } } } end
    local pack = dialect.content.parse(
      plot { id = "a", patch = "cabbages" },
      plot { id = "a", ["talus:patch"] = true, tags = { append = { "muddy" } } }
    )
    lu.assertEquals(pack:get("fields", "a"), { id = "a", patch = "cabbages", tags = { "plain", "muddy" } })
  end,

  ["a merged entry has the fingerprint of the same entry written whole"] = function()
    local function saved(...) return talus.createStore({ content = talus.content.parse(...) }):save() end
    local whole = talus.toTable(GOBLIN)
    whole.level, whole.abilities = 3, { "bite", "claw", "howl" }
    local mod = layer("mod.json", { { id = "goblin", patch = true, level = 3, abilities = { append = { "howl" } } } })
    lu.assertEquals(saved(base { GOBLIN }, mod), saved(base { whole }))
    lu.assertNotEquals(saved(base { GOBLIN }), saved(base { whole }))
  end,

  ["each field is traced to the file and the entry that it is written in"] = function()
    local pack = talus.content.parse(
      base { { id = "goblin", level = 2, attributes = { brawn = 3, wits = 4 } } },
      layer("mod.json", { { id = "chief", extends = "goblin", attributes = { wits = 5 } } })
    )
    lu.assertEquals(native.originsOf(pack, "content.monsters", "chief"), {
      { path = "attributes.brawn", file = "base.json", id = "goblin" },
      { path = "attributes.wits", file = "mod.json", id = "chief" },
      { path = "id", file = "mod.json", id = "chief" },
      { path = "level", file = "base.json", id = "goblin" },
    })
  end,

  ["any run of patches merges as a simple model does"] = function()
    for seed = 1, 200 do
      local random = talus.generator(seed)
      local expected = { p = 0, x = anyValue(random, 2) }
      local layers = { base { { id = "a", extra = expected } } }
      for i = 2, random.int(2, 5) do
        local change = anyValue(random, 3, true)
        change = type(change) == "table" and change or { y = change }
        layers[i], expected =
          layer("mod.json", { { id = "a", patch = true, extra = change } }), modelMerge(expected, change)
      end
      local pack = talus.content.parse((rawget(table, "unpack") or rawget(_G, "unpack"))(layers))
      lu.assertEquals(pack:get("monsters", "a").extra, expected, "seed " .. seed)
    end
  end,
}
