-- For each linked program, the programs that it calls. The core holds a part's code, but a part's custom effects last
-- only as long as Lua holds it.
---@type table<talus.Program, talus.Program[]>
return setmetatable({}, { __mode = "k" })
