-- Only what Lua 5.4 and LuaJIT both have.
std = "min"

-- Declarations for the type checker, which have no bodies and whose lines can't be broken.
local declarations = { unused = false, max_line_length = false }
files["lua/meta"] = declarations
files["lua/talus/types.lua"] = declarations
