local command = require "talus.cli.command"
local dialect = require "talus.cli.dialect"
local native = require "talus.native"
local talus = require "talus"
local terminal = require "talus.cli.terminal"

---@param pack talus.Pack
---@param section table
---@param id? string
---@return string
local function show(pack, section, id)
  local text = talus.explain(pack, section.name, id):gsub("[^\n]+", id and "  %0" or "%0")
  if not id then return text .. "\n" end
  local name = pack:get(section.name, id).name
  local title = terminal.paint("1", native.printable(name or id))
  return ("%s (%s%s)\n%s"):format(
    title,
    native.printable(section.noun),
    name and " " .. native.printable(id) or "",
    text ~= "" and text .. "\n" or ""
  )
end

---@param pack talus.Pack
---@param wanted? string An id, a section, or both as `abilities.lop`.
---@return string[] blocks
local function blocksOf(pack, wanted)
  local blocks, known = {}, {}
  for _, section in ipairs(native.declarationOf(pack).sections) do
    local isWhole = not wanted or wanted == section.key or wanted == section.name
    if section.type.type ~= "record" and isWhole and pack:find(section.name) ~= nil then
      blocks[#blocks + 1] = show(pack, section)
    end
    for _, id in ipairs(pack:ids(section.name)) do
      known[#known + 1] = id
      if isWhole or wanted == id or wanted == section.key .. "." .. id then
        blocks[#blocks + 1] = show(pack, section, id)
      end
    end
  end
  if wanted and not blocks[1] then
    command.fail(("the pack has nothing called %s; %s"):format(native.describe(wanted), talus.suggest(wanted, known)))
  end
  return blocks
end

---@type talus.Command
return {
  summary = "Say what a pack's rules do, in plain sentences",
  usage = "PACK [ID or SECTION] [--dialect FILE]",
  example = "talus explain content/starter poultice",
  flags = { dialect.flag },
  run = function(operands, options)
    if operands[3] then command.misuse "usage: talus explain PACK [ID]" end
    local ok, pack = pcall(dialect.load(options).content.load, operands[1])
    if not ok then
      command.fail(talus.isError(pack) and (pack --[[@as talus.Error]]).message or tostring(pack))
    end
    io.stdout:write(table.concat(blocksOf(pack, operands[2]), "\n"))
  end,
}
