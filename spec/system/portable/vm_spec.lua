-- A module that was built for one Lua, loaded by another.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"

local function refusal(module, vm, folder)
  local result = shell.runLua(("require %q"):format(module), vm, folder)
  lu.assertEquals(result.code, 1, result.err)
  return result.err
end

return {
  ["the other VM's build is refused, and the right one is named"] = function()
    support.contains(refusal("talus", "luajit", "lua54"), "that was built for LuaJIT")
    support.contains(refusal("talus", "lua5.4", "luajit"), "that was built for Lua 5.4")
  end,

  ["a Lua that is not supported gets an error, and no crash"] = function()
    for vm in (os.getenv "OTHER_LUAS"):gmatch "%S+" do
      for _, folder in ipairs { "lua54", "luajit" } do
        support.contains(refusal("talus", vm, folder), "Talus needs Lua 5.4 or LuaJIT, and this is Lua 5.")
        refusal("talus.native", vm, folder)
        refusal("talus.os", vm, folder)
      end
    end
  end,
}
