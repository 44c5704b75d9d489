-- What the core offers for turns, to linked programs. talus.rules.turns is built on it.
---@param name string
---@return talus.FieldDeclaration
local function party(name) return { name = name, type = "entity", required = true, fixed = true } end

local ROUND_STARTED, ROUND_ENDED = "turns/roundStarted", "turns/roundEnded"

return {
  ---@type talus.EffectDeclaration[]
  effects = {
    {
      name = "joinTurns",
      linked = true,
      fields = {
        { name = "target", type = "entity", required = true },
        { name = "initiative", type = "number", default = 0 },
      },
    },
    {
      name = "advanceTurn",
      linked = true,
      fields = {},
      reports = {
        roundStarted = { event = ROUND_STARTED },
        roundEnded = { event = ROUND_ENDED },
        turnStarted = { event = "turns/turnStarted" },
      },
    },
    {
      name = "finishTurn",
      linked = true,
      fields = { { name = "cost", type = "number", min = 0 } },
      reports = { turnEnded = { event = "turns/turnEnded" } },
    },
    {
      name = "takeTurns",
      linked = true,
      fields = {
        { name = "while", type = "predicate", required = true },
        { name = "do", type = "effects", required = true },
        { name = "until", type = "enum", values = { "turn", "round" }, literal = true },
        { name = "lastRound", type = "whole", literal = true },
      },
    },
  },
  intents = {
    { name = "turn", sentence = "a turn is taken[ by {{target}}]", fields = { party "source", party "target" } },
  },
  globalEvents = { ROUND_STARTED, ROUND_ENDED },
}
