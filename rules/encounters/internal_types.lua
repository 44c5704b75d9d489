-- The types of the actions that only this system dispatches. They are not public.
return {
  SET = "encounters/set",
  ENTER = "encounters/enter",
  ACT = "encounters/act",
}
