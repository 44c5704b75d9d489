-- A paused store, through saves, forks, undo and recordings.
local choices = require "spec.support.choices"
local files = require "talus.files"
local game = require "spec.support.game"
local lu = require "luaunit"
local native = require "talus.native"
local support = require "spec.support"
local talus = require "talus"

local GO, answer, random = choices.GO, talus.actions.answer, talus.random

--- A list of steps, some of which hold lists of their own.
local function randomRule(chooser, depth)
  local rule = {}
  for i = 1, chooser.int(1, 4) do
    rule[i] = { kind = chooser.int(1, depth > 0 and 12 or 6), n = chooser.int(1, 3) }
    if rule[i].kind > 6 then rule[i].inner = { randomRule(chooser, depth - 1), randomRule(chooser, depth - 1) } end
  end
  return rule
end

local function run(rule, set, s, dispatch)
  local sum = 0
  for _, step in ipairs(rule) do
    local kind, n = step.kind, step.n
    local function inner() return run(step.inner[sum % 2 + 1], set, s, dispatch) end
    if kind == 1 then
      sum = sum + (n == 1 and random or random.stream("s" .. n)).int(1, 6)
    elseif kind <= 3 then
      sum = sum + talus.choose(n == 1 and "bot" or "ada", { { 0 }, { 1 }, { 1 + n } }, { data = sum })[1]
    elseif kind == 4 then
      set(n, { sum = sum, old = s[n] and s[n].sum })
    elseif kind == 5 then
      dispatch(talus.log.actions.add("Sum {{sum}}", { sum = sum }))
    elseif kind == 6 then
      dispatch(talus.actions.emit("heard", { sum = sum }))
    elseif kind == 7 then
      dispatch(talus.actions.later(inner))
    elseif kind == 8 then
      pcall(dispatch, function() error(inner()) end)
    elseif kind == 9 then
      dispatch(talus.actions.after(n, { type = "go", rule = step.inner[1] }))
      dispatch(talus.actions.tick())
    else
      sum = sum + dispatch(inner)
    end
  end
  return sum
end

