---@class Narrative.Check
---@field ability string One of the six, such as `strength`.
---@field score? integer
---@field character? string For a story's check, in place of `score`.
---@field dc? integer From 5 to 30, in fives. An obvious check needs none.
---@field modifiers? Skills.Modifier[]
---@field advantage? boolean|integer Whether there is any, or from how many sources.
---@field disadvantage? boolean|integer
---@field obvious? "success"|"failure" The fiction settles it, and no die is drawn.
---@field background? boolean Upkeep: it has its own stream, and the player sees no message.

---An obvious one has no total, natural or margin.
---@class Narrative.Result
---@field success boolean
---@field total? number
---@field natural? integer
---@field dice talus.Die[]
---@field margin? number
---@field outcome? "success"|"cost"|"complication" Of an attempt.

---The records of a story, each kind by id.
---@class Narrative.Records
---@field characters table<string, table>
---@field skills table<string, table>
---@field spells table<string, table>
---@field enemies table<string, table>
---@field threats table<string, table>
---@field scenes table<string, table>
---@field costMargin? integer

return {
  CHECK = "narrative/check",
  CHARACTER_CHECK = "narrative/characterCheck",
  BEGIN = "narrative/begin",
  ATTEMPT = "narrative/attempt",
  FINISH = "narrative/finish",
  ACTIVATE = "narrative/activate",
  EVOLVE = "narrative/evolve",
  RESOLVE_THREAT = "narrative/resolveThreat",
  RECOVER = "narrative/recover",
}
