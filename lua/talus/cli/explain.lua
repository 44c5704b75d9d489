local command = require "talus.cli.command"
local dialect = require "talus.cli.dialect"
local native = require "talus.native"
local talus = require "talus"
local terminal = require "talus.cli.terminal"

---Which file each field came from. Of one pack, that is said only if the entry is put together from several.
---@param pack talus.Pack
---@param section table
---@param id string
---@param hasMods boolean
---@return string lines
local function showOrigins(pack, section, id, hasMods)
  local sources, paths = {}, {}
  for _, origin in ipairs(native.originsOf(pack, section.name, id)) do
    local source = origin.file .. (origin.id == id and "" or (" (%s)"):format(origin.id))
    if origin.path ~= "id" then
      sources[#sources + 1] = not paths[source] and source or nil
      paths[source] = paths[source] or {}
      table.insert(paths[source], origin.path)
    end
    hasMods = hasMods or origin.id ~= id
  end
  if not (hasMods or sources[2]) then return "" end
  for i, source in ipairs(sources) do
    sources[i] = "  " .. native.printable(("From %s: %s"):format(source, table.concat(paths[source], ", "))) .. "\n"
  end
  return table.concat(sources)
end

---@param pack talus.Pack
---@param section table
---@param id? string
---@param hasMods boolean
---@return string
local function show(pack, section, id, hasMods)
  local text = talus.explain(pack, section.name, id):gsub("[^\n]+", id and "  %0" or "%0")
  if not id then return text .. "\n" end
  local name = pack:get(section.name, id).name
  local title = terminal.paint("1", native.printable(name or id))
  return ("%s (%s%s)\n%s%s"):format(
    title,
    native.printable(section.noun),
    name and " " .. native.printable(id) or "",
    text ~= "" and text .. "\n" or "",
    showOrigins(pack, section, id, hasMods)
  )
end

---@param pack talus.Pack
---@param wanted? string An id, a section, or both as `abilities.lop`.
---@param hasMods boolean
---@return string[] blocks
---@return string[] ids All that the pack has.
local function blocksOf(pack, wanted, hasMods)
  local blocks, known = {}, {}
  for _, section in ipairs(native.declarationOf(pack).sections) do
    local isWhole = not wanted or wanted == section.key or wanted == section.name
    if section.type.type ~= "record" and isWhole and pack:find(section.name) ~= nil then
      blocks[#blocks + 1] = show(pack, section, nil, hasMods)
    end
    for _, id in ipairs(pack:ids(section.name)) do
      known[#known + 1] = id
      if isWhole or wanted == id or wanted == section.key .. "." .. id then
        blocks[#blocks + 1] = show(pack, section, id, hasMods)
      end
    end
  end
  return blocks, known
end

---@param path string
---@return boolean
local function exists(path)
  local file = io.open(path)
  return file ~= nil and file:close() ~= nil
end

---@param operands string[]
---@param options table<string, any>
local function run(operands, options)
  local content = dialect.load(options).content
  local function explain(packCount, wanted)
    local ok, pack = pcall(content.load, rawget(table, "unpack")(operands, 1, packCount))
    if not ok and wanted and exists(wanted) then return {}, {} end
    if not ok then
      command.fail(talus.isError(pack) and (pack --[[@as talus.Error]]).message or tostring(pack))
    end
    return blocksOf(pack, wanted, packCount > 1)
  end
  -- The last word is what to explain, if the packs before it have such a thing. Otherwise it may be one more pack.
  local wanted = operands[2] and operands[#operands]
  local blocks, known = explain(math.max(1, #operands - 1), wanted)
  if wanted and not blocks[1] then
    if not exists(wanted) then
      command.fail(("the pack has nothing called %s; %s"):format(native.describe(wanted), talus.suggest(wanted, known)))
    end
    blocks = explain(#operands)
  end
  io.stdout:write(table.concat(blocks, "\n"))
end

---@type talus.Command
return {
  summary = "Say what a pack's rules do, in plain sentences",
  usage = "PACK... [ID or SECTION] [--dialect FILE]",
  example = "talus explain content/starter poultice",
  flags = { dialect.flag },
  run = run,
}
