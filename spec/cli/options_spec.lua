-- How often each option was offered and taken.
local lu = require "luaunit"
local scenarios = require "spec.support.scenarios"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"
local support = require "spec.support"
local talus = require "talus"

local assertEnds, contains, points, run = sim.assertEnds, support.contains, scenarios.points, scenarios.run

local FIRST = "sim s.lua --policy '*=first' "

return {
  ["options are counted by who is asked and by the question's name"] = function()
    local source = scenarios.of [[
      talus.choose("bo", { 10, 9, "9", { x = 1 }, false }, { name = "pick" })
      talus.choose("bo", { 9, 10 }, { name = "pick", data = d6() })
      talus.choose("ada", { 9, 10 }, { name = "pick" })
      talus.choose("ada", { true, talus.null })
      talus.choose("ada", { "only" }, { name = "unasked" })
      return 0]]
    local function option(value, offered, taken)
      return { option = value, offered = offered, taken = taken, share = taken / offered }
    end
    lu.assertEquals(points(source, FIRST .. "--trials 3")[1].questions, {
      { who = "ada", name = talus.null, asked = 3, options = { option(true, 3, 3), option(talus.null, 3, 0) } },
      { who = "ada", name = "pick", asked = 3, options = { option(9, 3, 3), option(10, 3, 0) } },
      {
        who = "bo",
        name = "pick",
        asked = 6,
        options = { option(false, 3, 0), option(9, 6, 3), option(10, 6, 3), option("9", 3, 0), option({ x = 1 }, 3, 0) },
      },
    })
  end,

  ["what a bot only imagines is not counted"] = function()
    local found = points(scenarios.REROLLS, "sim s.lua --trials 9 --set rerolls=1 --sweep policy.ada=hasty,best")
    lu.assertEquals({ found[1].questions[1].asked, found[2].questions[1].asked }, { 9, 9 })
  end,

  ["exact counts are means in one game"] = function()
    local question = points(scenarios.REROLLS, "sim s.lua --exact --policy ada=high")[1].questions[1]
    lu.assertEquals({ question.asked, question.options[1].taken, question.options[2].taken }, { 1.5, 0.75, 0.75 })
  end,

  ["an expectation may name an option"] = function()
    local flags = FIRST .. "--trials 5 --expect ada.reroll."
    local kept, never, slip = run(scenarios.REROLLS, flags .. "keep=1..1", flags .. "again=1%..", flags .. "agian=0..0")
    assertEnds(kept, 0, "ok: ada.reroll.keep is 100%")
    assertEnds(never, 1, "ada.reroll.again is 0%, outside")
    assertEnds(slip, 1, 'it was never offered; did you mean "again"?')
    contains(kept.out, "options of ada.reroll\noption  offered  taken   share\nkeep          5      5  always\n")
  end,

  ["too many options or questions are left out, however the trials are shared"] = function()
    local function asking(most)
      local rule = [[
        local n = talus.random.int(1, 4)
        talus.choose("ada", { 1, 2 }, { name = "few" })
        for i = n, %d, 4 do %s end
        return 0]]
      return rule:format(most, "%s")
    end
    local options, names = 'talus.choose("ada", { 0, i }, { name = "many" })', 'talus.choose("x" .. i, { 1, 2 })'
    for rule, note in pairs {
      [asking(999):format(options)] = false,
      [asking(1000):format(options)] = "the options of ada.many are not counted, since there are more than 1000",
      [asking(999):format(names)] = false,
      [asking(1000):format(names)] = "there are more than 1000 questions",
    } do
      local flags = FIRST .. "--trials 24 "
      local alone, together, _, _, merged = run(
        scenarios.of(rule),
        flags .. "--threads 1 --format json",
        flags .. "--threads 12 --format json",
        flags .. "--shard 1/2 --out 1.shard",
        flags .. "--shard 2/2 --out 2.shard",
        "merge . --format json"
      )
      lu.assertEquals({ together.out, merged.out }, { alone.out, alone.out })
      lu.assertEquals(alone.out:find '[sn]s": null' ~= nil, note ~= false)
      assertEnds(merged, 0, note or "")
    end
  end,

  ["a long table keeps the most and the least taken"] = function()
    local source = scenarios.of 'local all = {} for i = 1, 50 do all[i] = i end return talus.choose("ada", all)'
    lu.assertStrMatches(run(source, FIRST .. "--trials 1").out, ".*\n1 [^\n]*always\n.*\n20 [^\n]*\n%(10 more%)\n31 .*")
  end,

  ["the names of players, questions and options stay text"] = function()
    local source = scenarios.of 'talus.choose("=<i>\\27", { "=<b>\\27\\255", { "<b>" } }, { name = "<u>" }) return 0'
    sim.inFolder({ ["s.lua"] = source }, function(program, folder)
      program(FIRST .. "--trials 1 --shard 1/1 --out 1.shard")
      local table, csv = program("merge . --report r.html").out, program("merge . --format csv").out
      local page = shell.read(folder .. "/r.html")
      contains(table, "options of =<i>\\x1B.<u>")
      contains(csv, ",'=<i>\\x1B.<u>,'=<b>\\x1B\\xFF,option,")
      contains(page, "=&lt;b&gt;\\x1B\\xFF")
      lu.assertNil((table .. csv .. page):find "[\27\255]" or page:find "<[iu]>")
    end)
  end,

  ["a shard is in format 2 only if a question was asked"] = function()
    local flags = FIRST .. "--trials 1 --shard 1/1 --out 1.shard --set rerolls="
    local none, some = run(scenarios.REROLLS, flags .. "0 && cat 1.shard", flags .. "1 && cat 1.shard")
    contains(none.out, '"format": 1')
    contains(some.out, '"format": 2')
  end,

  ["shards of format 2 still merge"] = function()
    local result = shell.runTalus "merge spec/fixtures/shard-format-2 --format json"
    lu.assertEquals(result.out, shell.read "spec/fixtures/shard-format-2/merged.json", result.err)
  end,

  ["a shard's counts are checked, even with a right checksum"] = function()
    local body = shell.read("spec/fixtures/shard-format-2/1.shard"):match '^(.*\n){"checksum'
    local files = {
      ["2.shard"] = shell.read "spec/fixtures/shard-format-2/2.shard",
      ["sign.lua"] = [[io.write(('%s{"checksum": "%s"}'):format(..., require("talus.sim.runner").digest(...)))]],
    }
    sim.inFolder(files, function(program)
      for was, is in pairs {
        ['"asked": %d+'] = '"asked": 1e6',
        ['"taken": %d+'] = '"taken": -1',
        ['"offered": %d+'] = '"offered": "x"',
        ['\\"keep\\"'] = "keep",
        ['\\"who\\"'] = '\\"what\\"',
        ['"point": 1, "questions"'] = '"point": 9, "questions"',
      } do
        program("run sign.lua " .. shell.quote((body:gsub(was, is, 1))) .. " > 1.shard")
        assertEnds(program "merge .", 1, "1.shard is damaged: its counts of options")
      end
    end)
  end,
}
