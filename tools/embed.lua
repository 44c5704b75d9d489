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

---@param name string
---@param bytes string
local function writeArray(name, bytes)
  io.write(("static const unsigned char %s[] = {\n"):format(name))
  for first = 1, #bytes, BYTES_PER_LINE do
    io.write(table.concat({ bytes:byte(first, first + BYTES_PER_LINE - 1) }, ","), ",\n")
  end
  io.write "};\n"
end

local entries = {}
io.write '// Written by tools/embed.lua.\n#include "binding/embedded.h"\n'
for i = 2, #arg do
  local installed, path = arg[i]:match "^(.-)=(.*)$"
  local source = read(path)
  writeArray("source_" .. i, source)
  io.write "#if TALUS_EMBEDS_BYTECODE\n"
  writeArray("bytecode_" .. i, string.dump(assert((rawget(_G, "loadstring") or load)(source, "@" .. installed))))
  io.write "#endif\n"
  local name = installed:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  entries[#entries + 1] = ('  TALUS_EMBEDDED("%s", "@%s", source_%d, bytecode_%d),\n'):format(name, installed, i, i)
end
io.write(("\nconst talus_embedded %s[] = {\n%s  {.name = NULL},\n};\n"):format(arg[1], table.concat(entries)))
