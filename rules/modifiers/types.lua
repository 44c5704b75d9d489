---@alias Modifiers.Entry { label: string, amount: number }

---With no filter it applies to every check; with any, to a check that matches one of them.
---@class Modifiers.Filters
---@field skills? string[]
---@field attributes? string[]
---@field tags? string[]

---@class Modifiers.Temporary: Modifiers.Filters
---@field id string Adding the same again refreshes it.
---@field amount number
---@field label? string By default the id.
---@field turns? integer It ends after so many ticks,
---@field uses? integer or once it has counted in so many checks.
---@field group? string Within one, only the best bonus and the worst penalty count.

---@class Modifiers.Side
---@field actor string
---@field skill? string
---@field attribute? string By default the skill's.
---@field tags? string[] Besides the skill's.

---@class Modifiers.Query: Modifiers.Side
---@field against? Modifiers.Side An opponent, whose modifiers are negated.
---@field modifiers? Skills.Modifier[] Of this check alone, such as its difficulty.

return {
  ADD = "modifiers/add",
  REMOVE = "modifiers/remove",
}
