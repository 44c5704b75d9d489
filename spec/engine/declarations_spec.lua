-- C and Lua are joined by name. Each test changes the world's declarations, and then starts Talus.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local START = [[
  local world = require "talus.world.dialect"
  local function find(list, name)
    for i, item in ipairs(list) do
      if item.name == name then return item, i end
    end
  end
  local function remove(list, name) table.remove(list, (select(2, find(list, name)))) end
  %s
  local talus = require "talus"
  local store = talus.createStore { content = talus.content.load "content/starter" }
  local B, ada = talus.dsl.build, "ada"
  store:dispatch(talus.world.actions.spawn { id = ada })
  store:subscribe(function(events) print(talus.json.encode(events)) end)
  local effects = talus.dsl.effects {
    B.grantItem { target = ada, item = "winter_apple", quantity = 3 },
    B.removeItem { target = ada, item = "winter_apple" },
    B.let("n", 2, { B.repeat_(B.ref "n", { B.if_(true, { B.damage { target = ada, amount = B.ref "n" } }) }) }),
  }
  store:dispatch(talus.dsl.actions.run(effects))
  print(store:hash(), store:messages()[1].text)
]]

local function start(change) return shell.runLua(START:format(change)) end

return {
  ["the built-in declarations, which are trusted as Talus loads, pass the checks that a game's do"] = function()
    lu.assertEquals(talus.dsl.extend({}).schema(), talus.dsl.schema())
  end,

  ["the order of effects, fields and sections makes no difference"] = function()
    local usual = start ""
    support.contains(usual.out, "ada gets 3")
    local reversed = start [[
      local function reverse(list)
        for i = 1, math.floor(#list / 2) do
          list[i], list[#list + 1 - i] = list[#list + 1 - i], list[i]
        end
      end
      for _, effect in ipairs(world.effects) do
        reverse(effect.fields)
      end
      reverse(world.effects)
      reverse(world.sections)]]
    lu.assertEquals(reversed, usual)
  end,

  ["a name that only one side has fails at start-up"] = function()
    for change, words in pairs {
      ['remove(world.effects, "heal")'] = 'the effect "heal", but it is not declared',
      ['remove(world.effects, "let")'] = 'the effect "let", but it is not declared',
      ['table.insert(world.effects, { name = "fly" })'] = 'the effect "fly" is declared, but the core has no code',
      ['remove(find(world.effects, "move").fields, "to")'] = 'the field "move.to", but it is not declared',
      ['table.insert(find(world.effects, "move").fields, { name = "by", type = "any" })'] = '"move.by" is declared',
      ['find(world.effects, "move").reports = nil'] = 'the report "moved", but it is not declared',
      ["world.reports.flown = {}"] = 'the report "flown" is declared',
      ['world.actions["world/setLevel"] = nil'] = 'the action "world/setLevel", but it is not declared',
      ['world.actions["world/fly"] = { fields = {} }'] = 'the action "world/fly" is declared',
      ['find(world.sections, "rules.senses").name = "content.senses"'] = 'the section "rules.senses", but',
    } do
      local result = start(change)
      lu.assertEquals(result.code, 1, change)
      support.contains(result.err, words)
    end
  end,

  ["a report that is declared twice fails at start-up"] = function()
    local result = start 'find(world.effects, "move").reports.healed = { template = "{{who}} moves" }'
    lu.assertEquals(result.code, 1)
    support.contains(result.err, 'there is already a report "healed"')
  end,
}
