-- The types of the actions by which thunks write the slice. They are not public.
return {
  SET = "encounters/set",
  ENTER = "encounters/enter",
}
