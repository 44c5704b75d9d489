local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

--- Runs `change` on a plain list and on a view, and checks both.
local function onBoth(list, change, expected)
  local store, view = support.store(list)
  store:dispatch(support.edit(change))
  change(list)
  lu.assertEquals(talus.toTable(view), expected)
  lu.assertEquals(list, expected)
end

return {
  ["insert and remove work as the stock ones do"] = function()
    onBoth({ "a", "c" }, function(list)
      talus.insert(list, "d")
      talus.insert(list, 2, false)
      talus.insert(list, 5, { "e" })
      lu.assertEquals(talus.remove(list, 1), "a")
      talus.insert(list, 1, talus.remove(list))
      lu.assertNil(talus.remove(list, 5))
    end, { { "e" }, false, "c", "d" })
    lu.assertNil(talus.remove {})
  end,

  ["a refused insert moves nothing"] = function()
    local store, list = support.store { 1, 2 }
    store:dispatch(support.edit(function()
      support.raises("invalid_value", "function", talus.insert, list, 1, print)
      support.raises("invalid_argument", "from 1 to 3", talus.insert, list, 4, "x")
      support.raises("invalid_argument", "not nil", talus.insert, list, nil)
      support.raises("invalid_argument", "from 1 to 2", talus.remove, list, 0)
    end))
    lu.assertEquals(talus.toTable(list), { 1, 2 })
  end,

  ["pluck gives what reading each item would, from a table or a view"] = function()
    local random, KEYS = talus.generator "pluck", { "a", "b", 1, 2, "1" }
    local function tree(depth)
      if depth == 0 or random.chance(0.2) then return random.pick { 0, 1.5, false, "a", talus.null } end
      local node = {}
      for _ = 1, random.int(0, 6) do
        node[random.pick(KEYS)] = tree(depth - 1)
      end
      return node
    end
    for _ = 1, 200 do
      local items, first, second =
        { tree(3), tree(3), x = tree(3), [7] = tree(3) }, random.pick(KEYS), random.pick(KEYS)
      local _, view = support.store(items)
      local expected = {}
      for key, item in pairs(items) do
        if type(item) == "table" and type(item[first]) == "table" then expected[key] = item[first][second] end
      end
      for _, source in ipairs { items, view, talus.pluck(view) } do
        lu.assertEquals(talus.toTable(talus.pluck(source, first, second)), expected)
      end
    end
  end,

  ["pluck refuses what is no key, costs steps, and is seen by a selector"] = function()
    local things = {}
    for i = 1, 100 do
      things[i] = { hp = i }
    end
    local store, view = support.store(things, { limits = { steps = 1000 } })
    for _, source in ipairs { things, view } do
      support.raises("invalid_argument", "a string or a whole number, not nil", talus.pluck, source, nil, "hp")
      support.raises("invalid_argument", "a string or a whole number, not 1.5", talus.pluck, source, 1.5)
      support.refuses(store, function()
        for _ = 1, 11 do
          talus.pluck(source, "hp")
        end
      end, "limit_exceeded", "steps")
    end
    local runs = 0
    local total = talus.createSelector(function(list)
      runs = runs + 1
      return talus.sum(talus.pluck(list, "hp"))
    end)
    for _, case in ipairs {
      { function(list) list[1].name = "Ada" end, 5050, 1 },
      { function(list) list[1].name = "Bo" end, 5050, 1 },
      { function(list) list[1].hp = 2 end, 5051, 2 },
      { function(list) list[1] = { hp = 3 } end, 5052, 3 },
      { function(list) list[101] = { hp = 8 } end, 5060, 4 },
    } do
      store:dispatch(support.edit(case[1]))
      lu.assertEquals({ total(view), runs }, { case[2], case[3] })
    end
  end,

  ["sort is stable"] = function()
    local random = talus.generator "sort"
    for length = 0, 40 do
      local list = {}
      for i = 1, length do
        list[i] = { rank = random.int(1, 5), was = i }
      end
      local expected = talus.toTable(list)
      table.sort(expected, function(a, b) return a.rank * 100 + a.was < b.rank * 100 + b.was end)
      onBoth(list, function(items)
        talus.sort(items, function(a, b) return a.rank < b.rank end)
      end, expected)
    end
  end,

  ["sort goes by bytes, and refuses what has no order"] = function()
    onBoth({ "b", "\200", "B", "a" }, function(list) talus.sort(list) end, { "B", "a", "b", "\200" })
    support.raises("invalid_argument", "can't compare", talus.sort, { 1, "2" })
  end,

  ["pairs has one order for plain tables too"] = function()
    local source, seen = { b = 1, a = 2, [10] = 3, [2] = 4, [1.5] = 5, c = 6 }, {}
    for key, value in talus.pairs(source) do
      seen[#seen + 1] = (type(key) == "number" and talus.formatNumber(key) or key) .. "=" .. value
      source.b = nil
    end
    lu.assertEquals(seen, { "1.5=5", "2=4", "10=3", "a=2", "c=6" })
    support.raises("invalid_argument", "have an order", talus.pairs, { [{}] = 1 })
    support.raises("invalid_argument", "not nil", talus.pairs, nil)
  end,

  ["ipairs gives all three items of a view"] = function()
    local seen = {}
    for i, item in talus.ipairs(select(2, support.store { "a", false, "c" })) do
      seen[i] = item
    end
    lu.assertEquals(seen, { "a", false, "c" })
  end,

  ["toTable copies views within plain tables, and survives a cycle"] = function()
    local _, view = support.store { { 1 } }
    local source = { view = view, run = print }
    source.self = source
    local copy = talus.toTable(source)
    lu.assertTrue(copy ~= source and copy.self == copy and copy.run == print)
    lu.assertEquals({ copy.view, talus.toTable(5) }, { { { 1 } }, 5 })
  end,

  ["sum adds numbers and fields, and names a bad item"] = function()
    local list = { 1, { amount = -3 }, 0.5 }
    local _, view = support.store(list)
    lu.assertEquals({ talus.sum(list, "amount"), talus.sum(view, "amount"), talus.sum {} }, { -1.5, -1.5, 0 })
    lu.assertEquals(support.raises("invalid_argument", "not a table", talus.sum, list).path, "list[2]")
    support.raises("invalid_argument", 'not "2"', talus.sum, { "2" })
    support.raises("invalid_argument", "not inf", talus.sum, { math.huge })
    support.raises("invalid_argument", "no gaps", talus.sum, { might = 1 })
    lu.assertEquals(talus.sum { [3] = 1, [2] = 2, [1] = 4 }, 7)
    support.raises("invalid_argument", "no gaps", talus.sum, select(2, support.store { 1, [3] = 1 }))
  end,
}
