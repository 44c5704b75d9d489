-- The types of the actions by which thunks write the slice, once they have allowed something. They are not public.
return {
  OPENED = "narrative/opened",
  ATTEMPTED = "narrative/attempted",
  PAID = "narrative/paid",
  ACHIEVED = "narrative/achieved",
  FINISHED = "narrative/finished",
  EVOLVED = "narrative/evolved",
  THREAT_RESOLVED = "narrative/threatResolved",
}
