-- The module in a host whose standard streams are closed.
local lu = require "luaunit"
local shell = require "spec.support.shell"

local CLOSINGS = { "<&-", ">&-", "2>&-", "<&- >&- 2>&-" }

--- Runs Lua in the stock interpreter of this VM, in that folder.
local function inHost(folder, source, closing)
  shell.needsPosix "streams that a shell can close"
  local modules = shell.talus:gsub("talus$", shell.FOLDER)
  local form = 'm=$(realpath %s); cd %s && LUA_PATH="$m/?.lua;$m/?/init.lua" LUA_CPATH="$m/?.so" %s -e %s %s'
  return shell.run(form:format(modules, folder, shell.lua, shell.quote(source), closing))
end

return {
  ["a host with closed streams can watch, save and close the watcher"] = function()
    local source = [[local talus = require "talus"
      local watcher = talus.watch "save.json"
      talus.createStore():saveFile "save.json"
      assert(watcher:poll(60)[1] == "save.json")
      watcher:close()]]
    for _, closing in ipairs(CLOSINGS) do
      shell.withFiles({}, function(folder)
        local result = inHost(folder, source, closing)
        lu.assertEquals(result.code, 0, closing .. result.err)
      end)
    end
  end,

  ["saving reserves a host's closed streams, which still can't be used"] = function()
    local source = [[require("talus").createStore():saveFile "save.json"
      local later = io.open("later", "w")
      assert(not io.stderr:write "err")
      later:close()]]
    shell.withFiles({}, function(folder)
      lu.assertEquals(inHost(folder, source, "2>&-").code, 0)
      lu.assertEquals(shell.read(folder .. "/later"), "")
    end)
  end,
}
