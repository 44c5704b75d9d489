-- The types of the actions that only this system dispatches. They are not public.
return {
  PLACE = "turns/place", -- It writes the slice.
  GIVE_PACES = "turns/givePaces",
  -- engine/world/turns.c dispatches these two.
  WAIT = "turns/wait",
  REVIEW_SPEEDS = "turns/reviewSpeeds",
}
