-- The words and numbers that the system fixes.
return {
  ABILITIES = { "strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma" },
  DCS = { 5, 10, 15, 20, 25, 30 },
  REASONS = { "objective", "threatChanged", "withdrawn" },
  VICTORIES = {
    "escape",
    "rescue",
    "protection",
    "negotiation",
    "capture",
    "interruption",
    "discovery",
    "retreat",
    "defeat",
  },
  COUNTERS = { "exposure", "attention", "collateral", "time" },
  KINDS = { "characters", "skills", "spells", "enemies", "threats", "scenes" },
  NOUNS = {
    characters = "character",
    skills = "skill",
    spells = "spell",
    enemies = "enemy",
    threats = "threat",
    scenes = "scene",
  },
  USUAL_COST_MARGIN = 4,
}
