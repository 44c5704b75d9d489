-- A module that was built for one Lua, loaded by another.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"

local FOLDERS = { ["lua5.1"] = "lua51", ["lua5.3"] = "lua53", ["lua5.4"] = "lua54", luajit = "luajit" }
FOLDERS[assert(os.getenv "LUA55")] = "lua55"
local BUILT_FOR = { lua51 = "LuaJIT and Lua 5.1", lua53 = "Lua 5.3", lua54 = "Lua 5.4", lua55 = "Lua 5.5" }
BUILT_FOR.luajit = BUILT_FOR.lua51

local function refusal(source, vm, folder)
  local result = shell.runLua(source, vm, folder)
  lu.assertEquals(result.code, 1, vm .. folder .. result.err)
  return result.err
end

return {
  ["another VM's build is refused with no crash, and the right folder is named"] = function()
    for vm, own in pairs(FOLDERS) do
      for folder, builtFor in pairs(BUILT_FOR) do
        if builtFor == BUILT_FOR[own] then
          lu.assertEquals(shell.runLua('print(require("talus").version)', vm, folder).code, 0)
        else
          local err = refusal('require "talus"', vm, folder)
          support.contains(err, "this talus/ was built for " .. builtFor)
          support.contains(err, ("copy it from the folder %s/"):format(own))
          refusal('require "talus.native"', vm, folder)
          refusal('require "talus.os"', vm, folder)
        end
      end
    end
  end,

  ["the program runs from its source when Lua refuses its bytecode, as after a cross build"] = function()
    local foreign, chunks = shell.read(shell.talus):gsub("\27Lua\84%z", "\27Lua\84\1")
    lu.assertTrue(chunks > 100)
    shell.withFiles({ talus = foreign }, function(folder)
      local arguments = "sim content/starter --encounter skirmish --trials 50 --format json"
      local result = shell.run(("chmod +x %s/talus && %s/talus %s"):format(folder, folder, arguments))
      lu.assertEquals({ result.code, result.out }, { 0, shell.runTalus(arguments).out }, result.err)
    end)
  end,

  ["a Lua that is not supported gets an error"] = function()
    support.contains(refusal('require "talus"', "lua5.2", "lua54"), "5.4, 5.5 or LuaJIT, and this is Lua 5.2")
  end,

  ["a module that is not found gets a message that says where it looked"] = function()
    local modules = "talus talus.love talus.testing " .. shell.run("ls rules").out:gsub("%S+", "talus.rules.%0")
    for module in modules:gmatch "%S+" do
      local err = refusal(('package.cpath = "/nowhere/?.so" require %q'):format(module), "lua5.4", "lua54")
      lu.assertStrContains(err, "Put it where package.cpath finds it", false, module)
      support.contains(err, "/nowhere/talus/native.so")
    end
  end,
}
