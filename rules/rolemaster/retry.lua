-- Which first results are rolled again, and with what bonus.
local talus = require "talus"

-- A result below the first band has simply failed, and one above the last is already a success.
local BANDS = { { low = 77, high = 90, bonus = 5 }, { low = 91, high = 110, bonus = 10 } }

local retry = {}

---Returns the bonus with which a first result is rolled again: 5 for 77 to 90, and 10 for 91 to 110.
---@param result number A first attempt's, with its modifier and any chain.
---@return integer? bonus Nil if it is not retried.
function retry.bonus(result)
  if type(result) ~= "number" then
    talus.raise("invalid_argument", "a result must be a number, not " .. talus.describe(result))
  end
  for _, band in ipairs(BANDS) do
    if result >= band.low and result <= band.high then return band.bonus end
  end
  return nil
end

local parts = {}
for i, band in ipairs(BANDS) do
  parts[i] = ("%d-%d with +%d"):format(band.low, band.high, band.bonus)
end
retry.HELP = ("A first result is rolled once more: %s. The second stands, even if it is worse."):format(
  table.concat(parts, ", and ")
)

return retry
