-- The parts of a path. Windows has two separators; elsewhere a backslash may be part of a name.
local filename = { IS_WINDOWS = package.config:sub(1, 1) == "\\" }

local SEPARATORS = filename.IS_WINDOWS and "/\\" or "/"

---@param path string
---@return string folder With its last separator; empty if the path has none.
---@return string name
function filename.split(path) return path:match(("^(.-)([^%s]*)$"):format(SEPARATORS)) end

---Without separators at its end, unless it is the root.
---@param path string
---@return string
function filename.trim(path)
  local trimmed = path:gsub(("[%s]+$"):format(SEPARATORS), "")
  local isRoot = trimmed == "" or filename.IS_WINDOWS and trimmed:find "^%a:$"
  return isRoot and path:sub(1, #trimmed + 1) or trimmed
end

---@param folder string
---@param name string
---@return string
function filename.join(folder, name) return folder:gsub(("[%s]$"):format(SEPARATORS), "") .. "/" .. name end

---@param path string
---@return boolean
function filename.isAbsolute(path)
  return (path:find(("^[%s]"):format(SEPARATORS)) or filename.IS_WINDOWS and path:find "^%a:") and true or false
end

return filename
