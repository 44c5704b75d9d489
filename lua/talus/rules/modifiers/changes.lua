-- Kept for games that copied the skills system from release 0.1.0, whose copies require this name.
return require "talus.rules.modifiers.internal_types"
