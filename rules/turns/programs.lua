-- For a rule system that takes turns in a linked program.
local empty = require "talus.rules.turns.empty"
local joining = require "talus.rules.turns.joining"
local talus = require "talus"

local B = talus.dsl.build

local programs = {}

---@param key string
---@param value any
---@return table
local function put(key, value) return { put = { ["in"] = B.ref { "turns" }, key = key, value = value } } end

---Sets what the open turn will cost, to the bound `cost`. It does nothing if no turn is open.
programs.setCost = talus.dsl.link(
  "effects",
  function() return { B.if_(B.exists { "turns", "current" }, { put("cost", B.ref "cost") }) } end
)

---Does what the action `stop` does.
programs.stop = talus.dsl.link("effects", function()
  local effects = {}
  for key, value in talus.pairs(empty.FIELDS) do
    effects[#effects + 1] = put(key, type(value) == "table" and B.object(value) or value)
  end
  for _, key in ipairs(empty.ABSENT) do
    effects[#effects + 1] = put(key)
  end
  return effects
end)

---Links a program that does what the action `start` does, with the bound `ids`.
---@param pack? talus.Pack It is needed only for an `order`.
---@param order? string An id in `rules.turnOrders`.
---@return talus.Program
function programs.start(pack, order)
  if (pack ~= nil or order ~= nil) and not talus.isPack(pack) then
    talus.raise("invalid_argument", "start takes a pack and the id of a turn order, or neither")
  end
  local join = joining(pack, pack and order and pack:get("talus:turnOrders", order))
  local isInUse = B.any(B.ne(B.ref { "turns", "joined" }, 0), B.ne(B.ref { "turns", "round" }, 0))
  return talus.dsl.link("effects", function(call)
    local reset = { B.if_(isInUse, { call(programs.stop) }), put("order", order) }
    return { B.steps(reset, { call(join, { "ids" }) }) }
  end)
end

return programs
