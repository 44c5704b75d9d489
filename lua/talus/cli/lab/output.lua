-- Where results go, and the flags for that which `sim` and `merge` share.
local command = require "talus.cli.command"
local disk = require "talus.cli.disk"
local expect = require "talus.cli.lab.expect"
local filename = require "talus.filename"
local html = require "talus.report.html"
local notes = require "talus.cli.lab.notes"
local runner = require "talus.sim.runner"
local system = require "talus.os"
local terminal = require "talus.cli.terminal"

local FORMATS =
  { table = require "talus.report.table", json = require "talus.report.json", csv = require "talus.report.csv" }
local LABELS = { ok = "ok", note = "note", failed = "FAILED" }

local output = {}

---@type talus.Flag[]
output.flags = {
  {
    name = "--format",
    value = "FORMAT",
    parse = command.oneOf { "table", "json", "csv" },
    help = "table, json or csv (default table)",
  },
  { name = "--out", value = "FILE", parse = command.path, help = "Write that to a file, whole or not at all" },
  { name = "--report", value = "FILE.html", parse = command.path, help = "Also write a page of charts" },
  {
    name = "--expect",
    value = "METRIC=A..B",
    parse = expect.parse,
    repeats = true,
    help = "Exit 1 unless the mean is in the range; repeatable",
  },
}

---@param path string It need not exist.
---@return string
local function resolved(path)
  local folder, name = filename.split(path)
  return system.realPath(path) or (system.realPath(folder .. ".") or folder) .. "/" .. name
end

---So that a long run is not lost to a slip in a path.
---@param options table<string, any>
---@param inputs string[]
function output.checkPaths(options, inputs)
  local flags = {}
  for _, flag in ipairs { "--out", "--report", "--rows" } do
    local path = options[flag] and resolved(options[flag])
    if flags[path] then
      command.misuse(("%s and %s name the same file; give each its own"):format(flags[path], flag))
    end
    if path then
      flags[path] = flag
      disk.checkOutput(flag, options[flag], inputs)
    end
  end
end

---@param words string
---@param options table<string, any>
local function put(words, options)
  local isWritten, reason = false, nil
  if options["--out"] then
    isWritten, reason = system.replace(options["--out"], words)
  end
  if not isWritten then io.stdout:write(words) end
  if reason then
    command.fail(("can't write %s: %s; the results are on standard output"):format(options["--out"], reason))
  end
end

---The file that a page's own command writes. It is named for the run, so that it replaces no other run's report, and so
---that a page has the same bytes wherever it was written.
---@param run talus.RunReport
---@return string
local function reportName(run)
  local _, name = filename.split(run.encounter or run.path)
  local stem = name:gsub("%.lua$", ""):gsub("[^A-Za-z0-9_]+", "_")
  return ("%s-%s.html"):format(stem, runner.digest(table.concat(run.words, "\0")):sub(1, 8))
end

---@param trial talus.TrialReport
---@param options table<string, any>
function output.trial(trial, options) put(FORMATS[options["--format"] or "table"].trial(trial), options) end

---@param run talus.RunReport
---@param options table<string, any>
---@param remark? string For standard error.
---@return integer code
function output.run(run, options, remark)
  local verdicts = run.verdicts or {}
  for _, note in ipairs(notes(run)) do
    verdicts[#verdicts + 1] = note
  end
  for _, verdict in ipairs(run.partial and {} or expect.judge(run, options["--expect"])) do
    verdicts[#verdicts + 1] = verdict
  end
  run.verdicts = verdicts
  command.addFlags(run.words, options, { "--expect" })
  command.addFlags(run.words, { ["--report"] = reportName(run) }, { "--report" })
  terminal.clear()
  put(FORMATS[options["--format"] or "table"].run(run), options)
  if options["--report"] then disk.write(options["--report"], html(run)) end
  if remark then terminal.complain(remark) end
  -- Only the table has the answer in words.
  local isTableShown = (options["--format"] or "table") == "table" and not options["--out"]
  if run.found and run.found.text and not isTableShown then terminal.complain(run.found.text) end
  local code = run.partial and command.INTERRUPTED or 0
  for _, verdict in ipairs(verdicts) do
    terminal.complain(LABELS[verdict.outcome] .. ": " .. verdict.text)
    if verdict.outcome == "failed" and code == 0 then code = command.FAILED end
  end
  return code
end

return output
