local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local edit, set, refuses = support.edit, support.set, support.refuses

local function keysOf(view)
  local keys = {}
  for key in talus.pairs(view) do
    keys[#keys + 1] = key
  end
  return keys
end

return {
  ["every kind of value reads back as it was stored"] = function()
    local values = { true, false, 0, -1.5, 2 ^ 53, -2 ^ 53, 5e-324, "", "a\0b", "\255\254", talus.null, { { x = 1 } } }
    local _, s = support.store(values)
    lu.assertEquals(talus.toTable(s), values)
  end,

  ["a whole number reads back as an integer, and negative zero as zero"] = function()
    local _, s = support.store { half = 6 / 2, zero = -1 * tonumber "0.0" }
    lu.assertEquals(tostring(s.half), "3")
    lu.assertEquals(1 / s.zero, math.huge)
  end,

  ['the keys 1 and "1" differ, and 1.0 is 1'] = function()
    local _, s = support.store { [1] = "number", ["1"] = "string", [1000000] = "far" }
    lu.assertEquals({ s[1], s["1"], s[1.0], s[1000000] }, { "number", "string", "number", "far" })
  end,

  ["reading with what can't be a key gives nil"] = function()
    local _, s = support.store { 1 }
    lu.assertEquals({ s[true], s[1.5], s[{}], s[nil], s[0 / 0], s[("x"):rep(500)] }, {})
  end,

  ["an unstorable value is refused with its path and line"] = function()
    local cycle = { list = {} }
    cycle.list[1] = cycle
    local cases = {
      { { list = { 1, print } }, "state.s.x.list[2]", "a function" },
      { { ["two words"] = io.stdout }, 'state.s.x["two words"]', "a userdata" },
      { { co = coroutine.create(function() end) }, "state.s.x.co", "a thread" },
      { { o = setmetatable({}, {}) }, "state.s.x.o", "metatable" },
      { { t = talus.thunk("t", print) }, "state.s.x.t", "a thunk" },
      { { [{}] = 1 }, "state.s.x", "a table can't be a key" },
      { { [1.5] = 1 }, "state.s.x", "1.5 can't be a key" },
      { { [true] = 1 }, "state.s.x", "true can't be a key" },
      { cycle, "state.s.x.list[1]", "cycle" },
      { 0 / 0, "state.s.x", "NaN" },
      { -math.huge, "state.s.x", "infinity" },
      { 2 ^ 53 + 2, "state.s.x", "2^53" },
      { 1e300, "state.s.x", "2^53" },
    }
    if rawget(math, "type") then cases[#cases + 1] = { 9007199254740993, "state.s.x", "2^53" } end
    for _, case in ipairs(cases) do
      local store = support.store { x = 1 }
      local line = support.here(2)
      local action = edit(function(s)
        s.y, s.x = 2, case[1]
      end)
      local err = refuses(store, action, "invalid_value", case[3])
      lu.assertEquals({ err.path, err.where }, { case[2], line })
    end
  end,

  ["of several faults, the first in key order is named"] = function()
    local value = {}
    for i = 1, 200 do
      value["k" .. i] = { ["in" .. i] = print, ["z" .. i] = 0 / 0 }
    end
    lu.assertEquals(refuses(support.store {}, set("x", value), "invalid_value", "function").path, "state.s.x.k1.in1")
  end,

  ["a web of cycles is refused at once"] = function()
    local nodes = {}
    for i = 1, 40 do
      nodes[i] = {}
    end
    for _, node in ipairs(nodes) do
      for i, other in ipairs(nodes) do
        node["to" .. i] = other ~= node and other or nil
      end
    end
    lu.assertEquals(refuses(support.store {}, set("x", nodes), "invalid_value", "cycle").path, "state.s.x[1].to10.to1")
  end,

  ["an unstorable first state is refused with its path"] = function()
    local err = support.raises("invalid_value", "function", support.store, { hooks = { print } })
    lu.assertEquals(err.path, "state.s.hooks[1]")
  end,

  ["a plain table is copied in, once for each place"] = function()
    local store, s = support.store {}
    local item = { n = 1 }
    store:dispatch(set("both", { item, item }))
    item.n = 2
    store:dispatch(edit(function() s.both[1].n = 3 end))
    lu.assertEquals(talus.toTable(s.both), { { n = 3 }, { n = 1 } })
  end,

  ["a view is live, and the same node gives the same view"] = function()
    local store, s = support.store { hero = { hp = 3 } }
    local hero = s.hero
    store:dispatch(edit(function(draft) draft.hero.hp = 2 end))
    support.collect()
    lu.assertEquals(hero.hp, 2)
    lu.assertTrue(rawequal(hero, store:getState().s.hero))
    lu.assertEquals(tostring(hero), "view of state.s.hero")
  end,

  ["a write outside its reducer raises with the path"] = function()
    local other = { name = "other", on = { poke = function(_, action) action.view.hp = 0 end } }
    local store, s = support.store({ hero = { hp = 3 } }, { slices = { other } })
    local function write() s.hero.hp = 0 end
    lu.assertEquals(support.raises("read_only", "only by its slice's reducer", write).path, "state.s.hero.hp")
    lu.assertEquals(refuses(store, write, "read_only", "dispatch an action").path, "state.s.hero.hp")
    refuses(store, { type = "poke", view = s.hero }, "read_only", "only its own slice")
    refuses(store, edit(function() store:getState().clock.turn = 9 end), "read_only", "state.clock.turn")
    refuses(store, edit(function() store:getState().new = {} end), "read_only", "state.new")
    refuses(support.store {}, edit(write), "read_only", "state.s.hero.hp")
  end,

  ["moved nodes keep their views"] = function()
    local store, s = support.store { list = { { n = 3 }, { n = 1 }, { n = 2 } }, bag = {} }
    local three, one, two = s.list[1], s.list[2], s.list[3]
    store:dispatch(edit(function()
      talus.sort(s.list, function(a, b) return a.n < b.n end)
      local taken = talus.remove(s.list, 1)
      taken.n = 10
      s.bag.held = { item = taken }
    end))
    lu.assertTrue(s.bag.held.item == one and s.list[1] == two and s.list[2] == three)
    store:dispatch(edit(function() one.n = 11 end))
    lu.assertEquals(talus.toTable(s), { list = { { n = 2 }, { n = 3 } }, bag = { held = { item = { n = 11 } } } })
  end,

  ["a node in two places is one until the reducer returns, and then the original keeps it"] = function()
    local store, s = support.store { z = { n = 1 } }
    local original = s.z
    store:dispatch(edit(function()
      s.a = s.z
      s.a.n = 2
      lu.assertTrue(s.a == s.z)
    end))
    store:dispatch(edit(function() s.a.n = 3 end))
    lu.assertTrue(s.z == original)
    lu.assertEquals(talus.toTable(s), { a = { n = 3 }, z = { n = 2 } })
  end,

  ["a node that has left its place stays in the first that it was put, by key within one table"] = function()
    local store, s = support.store { gem = {} }
    local gem, places = s.gem, {}
    for i = 1, 100 do
      places["k" .. i] = gem
    end
    store:dispatch(edit(function()
      s.gem = nil
      s.z = places
      s.a = gem
    end))
    lu.assertEquals(tostring(gem), "view of state.s.z.k1")
  end,

  ["nodes keep their views when each is moved into the next"] = function()
    local store, s = support.store { { kept = {} }, {}, {} }
    local first, second, third, kept = s[1], s[2], s[3], s[1].kept
    store:dispatch(edit(function()
      s.copy = kept
      second.first = first
      third.second = second
      s.third = third
      s[1], s[2], s[3] = nil, nil, nil
    end))
    lu.assertEquals(tostring(kept), "view of state.s.third.second.first.kept")
  end,

  ["a node from another slice or store is copied"] = function()
    local _, foreign = support.store { n = 1 }
    local store, s = support.store({}, { slices = { { name = "other", initial = { n = 2 } } } })
    store:dispatch(edit(function()
      s.a, s.b = foreign, store:getState().other
      s.a.n, s.b.n = 8, 9
    end))
    lu.assertEquals({ foreign.n, store:getState().other.n, s.a.n, s.b.n }, { 1, 2, 8, 9 })
  end,

  ["a node can't be moved into itself"] = function()
    local store, s = support.store { a = { b = {} }, c = {} }
    refuses(store, edit(function() s.a.b.loop = s.a end), "invalid_value", "cycle")
    refuses(store, edit(function() s.a.all = { s } end), "invalid_value", "cycle")
    refuses(
      store,
      edit(function()
        s.c.a = s.a
        s.a.b.c = s.c
      end),
      "invalid_value",
      "cycle"
    )
  end,

  ["a view of a removed node keeps its last value, and can't be written"] = function()
    local store, s = support.store { box = { gem = { worth = 1 } } }
    local box, gem = s.box, s.box.gem
    store:dispatch(edit(function()
      s.gem, s.box = gem, nil
    end))
    store:dispatch(edit(function() gem.worth = 2 end))
    support.collect()
    lu.assertEquals({ box.gem.worth, s.gem.worth }, { 1, 2 })
    refuses(store, edit(function() box.gem = nil end), "read_only", "no longer in the state")
  end,

  ["iteration goes by whole numbers ascending, then strings by bytes"] = function()
    local order = { -5, 0, 2, 10, 1000000, "", "10", "2", "B", "a", "a\0", "ab", "\200" }
    local store, s = support.store {}
    for i = #order, 1, -1 do
      store:dispatch(set(order[i], true))
      lu.assertEquals(keysOf(s)[1], order[i])
    end
    lu.assertEquals(keysOf(s), order)
  end,

  ["clearing the current key during iteration is safe"] = function()
    local items = {}
    for i = 1, 500 do
      items["k" .. i] = i
    end
    local store, s = support.store(items)
    local sum = 0
    store:dispatch(edit(function()
      for key, value in talus.pairs(s) do
        s[key], sum = nil, sum + value
      end
    end))
    lu.assertEquals({ sum, keysOf(s) }, { 500 * 501 / 2, {} })
  end,

  ["each step of an iteration gives the next key there is, whatever is added and cleared"] = function()
    local random = talus.generator "iteration"
    local store, s = support.store {}
    local step, present = talus.pairs(s), {}
    store:dispatch(edit(function()
      for round = 1, 20000 do
        local key = random.int(1, 300)
        present[key] = random.chance(round % 4000 < 2000 and 0.8 or 0.05) or nil
        s[key] = present[key]
        local after = random.chance(0.7) and random.int(1, 300) or nil
        local expected = (after or 0) + 1
        while expected <= 300 and not present[expected] do
          expected = expected + 1
        end
        assert((step(s, after) or 301) == expected, round)
      end
    end))
  end,

  ["the length counts the keys that run from 1"] = function()
    local store, s = support.store { 1, 2, 3, [5] = 5 }
    lu.assertEquals(#s, 3)
    store:dispatch(set(4, 4))
    lu.assertEquals(#s, 5)
    store:dispatch(set(2, nil))
    lu.assertEquals(#s, 1)
  end,

  ["stock functions read a view or raise, and never see an empty table"] = function()
    local store, s = support.store { 3, 1, 2 }
    for _, iterate in ipairs { pairs, ipairs } do
      local sum = 0
      local ok = pcall(function()
        for _, n in iterate(s) do
          sum = sum + n
        end
      end)
      lu.assertEquals({ ok, sum }, _VERSION ~= "Lua 5.1" and { true, 6 } or { ok, ok and 6 or 0 })
    end
    lu.assertError(next, s)
    if _VERSION == "Lua 5.1" then return end
    store:dispatch(edit(function()
      table.sort(s)
      table.insert(s, table.remove(s, 1))
    end))
    lu.assertEquals(table.concat(s, ","), "2,3,1")
  end,
}
