-- The types of the actions that only this system dispatches. They are not public.
return {
  SEE = "senses/see",
}
