-- Only what Lua 5.4 and LuaJIT both have.
std = "min"
max_line_length = false -- StyLua sees to that.

-- Declarations for the type checker, which have no bodies.
local declarations = { unused = false }
files["lua/meta"] = declarations
files["lua/talus/types.lua"] = declarations

files["tools/modules.lua"] = { globals = { "ResolveRequire" } }
files["game/love"] = { globals = { "love" } }
files["examples/roguelike"] = { globals = { "love" } }
files["assets/starter/spec"] = { allow_defined_top = true, ignore = { "131" } } -- luaunit finds tests as globals.
