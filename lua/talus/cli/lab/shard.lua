-- Shard files: a line of JSON for the header, one for each metric at each point, and last a checksum of the rest.
-- Format 2 also has series and breakdowns, lines for the pairs of points that are compared, and a line for each point
-- at which questions were asked. A shard with none of those is written as format 1.
local command = require "talus.cli.command"
local counts = require "talus.cli.lab.counts"
local filename = require "talus.filename"
local files = require "talus.files"
local native = require "talus.native"
local runner = require "talus.sim.runner"
local sweep = require "talus.cli.lab.sweep"
local system = require "talus.os"
local talus = require "talus"

local FORMAT, LONGEST = 2, 2 ^ 31
local IS_IN_FORMAT_1 = { boolean = true, number = true, category = true }
local IS_PAIRING = { paired = true, onlyFirst = true, onlyOwn = true }

---@class talus.ShardHeader
---@field shard integer
---@field shards integer
---@field version string Of Talus.
---@field path string
---@field encounter? string Its id, if it is one.
---@field words string[]
---@field seed integer|string
---@field trials integer Of the whole run, at each point.
---@field params table
---@field sweeps talus.Sweep[]
---@field scenario string A digest of its file; or of which encounter it is, who is asked, and its dialect.
---@field modules table<string, string> Digests of those that it loaded.
---@field setup string A digest of the stores that it made.

---@class talus.Shard
---@field file string
---@field header talus.ShardHeader
---@field body string The lines of the metrics and questions.

local shard = { MOST = 100000 }

---The first trial and the last. With more shards than trials, some have none.
---@param number integer
---@param count integer
---@param trials integer
---@return integer[]
function shard.span(number, count, trials)
  local spare = trials % count
  local size = math.floor((trials - spare) / count)
  local function last(which) return which * size + math.min(which, spare) end
  return { last(number - 1) + 1, last(number) }
end

---@param body string
---@return string
local function checksumLine(body) return ('{"checksum": "%s"}\n'):format(runner.digest(body)) end

---@alias talus.EncodedPoint { text: string, format: integer }

