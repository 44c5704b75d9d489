local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"

local function repl(lines)
  return sim.inFolder({ input = table.concat(lines, "\n") }, function(talus) return talus "repl < input" end)
end

return {
  ["a new game's spec, check and scenario pass at once"] = function()
    sim.inFolder({}, function(talus, folder)
      support.contains(talus("new 'my game/é'").out, "cd " .. sim.quoted "my game/é")
      local program = shell.run("realpath " .. shell.talus).out:match "[^\n]+"
      for _, command in ipairs {
        "run spec/fight_spec.lua",
        "check content",
        "sim content --encounter skirmish --trials 20",
        "sim scenario.lua --trials 4 --verify",
        "explain content",
      } do
        local result = shell.run(("cd '%s/my game/é' && %s %s"):format(folder, program, command))
        lu.assertEquals(result.code, 0, result.out .. result.err)
      end
      lu.assertEquals(shell.read(folder .. "/my game/é/.talus/pack.schema.json"), talus("schema").out)
      lu.assertEquals(shell.read(folder .. "/my game/é/content/rules.json"), shell.read "content/starter/rules.json")
      for _, name in ipairs { "init.lua", "types.lua" } do
        lu.assertEquals(shell.read(folder .. "/my game/é/.talus/lua/talus/" .. name), shell.read("lua/talus/" .. name))
      end
      lu.assertNil(io.open(folder .. "/my game/é/.talus/lua/talus/rules/common.lua"))
    end)
  end,

  ["the roguelike's trials are independent, and its files are those of the example"] = function()
    sim.inFolder({}, function(talus, folder)
      sim.assertEnds(talus "new game --roguelike --editor", 2, "not both")
      lu.assertEquals(talus("new game --roguelike").code, 0)
      lu.assertEquals(shell.run(("diff -r -x '.*' examples/roguelike %s/game"):format(folder)).code, 0)
      local program = shell.run("realpath " .. shell.talus).out:match "[^\n]+"
      local result = shell.run(("cd %s/game && %s sim scenario.lua --trials 2 --verify"):format(folder, program))
      lu.assertEquals(result.code, 0, result.err)
    end)
  end,

  ["talus new never overwrites a file"] = function()
    sim.inFolder({ ["a/game.lua"] = "mine", ["b/.luarc.json"] = "mine" }, function(talus, folder)
      shell.run(("cd %s && mkdir c && ln -s nowhere c/scenario.lua"):format(folder))
      sim.assertEnds(talus "new a", 1, "a already has game.lua; nothing was written")
      if not shell.IS_WINDOWS then sim.assertEnds(talus "new c", 1, "c already has scenario.lua") end
      sim.assertEnds(talus "new a/game.lua", 1, shell.IS_WINDOWS and "no such file or directory" or "not a directory")
      shell.run(("cd %s && mkdir d && touch d/rules"):format(folder))
      sim.assertEnds(talus "new d", 1, "can't write d/rules")
      lu.assertEquals(shell.run(("cd %s && find d -type f"):format(folder)).out, "d/rules\n")
      lu.assertEquals(shell.run(("cd %s && ls -A a c"):format(folder)).out, "a:\ngame.lua\n\nc:\nscenario.lua\n")
      lu.assertEquals(
        { talus("new b").code, talus("new a --editor").code, talus("new a --editor").out },
        { 0, 0, "Added 0 files.\n" }
      )
      lu.assertEquals(
        { shell.read(folder .. "/a/game.lua"), shell.read(folder .. "/b/.luarc.json") },
        { "mine", "mine" }
      )
    end)
  end,

  ["the repl shows an error, and carries on"] = function()
    local result = repl {
      "nope.x",
      "1 +* 2",
      "dispatch(5)",
      "error { 'a table' }",
      "for i = 1, 2 do",
      "print(i) end",
      "1 +",
      "2",
      "x = {",
    }
    lu.assertEquals({ result.code, result.out }, { 0, "1\n2\n3\n" })
    for _, words in ipairs { "global 'nope'", "unexpected symbol", "invalid_action", "a table", "middle of a statement" } do
      support.contains(result.err, words)
    end
  end,

  ["quit leaves the repl, unless it is a variable"] = function()
    lu.assertEquals(repl({ "exit = 1", "exit", "quit", "2" }).out, "1\n")
  end,

  ["the repl prints views, grids, cycles and odd text readably, and undoes"] = function()
    local result = repl {
      "dispatch(talus.actions.after(2, { type = 'a\\27' }))",
      "state.clock",
      "undo",
      "undo",
      "talus.grid(2, 2, '#'), talus.null, 0.1 + 0.2, print",
      "t = { 1, [1.5] = true, ['a b'] = false } t.me = t",
      "t",
    }
    lu.assertEquals(
      result.out,
      [[
  changes clock.scheduled[2]: nil → { [1] = {...} }
{ scheduled = { [2] = { { type = "a\x1B" } } }, turn = 0 }
  changes clock.scheduled[2]: { [1] = {...} } → nil
There is nothing to undo.
(grid 2 by 2)
  ##
  ##  null  0.30000000000000004  (function)
{ 1, [1.5] = true, ["a b"] = false, me = (cycle) }
]]
    )
  end,
}
