-- Running programs, and files for them to read.
local lu = require "luaunit"

local shell = { talus = "build/talus" }

shell.IS_WINDOWS = package.config:sub(1, 1) == "\\"
--- The build's folder for the Lua that is running.
shell.FOLDER = rawget(_G, "jit") and "luajit" or "lua" .. _VERSION:gsub("%D", "")
--- The program is the same whichever Lua runs the specs, so only one of them tries it at length.
shell.TRIES_PROGRAM = shell.FOLDER == "lua54"
--- The command that starts the Lua that is running. The program's own Lua gives its name as `talus`.
shell.lua = os.getenv "TALUS_LUA" or arg and arg[-1] and not arg[-1]:find "talus$" and arg[-1] or "lua5.4"

--- Skips the rest of a test on Windows, which lacks what `reason` names.
function shell.needsPosix(reason) lu.skipIf(shell.IS_WINDOWS, "Windows has no " .. reason) end

function shell.quote(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

function shell.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "*a"
  file:close()
  return text
end

-- A Lua under Wine can't start a POSIX shell. spec/with_shell.sh starts one for it, behind two named pipes.
local shared, requests, replies = os.getenv "TALUS_SHELL", nil, nil

local function execute(script)
  if not shared then return os.execute(script) end
  requests = requests or assert(io.open(shared .. "/requests", "wb"))
  replies = replies or assert(io.open(shared .. "/replies", "rb"))
  requests:write("sh -c ", shell.quote(script), "; echo\n")
  requests:flush()
  replies:read "*l"
end

local temporaryCount = 0

--- A path that nothing else will use.
function shell.tmpname()
  temporaryCount = temporaryCount + 1
  return shared and shared .. "/" .. temporaryCount or os.tmpname()
end

local function take(path)
  local text = shell.read(path)
  os.remove(path)
  return text
end

--- Returns { code, out, err }.
function shell.run(command)
  local out, err, code = shell.tmpname(), shell.tmpname(), shell.tmpname()
  execute(("exec 2>/dev/null; (%s) >%s 2>%s </dev/null; echo $? >%s"):format(command, out, err, code))
  return { code = tonumber(take(code)), out = take(out), err = take(err) }
end

function shell.runTalus(arguments) return shell.run(shell.talus .. " " .. arguments) end

--- Runs a script on a virtual screen, where LÖVE keeps its saves in `folder`. By default an X server resets whenever its
--- last client has left, and refuses one that comes just then.
function shell.runOnScreen(folder, script)
  local form = "XDG_DATA_HOME=%s timeout 120 xvfb-run -a -s '-screen 0 1280x800x24 -nolisten tcp -noreset' sh -c %s"
  return shell.run(form:format(folder, shell.quote(script)))
end

--- In a new process of the Lua that is running, or of `vm` on the build's `folder`.
function shell.runLua(source, vm, folder)
  local modules = shell.talus:match "^(.*/)" .. (folder or shell.FOLDER)
  local result = shell.run(("LUA_PATH=%s LUA_CPATH=%s %s -e %s"):format(
    shell.quote(("%s/?.lua;%s/?/init.lua;./?.lua;./?/init.lua;;"):format(modules, modules)),
    shell.quote(modules .. (shell.IS_WINDOWS and "/?.dll;;" or "/?.so;;")),
    vm or shell.lua,
    -- Stock 5.1 shows an uncaught error only if it is a string.
    shell.quote(("assert(xpcall(function() %s\nend, tostring))"):format(source))
  ))
  if shell.IS_WINDOWS then result.out = result.out:gsub("\r\n", "\n") end
  return result
end

--- Calls `use(folder)` with these files in a new folder, which is then removed.
function shell.withFiles(files, use)
  local folder = shell.run("mktemp -d").out:match "[^\n]+"
  for name, text in pairs(files) do
    local path = folder .. "/" .. name
    shell.run("mkdir -p " .. shell.quote(path:match "^(.*)/"))
    local file = assert(io.open(path, "wb"))
    file:write(text)
    file:close()
  end
  local ok, result = pcall(use, folder)
  shell.run("rm -r " .. shell.quote(folder))
  if not ok then error(result, 0) end
  return result
end

return shell
