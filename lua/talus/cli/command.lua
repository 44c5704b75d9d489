-- A command is one table, which drives both its parsing and its help.
local native = require "talus.native"
local parameters = require "talus.sim.parameters"
local suggest = require "talus.suggest"
local talus = require "talus"

---@alias talus.FlagParser fun(text: string): any, string? The value; or nil, and what was wanted.

---@class talus.Flag
---@field name string With its dashes.
---@field value? string What the help calls its value. A switch has none.
---@field help? string One with none is for the program's own use.
---@field parse? talus.FlagParser
---@field needs? string Another flag.
---@field excludes? table<string, string> Other flags, with the reasons.
---@field default? any
---@field repeats? boolean Its values are gathered in a list.

---@class talus.Command
---@field summary string
---@field usage string
---@field example string
---@field flags talus.Flag[]
---@field needsNoOperand? boolean
---@field passesOn? boolean All words from the first operand on are operands.
---@field run fun(operands: string[], options: table<string, any>, program: string): integer?

local command = { FAILED = 1, WRONG_USAGE = 2, INTERRUPTED = 130 }

---Ends the program: the input failed.
---@param text string
---@return any never
function command.fail(text) error { exitCode = command.FAILED, text = text } end

---Ends the program: it was called wrongly.
---@param text string
---@return any never
function command.misuse(text) error { exitCode = command.WRONG_USAGE, text = text } end

---@param most number
---@param shown string
---@return talus.FlagParser
function command.count(most, shown)
  return function(text)
    local number = parameters.parseNumber(text)
    if number and number % 1 == 0 and number >= 1 and number <= most then return number end
    return nil, "a whole number from 1 to " .. shown
  end
end

---@param choices string[]
---@return talus.FlagParser
function command.oneOf(choices)
  return function(text)
    for _, choice in ipairs(choices) do
      if text == choice then return text end
    end
    return nil, table.concat(choices, " or ")
  end
end

---What looks like a number must be a good one, so that a slip is not taken for a word.
---@type talus.FlagParser
function command.seed(text)
  local number = parameters.parseNumber(text)
  if number and number % 1 == 0 and number >= 0 then return number end
  if not number and not tonumber(text) and text ~= "" then return text end
  return nil, "a whole number from 0 to 2^53, or a word"
end

---@type talus.FlagParser
function command.path(text)
  if text ~= "" then return text end
  return nil, "a path"
end

---@param name string
---@param spec talus.Command
---@return string
local function help(name, spec)
  local lines = { spec.summary .. ".", "", ("Usage: talus %s %s"):format(name, spec.usage), "" }
  for _, flag in ipairs(spec.flags) do
    lines[#lines + 1] = flag.help and ("  %-23s%s"):format(flag.name .. " " .. (flag.value or ""), flag.help)
  end
  lines[#lines + 1] = ("  %-23s%s\n\nExample: %s\n"):format("--help", "Show this", spec.example)
  return table.concat(lines, "\n")
end

---@param spec talus.Command
---@param name string
---@return talus.Flag
local function findFlag(spec, name)
  local known = { "--help" }
  for _, flag in ipairs(spec.flags) do
    if flag.name == name then return flag end
    known[#known + 1] = flag.help and flag.name
  end
  return command.misuse(("there is no flag %s; %s"):format(native.describe(name), suggest(name, known)))
end

---@param flag talus.Flag
---@param text string?
---@param options table<string, any>
local function setOption(flag, text, options)
  if not flag.value then
    if text then command.misuse(("%s takes no value"):format(flag.name)) end
    options[flag.name] = true
    return
  end
  if text == nil or text:find "^%-%-%a" then
    command.misuse(("%s needs a value: %s %s"):format(flag.name, flag.name, flag.value))
  end
  local value, wanted = flag.parse(text --[[@as string]])
  if value == nil then command.misuse(("%s must be %s, not %s"):format(flag.name, wanted, native.describe(text))) end
  if flag.repeats then
    table.insert(options[flag.name], value)
  else
    options[flag.name] = value
  end
end

---@param spec talus.Command
---@param given table<string, true>
local function checkTogether(spec, given)
  for _, flag in ipairs(spec.flags) do
    for other, reason in talus.pairs(given[flag.name] and flag.excludes or {}) do
      if given[other] then command.misuse(("%s can't go with %s; %s"):format(flag.name, other, reason)) end
    end
    if given[flag.name] and flag.needs and not given[flag.needs] then
      command.misuse(("%s needs %s as well"):format(flag.name, flag.needs))
    end
  end
end

---@param spec talus.Command
---@param words string[]
---@return string[]? operands Nil if help was asked for.
---@return table<string, any> options By flag, dashes included.
local function parse(spec, words)
  local operands, options, given, takesFlags = {}, {}, {}, true
  for _, flag in ipairs(spec.flags) do
    options[flag.name] = flag.repeats and {} or flag.default
  end
  while words[1] do
    local word = table.remove(words, 1)
    if takesFlags and word:find "^\226\128[\147\148]%-?%a" then
      command.misuse(("%s starts with a long dash; retype that as --"):format(native.describe(word)))
    end
    -- One dash starts an operand if dice follow it, as in -1d4.
    if not takesFlags or not (word:find "^%-%-" or word:find "^%-[a-ce-zA-CE-Z]") then
      operands[#operands + 1] = word
      takesFlags = takesFlags and not spec.passesOn
    elseif word == "--" then
      takesFlags = false
    elseif word == "--help" or word == "-h" then
      return nil, options
    else
      local name, text = word:match "^(.-)=(.*)$"
      local flag = findFlag(spec, name or word)
      setOption(flag, text or flag.value and table.remove(words, 1), options)
      given[flag.name] = true
    end
  end
  checkTogether(spec, given)
  return operands, options
end

---@param name string
---@param spec talus.Command
---@param words string[] The program's name is at 0.
---@return integer? code
function command.run(name, spec, words)
  local operands, options = parse(spec, words)
  if not operands then
    io.stdout:write(help(name, spec))
  elseif #operands == 0 and not spec.needsNoOperand then
    command.misuse(("usage: talus %s %s\nfor example: %s"):format(name, spec.usage, spec.example))
  else
    return spec.run(operands, options, words[0])
  end
end

---Writes options back as the words that would give them.
---@param words string[]
---@param options table<string, any> A value that is a table has its `text`.
---@param flags string[]
---@return string[] words
function command.addFlags(words, options, flags)
  for _, flag in ipairs(flags) do
    local given = options[flag]
    for _, value in ipairs(type(given) == "table" and not given.text and given or { given }) do
      words[#words + 1] = flag
      if value ~= true then
        words[#words + 1] = type(value) == "table" and value.text
          or type(value) == "number" and talus.formatNumber(value)
          or value
      end
    end
  end
  return words
end

---@param ok any
---@param ... any The results, or the reason.
---@return any ...
function command.expect(ok, ...)
  if not ok then command.fail((...)) end
  return ...
end

return command
