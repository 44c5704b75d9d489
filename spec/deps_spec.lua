local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"

--- Runs tools/deps.sh on a pretend machine that has `lua5.4` and `pkgconf`, and nothing but these programs.
local function deps(programs, environment, packages)
  local files = { ["dpkg-query"] = "echo 'ii lua5.4, lua,'; echo 'ii pkgconf, pkg-config (= 1.8),'; echo 'rc gone, ,'" }
  for name, script in pairs(programs) do
    files[name] = script
  end
  for name, script in pairs(files) do
    files[name] = "#!/bin/sh\n" .. script
  end
  return shell.withFiles(files, function(folder)
    local link = 'chmod +x %s/* && ln -s "$(command -v grep)" "$(command -v env)" %s'
    shell.run(link:format(folder, folder))
    return shell.run(("PATH=%s NO_INSTALL= %s /bin/sh tools/deps.sh %s"):format(folder, environment, packages))
  end)
end

local APT, ROOT, USER = 'echo apt-get "$@"', "echo 0", "echo 1000"

return {
  ["nothing is done when nothing is missing"] = function()
    lu.assertEquals(deps({ ["apt-get"] = APT, id = ROOT }, "", "lua5.4 pkg-config"), { code = 0, out = "", err = "" })
  end,

  ["only what is missing is installed, and it is named first"] = function()
    local result = deps({ ["apt-get"] = APT, id = ROOT }, "", "lua5.4 gone lua-unit")
    lu.assertEquals(result.err, "Installing with apt-get: gone lua-unit\n")
    support.contains(result.out, "install -y -qq --no-install-recommends gone lua-unit\n")
  end,

  ["with NO_INSTALL, or without apt or the right to use it, packages are only named"] = function()
    local machines = {
      { { ["apt-get"] = APT, id = ROOT }, "NO_INSTALL=1" },
      { { id = ROOT }, "" },
      { { ["apt-get"] = APT, id = USER }, "" },
      { { ["apt-get"] = APT, id = USER, sudo = "exit 1" }, "" },
    }
    for _, machine in ipairs(machines) do
      local result = deps(machine[1], machine[2], "lua5.4 lua-unit")
      lu.assertEquals({ result.code, result.out }, { 0, "" })
      support.contains(result.err, "missing: lua-unit\n")
    end
  end,
}
