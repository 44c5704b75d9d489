-- For a rule system that takes turns in a linked program.
local talus = require "talus"

local B = talus.dsl.build

local NOTE_COST = { put = { ["in"] = B.ref { "turns" }, key = "cost", value = B.ref "cost" } }

return {
  ---Sets what the open turn will cost, to the bound `cost`. It does nothing if no turn is open.
  setCost = talus.dsl.link("effects", function() return { B.if_(B.exists { "turns", "current" }, { NOTE_COST }) } end),
}
