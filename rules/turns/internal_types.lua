-- The types of the actions that only this system dispatches. They are not public.
return {
  PLACE = "turns/place", -- It writes the slice.
  WAIT = "turns/wait",
  REVIEW_SPEEDS = "turns/reviewSpeeds",
}
