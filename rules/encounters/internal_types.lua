-- The types of the actions that only this system dispatches. They are not public.
return {
  SET = "encounters/set",
  BEGIN = "encounters/begin",
  ENTER = "encounters/enter",
  SET_COST = "encounters/setCost",
  ACT = "encounters/act",
}
