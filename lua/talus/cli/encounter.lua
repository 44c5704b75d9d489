-- `--encounter`, for the commands that play a fight from a pack.
local command = require "talus.cli.command"
local dialects = require "talus.cli.dialect"
local disk = require "talus.cli.disk"
local faults = require "talus.faults"
local files = require "talus.files"
local native = require "talus.native"
local talus = require "talus"
local terminal = require "talus.cli.terminal"

local CHANGES_WHAT_IS_READ = { passed_over = true, dropped_fields = true, invalid_csv = true }

local encounter = {}

---@type talus.Flag[]
encounter.flags = {
  { name = "--encounter", value = "ID", parse = tostring, help = "The fight to play, from the packs' encounters" },
  {
    name = "--player",
    value = "SIDE",
    parse = tostring,
    repeats = true,
    help = "Ask that side what to do, even if it has behaviours; repeatable",
  },
  dialects.flag,
}

---@param paths string[]
---@param options table<string, any>
---@return talus.Pack
---@return table<string, string>[] layers
local function load(paths, options)
  local dialect, layers = dialects.load(options), {}
  local ok, result = pcall(function()
    for i, path in ipairs(paths) do
      layers[i] = files.readPack(path)
    end
    return dialect.content.parse(rawget(table, "unpack")(layers))
  end)
  if ok then return result, layers end
  local err = result --[[@as talus.Error]]
  if not talus.isError(err) then command.fail(tostring(err)) end
  local advice = dialects.advice(options, err.faults or {})
  return command.fail(err.message .. (advice and "\n" .. advice or "")), layers
end

---@param pack talus.Pack
---@param id? string
---@return table entry
local function entryOf(pack, id)
  local ids = pack:ids "talus:encounters"
  if not ids[1] then command.fail 'the pack has no encounters; add one to "encounters" in its "content"' end
  local entry = id and pack:find("talus:encounters", id)
  if entry then return entry end
  if not id then command.misuse("say which fight to play, with --encounter ID; " .. talus.suggest(nil, ids)) end
  return command.misuse(("the pack has no encounter %s; %s"):format(native.describe(id), talus.suggest(id, ids)))
end

---These warnings mean that the fight may not be the one that was written.
---@param pack talus.Pack
local function repeatWarnings(pack)
  local found = {}
  for _, fault in ipairs(pack:warnings()) do
    found[#found + 1] = CHANGES_WHAT_IS_READ[fault.code] and fault
  end
  if not found[1] then return end
  local rest = found[2] and ("; and %d more, which talus check lists"):format(#found - 1) or ""
  terminal.complain(faults.headline(found[1]) .. rest)
end

---Reads the packs, and ends the program if they or the flags are wrong.
---@param paths string[]
---@param options table<string, any>
---@return talus.EncounterPlan
---@return talus.Pack
function encounter.plan(paths, options)
  local pack, layers = load(paths, options)
  repeatWarnings(pack)
  local entry, sides, isSide = entryOf(pack, options["--encounter"]), {}, {}
  for i, side in ipairs(entry.sides) do
    sides[i], isSide[side.id] = side.id, true
  end
  for _, side in ipairs(options["--player"]) do
    if not isSide[side] then
      command.misuse(("the encounter has no side %s; %s"):format(native.describe(side), talus.suggest(side, sides)))
    end
  end
  local dialect = options["--dialect"] and { path = options["--dialect"], source = disk.source(options["--dialect"]) }
  return { id = entry.id, layers = layers, dialect = dialect, players = options["--player"] }, pack
end

return encounter
