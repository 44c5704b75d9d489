-- Running programs, and files for them to read.
local shell = { talus = "build/talus" }

function shell.quote(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

function shell.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "*a"
  file:close()
  return text
end

--- Returns { code, out, err }.
function shell.run(command)
  local out, err = os.tmpname(), os.tmpname()
  local pipe = assert(io.popen(("exec 2>/dev/null; (%s) >%s 2>%s </dev/null; echo $?"):format(command, out, err)))
  local code = tonumber(pipe:read "*a")
  pipe:close()
  local result = { code = code, out = shell.read(out), err = shell.read(err) }
  os.remove(out)
  os.remove(err)
  return result
end

function shell.runTalus(arguments) return shell.run(shell.talus .. " " .. arguments) end

--- In a new process of the Lua that is running, or of `vm` on the build's `folder`.
function shell.runLua(source, vm, folder)
  local isJit = rawget(_G, "jit") ~= nil
  local modules = shell.talus:match "^(.*/)" .. (folder or isJit and "luajit" or "lua54")
  return shell.run(
    ("LUA_PATH=%s LUA_CPATH=%s %s -e %s"):format(
      shell.quote(("%s/?.lua;%s/?/init.lua;./?.lua;./?/init.lua;;"):format(modules, modules)),
      shell.quote(modules .. "/?.so;;"),
      vm or isJit and "luajit" or "lua5.4",
      shell.quote(source)
    )
  )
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
