-- The types of the actions by which thunks write the slice, once they have allowed something. They are not public.
return {
  SPEND = "modifiers/spend",
}