---@param point integer
---@param sampled talus.Sampled
---@return talus.EncodedPoint
function shard.encodePoint(point, sampled)
  local lines, hasAsked = {}, not sampled.counts or next(sampled.counts) ~= nil
  local isFormat1 = not hasAsked and not sampled.pairs
  local function addLedger(ledger, pairing)
    for name, account in talus.pairs(ledger) do
      local entry = { point = point, metric = name, account = account, pairing = pairing }
      lines[#lines + 1] = native.encodeTagged(entry, "a metric") .. "\n"
      isFormat1 = isFormat1 and IS_IN_FORMAT_1[account.kind]
    end
  end
  addLedger(sampled.ledger)
  for pairing, ledger in talus.pairs(sampled.pairs or {}) do
    addLedger(ledger, pairing)
  end
  if hasAsked then
    lines[#lines + 1] = native.encodeTagged({ point = point, questions = sampled.counts }, "the questions") .. "\n"
  end
  return { text = table.concat(lines), format = isFormat1 and 1 or 2 }
end

---@param header talus.ShardHeader
---@param points talus.EncodedPoint[]
---@return string
function shard.encode(header, points)
  local fields, texts, format = native.encodeTagged(header, "the header"):sub(2), {}, 1
  for i, point in ipairs(points) do
    texts[i], format = point.text, math.max(format, point.format)
  end
  local body = ('{"talus": "shard", "format": %d, %s\n'):format(format, fields) .. table.concat(texts)
  return body .. checksumLine(body)
end

---Ends the program.
---@param file string
---@param reason string
---@return any never
function shard.refuse(file, reason)
  return command.fail(("%s is damaged: %s; run that shard again"):format(file, reason))
end

---@param file string
---@param line string
---@return table
local function decodeLine(file, line)
  local _, decoded, fault = native.decodeTagged(line)
  if not talus.isView(decoded) then shard.refuse(file, fault or "a line is no object") end
  return talus.toTable(decoded)
end

---@param value any
---@param low number
---@param high number
---@return boolean
local function isWhole(value, low, high)
  return type(value) == "number" and value % 1 == 0 and value >= low and value <= high
end

---@param list any
---@param isGood fun(item: any): any
---@return boolean
local function isListOf(list, isGood)
  if type(list) ~= "table" or #talus.keys(list) ~= #list then return false end
  for i = 1, #list do
    if not isGood(list[i]) then return false end
  end
  return true
end

---@param value any
---@return boolean
local function isText(value) return type(value) == "string" end

---@param header table
---@return boolean
local function isHeader(header)
  local points = 1
  local function isValue(value) return isText(value) or type(value) == "number" or type(value) == "boolean" end
  local function isSweep(swept)
    if type(swept) ~= "table" or not isText(swept.name) or not isListOf(swept.values, isValue) then return false end
    points = swept.step and points + 1 or points * #swept.values
    local isRaised = type(swept.step) == "number" and #swept.values == 2 and not swept.compared
    local isAlike = not swept.step == not header.sweeps[1].step
    return points >= 1 and points <= sweep.MOST_POINTS and isAlike and (swept.step == nil or isRaised)
  end
  return isWhole(header.shards, 1, shard.MOST)
    and isWhole(header.shard, 1, header.shards)
    and isWhole(header.trials, 1, 2 ^ 53)
    and (isText(header.seed) or isWhole(header.seed, 0, 2 ^ 53))
    and isListOf({ header.version, header.path, header.scenario, header.setup, "" }, isText)
    and isListOf(header.words, isText)
    and isListOf(header.sweeps, isSweep)
    and type(header.params) == "table"
    and type(header.modules) == "table"
end

---A folder stands for its files whose names have the suffix. Hidden ones are left out: archivers make them.
---@param paths string[] Of files and folders.
---@param suffix string
---@return string[] files
function shard.find(paths, suffix)
  local found = {}
  for _, path in ipairs(paths) do
    local names, inside = system.list(path), {}
    for _, name in ipairs(names or {}) do
      local file = filename.join(filename.trim(path), name)
      if name:sub(-#suffix) == suffix and not name:find "^%." and not system.isSpecial(file) then
        inside[file] = true
      end
    end
    if names and not next(inside) then
      command.fail(
        ("the folder %s has no file that ends in %s; name the shards, or give --suffix"):format(path, suffix)
      )
    end
    for _, file in ipairs(names and talus.keys(inside) or { path }) do
      found[#found + 1] = file
    end
  end
  return found
end

---Ends the program unless the file is a whole shard.
---@param file string
---@return talus.Shard
function shard.read(file)
  local ok, text = pcall(files.read, file, LONGEST)
  if not ok then
    command.fail((text --[[@as talus.Error]]).message)
  end
  if not text then return command.fail(("can't read the folder %s"):format(file)) end
  text = text:gsub("^\239\187\191", ""):gsub("\r\n", "\n")
  local opening = '{"talus": "shard", "format": '
  if text:sub(1, #opening) ~= opening:sub(1, #text) then
    command.fail(("%s is not a shard; make one with talus sim --shard 1/4 --out FILE"):format(file))
  end
  local format = tonumber(text:match("^(%d+),", #opening + 1))
  if format and format > FORMAT then
    command.fail(("%s is in shard format %s, from a newer Talus; merge it with that one"):format(file, format))
  end
  local body, last = text:match '^(.*\n)({"checksum": "%x+"})%s*$'
  if not body then return command.fail(("%s is cut off; run that shard again"):format(file)) end
  if last .. "\n" ~= checksumLine(body) then shard.refuse(file, "its checksum is wrong") end
  local headerEnd = body:find("\n", 1, true)
  local header = decodeLine(file, body:sub(1, headerEnd))
  if not isHeader(header) then shard.refuse(file, "its header is not whole") end
  return { file = file, header = header, body = body:sub(headerEnd + 1) }
end

---What `runner.merge` can't know of an account is checked here.
---@param self talus.Shard
---@param points integer
---@return table<integer, table<string, talus.Ledger>> By point: its `own`, and any pairings. One with no metrics has none.
---@return table<integer, talus.OptionCounts|false> By point; one with no questions has none.
function shard.contents(self, points)
  local span, ledgers, asked = shard.span(self.header.shard, self.header.shards, self.header.trials), {}, {}
  for line in self.body:gmatch "[^\n]+" do
    local entry = decodeLine(self.file, line)
    if entry.questions ~= nil then
      local isGood = isWhole(entry.point, 1, points) and counts.areSound(entry.questions)
      if not isGood then shard.refuse(self.file, "its counts of options are not as a run leaves them") end
      asked[entry.point] = entry.questions
    else
      local isGood = isWhole(entry.point, 1, points)
        and isText(entry.metric)
        and (entry.pairing == nil or IS_PAIRING[entry.pairing])
        and type(entry.account) == "table"
        and isWhole(entry.account.count, 1, span[2] - span[1] + 1)
      if not isGood then shard.refuse(self.file, "a metric does not fit its header") end
      local own, kind = ledgers[entry.point] or {}, entry.pairing or "own"
      ledgers[entry.point], own[kind] = own, own[kind] or {}
      own[kind][entry.metric] = entry.account
    end
  end
  return ledgers, asked
end

return shard
