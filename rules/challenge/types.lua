---What a hook is given. All but `state` and `dispatch` are ids.
---@class Challenge.Context
---@field state table
---@field profile string
---@field challenge string
---@field approach string
---@field skill? string
---@field attribute? string The one that is checked, or that the skill rests on.
---@field dispatch? talus.Dispatch Only for `apply` and `afterAttempt`.

---@alias Challenge.Modifier { category: string, label: string, amount: integer }
---@alias Challenge.Calculation { ability: string, base: integer, modifiers: Challenge.Modifier[] }
---@alias Challenge.Outcome "success"|"costly-success"|"setback"|"complication"|"tie"
---@alias Challenge.Verdict { blocked: boolean, success: boolean, margin: integer, critical: "success"|"failure"|nil }

---@class Challenge.Result
---@field profile string
---@field challenge string
---@field approach string
---@field actor? string
---@field status "resolved"|"reused"|"blocked"|"complete"
---@field outcome? Challenge.Outcome
---@field achieved? true
---@field reason? string
---@field kind "automatic"|"check"|"contest"
---@field score? integer
---@field roll? integer
---@field margin? integer
---@field critical? "success"|"failure"
---@field dice integer[]
---@field calculation? Challenge.Calculation
---@field oppositionScore? integer
---@field oppositionRoll? integer
---@field oppositionMargin? integer
---@field oppositionCritical? "success"|"failure"
---@field oppositionDice integer[]
---@field oppositionCalculation? Challenge.Calculation
---@field timeSpent integer
---@field energySpent integer
---@field recordedTimeSpent integer
---@field recordedEnergySpent integer

---What `define` builds up, and hands to each part in turn.
---@class Challenge.Game
---@field defined Challenge.Definitions
---@field lookup Challenge.Lookup
---@field hooks Challenge.Hooks[] The extensions'. They chain with a profile's own.
---@field actions table<string, fun(...): talus.Action>
---@field selectors table<string, function>
---@field thunks table<string, talus.Reaction>

---@class Challenge.Hooks
---@field blockedReason? fun(c: Challenge.Context): string?
---@field modifiersFor? fun(c: Challenge.Context): any[]?
---@field afterAttempt? fun(c: Challenge.Context, result: Challenge.Result) Called for the opponent too.

return {
  RESOLVE = "challenge/resolve",
  ADVANCE = "challenge/advance",
  PUBLISH = "challenge/publish",
  SET_ATTRIBUTE = "challenge/setAttribute",
  SPEND_TIME = "challenge/spendTime",
  SEED = "challenge/seed",

  -- Of the extensions.
  ALLOW = "challenge/allow",
  REPORT_ASSESSMENT = "challenge/reportAssessment",
  REPORT_ROLL = "challenge/reportRoll",
  WOUND = "challenge/wound",
  REST = "challenge/rest",
  AWARD = "challenge/award",
  DEVELOP = "challenge/develop",
  UNLOCK = "challenge/unlock",
  SET_WINDOW = "challenge/setWindow",
}
