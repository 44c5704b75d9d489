return {
  TRIGGER = "traps/trigger",
  SPEND = "traps/spend",
  REARM = "traps/rearm",
  -- An event, with `trap`, `key` and `target`.
  TRIGGERED = "traps/triggered",
}
