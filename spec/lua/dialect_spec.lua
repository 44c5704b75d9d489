local lu = require "luaunit"
local native = require "talus.native"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, extend, run = talus.dsl.build, talus.dsl.extend, talus.dsl.actions.run

local function withEffect(intents, fields) return extend { effects = { own = { fields = fields, intents = intents } } } end

local SPELLS = {
  sections = {
    ["magic.spells"] = {
      noun = "spell",
      fields = {
        { name = "school", type = "enum", values = { "ice", "ash" }, default = "ice" },
        { name = "focus", type = "id", section = "items" },
        { name = "onCast", type = "effects", binds = { "actor", "power" } },
      },
    },
    ["magic.source"] = { setting = "string" },
    monsters = { fields = { { name = "spells", type = "list", of = { type = "id", section = "spells" } } } },
  },
}

return {
  ["build makes the same tables"] = function()
    lu.assertEquals(B.if_(B.not_(B.in_(nil, B.list(1))), {}, { B.learnLore { entry = "e" } }), {
      ["if"] = {
        when = { ["not"] = { ["in"] = { talus.null, { list = { 1 } } } } },
        ["then"] = {},
        ["else"] = { { learnLore = { entry = "e" } } },
      },
    })
    lu.assertEquals(B.ref("a", false), { ref = "a", ["else"] = false })
  end,

  ["build names every keyword with an underscore, and only so"] = function()
    local build = extend({ effects = { ["break"] = { intents = function() end } } }).build
    lu.assertEquals(build.break_ { item = "pot" }, { ["break"] = { item = "pot" } })
    lu.assertNil(build["break"] or build["if"])
  end,

  ["a game's effect gets its checked arguments and the state, and gives intents"] = function()
    local action = talus.log.actions.add "sipped"
    local dialect = withEffect(
      function(args, state)
        return {
          world.hurt(args.target, state.world.entities[args.target].res.hp * args.share),
          { op = "dispatch", action = action },
        }
      end,
      {
        { name = "target", type = "entity", required = true },
        { name = "share", type = "number", max = 1, default = 0.5 },
      }
    )
    local store, state = world.new()
    local program = dialect.effects { dialect.build.own { target = world.TARGET } }
    lu.assertEquals(
      program:evaluate({ target = "crab" }, state),
      { world.hurt("crab", 5), { op = "dispatch", action = action } }
    )
    store:dispatch(run(program, { target = "crab" }))
    lu.assertEquals(support.texts(store), { "Brine Crab takes 5 damage", "sipped" })
    lu.assertEquals(world.events(store, run(program, { target = "ghost" }))[1][2].reason, "unknown entity")
    support.raises("invalid_content", "1 or less", dialect.effects, { { own = { target = "x", share = 2 } } })
  end,

  ["a predicate that is left out takes its default, and ids within are checked"] = function()
    local seen
    local dialect = withEffect(function(args) seen = args end, {
      { name = "crit", type = "predicate", default = false },
      { name = "bag", type = "map", keys = { type = "id", section = "items" }, of = "number" },
    })
    local store = world.new()
    store:dispatch(run(dialect.effects { { own = {} } }))
    lu.assertEquals(seen, { crit = false })
    local misspelt = { { own = { bag = { slat = 1 } } } }
    lu.assertEquals(world.events(store, run(dialect.effects(misspelt)))[1][2].id, "slat")
    support.contains(
      world.faults({ content = { traps = { { id = "t", onTrigger = misspelt } } } }, dialect)[1],
      '"salt"'
    )
  end,

  ["nothing is registered globally, and a pack can't dispatch"] = function()
    withEffect(function() end)
    support.raises("invalid_content", "not a valid effect", talus.dsl.effects, { { own = {} } })
    support.raises("invalid_content", "not a valid effect", talus.dsl.effects, { { dispatch = { action = {} } } })
  end,

  ["its intents can only look, and their faults point at the effect"] = function()
    local store = world.new()
    for _, case in ipairs {
      { function() talus.random.int(1, 2) end, "not_allowed", "can't roll" },
      { function() store:dispatch(talus.actions.tick()) end, "not_allowed", "can't dispatch" },
      { function() error "oops" end, "rule_error", "effect own" },
      { function() return { { op = "own" } } end, "program_error", "(at 0.own)" },
      { function() return 3 end, "program_error", "must be a list" },
    } do
      support.refuses(store, run(withEffect(case[1]).effects { { own = {} } }), case[2], case[3])
    end
  end,

  ["an effect that evaluates itself meets the nesting limit"] = function()
    local program
    program = withEffect(function() return program:evaluate() end).effects { { own = {} } }
    support.raises("limit_exceeded", "nested", program.evaluate, program)
  end,

  ["a game's sections are checked and compiled as the built-in ones are"] = function()
    local dialect = extend(SPELLS).extend { paths = { root = { "weather" } } }
    local spell =
      { id = "frost", onCast = { B.adjustCurrency { amount = B.add(B.ref "power", B.ref("weather.cold", 1)) } } }
    local pack = world.pack({
      magic = { spells = { spell }, source = "moon" },
      content = { monsters = { { id = "m", spells = { "frost" } } } },
    }, dialect)
    lu.assertEquals({ pack:get("spells", "frost").school, pack:find "source", pack:warnings() }, { "ice", "moon", {} })
    lu.assertEquals(pack:get("spells", "frost").onCast:evaluate({ power = 2 })[1].amount, 3)
    lu.assertEquals(world.faults({ magic = { spells = { { id = "s", focus = "rak" } } } }, dialect), {
      'magic.spells.0.focus: there is no item "rak"; did you mean "rake"?',
    })
  end,

  ["an added field goes last, or after the one that it names"] = function()
    local function added(field)
      local dialect = extend { sections = { ["content.items"] = { fields = { field } } } }
      local fault = world.faults({ content = { items = { { id = "i", zzzzzz = 1 } } } }, dialect)[1]
      return fault:match "(%w+), heft" or fault:match "(%w+) or heft" or fault:match "(%w+) and heft"
    end
    lu.assertEquals(added { name = "heft", type = "number", after = "slot" }, "slot")
    lu.assertNotEquals(added { name = "heft", type = "number" }, "slot")
  end,

  ["a field added to an action of the world is checked, and reaches the slices"] = function()
    local dialect = extend { actions = { ["world/spawn"] = { fields = { { name = "hunger", type = "whole" } } } } }
    local function spawned(state, action) state[action.id] = action.hunger end
    local slice = talus.slice { name = "hunger", on = { ["world/spawn"] = spawned } }
    local store = talus.createStore { content = world.pack(nil, dialect), slices = { slice } }
    store:dispatch(talus.world.actions.spawn { id = "ada", hunger = 3 })
    lu.assertEquals(store:getState().hunger.ada, 3)
    support.refuses(store, talus.world.actions.spawn { id = "bo", hunger = "lots" }, "invalid_action", "hunger")
  end,

  ["a rule that waits for a misspelt event gets a warning"] = function()
    local function waitingFor(event)
      local item = { id = "i", procs = { { on = event, ["then"] = { B.adjustCurrency { amount = 1 } } } } }
      return world.faults({ content = { items = { item } } }, extend { events = { "hunger/starved" } })
    end
    lu.assertEquals({ waitingFor "hunger/starved", waitingFor "hunger/fed" }, { {}, {} })
    support.contains(waitingFor("hunger/straved")[1], 'did you mean "hunger/starved"?')
    support.contains(waitingFor("abilities/usd")[1], 'did you mean "abilities/used"?')
  end,

  ["a bad declaration says where"] = function()
    local function section(...) return { sections = { spells = { fields = { ... } } } } end
    local loop, many = { name = "f", type = "list" }, {}
    loop.of = loop
    for i = 1, 61 do
      many[i] = { name = "f" .. i, type = "any" }
    end
    for text, extension in pairs {
      ['did you mean "number"?'] = section { name = "f", type = "nubmer" },
      ['did you mean "items"?'] = section { name = "f", type = "id", section = "itmes" },
      ["does not fit"] = section { name = "f", type = "number", default = "lots" },
      ["no value could fit"] = section { name = "f", type = "enum", values = {} },
      ["needs a name"] = section { type = "number" },
      ["is repeated"] = section { name = "id", type = "number" },
      ["16 deep"] = section(loop),
      ["only 64"] = { sections = { spells = { fields = many } } },
      ["already an effect"] = { effects = { heal = { intents = print } } },
      ["can't have the type"] = {
        effects = { own = { intents = print, fields = { { name = "f", type = "rule" } } } },
      },
      ["to come after"] = section { name = "f", type = "any", after = "g" },
      ["there is no section"] = { paths = { root = { { name = "weather", section = "skies" } } } },
      ["two sentences"] = { paths = { root = { { name = "weather", exists = { "it rains" } } } } },
      ["built in"] = { paths = { root = { "purse" } } },
    } do
      support.raises("invalid_declaration", text, extend, extension)
    end
    support.raises("invalid_argument", "intents must be a function", extend, { effects = { own = {} } })
  end,

  ["a store whose effects refer to it is still collected"] = function()
    local function play()
      local store
      local dialect = withEffect(function() return store and nil end)
      store = world.new(nil, { content = world.pack(nil, dialect) })
      store:dispatch(run(dialect.effects { { own = {} } }))
    end
    local function bytesAfter(times)
      for _ = 1, times do
        play()
      end
      support.collect()
      return native.heapBytes()
    end
    lu.assertEquals(bytesAfter(1), bytesAfter(5))
  end,

  ["every operator's builder is described for editors"] = function()
    local source = require("spec.support.shell").read "lua/talus/dsl/build.lua"
    for _, operator in ipairs(require("talus.native").operators()) do
      local name = B[operator.name] and operator.name or operator.name .. "_"
      lu.assertNotNil(source:find("---@field " .. name .. " function", 1, true), "build.lua has no @field " .. name)
    end
  end,

  ["a game's effect keeps its builder if a later operator has its name"] = function()
    for _, name in ipairs { "away", "call", "choose", "distance", "object", "sees", "select", "terrain", "toward" } do
      local own = extend {
        effects = { { name = name, fields = { { name = "by", type = "number" } }, intents = function() return {} end } },
      }
      lu.assertEquals(own.build[name] { by = 2 }, { [name] = { by = 2 } })
    end
  end,
}