local function byData(question) return question.options[question.data % #question.options + 1] end

local function newStore(seed)
  local store = choices.store({}, function(set, s, dispatch, action) return run(action.rule, set, s, dispatch) end, {
    seed = seed,
    history = 2,
    policies = { bot = function(question, _, dice) return dice.pick(question.options) end },
  })
  store:onEvent(
    "heard",
    function(dispatch, _, event)
      dispatch { type = "set", key = "heard", value = talus.choose("ada", { 1, 2 }, { data = event.data.sum }) }
    end
  )
  return store
end

--- Each returns the store to go on with.
local DETOURS = {
  function(store) return store end,
  function(store) return store:fork() end,
  function(store)
    local other = newStore(0)
    lu.assertEquals({ other:restore(store:save()) }, { {} })
    return other
  end,
  function(store)
    store:dispatch(answer(store:pending().options[2]))
    store:undo()
    return store
  end,
  function(store)
    if store:undo() then store:redo() end
    return store
  end,
  function(store)
    store:preview(answer(store:pending().options[1]), nil, { policies = { ada = byData } })
    return store
  end,
}

--- Without the checksum's protest.
local function forged(text)
  local checksum = native.checksum((select(2, native.decodeTagged(text))))
  return (text:gsub('"checksum": "%x+"', '"checksum": "' .. checksum .. '"'))
end

local function pausedRerolls()
  local store = choices.rerolls { seed = 5 }
  store:dispatch(GO)
  store:dispatch(answer "again")
  return store
end

return {
  ["pausing and answering ends as a policy does, whatever is done at each question"] = function()
    local chooser, pauses = talus.generator "pauses", 0
    for seed = 1, 150 do
      local byPolicy, byHand = newStore(seed), newStore(seed)
      byPolicy:setPolicy("ada", byData)
      for _ = 1, 3 do
        local action = { type = "go", rule = randomRule(chooser, 2) }
        local result = byHand:dispatch(action)
        while byHand:pending() do
          local before = { game.look(byHand), byHand:pending() }
          byHand, pauses = chooser.pick(DETOURS)(byHand), pauses + 1
          lu.assertEquals({ game.look(byHand), byHand:pending() }, before)
          result = byHand:dispatch(answer(byData(byHand:pending())))
        end
        lu.assertEquals(result, byPolicy:dispatch(action))
        lu.assertEquals(byHand:save(), byPolicy:save())
      end
    end
    lu.assertTrue(pauses > 500)
  end,

  ["a recording holds every answer, and replays with no policies"] = function()
    local chooser = talus.generator "recordings"
    for seed = 1, 40 do
      local store = newStore(seed)
      store:dispatch { type = "go", rule = randomRule(chooser, 1) }
      local recorder = store:record()
      for _ = 1, 8 do
        local question = store:pending()
        store:dispatch(question and answer(byData(question)) or { type = "go", rule = randomRule(chooser, 2) })
        if chooser.chance(0.2) then store:undo() end
      end
      local other = newStore(0)
      other:setPolicy("bot", nil)
      other:setPolicy("ada", error)
      other:replay(recorder:text())
      lu.assertEquals({ game.look(other), other:pending() }, { game.look(store), store:pending() })
    end
  end,

  ["the hash holds the question, and the answers that led to it"] = function()
    local store = choices.store({}, function() return talus.choose("ada", { 1, 2 }) + talus.choose("ada", { 1, 2 }) end)
    local seen = { [store:hash()] = true }
    store:dispatch(GO)
    local other = store:fork()
    seen[store:hash()] = true
    store:dispatch(answer(1))
    other:dispatch(answer(2))
    seen[store:hash()], seen[other:hash()] = true, true
    lu.assertEquals(#talus.keys(seen), 4)
  end,

  ["a save and a recording of format 2 open whole"] = function()
    local store = choices.rerolls()
    store:restoreFile "spec/fixtures/save-format-2.json"
    lu.assertEquals({ store:hash(), store:pending() }, { pausedRerolls():hash(), pausedRerolls():pending() })
    lu.assertEquals(store:dispatch(answer "again"), pausedRerolls():dispatch(answer "again"))
    store:replay(files.read("spec/fixtures/recording-format-2.json", 1e6))
    lu.assertEquals(store:pending().name, "reroll")
  end,

  ["a game that asks nothing is still saved and recorded as format 1"] = function()
    local store = game.new()
    local recorder = store:record()
    game.play(store, talus.generator(1), 5)
    support.contains(store:save(), '"format": 1')
    lu.assertNotStrContains(recorder:text(), '"format": 2')
    support.contains(pausedRerolls():save(), '"format": 2')
  end,

  ["if changed rules no longer lead to the question, a restore gives the state before the action"] = function()
    local function storeAsking(options)
      return choices.store({ n = 0 }, function(set, s)
        set("n", s.n + 1)
        if options then talus.choose("ada", options) end
      end)
    end
    local old = storeAsking { 1, 2 }
    old:dispatch(GO)
    old:dispatch(answer(1))
    local before = old:hash()
    old:dispatch(GO)
    for _, new in ipairs { storeAsking { 1, 3 }, storeAsking(), storeAsking {} } do
      local _, lost = new:restore(old:save())
      lu.assertEquals({ lost.question, lost.action }, { old:pending(), GO })
      lu.assertString(lost.error.code)
      lu.assertEquals({ new:hash(), new:pending() }, { before })
    end
  end,

  ["a damaged pause is refused, or else plays without harm"] = function()
    local text, store = pausedRerolls():save(), choices.rerolls()
    local hash = store:hash()
    support.raises("invalid_save", "checksum", store.restore, store, (text:gsub('"again"', '"agaim"', 1)))
    for old, new in pairs {
      ['"answers"'] = '"answer"',
      ['"type": "go"'] = '"type": 3',
      ['"who": "ada"'] = '"who": []',
      ['"options"'] = '"option"',
      ['"pause": {'] = '"pause": {"forced": [[0.5]],',
    } do
      local changed, count = text:gsub(old:gsub("%p", "%%%0"), new)
      lu.assertEquals(count, 1, old)
      support.raises("invalid_save", "pause", store.restore, store, forged(changed))
      lu.assertEquals(store:hash(), hash)
    end
    local _, lost = store:restore(forged((text:gsub('"again"', '"flee"', 1))))
    lu.assertEquals({ lost.question.name, store:pending() }, { "reroll" })
  end,

  ["a new pack runs the paused action again"] = function()
    local function pack(amount)
      return talus.content.parse {
        ["pack.json"] = ('{"content": {"items": [{"id": "rope%d", "name": "Rope"}]}}'):format(amount),
      }
    end
    local store = choices.store({}, function(set, _, _, _)
      set("n", 1)
      return talus.choose("ada", { 1, 2 })
    end, { content = pack(1) })
    store:dispatch(GO)
    lu.assertEquals({ store:setContent(pack(2)) }, { {} })
    lu.assertEquals(store:dispatch(answer(2)), 2)
  end,

  ["the logger shows each question and answer once"] = function()
    local lines = {}
    local store = choices.rerolls {
      seed = 5,
      middleware = { talus.logger { write = function(line) lines[#lines + 1] = line end } },
    }
    store:dispatch(GO)
    store:dispatch(answer "again")
    store:setPolicy("ada", function() return "keep" end)
    store:dispatch(answer "keep")
    store:dispatch(GO)
    local question = 'ada (reroll): { "keep", "again" }'
    lu.assertEquals(lines, {
      "go",
      "  rolls d6: 6",
      "  waits for " .. question,
      "  asks " .. question .. ', and gets "again"',
      "  rolls d6: 1",
      "  waits for " .. question,
      "  asks " .. question .. ', and gets "keep"',
      "  returns 1",
      "go",
      "  rolls d6: 1",
      "  asks " .. question .. ', and gets "keep"',
      "  returns 1",
    })
  end,
}
