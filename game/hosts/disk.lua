-- Files for a terminal host.
local uv = require "luv"

local NO_SUCH_FILE, FOLDER_MODE = 2, tonumber("755", 8)

local disk = {}

---@param path string
---@return string? text Nil if there is no such file.
local function readFile(path)
  local file, refusal, number = io.open(path, "rb")
  if not file then return number ~= NO_SUCH_FILE and error(refusal, 0) or nil end
  local text, failure = file:read "*a"
  file:close()
  return text or error(failure, 0)
end

---@param folder? string By default, the user's own for such things.
---@return game.Storage
function disk.storage(folder)
  local state = os.getenv "XDG_STATE_HOME" or ""
  folder = folder or (state ~= "" and state or uv.os_homedir() .. "/.local/state") .. "/talus"
  local function write(name, store)
    for slash in (folder .. "/"):gmatch ".()/" do
      uv.fs_mkdir(folder:sub(1, slash - 1), FOLDER_MODE)
    end
    store:saveFile(folder .. "/" .. name)
  end
  return { folder = folder, read = function(name) return readFile(folder .. "/" .. name) end, write = write }
end

return disk
