-- The text takes the place of the first of two shards, and what merges is written in every format.
local common = require "spec.fuzz.common"
local runner = require "talus.sim.runner"

local FOLDER = "spec/fixtures/shard-format-1/"

require("talus.cli.lab.output").run = function(run)
  run.verdicts = {}
  for _, format in ipairs { "table", "json", "csv" } do
    assert(require("talus.report." .. format).run(run) ~= "")
  end
  assert(require "talus.report.html"(run) ~= "")
end
local merge = require "talus.cli.merge"

local function withChecksum(text)
  local body = text:match '^(.*\n){"checksum": "%x+"}\n$'
  return body and ('%s{"checksum": "%s"}\n'):format(body, runner.digest(body)) or text
end

local function asWhole(text) return (text:gsub('"shards": 2', '"shards": 1'):gsub('"trials": 21', '"trials": 11')) end

local first = common.read(FOLDER .. "1.shard")

return {
  isJson = true,
  seeds = {
    first,
    asWhole(first),
    asWhole(common.read "spec/fixtures/shard-format-2/1.shard"),
    asWhole(common.read "spec/fixtures/shard-format-2/compared/1.shard"),
  },
  run = function(text)
    local path = os.tmpname()
    local file = assert(io.open(path, "wb"))
    assert(file:write(withChecksum(text)))
    file:close()
    local ok, err = pcall(merge.run, { path, not text:find '"shards": 1,' and FOLDER .. "2.shard" or nil }, {})
    os.remove(path)
    if not ok and not (type(err) == "table" and err.exitCode) then error(err, 0) end
  end,
}
