-- What the user should know about the questions of a run, beyond their figures.
local choices = require "talus.report.choices"
local counts = require "talus.cli.lab.counts"
local native = require "talus.native"
local parameters = require "talus.sim.parameters"
local talus = require "talus"

---@param run talus.RunReport
---@return talus.Verdict[]
return function(run)
  local notes, asked, isComplete = {}, {}, not run.partial and not run.solved
  for _, point in ipairs(run.points) do
    if point.hasTooManyQuestions then
      local form = "options are not counted, since there are more than %d questions, by who is asked and by name; "
        .. "put what varies in a question's `data`"
      notes[form:format(counts.MOST_QUESTIONS)], isComplete = true, false
    end
    for _, question in ipairs(point.questions or {}) do
      local form = "the options of %s are not counted, since there are more than %d different ones"
      asked[question.who] = true
      if not question.options then
        notes[form:format(native.printable(choices.nameOf(question)), counts.MOST_OPTIONS)] = true
      end
    end
  end
  -- With a misspelt name, the player's usual policy would answer, and the run would look fine.
  for name in pairs(isComplete and (next(asked) or run.encounter) and run.points[1].params or {}) do
    local who = parameters.playerOf(name)
    if who and not asked[who] and (who ~= "*" or not next(asked)) then
      local advice = run.encounter and "creatures follow their behaviours, unless --player names their side"
        or talus.suggest(who, talus.keys(asked))
      notes[("%s has a policy, but was never asked; %s"):format(native.describe(who), advice)] = true
    end
  end
  local verdicts = {}
  for i, words in ipairs(talus.keys(notes)) do
    verdicts[i] = { outcome = "note", text = words }
  end
  return verdicts
end
