-- Middleware that prints what each dispatch does.
local checker = require "talus.dsl.checker"
local native = require "talus.native"
local outline = require "talus.outline"
local trace = require "talus.trace"

---@class talus.LoggerOptions
---@field write? fun(line: string) By default to standard error.
---@field changes? boolean Whether to list what changed in the state, at a cost that follows its size; true.

local checkOptions = checker.options("the logger's options", {
  { name = "write", type = "function" },
  { name = "changes", type = "boolean" },
})

---@param line string
local function toStandardError(line) io.stderr:write(line, "\n") end

---Makes middleware that prints each action, die, intent, question, answer, message and result, and then what changed.
---@param options? talus.LoggerOptions
---@return talus.Middleware
return function(options)
  options = options or {}
  if type(options) == "table" and rawget(options, "dispatch") then
    native.raise("invalid_argument", "write talus.logger() with its brackets")
  end
  checkOptions(options)
  local write = options.write or toStandardError
  return function(api)
    local store = native.storeOf(api.dispatch)
    local tracer = trace.new(store, function(...) write(trace.line(...)) end)
    local changes = options.changes ~= false and outline.follow(store:getState())
    store:subscribe(function(_, cause)
      if cause == "commit" or cause == "question" then
        tracer.flush()
      else
        write(cause)
      end
      for _, change in ipairs(changes and changes() or {}) do
        write("  changes " .. outline.describe(change))
      end
    end)
    return tracer.wrap
  end
end
