-- How often each option was offered and taken: adding up the counts of threads and shards, and reading them.
--
-- Past a limit, the counts of a question or of the whole point become false. Keeping the first ones instead would
-- make the result depend on how the trials were shared out.
local native = require "talus.native"
local talus = require "talus"

-- As in engine/sim/answers.h.
local counts = { MOST_QUESTIONS = 1000, MOST_OPTIONS = 1000 }

local KIND_ORDER = { boolean = 1, number = 2, string = 3 }

---@generic T: table
---@param source T
---@param most integer
---@return T|false
local function within(source, most)
  local size = 0
  for _ in pairs(source) do
    size = size + 1
  end
  return size <= most and source
end

---@param sum talus.QuestionCount
---@param part talus.QuestionCount
local function addQuestion(sum, part)
  local options = sum.options
  sum.asked, sum.options = sum.asked + part.asked, false
  if not options or not part.options then return end
  for key, option in pairs(part.options) do
    local known = options[key] or { offered = 0, taken = 0 }
    options[key] = { offered = known.offered + option.offered, taken = known.taken + option.taken }
  end
  sum.options = within(options, counts.MOST_OPTIONS)
end

---@param parts (talus.OptionCounts|false)[]
---@return talus.OptionCounts|false
function counts.sum(parts)
  local sum = {}
  for _, part in ipairs(parts) do
    if not part then return false end
    for key, question in pairs(part) do
      sum[key] = sum[key] or { asked = 0, options = {} }
      addQuestion(sum[key], question)
    end
  end
  return within(sum, counts.MOST_QUESTIONS)
end

---@param kept table[] From `native.takenOptions`.
---@return talus.OptionCounts|false
function counts.ofSolution(kept)
  local parts = {}
  for _, question in ipairs(kept) do
    local asked, options = 0, {}
    for i = 1, question.taken and #question.options or 0 do
      asked = asked + (question.taken[i] or 0)
    end
    for i, option in ipairs(question.taken and question.options or {}) do
      options[native.encodeTagged(option, "an option")] = { offered = asked, taken = question.taken[i] or 0 }
    end
    local key = native.encodeTagged({ who = question.who, name = question.name }, "a question")
    parts[#parts + 1] = question.taken and { [key] = { asked = asked, options = options } }
  end
  return counts.sum(parts)
end

---@param json any
---@return any value Nil if it is not JSON.
local function decode(json)
  if type(json) ~= "string" then return nil end
  local _, value = native.decodeTagged(json)
  return talus.isView(value) and native.copy(value) or value
end

---@param value any
---@return boolean
local function isCount(value) return type(value) == "number" and value % 1 == 0 and value >= 0 and value <= 2 ^ 53 end

---@param key any
---@param question any
---@return boolean
local function isSoundQuestion(key, question)
  local names = decode(key)
  if type(names) ~= "table" or type(names.who) ~= "string" then return false end
  if names.name ~= nil and type(names.name) ~= "string" then return false end
  if type(question) ~= "table" or not isCount(question.asked) then return false end
  if type(question.options) ~= "table" then return question.options == false end
  local taken = 0
  for json, option in pairs(question.options) do
    local isSound = decode(json) ~= nil
      and type(option) == "table"
      and isCount(option.offered)
      and isCount(option.taken)
    if not isSound or option.taken > option.offered or option.offered > question.asked then return false end
    taken = taken + option.taken
  end
  return taken == question.asked
end

---Whether trials could have left them so.
---@param given any From a file.
---@return boolean
function counts.areSound(given)
  if type(given) ~= "table" then return given == false end
  for key, question in pairs(given) do
    if not isSoundQuestion(key, question) then return false end
  end
  return true
end

---Booleans, numbers and strings, each in their own order; and then the rest, by their JSON.
---@param a talus.OptionFigures
---@param b talus.OptionFigures
---@return boolean
local function isBefore(a, b)
  local kind, other = KIND_ORDER[type(a.option)] or 4, KIND_ORDER[type(b.option)] or 4
  if kind ~= other then return kind < other end
  if type(a.option) == "number" then return a.option < b.option end
  return a.key < b.key
end

---Adds the figures of the questions to a point. A point at which nothing was asked has none.
---@param point talus.Point
---@param sum talus.OptionCounts|false
---@return talus.Point point
function counts.addFigures(point, sum)
  local function rounded(number) return number % 1 == 0 and number or native.snapSum(number, number) end
  local questions = {}
  for key, count in talus.pairs(sum or {}) do
    local question, options = decode(key), {}
    for json, option in pairs(count.options or {}) do
      options[#options + 1] = option.offered > 0
          and {
            key = json,
            option = decode(json),
            offered = rounded(option.offered),
            taken = rounded(option.taken),
            share = rounded(option.taken / option.offered),
          }
        or nil
    end
    table.sort(options, isBefore)
    questions[#questions + 1] = count.asked > 0
        and {
          who = question.who,
          name = question.name,
          asked = rounded(count.asked),
          options = count.options and options or nil,
        }
      or nil
  end
  table.sort(questions, function(a, b)
    if a.who ~= b.who then return a.who < b.who end
    return b.name ~= nil and (a.name == nil or a.name < b.name)
  end)
  point.questions, point.hasTooManyQuestions = questions[1] and questions or nil, not sum or nil
  return point
end

return counts
