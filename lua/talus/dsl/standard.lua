-- What the default dialect is made of: the world, and the rule systems whose content any pack may hold.
return {
  require "talus.world.dialect",
  require "talus.world.spawning",
  require "talus.rules.skills.dialect",
  require "talus.rules.modifiers.dialect",
  require "talus.rules.checks.dialect",
  require "talus.rules.abilities.dialect",
  require "talus.rules.turns.dialect",
  require "talus.rules.encounters.dialect",
  require "talus.rules.traps.dialect",
  require "talus.rules.loot.dialect",
  require "talus.rules.quests.dialect",
  (require "talus.rules.dialogue.dialect"),
}
