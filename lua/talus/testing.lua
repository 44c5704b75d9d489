-- Assertions for rules. Requiring this adds them to luaunit; they are in the returned table too.
--
-- Each dispatches for real, and returns what the dispatch returned.
local talus = require "talus" -- It finds the C module, so it comes first.

local check = require "talus.check"
local luaunit = require "luaunit"
local native = require "talus.native"
local tables = require "talus.tables"

local testing = {}

local MOST_SHOWN = 20

---Fails the test at the line that called the assertion, which must call this directly.
---@param message string
local function fail(message) error(luaunit.FAILURE_PREFIX .. message, 3) end

---@param value any
---@return string
local function show(value)
  if native.isThunk(value) then return tostring(value) end
  return (luaunit.prettystr(talus.toTable(value)):gsub("%s*\n%s*", " "))
end

---@param items any[]
---@return string
local function listed(items)
  if #items == 0 then return " nothing" end
  local lines = { "" }
  for i = 1, math.min(#items, MOST_SHOWN) do
    lines[i + 1] = show(items[i])
  end
  if #items > MOST_SHOWN then lines[#lines + 1] = ("... and %d more"):format(#items - MOST_SHOWN) end
  return table.concat(lines, "\n  ")
end

---@param store talus.Store
---@param action talus.Dispatchable
---@return any[] caused What the action dispatched in turn, less what was rolled back.
---@return any result
local function trace(store, action)
  check.store(store)
  local seen = {}
  native.trace(store, seen)
  local ok, result = pcall(store.dispatch, store, action)
  local count = native.trace(store, nil)
  if not ok then error(result, 0) end
  local caused = {}
  for i = 2, count do
    caused[i - 1] = seen[i]
  end
  return caused, result
end

---@param actions any[]
---@param expected any An action, or a list of actions in order.
---@return boolean
local function includes(actions, expected)
  if type(expected) ~= "function" then check.table(expected, "the expected action") end
  local wanted = talus.toTable(type(expected) == "table" and expected.type == nil and expected or { expected })
  if #wanted == 0 then check.refuse(expected, "the expected action", "an action with a type, or a list of them") end
  local found = 0
  for _, action in ipairs(actions) do
    if tables.equal(talus.toTable(action), wanted[found + 1]) then found = found + 1 end
  end
  return found == #wanted
end

---@param actions any[]
---@param actionType string
---@return integer
local function countOfType(actions, actionType)
  check.type(actionType, "string", "the expected type")
  local count = 0
  for _, action in ipairs(actions) do
    if type(action) == "table" and action.type == actionType then count = count + 1 end
  end
  return count
end

---Dispatches the action and returns its result. Fails unless it dispatches an action equal to `expected`, or each of a
---list in that order.
---@param store talus.Store
---@param action talus.Dispatchable
---@param expected talus.Dispatchable|talus.Dispatchable[]
---@return any
function testing.assertDispatches(store, action, expected)
  local caused, result = trace(store, action)
  if not includes(caused, expected) then
    fail(("expected a dispatch of %s, but it dispatched:%s"):format(show(expected), listed(caused)))
  end
  return result
end

---Dispatches the action and returns its result. Fails if it dispatches an action equal to `unexpected`, or each of a
---list in that order.
---@param store talus.Store
---@param action talus.Dispatchable
---@param unexpected talus.Dispatchable|talus.Dispatchable[]
---@return any
function testing.assertNotDispatches(store, action, unexpected)
  local caused, result = trace(store, action)
  if includes(caused, unexpected) then
    fail(("expected no dispatch of %s, but it dispatched:%s"):format(show(unexpected), listed(caused)))
  end
  return result
end

---Dispatches the action and returns its result. Fails unless it dispatches that type `count` times, or without a count,
---at least once.
---@param store talus.Store
---@param action talus.Dispatchable
---@param actionType string
---@param count? integer
---@return any
function testing.assertDispatchesType(store, action, actionType, count)
  local caused, result = trace(store, action)
  local found = countOfType(caused, actionType)
  if count and found ~= count or not count and found == 0 then
    local message = 'expected %s of type "%s", but found %d; it dispatched:%s'
    fail(message:format(count or "an action", actionType, found, listed(caused)))
  end
  return result
end

---Dispatches the action and returns its result. Fails if it dispatches that type at all, or with a count, exactly that
---many times.
---@param store talus.Store
---@param action talus.Dispatchable
---@param actionType string
---@param count? integer
---@return any
function testing.assertNotDispatchesType(store, action, actionType, count)
  local caused, result = trace(store, action)
  local found = countOfType(caused, actionType)
  if found == count or not count and found > 0 then
    local message = 'did not expect %d of type "%s"; it dispatched:%s'
    fail(message:format(found, actionType, listed(caused)))
  end
  return result
end

---@param message talus.Message
---@param expected string|table
---@return boolean
local function matches(message, expected)
  if type(expected) == "string" then
    return message.template == expected or message.text:find(expected, 1, true) ~= nil
  end
  for field, value in pairs(expected) do
    if not tables.equal(message[field], talus.toTable(value)) then return false end
  end
  return true
end

---Dispatches the action and returns its result. Fails unless it logs a message, for any audience, that has this text in
---it or this template; or, given a table, these fields.
---@param store talus.Store
---@param action talus.Dispatchable
---@param expected string|table
---@return any
function testing.assertLogs(store, action, expected)
  check.store(store)
  if type(expected) ~= "string" then check.type(expected, "table", "the expected message") end
  local before = native.messageCount(store)
  local result = store:dispatch(action)
  local logged = {}
  for i, message in ipairs(store:messages { since = before, all = true }) do
    if matches(message, expected) then return result end
    logged[i] = type(expected) == "string" and message.text or message
  end
  fail(("expected the message %s, but it logged:%s"):format(show(expected), listed(logged)))
end

---@param before any
---@param after any
---@param path string
---@return string? difference The first, in key order.
local function difference(before, after, path)
  if tables.equal(before, after) then return nil end
  if type(before) ~= "table" or type(after) ~= "table" then
    return ("%s went from %s to %s"):format(path, show(before), show(after))
  end
  for _, side in ipairs { before, after } do
    for key in talus.pairs(side) do
      local step = type(key) == "string" and "." .. key or ("[%s]"):format(talus.formatNumber(key))
      local found = difference(before[key], after[key], path .. step)
      if found then return found end
    end
  end
end

---Dispatches the action and returns its result. Fails unless it leaves the state, the dice and the log as they were.
---@param store talus.Store
---@param action talus.Dispatchable
---@return any
function testing.assertUnchanged(store, action)
  check.store(store)
  local messages, hash, state = native.messageCount(store), store:hash(), talus.toTable(store:getState())
  local result = store:dispatch(action)
  local change
  if store:hash() ~= hash then
    change = difference(state, talus.toTable(store:getState()), "state") or "the dice were rolled or reseeded"
  elseif native.messageCount(store) ~= messages then
    change = "it logged " .. show(store:messages({ since = messages, all = true })[1].text)
  end
  if change then fail("expected no change, but " .. change) end
  return result
end

---Returns the action's odds, without dispatching it for real. Fails unless each value of the measure has the
---probability that `expected` gives it, and no other has any. A number stands for the probability of true.
---@param store talus.Store
---@param action talus.Dispatchable
---@param measure talus.Measure
---@param expected table<boolean|number|string, number>|number
---@param options? talus.OddsOptions|{ within: number? } How near is near enough; 1e-8.
---@return talus.Odds
function testing.assertOdds(store, action, measure, expected, options)
  check.store(store)
  if type(expected) == "number" then expected = { [true] = expected, [false] = 1 - expected } end
  check.type(expected, "table", "the expected odds")
  for value, p in talus.pairs(expected) do
    if type(p) ~= "number" or p ~= p then check.refuse(p, "the probability of " .. show(value), "a number") end
  end
  check.table(options or {}, "the options of odds")
  options = talus.toTable(options or {})
  local within = options.within or 1e-8
  if type(within) ~= "number" or within ~= within then check.refuse(within, "within", "a number") end
  options.within = nil
  local odds, values, lines = store:odds(action, measure, options), talus.toTable(expected), {}
  for value, p in pairs(odds.p) do
    values[value] = p
  end
  for value in talus.pairs(values) do
    local wanted, found = expected[value] or 0, odds.p[value] or 0
    if math.abs(wanted - found) > within and #lines < MOST_SHOWN then
      lines[#lines + 1] = ("%s has %s, not %s"):format(
        show(value),
        talus.formatNumber(found),
        talus.formatNumber(wanted)
      )
    end
  end
  if odds.residual > within then
    table.insert(lines, 1, ("they are not complete: %s was left unexplored"):format(talus.formatNumber(odds.residual)))
  end
  if lines[1] then fail("the odds are not as expected:\n  " .. table.concat(lines, "\n  ")) end
  return odds
end

---The next dice of the main stream show these faces, in place of any forced before. A
---`talus.random.chance` takes true or false.
---@param store talus.Store
---@param faces (integer|boolean)[]
function testing.forceDice(store, faces)
  check.store(store)
  check.list(faces, "the faces")
  for i, face in ipairs(faces) do
    if type(face) ~= "boolean" and (type(face) ~= "number" or face % 1 ~= 0) then
      check.refuse(face, "a forced face", "a whole number or a boolean", ("faces[%d]"):format(i))
    end
  end
  native.forceDice(store, faces)
end

---The next questions get these answers, whoever is asked, in place of any forced before.
---@param store talus.Store
---@param answers any[]
function testing.forceAnswers(store, answers)
  check.store(store)
  check.list(answers, "the answers")
  native.forceAnswers(store, answers)
end

for name, assertion in pairs(testing) do
  luaunit[name] = assertion
end

return testing
