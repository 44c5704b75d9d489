-- The schema, under python3-jsonschema.
local Narrative = require "talus.rules.narrative"
local lu = require "luaunit"
local shell = require "spec.support.shell"
local talus = require "talus"
local verdicts = require "spec.support.validator"

local DIALECTS = {
  ["content/undersalt"] = require "game.rules.dialect",
  ["content/ferry"] = talus.dsl.extend { sections = Narrative.sections },
}

local function withEffect(effect) return { content = { abilities = { { id = "a", onUse = { effect } } } } } end
local function withAmount(amount) return withEffect { adjustCurrency = { amount = amount } } end

--- A copy for each key, with that key misspelt; but not where the keys are free.
local function misspellings(text, most)
  local copies, seen = {}, {}
  local function visit(root, node, isFree)
    for _, key in ipairs(talus.keys(node)) do
      local value = node[key]
      if type(key) == "string" and not isFree and not seen[key] and #copies < most then
        seen[key], node[key], node[key .. "x"] = true, nil, value
        copies[#copies + 1] = talus.json.decode(talus.json.encode(root))
        node[key], node[key .. "x"] = value, nil
      end
      local isMap = ("attributes skills modifiers costs attributeBonuses data"):find(
        "%f[%w]" .. tostring(key) .. "%f[%W]"
      )
      if type(value) == "table" and key ~= "extra" then visit(root, value, isMap and value[1] == nil) end
    end
  end
  local root = talus.json.decode(text)
  visit(root, root, false)
  return copies
end

return {
  ["an empty list and an empty object serve as each other, as they do for the checker"] = function()
    local packs =
      talus.json.decode [==[[{ "rules": [] }, { "content": { "items": [{ "id": "a", "onUse": {}, "modifiers": [] }] } },
      { "rules": [1] }, { "content": { "items": { "id": "a" } } }]]==]
    lu.assertEquals(verdicts(talus.json.encode(talus.dsl.schema()), packs), { true, true, false, false })
  end,

  ["the schema accepts every pack in the repository"] = function()
    local byDialect, count = {}, 0
    for path in
      shell
        .run("ls content/*/*.json spec/fixtures/pack-*.json spec/fixtures/fight.json spec/fixtures/cave.json").out
        :gmatch "[^\n]+"
    do
      local dialect = DIALECTS[path:match "^(.*)/"] or talus.dsl
      byDialect[dialect] = byDialect[dialect] or { packs = {}, wanted = {} }
      table.insert(byDialect[dialect].packs, talus.json.decode(shell.read(path)))
      table.insert(byDialect[dialect].wanted, true)
      count = count + 1
    end
    lu.assertTrue(count > 12)
    for dialect, case in pairs(byDialect) do
      lu.assertEquals(verdicts(talus.json.encode(dialect.schema()), case.packs), case.wanted)
    end
  end,

  ["it refuses each misspelt operator and field"] = function()
    local packs = {}
    for path in shell.run("ls content/starter/*.json").out:gmatch "[^\n]+" do
      for _, pack in ipairs(misspellings(shell.read(path), 100)) do
        packs[#packs + 1] = pack
      end
    end
    lu.assertTrue(#packs > 100)
    for i, isValid in ipairs(verdicts(shell.runTalus("schema").out, packs)) do
      lu.assertFalse(isValid, talus.json.encode(packs[i]))
    end
  end,

  ["it agrees with the checker on the forms of programs"] = function()
    local cases, wanted = {}, {}
    for _, text in ipairs {
      '{ "ref": "flags.a", "else": 1 }',
      '{ "ref": "purse", "then": 1 }',
      '{ "add": [1], "else": 1 }',
      '{ "add": [1], "mul": [1] }',
      '{ "cond": true, "then": 1, "else": 2 }',
      '{ "cond": true, "then": 1 }',
      '{ "cond": 1, "then": 1, "else": 2 }',
      '{ "else": 1 }',
      '{ "cond": { "in": [1, [1, 2]] }, "then": 1, "else": 2 }',
      '{ "cond": { "add": [] }, "then": 1, "else": 2 }',
      '{ "eq": [1, 1] }',
      '{ "cond": true, "then": 1, "else": 2, "neg": 1 }',
      '{ "sub": [1] }',
      '{ "sub": [1, 2, 3] }',
      '{ "add": [] }',
      '{ "mul": [] }',
      '{ "neg": [1] }',
      '{ "length": [1, 2] }',
      '{ "roll": "1d6" }',
      '{ "ref": 1 }',
      "[1]",
      "{}",
      '"1"',
      "null",
      "2.5",
    } do
      cases[#cases + 1] = withAmount(talus.json.decode(text))
    end
    cases[#cases + 1] = withEffect { move = { target = "a", to = { 1, { ref = "purse" } } } }
    cases[#cases + 1] = withEffect { damage = { target = "a", amount = 1, damageType = talus.null } }
    cases[#cases + 1] = withEffect { damage = { target = "a", amount = 1, tags = { { ref = "purse" } } } }
    cases[#cases + 1] = withEffect { setDisposition = { target = "a", to = "friend" } }
    for i, pack in ipairs(cases) do
      wanted[i] = pcall(talus.content.parse, { p = talus.json.encode(pack) })
    end
    lu.assertEquals(verdicts(shell.runTalus("schema").out, cases), wanted)
  end,

  ["a dialect's effects are in its schema alone"] = function()
    local packs = { withEffect { whisk = { target = "a" } }, withEffect { whisk = { taget = "a" } } }
    lu.assertEquals(verdicts(shell.runTalus("schema --dialect game/rules/dialect.lua").out, packs), { true, false })
    lu.assertEquals(verdicts(shell.runTalus("schema").out, packs), { false, false })
  end,
}
