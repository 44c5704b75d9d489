-- An order with nobody in it.
return {
  ---The fields of `state.turns` that it has.
  FIELDS = { round = 0, isInRound = false, time = 0, joined = 0, queue = {}, paces = {} },
  ---Those that it lacks.
  ABSENT = { "order", "current", "cost" },
}
