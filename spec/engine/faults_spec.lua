local lu = require "luaunit"
local shell = require "spec.support.shell"
local talus = require "talus"

local CHECKED = talus.dsl.extend {
  sections = {
    meals = { check = function(pack, report) return pack:ids("meals")[1] and report("content.meals", "no") end },
  },
}

local function faultsOf(text)
  local layers = type(text) == "table" and text or { { ["pack.json"] = text } }
  local isSound, result = pcall(CHECKED.content.parse, layers[1], layers[2] or {})
  return isSound and result:warnings() or result.faults
end

local function item(fields) return ('{ "content": { "items": [{ "id": "a", %s }] } }'):format(fields) end

-- By code, texts or lists of layers whose last fault has it.
local PACKS = {
  invalid_json = { "{", '{ "id": "a" "format": 1 }' },
  invalid_csv = { { { ["content.items.csv"] = "slot" } } },
  passed_over = { { { ["items.csv"] = "id", ["pack.json"] = "{}" } } },
  dropped_fields = { { { base = item '"slot": "hand"' }, { mod = item '"name": "A"' } } },
  invalid_value = { item '"slot": 1', item '"onUse": [{ "adjustCurrency": { "amount": { "roll": "d" } } }]' },
  missing_field = { '{ "content": { "items": [{}] } }', item '"onUse": [{ "setFlag": {} }]' },
  unknown_field = { item '"zzzzzz": 1', '{ "content": { "spells": [] } }' },
  unknown_effect = { item '"onUse": [{ "smite": {} }]' },
  unknown_name = {
    item '"onUse": [{ "adjustCurrency": { "amount": { "zzzzzz": 1 } } }]',
    item '"onUse": [{ "adjustCurrency": { "amount": { "ref": "actor.attr.luck" } } }]',
    item '"procs": [{ "on": "world/sneezed", "then": [] }]',
  },
  unknown_id = { item '"modifiers": { "luck": 1 }' },
  repeated_id = { '{ "content": { "items": [{ "id": "a" }, { "id": "a" }] } }' },
  failed_check = { '{ "content": { "meals": [{ "id": "stew" }] } }' },
  newer_format = { '{ "format": 99 }' },
  too_many_faults = { '{ "content": { "items": [' .. ("{},"):rep(10001) .. "] } }" },
}

return {
  ["each kind of fault has its code"] = function()
    for code, packs in pairs(PACKS) do
      for _, text in ipairs(packs) do
        local found = faultsOf(text)
        lu.assertEquals(found[#found].code, code, tostring(text):sub(1, 200))
      end
    end
  end,

  ["the manual lists just those codes"] = function()
    local listed = {}
    for names in shell.read("docs/packs.md"):match("| A fault's `code`(.-)\n\n"):gmatch "\n|([^|]*)" do
      for code in names:gmatch "`(.-)`" do
        listed[code] = true
      end
    end
    lu.assertEquals(talus.keys(listed), talus.keys(PACKS))
  end,

  ["an unknown field or effect has a suggestion only where a known name is close"] = function()
    lu.assertEquals(faultsOf(item '"slto": "hand"')[1].suggestion, "slot")
    lu.assertEquals(faultsOf(item '"onUse": [{ "setFlga": { "flag": "f" } }]')[1].suggestion, "setFlag")
    lu.assertNil(faultsOf(item '"zzzzzz": 1')[1].suggestion)
    lu.assertNil(faultsOf(item '"onUse": [{ "smite": {} }]')[1].suggestion)
  end,
}
