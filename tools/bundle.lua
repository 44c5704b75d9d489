-- Writes a Lua module that returns the texts of files, by name.
-- Usage: lua bundle.lua NAME=FILE... > FILE.lua
io.write "return {\n"
for _, word in ipairs(arg) do
  local name, path = word:match "^(.-)=(.*)$"
  local file = assert(io.open(path, "rb"))
  io.write(("[%q] = %q,\n"):format(name, file:read "*a"))
  file:close()
end
io.write "}\n"
