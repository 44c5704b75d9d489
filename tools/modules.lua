-- A plugin for lua-language-server. The build renames these folders, which `runtime.path` can't express.
local FOLDERS = { rules = "rules", cli = "engine/cli", sim = "engine/sim" }

local uris = require "file-uri"

---@param root string The project, as a URI.
---@param name string
---@return string[]? found Nothing leaves the search to the server.
function ResolveRequire(root, name)
  local part, rest = name:match "^talus%.(%a+)%.(.+)$"
  if not FOLDERS[part] then return nil end
  for _, ending in ipairs { ".lua", "/init.lua" } do
    local uri = ("%s/%s/%s%s"):format(root, FOLDERS[part], rest:gsub("%.", "/"), ending)
    local file = io.open(uris.decode(uri))
    if file then
      file:close()
      return { uri }
    end
  end
end
