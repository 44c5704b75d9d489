-- Whether an encounter is decided.
local selectors = require "talus.rules.encounters.selectors"
local talus = require "talus"

local B = talus.dsl.build

local ONE_STANDING = talus.dsl.expression(B.select("all", { side = B.ref "side", least = 0 }))

---@param sides table[]
---@param test fun(side: table): any
---@return integer count Of the sides that pass.
---@return string? last
local function count(sides, test)
  local found, last = 0, nil
  for _, side in ipairs(sides) do
    if test(side) then
      found, last = found + 1, side.id
    end
  end
  return found, last
end

---The side that has won, or "draw"; nil if it goes on. It is asked several times in a turn, and seldom changes.
---@type fun(state: table): string?
return talus.createSelector(function(state)
  local sides = selectors.current(state).sides
  local winners, winner = count(sides, function(side) return side.winsWhen and side.winsWhen:evaluate(nil, state) end)
  if winners > 0 then return winners == 1 and winner or "draw" end
  local standing, last = count(sides, function(side) return ONE_STANDING:evaluate({ side = side.id }, state) end)
  return standing < 2 and (last or "draw") or nil
end)
