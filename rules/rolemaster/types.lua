---@class Rolemaster.Skill
---@field id string
---@field name? string By default the id.
---@field expression string As `d100!+15`, which is open-ended; or any ordinary dice notation.
---@field fumbleRange? integer From 0 to 95; 5. Only for an open-ended expression.
---@field autoRetry? boolean The same.

---@class Rolemaster.Die
---@field value integer
---@field sides integer
---@field sequence integer From 1, within its attempt.
---@field attempt? 1|2 Only on a retried roll.
---@field title "attempt 1"|"retry attempt"
---@field subtracted? true It follows a fumble.
---@field dropped? true

---A message's data.
---@class Rolemaster.Record
---@field name string
---@field total integer
---@field breakdown string
---@field dice Rolemaster.Die[]
---@field fumbleRange? integer
---@field bonus? integer Of a retry.

---@alias Rolemaster.Card { summary: string, badges: string[] }

---@class Rolemaster.Result
---@field total integer
---@field breakdown string
---@field dice Rolemaster.Die[]
---@field badges string[]
---@field summary string

return {
  CREATE_SKILL = "rolemaster/createSkill",
  UPDATE_SKILL = "rolemaster/updateSkill",
  DELETE_SKILL = "rolemaster/deleteSkill",
  ROLL = "rolemaster/roll",
  ROLL_TOTAL = "rolemaster/rollTotal",
  CUSTOM_ROLL = "rolemaster/customRoll",
}
