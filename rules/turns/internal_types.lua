-- The types of the actions by which thunks write the slice. They are not public.
return {
  ADD = "turns/add",
  SCHEDULE = "turns/schedule",
  TAKE = "turns/take",
  OPEN_ROUND = "turns/openRound",
  CLOSE_ROUND = "turns/closeRound",
}
