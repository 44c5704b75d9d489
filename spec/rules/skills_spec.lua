local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local Skills = require "talus.rules.skills"

local taskCheck, setRank = Skills.actions.taskCheck, Skills.actions.setRank
local HIT, MISS = { type = "hit" }, { type = "miss" }

local function showing(faces)
  local store = talus.createStore()
  lu.forceDice(store, faces)
  return store
end

return {
  ["8 succeeds and 7 fails"] = function()
    local result = lu.assertDispatches(showing { 4, 5 }, taskCheck({ 1, -2 }, HIT, MISS), HIT)
    lu.assertEquals(result, { success = true, roll = 9, modifiers = -1, total = 8, margin = 0 })
    result = lu.assertDispatches(showing { 4, 4 }, taskCheck({ 1, -2 }, HIT, MISS), MISS)
    lu.assertEquals(result, { success = false, roll = 8, modifiers = -1, total = 7, margin = -1 })
    lu.assertNotDispatches(showing { 6, 6 }, taskCheck({}, HIT, MISS), MISS)
    lu.assertNotDispatches(showing { 1, 1 }, taskCheck({}, HIT, MISS), HIT)
  end,

  ["it is a thunk of its own type, and logs one message before the outcome"] = function()
    local store = showing { 6, 3 }
    local check = taskCheck({ 2 }, talus.log.actions.add "outcome")
    lu.assertEquals(check.type, Skills.types.TASK_CHECK)
    store:dispatch(check)
    lu.assertEquals(support.texts(store), { "Rolled 9 with modifiers of 2: success", "outcome" })
    lu.assertEquals({ store:messages()[1].data, store:draws() }, { { roll = 9, modifiers = 2 }, 2 })
  end,

  ["an outcome may be a thunk, nil or an empty table"] = function()
    local chained = taskCheck({ 9 }, taskCheck({ -9 }, nil, MISS))
    lu.assertDispatches(talus.createStore(), chained, MISS)
    lu.assertTrue(talus.createStore():dispatch(taskCheck({ 9 }, {}, MISS)).success)
    lu.assertEquals(showing({ 2, 2 }):dispatch(taskCheck()).total, 4)
  end,

  ["modifiers may be labelled, or a view"] = function()
    local store, modifiers = support.store { 2, { label = "afraid", amount = -3 } }
    lu.assertEquals(store:dispatch(taskCheck(modifiers)).modifiers, -1)
  end,

  ["a bad modifier is refused, and nothing is rolled"] = function()
    local store = talus.createStore()
    local err = support.refuses(store, taskCheck { 1, { label = "afraid" } }, "invalid_argument", "amount")
    lu.assertEquals({ err.path, err.chain }, { "modifiers[2]", { Skills.types.TASK_CHECK } })
    support.refuses(store, taskCheck(2), "invalid_argument", "modifiers must be a list")
    support.refuses(store, taskCheck { 1, nil, -3 }, "invalid_argument", "look for a nil")
    support.refuses(store, taskCheck { 1, dexterity = 2 }, "invalid_argument", "no named fields")
    support.refuses(store, taskCheck { label = "afraid", amount = -1 }, "invalid_argument", "must be a list")
  end,

  ["chance is the share of the 36 rolls that succeed"] = function()
    for bonus = -6, 7, 0.5 do
      local successes = 0
      for roll = 0, 35 do
        local result = showing({ roll % 6 + 1, math.floor(roll / 6) + 1 }):dispatch(taskCheck { bonus })
        successes = successes + (result.success and 1 or 0)
      end
      lu.assertEquals(Skills.selectors.chance { bonus }, successes / 36)
    end
    local chance = Skills.selectors.chance
    lu.assertEquals({ chance { -2 }, chance(), chance { 1 } }, { 6 / 36, 15 / 36, 21 / 36 })
  end,

  ["ranks are kept by character and skill"] = function()
    local store = talus.createStore { slices = { Skills.slice } }
    local state, empty = store:getState(), store:hash()
    store:dispatch(setRank("ada", "climbing", 2))
    lu.assertEquals({ state.skills.ada.climbing, Skills.selectors.rank(state, "ada", "climbing") }, { 2, 2 })
    lu.assertNil(Skills.selectors.rank(state, "bo", "climbing"))
    support.refuses(store, setRank("ada", "climbing", 1.5), "invalid_rank", "action.rank")
    store:dispatch(setRank("ada", "climbing", nil))
    lu.assertEquals(store:hash(), empty)
    support.raises("missing_slice", "Skills.slice", Skills.selectors.rank, talus.createStore():getState(), "ada", "x")
  end,
}
