local game = require "spec.support.game"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local Skills = require "talus.rules.skills"

local function hashOf(initial) return support.store(initial):hash() end

--- A game that uses most of the core.
local function play(seed)
  local store, s = support.store({ map = talus.grid(5, 5, "."), bag = {}, score = 0 }, { seed = seed })
  local cup = talus.dice "4d6!kh3 - d100oe"
  for turn = 1, 200 do
    store:dispatch(function(dispatch)
      local x, y = talus.random.stream("map").int(1, 5), talus.random.int(1, 5)
      local item, roll = talus.random.weighted { { id = "salt", weight = 3 }, { id = "rake", weight = 0.5 } }, cup()
      dispatch(Skills.actions.taskCheck(
        { turn % 3 },
        support.edit(function()
          s.map:set(x, y, roll)
          s.score = s.score + roll / 7
          s.bag[item.id .. turn % 9] = item
        end)
      ))
      dispatch(talus.actions.after(x, { type = "wait", turn = turn }))
      dispatch(talus.actions.tick())
    end)
  end
  return store
end

return {
  ["one seed gives one hash, on every VM"] = function()
    lu.assertEquals(play(7):hash(), "592fb94f919975f2e6b6aff8305f2a41")
    lu.assertNotEquals(play(8):hash(), play(7):hash())
  end,

  ["a long game has one golden hash, of its save, its log as text and its odds"] = function()
    local store, seen = game.new { history = 5 }, {}
    for round = 1, 100 do
      game.play(store, talus.generator(round), 50):undo()
      local odds = store:odds(
        { type = "turn", stream = 1 },
        function(state) return state.box.a == nil end,
        { maxRuns = 20 }
      )
      seen[round] =
        { store:save(), support.texts(store), odds.p[true] or 0, talus.dice(round % 9 + 3 .. "d6kh3"):odds().mean }
    end
    lu.assertEquals(hashOf { talus.log.render("{{n}}", { n = 1 / 3 }), seen }, "55f2a049e143bc7ebfa717ee9055f671")
  end,

  ["equal states hash alike, whatever their history and their log"] = function()
    local store = support.store { b = 2 }
    for _, action in ipairs {
      support.set("z", { 1 }),
      support.set("a", 1.0),
      support.set("z", nil),
      talus.log.actions.add "x",
    } do
      store:dispatch(action)
    end
    lu.assertEquals(store:hash(), hashOf { a = 1, b = 2 })
  end,

  ["states that differ hash apart"] = function()
    local states = {
      {},
      { {} },
      { 0 },
      { false },
      { true },
      { "" },
      { "0" },
      { talus.null },
      { ["1"] = 0 },
      { 1, 2 },
      { 2, 1 },
      { a = "b" },
      { b = "a" },
      { { 1 }, { 2 } },
      { { 1, 2 }, {} },
      { talus.grid(1, 2) },
      { talus.grid(2, 1) },
      { { 0, 0 } },
    }
    local seen = {}
    for i, state in ipairs(states) do
      lu.assertNil(seen[hashOf(state)], "state " .. i)
      seen[hashOf(state)] = true
    end
  end,

  ["the hash follows the dice of every stream"] = function()
    local store = talus.createStore()
    local fresh = store:hash()
    store:dispatch(function() talus.random.stream("map").chance(1) end)
    lu.assertEquals(store:hash(), fresh)
    store:dispatch(function() talus.random.stream("map").int(1, 6) end)
    lu.assertNotEquals(store:hash(), fresh)
    lu.assertNotEquals(talus.createStore({ seed = 2 }):hash(), fresh)
  end,

  ["a number prints as the shortest decimal that reads back equal"] = function()
    local cases = {
      { 3.0, "3" },
      { -1 * tonumber "0.0", "0" },
      { 1e14, "100000000000000" },
      { 2 ^ 53, "9007199254740992" },
      { 0.1, "0.1" },
      { -1.5, "-1.5" },
      { 0.1 + 0.2, "0.30000000000000004" },
      { 1 / 3, "0.3333333333333333" },
      { 1e-6, "0.000001" },
      { 1.5e-7, "1.5e-7" },
      { 5e-324, "5e-324" },
      { 2 ^ -44, "5.684341886080802e-14" },
      { 1e20, "100000000000000000000" },
      { 1e21, "1e+21" },
      { -math.huge, "-inf" },
      { 0 / 0, "nan" },
    }
    for _, case in ipairs(cases) do
      lu.assertEquals(talus.formatNumber(case[1]), case[2])
    end
    local random = talus.generator "numbers"
    for _ = 1, 2000 do
      local number = random.int(1, 2 ^ 53) * 2 ^ random.int(-200, 0)
      lu.assertEquals(tonumber(talus.formatNumber(number)), number)
    end
  end,
}
