-- The releases that today's build is held to. To add one, add its commit and an empty list of corrections.
--
-- A correction allows one difference from a release, and needs a `reason`. It names either
--   an edit:  in the release's `file`, the text `was` is now `is`, so that the rest is still checked; or
--   a `test`: one of the release's own, or of released_spec.lua, which must now fail.
return {
  {
    commit = "8676bd96f3dbbf4e17a6350158755a974357f853",
    corrections = {
      {
        test = "random arithmetic agrees with Lua's",
        reason = "Arithmetic comes out as on paper, where Lua's leaves a remainder of 9 divided by 3/13",
      },
      {
        file = "spec/engine/determinism_spec.lua",
        was = "bfb55d4bcce59d2115110e2d4b3e1153",
        is = "55f2a049e143bc7ebfa717ee9055f671",
        reason = "The hash covers the mean of 3d6kh3, which is 10.5 and was 10.499999999999998",
      },
      {
        file = "spec/cli/tools_spec.lua",
        was = 'ipairs { "init.lua", "types.lua" }',
        is = "ipairs {}",
        reason = "It compares what talus new writes with Talus's own source, which is no part of the promise",
      },
      {
        file = "docs/tutorial.md",
        was = "$ talus new bog",
        is = "$ content/../../built/build/talus new bog",
        reason = "talus new now starts another game, so the tutorial begins with the one that its own release wrote",
      },
      {
        file = "spec/engine/pack_spec.lua",
        was = '"talus.dsl.sections"',
        is = '"talus.world.sections"',
        reason = "It reads a private module, which has moved",
      },
      {
        file = "spec/engine/pack_spec.lua",
        was = "lu.assertNotNil(section.setting and",
        is = "lu.assertNotNil(section.yields or section.setting and",
        reason = "It expects its starter pack to use every section, and there are later ones",
      },
      {
        file = "spec/engine/triggers_spec.lua",
        was = 'amount = 1, damageType = "fire", source = "bo" }',
        is = 'amount = 1, damageType = "fire", source = "bo", cause = "burning" }',
        reason = "It compares the whole of an event, which now has its `cause` too",
      },
      {
        file = "spec/rules/traps_spec.lua",
        was = '{ target = "ada", amount = 2, damageType = "fire" }',
        is = '{ target = "ada", amount = 2, damageType = "fire", cause = "steam_vent" }',
        reason = "The same",
      },
      {
        file = "spec/engine/dice_odds_spec.lua",
        was = "mean = 2, residual = 0 }",
        is = "mean = 2, residual = 0, isComplete = true }",
        reason = "It compares the whole of a result, which now has `isComplete` too",
      },
      {
        file = "spec/engine/odds_spec.lua",
        was = "residual = 0, runs = 1 }",
        is = "residual = 0, runs = 1, isComplete = true }",
        reason = "The same",
      },
      {
        file = "spec/engine/odds_spec.lua",
        was = "tosses(), { p = { [false] = 1 }, values = { false }, residual = 0, runs = 2 }",
        is = "{ tosses().p, tosses().values, tosses().residual, tosses().runs }, { { [false] = 1 }, { false }, 0, 2 }",
        reason = "The same, and `rounds`",
      },
      {
        file = "spec/engine/dice_spec.lua",
        was = '{ "2d6/2", 4, "division" },',
        is = "",
        reason = "It expects division to be refused, and that is now allowed",
      },
      {
        file = "spec/lua/dialect_spec.lua",
        was = 'intents = print, fields = { { name = "f", type = "effects" } }',
        is = 'intents = print, fields = { { name = "f", type = "rule" } }',
        reason = "It expects an effect that holds effects to be refused, and those are now allowed",
      },
      {
        file = "spec/cli/shard_spec.lua",
        was = '". is a folder"',
        is = '"the folder . has no file that ends in .shard"',
        reason = "talus merge now takes a folder, so the error for one without shards is reworded",
      },
      {
        file = "spec/cli/shard_spec.lua",
        was = '"format": 2',
        is = '"format": 3',
        reason = "It takes shard format 2 for one from a newer Talus, and that format now exists",
      },
      {
        file = "spec/cli/sim_spec.lua",
        was = "return { x = {}, y = {} }",
        is = "return { x = talus.null, y = talus.null }",
        reason = "It expects a table to be refused as a metric, and that is now a series or a breakdown",
      },
      {
        file = "spec/cli/trust_spec.lua",
        was = "left 0.0625 of the probability",
        is = "left 6.25% of the probability",
        reason = 'The message now gives a percentage, since "left 1" was read as one run',
      },
      {
        file = "spec/engine/saves_spec.lua",
        was = '"format": 2',
        is = '"format": 3',
        reason = "It takes save format 2 for one from a newer Talus, and that format now exists",
      },
      {
        file = "spec/lua/recording_spec.lua",
        was = '"format": 2',
        is = '"format": 3',
        reason = "It takes recording format 2 for one from a newer Talus, and that format now exists",
      },
      {
        file = "spec/lua/explain_spec.lua",
        was = 'if operator.name == "cond" then',
        is = 'node.who = operator.name == "choose" and "ada" or nil if operator.name == "cond" then',
        reason = "It goes through a private list of operators, which now has one that needs a `who`",
      },
      {
        file = "spec/lua/explain_spec.lua",
        was = 'if operator.name == "cond" then',
        is = 'node = ({ call = B.call("f", { x = one }), select = B.select("all", { least = one }), '
          .. 'object = { object = { x = one } } })[operator.name] or node if operator.name == "cond" then',
        reason = "The same list now has `call`, `select` and `object`, whose first operand must be written out",
      },
      {
        file = "spec/lua/explain_spec.lua",
        was = "{ [effect.name] = fields }",
        is = '{ [effect.name] = effect.bare and { { B.setFlag { flag = "m_steps" } } } or fields }',
        reason = "It goes through a private list of effects, which now has `steps`, and that takes lists in place of fields",
      },
      {
        file = "spec/rules/narrative_spec.lua",
        was = '"dc must be 5, 10"',
        is = '"must be 5, 10"',
        reason = "A story's fields are now checked as any other section's are, and those faults quote the field's name",
      },
    },
  },
}
