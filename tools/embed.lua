-- Writes C that holds Lua modules, as a list for engine/binding/embedded.h.
-- Usage: lua embed.lua SYMBOL INSTALLED_PATH=FILE... > FILE.c
local BYTES_PER_LINE = 24

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "*a"
  file:close()
  return text
end

local entries = {}
io.write '// Written by tools/embed.lua.\n#include "binding/embedded.h"\n'
for i = 2, #arg do
  local installed, path = arg[i]:match "^(.-)=(.*)$"
  local source = read(path)
  io.write(("\nstatic const unsigned char source_%d[] = {\n"):format(i))
  for first = 1, #source, BYTES_PER_LINE do
    io.write(table.concat({ source:byte(first, first + BYTES_PER_LINE - 1) }, ","), ",\n")
  end
  io.write "};\n"
  local name = installed:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  entries[#entries + 1] = ('  {"%s", "@%s", source_%d, %d},\n'):format(name, installed, i, #source)
end
io.write(("\nconst talus_embedded %s[] = {\n%s  {NULL, NULL, NULL, 0},\n};\n"):format(arg[1], table.concat(entries)))
