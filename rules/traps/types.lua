return {
  TRIGGER = "traps/trigger",
  REARM = "traps/rearm",
  -- An event, with `trap`, `key` and `target`.
  TRIGGERED = "traps/triggered",
}
