local lu = require "luaunit"
local talus = require "talus"

local MODULES =
  "abilities challenge checks dialogue encounters loot modifiers narrative quests rolemaster senses skills traps turns"

return {
  ["a module's types are only names of its own actions and events"] = function()
    for module in MODULES:gmatch "%S+" do
      for key, name in talus.pairs(require("talus.rules." .. module).types) do
        lu.assertStrMatches(tostring(name), module .. "/%a+", nil, nil, key)
      end
    end
  end,
}
