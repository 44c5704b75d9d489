-- What a job plays: a scenario's file, or an encounter of a pack. For an encounter it writes a scenario, which hands
-- the packs to `talus.sim.encounter`. From there on the two are alike.
local command = require "talus.cli.command"
local disk = require "talus.cli.disk"
local encounter = require "talus.cli.encounter"
local filename = require "talus.filename"
local system = require "talus.os"
local talus = require "talus"

---@class talus.Subject
---@field path string What results and errors call it.
---@field source string The scenario's Lua.
---@field words string[] The operands and flags that name it.
---@field inputs string[] The files that it was read from.
---@field stem string A short name, for the files and jobs that are made for it.
---@field identity string A text that the shards of one run have in common, wherever their files are.
---@field encounter? string Its id.

local subject = {}

---@param value any Strings, booleans, numbers and tables of them.
---@return string lua
local function literal(value)
  if type(value) ~= "table" then return ("%q"):format(value) end
  local fields = {}
  for key, item in talus.pairs(value) do
    fields[#fields + 1] = ("[%s] = %s"):format(literal(key), literal(item))
  end
  return "{ " .. table.concat(fields, ", ") .. " }"
end

---@param name string
---@param operands string[]
---@param options table<string, any>
---@return talus.Subject
local function ofEncounter(name, operands, options)
  local plan, inputs = encounter.plan(operands, options), { options["--dialect"] }
  plan.hasSideParam = name == "solve"
  for _, layer in ipairs(plan.layers) do
    for file, text in talus.pairs(layer) do
      -- A sheet that the pack passes over may be the results of an earlier run.
      inputs[#inputs + 1] = text ~= "" and file or nil
    end
  end
  local players = {}
  for _, side in ipairs(plan.players) do
    players[side] = true
  end
  local asked = plan.players[1] and ", asking " .. table.concat(talus.keys(players), " and ") or ""
  return {
    path = ("%s in %s%s"):format(plan.id, table.concat(operands, " + "), asked),
    source = ('return require("talus.sim.encounter").scenario(%s)'):format(literal(plan)),
    words = command.addFlags(talus.toTable(operands), options, { "--encounter", "--player", "--dialect" }),
    inputs = inputs,
    stem = plan.id:gsub("/", "_"),
    -- A shard has a digest of the pack as well, from the store that setup makes.
    identity = literal { plan.id, players } .. (plan.dialect and plan.dialect.source or ""),
    encounter = plan.id,
  }
end

---@param name string Of the command.
---@param operands string[]
---@param options table<string, any>
---@return talus.Subject
function subject.of(name, operands, options)
  local path = operands[1]
  local isPack = path:lower():find "%.json$" or path:lower():find "%.[ct]sv$" or system.list(path)
  if options["--encounter"] and path:find "%.lua$" and not isPack then
    command.misuse(("--encounter takes a pack, and %s is a scenario; leave out one or the other"):format(path))
  end
  if isPack or options["--encounter"] then return ofEncounter(name, operands, options) end
  if options["--player"][1] or options["--dialect"] then
    command.misuse "--player and --dialect go with --encounter; a scenario makes its own store"
  end
  if operands[2] then
    command.misuse(('%s takes one file, so "%s" is too many; a parameter goes after --set'):format(name, operands[2]))
  end
  local source, stem = disk.source(path), select(2, filename.split(path)):gsub("%.lua$", "")
  return { path = path, source = source, words = { path }, inputs = { path }, stem = stem, identity = source }
end

return subject
