-- A plugin for lua-language-server. The build installs rules/ as talus/rules/, which `runtime.path` can't express.

local uris = require "file-uri"

---@param root string The project, as a URI.
---@param name string
---@return string[]? found Nothing leaves the search to the server.
function ResolveRequire(root, name)
  local rest = name:match "^talus%.rules%.(.+)$"
  if not rest then return nil end
  for _, ending in ipairs { ".lua", "/init.lua" } do
    local uri = ("%s/rules/%s%s"):format(root, rest:gsub("%.", "/"), ending)
    local file = io.open(uris.decode(uri))
    if file then
      file:close()
      return { uri }
    end
  end
end
