local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local add, render, texts = talus.log.actions.add, talus.log.render, support.texts

local function logged(messages, options)
  local store = talus.createStore(options)
  for _, message in ipairs(messages) do
    store:dispatch(type(message) == "string" and add(message) or message)
  end
  return store
end

return {
  ["an entry has its number, turn, text, template, data and badges"] = function()
    local data = { who = "Ada", n = 3 }
    local store = logged { "start", talus.actions.tick(), add("{{who}} hits for {{n}}", data, { badges = { "crit" } }) }
    data.n = 4
    store:messages()[2].data.n = 5
    lu.assertEquals(store:messages(), {
      { seq = 1, turn = 0, text = "start", template = "start", data = {}, badges = {} },
      {
        seq = 2,
        turn = 1,
        text = "Ada hits for 3",
        template = "{{who}} hits for {{n}}",
        data = { who = "Ada", n = 3 },
        badges = { "crit" },
      },
    })
  end,

  ["a template shows each kind of value"] = function()
    local data = {
      n = 6 / 2,
      half = 0.5,
      yes = true,
      no = false,
      null = talus.null,
      hero = { name = "Ada", hp = 2 },
      faces = { 4, 2 },
    }
    lu.assertEquals(render("{{n}} {{ half }} {{yes}} {{no}} <{{null}}>", data), "3 0.5 true false <>")
    lu.assertEquals(render("{{hero.name}} {{faces.2}} [{{faces}}] {{hero}}", data), "Ada 2 [4, 2] hp: 2, name: Ada")
    lu.assertEquals(render("{{{n}}} {{gone}} {{n.x}} {{}} {{n", data), "{3} {{gone}} {{n.x}} {{}} {{n")
  end,

  ["data is never treated as a template"] = function()
    lu.assertEquals(render("{{a}}{{b}}", { a = "{{b}} %s {{", b = "a}}\0" }), "{{b}} %s {{a}}\0")
  end,

  ["the oldest go first, and come back with a rollback"] = function()
    local store = logged({ "a", "b", "c" }, { logLimit = 2 })
    support.refuses(store, function(dispatch)
      for _ = 1, 5 do
        dispatch(add "lost")
      end
      error "no"
    end, "rule_error", "no")
    store:dispatch(add "d")
    lu.assertEquals({ texts(store), store:messages()[2].seq }, { { "c", "d" }, 4 })
    lu.assertEquals(texts(logged({ "a" }, { logLimit = 0 })), {})
  end,

  ["1000 messages are kept by default"] = function()
    local store = talus.createStore()
    for i = 1, 1001 do
      store:dispatch(add("{{i}}", { i = i }))
    end
    lu.assertEquals({ #store:messages(), texts(store)[1] }, { 1000, "2" })
  end,

  ["an entry with an audience goes only to that audience"] = function()
    local store = logged { "open", add("trap", nil, { audience = "gm" }), add("hunch", nil, { audience = "ada" }) }
    lu.assertEquals(texts(store), { "open" })
    lu.assertEquals(texts(store, { audience = "gm" }), { "open", "trap" })
    lu.assertEquals(texts(store, { all = true }), { "open", "trap", "hunch" })
    lu.assertEquals(texts(store, { last = 1 }), { "open" })
  end,

  ["last and since take the newest, oldest first"] = function()
    local store = logged { "a", "b", "c" }
    lu.assertEquals(
      { texts(store, { last = 2 }), texts(store, { last = 0 }), texts(store, { since = 2 }) },
      { { "b", "c" }, {}, { "c" } }
    )
  end,

  ["a host can translate or silence a template"] = function()
    local store = logged { add("{{who}} hits", { who = "Ada" }), "tick", "other" }
    local query = { templates = { ["{{who}} hits"] = "Treffer von {{who}}", tick = false } }
    lu.assertEquals(texts(store, query), { "Treffer von Ada", "other" })
    lu.assertEquals(store:messages(query)[1].template, "{{who}} hits")
  end,

  ["repeats fold"] = function()
    local store = logged { "miss", "hit", "miss", "miss", "miss", add("miss", nil, { badges = { "fumble" } }) }
    lu.assertEquals(texts(store, { fold = true }), { "miss", "hit", "miss (x3)", "miss" })
    lu.assertEquals(texts(store, { fold = "{{count}} * {{text}}", last = 2 }), { "3 * miss", "miss" })
    local folded = store:messages({ fold = true })[3]
    lu.assertEquals({ folded.count, folded.seq }, { 3, 5 })
  end,

  ["a writer logs what add would, whether or not anything watches"] = function()
    local template, options =
      "{{who.name}} hits for {{ n }}, {{who.name}}! {{extra}}", { badges = { "crit" }, audience = "gm" }
    local write = talus.log.writer(template, options)
    local expected = logged({ add(template, { who = { name = "Ada" }, n = 3 }, options) }):messages { all = true }
    local heard = 0
    local function hear() heard = heard + 1 end
    local function hearing()
      return function(next)
        return function(action)
          if type(action) == "table" then hear() end
          return next(action)
        end
      end
    end
    local reacting = talus.createStore()
    reacting:onAction("talus/log", hear)
    local reducing = talus.createStore { slices = { { name = "s", on = { ["talus/log"] = hear } } } }
    for i, store in ipairs { talus.createStore(), reacting, reducing, talus.createStore { middleware = { hearing } } } do
      local err = support.refuses(store, function() write("Ada", 0 / 0) end, "invalid_value", "NaN")
      lu.assertEquals(err.path, "data.n")
      heard = 0
      store:dispatch(function() write({ name = "Ada" }, 3) end)
      lu.assertEquals(store:messages { all = true }, expected)
      lu.assertEquals(heard, i == 1 and 0 or 1)
    end
    support.raises("not_allowed", "only in a thunk", write)
  end,

  ["bad messages and queries are refused"] = function()
    local store = talus.createStore()
    support.refuses(store, add(nil), "invalid_action", "template must be a string")
    support.refuses(store, add("x", 5), "invalid_action", "data must be a table")
    support.refuses(store, add("x", { f = print }), "invalid_value", "data.f")
    support.refuses(store, add("x", nil, { badges = "crit" }), "invalid_action", "list of strings")
    support.refuses(store, add("x", nil, { audience = 1 }), "invalid_action", "audience must be a string")
    support.raises("invalid_argument", 'did you mean "badges"?', add, "x", nil, { badge = {} })
    support.raises("invalid_action", "list of strings", talus.log.writer, "x", { badges = { 1 } })
    support.raises("invalid_argument", "from 0 to 16", talus.log.writer, (("abcdefghijklmnopq"):gsub(".", "{{%0}}")))
    support.raises("invalid_argument", 'did you mean "last"?', store.messages, store, { lats = 1 })
    support.raises("invalid_argument", "last must be", store.messages, store, { last = -1 })
    support.raises("invalid_argument", "colon", store.messages, { last = 1 })
  end,

  ["folding agrees with folding every message, through undo and a full log"] = function()
    local random, store = talus.generator "fold", talus.createStore { logLimit = 25, history = 8 }
    local miss = talus.log.writer "Miss {{n}}"
    local lines = {
      talus.log.actions.add("Miss {{n}}", { n = 1 }),
      talus.log.actions.add("Miss {{n}}", { n = 1, unseen = 2 }),
      talus.log.actions.add("Miss {{n}}", { n = 2 }),
      talus.log.actions.add("Hidden", nil, { audience = "debug" }),
      function() miss(1) end,
    }
    local line = lines[1]
    for _ = 1, 600 do
      line = random.chance(0.2) and random.pick(lines) or line
      if not (random.chance(0.25) and store:undo()) then store:dispatch(line) end
      local since, expected = random.chance(0.3) and random.int(0, 300) or nil, {}
      for _, message in ipairs(store:messages { since = since }) do
        local last = expected[#expected]
        if not last or last.text ~= message.text then expected[#expected + 1] = { text = message.text, count = 0 } end
        expected[#expected].count, expected[#expected].seq = expected[#expected].count + 1, message.seq
      end
      local folded = store:messages { since = since, last = 3, fold = "{{text}}" }
      lu.assertEquals(#folded, math.min(3, #expected))
      for i, message in ipairs(folded) do
        lu.assertEquals(
          { text = message.text, count = message.count, seq = message.seq },
          expected[#expected - #folded + i]
        )
      end
    end
  end,
}
