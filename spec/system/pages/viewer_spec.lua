local browser = require "spec.support.browser"
local lu = require "luaunit"
local sim = require "spec.support.sim"

local GAME = [[
local talus, Rolemaster = require "talus", require "talus.rules.rolemaster"
local tally = { name = "tally", initial = { total = 0, marks = {}, map = talus.grid(3, 2, ".") },
  on = { add = function(s, a)
    s.total = s.total + a.n * (STEP or 1)
    s.marks[s.total % 7] = s.total % 2 == 0 and { at = s.total } or nil
    s.map:set(s.total % 3 + 1, 2, s.total % 2 == 0 and "#" or ".")
  end, name = function(s, a) s[a.text] = a.text end,
  set = function(s, a) s[a.key] = a.value end,
  resize = function(s) s.map = talus.grid(2, 3, "#") end,
  fill = function(s, a) for i = 1, a.n do s["k" .. i] = i end end },
  badges = { crit = "Critical" },
  thunks = { say = function(dispatch, _, a) for i = 1, a.n do dispatch(talus.log.actions.add("line {{i}}", { i = i })) end end } }
return talus.createStore { seed = 25, logLimit = 2000, history = 5, slices = { Rolemaster.slice, tally }, content = talus.content.load "p.json" }]]

local HELPERS = [[
const go = (number) => { const box = page.getElementById("number"); box.value = number; box.dispatchEvent(new Event("change")) };
const shownStep = () => Number(page.getElementById("number").value);
const find = (query) => { const box = page.getElementById("search"); box.focus(); box.value = query; box.dispatchEvent(new Event("input")) };
const press = (key) => page.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
const expand = (summary) => { summary.parentNode.open = true; summary.parentNode.dispatchEvent(new Event("toggle")) };
]]

-- `options` may give the `game` that replays, the page's `width`, and the `hash` of its address.
local function view(play, script, options)
  options = options or {}
  local game = options.game
  local record = [[local talus, Rolemaster, store = require "talus", require "talus.rules.rolemaster", require "game"
    local recorder = store:record()
    %s
    io.write(recorder:text())]]
  local pack = '{ "rules": { "vitalResource": "hp", "resources": [{ "id": "hp", "max": 9 }] } }'
  return sim.inFolder(
    { ["game.lua"] = GAME, ["later.lua"] = game or GAME, ["p.json"] = pack, ["play.lua"] = record:format(play) },
    function(talus, folder)
      lu.assertEquals(talus("run play.lua > r.json").err, "")
      local result = talus "replay later.lua r.json --html r.html"
      lu.assertEquals(result.code, game and 1 or 0, result.err)
      return browser.probe(folder .. "/r.html" .. (options.hash or ""), HELPERS .. script, options.width)
    end
  )
end

return {
  ["a retried Rolemaster roll shows its badge on the closed card, and each die in the tree"] = function()
    local seen = view(
      [[store:dispatch(Rolemaster.actions.createSkill { id = "climb", expression = "d100!+15", autoRetry = true })
      store:dispatch(Rolemaster.actions.roll "climb")]],
      [[page.getElementById("next").click();
      const card = page.querySelector(".card"), badge = card.querySelector(".badge"), closed = card.innerText, wasOpen = card.open;
      card.open = true;
      return { wasOpen, badge: badge.textContent, isShown: box(badge).width > 40, closed, open: card.innerText, dice: texts(".die") }]]
    )
    lu.assertEquals({ seen.wasOpen, seen.badge, seen.isShown, #seen.dice }, { false, "Retry +5", true, 2 })
    lu.assertNotStrContains(seen.closed, "breakdown")
    lu.assertStrContains(seen.open, "attempt 2")
    lu.assertStrContains(seen.open, ("%d+15="):format(seen.dice[1]:match "d100: (%d+)"))
  end,

  ["intents and changes are shown, and an undo takes them back"] = function()
    local seen = view(
      [[store:dispatch(talus.world.actions.spawn { id = "ada" })
      store:dispatch(talus.dsl.actions.apply { { op = "damage", target = "ada", amount = 4 } })
      store:undo()]],
      'go(2); const hurt = texts(".intent, .change > *"); go(3); return [hurt, texts(".change > *")]'
    )
    local path = "world.entities.ada.res.hp"
    lu.assertEquals(seen, { { 'intentdamage { amount = 4, target = "ada" }', path, "9 → 5" }, { path, "5 → 9" } })
  end,

  ["text from the game stays text"] = function()
    local seen = view(
      [[local text = '</script><img src=x onerror="document.title=1"><!--\255'
      store:dispatch { type = "name", text = text }
      store:dispatch { type = "name", text = "__proto__" }
      store:dispatch(talus.log.actions.add("{{text}}", { text = text, [text] = 1, breakdown = text, dice = {} }, { badges = { "<b>x</b>" } }))]],
      [[go(3); all("details").forEach((node) => node.open = true); go(1); go(3);
      return { made: all("img, .badge b").length, title: page.title, card: texts(".card summary")[0] }]]
    )
    lu.assertEquals(
      seen,
      { made = 0, title = "r.json: replay", card = '</script><img src=x onerror="document.title=1"><!--\\xFF<b>x</b>' }
    )
  end,

  ["10,000 steps open, and a seek touches only the steps between"] = function()
    local seen = view(
      'for _ = 1, 10000 do store:dispatch { type = "add", n = 1 } end',
      [[const { steps } = page.defaultView.recording, seen = [];
      const open = async (name) => {
        all("#state summary").find((node) => node.textContent === name).parentNode.open = true;
        await Promise.resolve(all("#state details").forEach((node) => node.dispatchEvent(new Event("toggle"))));
      };
      go(9001); await open("tally"); await open("map");
      for (const step of steps.slice(0, 8990)) Object.defineProperty(step, "changes", { get() { throw "went back to the start" } });
      for (const number of [10000, 8999, 9000]) { go(number); seen.push(texts("#state div").filter((line) => /total|row 2/.test(line)).join("|")) }
      return { seen, hasFewRows: all(".row").length < 60, chosen: texts(".row.chosen") }]]
    )
    -- The last three totals each mark their own column, if they are even.
    lu.assertEquals(seen, {
      seen = { "row 2   .##|total = 10000", "row 2   .#.|total = 8999", "row 2   ##.|total = 9000" },
      hasFewRows = true,
      chosen = { "9000add { n = 1 }" },
    })
  end,

  ["a recording that differs is shown up to that step"] = function()
    local seen = view(
      'for _, n in ipairs { 0, 0, 1, 1 } do store:dispatch { type = "add", n = n } end',
      'return [texts(".mismatch")[0], page.getElementById("number").value, texts("#extent")[0] ]',
      { game = "STEP = 2 " .. GAME }
    )
    lu.assertStrContains(seen[1], "differs at step 3 of 4")
    lu.assertEquals({ seen[2], seen[3] }, { "3", "of 3, on turn 0" })
  end,

  ["after a restore the log is that of the save, and an undo takes messages back"] = function()
    local seen = view(
      [[local function say(text) store:dispatch(talus.log.actions.add(text)) end
      say "saved"
      local save = store:save()
      say "lost"
      store:restore(save)
      say "new"
      store:undo()
      store:redo()]],
      'return [0, 2, 3, 4, 5, 6].map((number) => (go(number), texts("#cards summary, #cards > .none").join()))'
    )
    lu.assertEquals(seen, { "No messages yet.", "saved,lost", "saved", "saved,new", "saved", "saved,new" })
  end,

  ["earlier messages are offered, however many steps ago they were logged"] = function()
    local seen = view(
      'store:dispatch { type = "say", n = 5 } for _ = 1, 300 do store:dispatch { type = "add", n = 1 } end',
      [[const log = () => texts("#cards summary, #cards .more");
      go(301); const before = log(); all("#cards .more")[0].click(); return [before, log()] ]]
    )
    lu.assertEquals(seen, {
      { "Show earlier messages (2)", "line 3", "line 4", "line 5" },
      { "line 1", "line 2", "line 3", "line 4", "line 5" },
    })
  end,

  ["a step says how many of its messages and lines are left out"] = function()
    local seen = view(
      'for _, n in ipairs { 200, 201, 1999, 2000 } do store:dispatch { type = "say", n = n } end',
      [[const notes = (number, panel) => (go(number), texts(`${panel} > .none`).join());
      return [notes(1, "#cards"), notes(2, "#cards"), notes(3, "#tree"), notes(4, "#tree"), notes(4, "#cards")] ]]
    )
    -- The action itself is the first line.
    lu.assertEquals(
      seen,
      { "", "1 message is left out.", "", "1 more line is left out.", "1,800 messages are left out." }
    )
  end,

  ["changes and fields past 500 are counted, and shown on request"] = function()
    local seen = view(
      'store:dispatch { type = "fill", n = 1001 }',
      [[const seen = [], more = () => all("#changes .more")[0];
      for (; more(); more().click()) seen.push(all(".change").length, more().textContent);
      expand(all("#state summary").find((node) => node.textContent === "tally"));
      return [...seen, all(".change").length, ...texts("#state .more")] ]]
    )
    -- The slice has three fields of its own.
    lu.assertEquals(
      seen,
      { 500, "Show 500 of 501 more changes", 1000, "Show 1 more change", 1001, "Show 500 of 504 more fields" }
    )
  end,

  ["the address opens a step, follows it, and catches up after a quick run of steps"] = function()
    local seen = view(
      'for _ = 1, 9 do store:dispatch { type = "add", n = 1 } end',
      [[const { location, history } = page.defaultView, length = history.length, timers = [], seen = [shownStep()];
      page.defaultView.setTimeout = (run) => timers.push(run);
      for (const number of [5, 6, 7]) { go(number); seen.push(location.hash) }
      while (timers.length) timers.shift()();
      return [...seen, location.hash, history.length - length] ]],
      { hash = "#4" }
    )
    lu.assertEquals(seen, { 4, "#5", "#5", "#5", "#7", 0 })
  end,

  ["an arrow leads from the old value to the new, and the two rows of a grid line up"] = function()
    local seen = view(
      'store:dispatch { type = "add", n = 2 }',
      [[const [before, after] = all(".grid del, .grid ins").map(box);
      return [texts(".sides"), before.left === after.left, before.bottom <= after.top] ]]
    )
    lu.assertEquals(seen, { { "... → ..#", "nil → { at = 2 }", "0 → 2" }, true, true })
  end,

  ["a long path breaks only between its parts"] = function()
    local seen = view(
      [[for n = 1, 2 do
        local value = { underground_warehouse = { quartermasters_ledger = { outstanding_deliveries = n } } }
        store:dispatch { type = "set", key = "settlement", value = value }
      end]],
      [[go(2);
      const path = all(".path")[0], lines = new Map(), range = page.createRange();
      for (const node of path.childNodes) for (let i = 0; i < node.length; i++) {
        range.setStart(node, i); range.setEnd(node, i + 1);
        lines.set(box(range).top, (lines.get(box(range).top) ?? "") + node.data[i]);
      }
      return [...lines.values()] ]],
      { width = 390 }
    )
    lu.assertEquals(
      table.concat(seen),
      "tally.settlement.underground_warehouse.quartermasters_ledger.outstanding_deliveries"
    )
    lu.assertTrue(#seen > 1)
    for i = 2, #seen do
      lu.assertEquals(seen[i]:sub(1, 1), ".")
    end
  end,

  ["a changed value that is cut short can be shown whole"] = function()
    local seen = view(
      'store:dispatch { type = "set", key = "bag", value = { a = { b = { c = 1 } } } }',
      'const short = texts("ins")[0]; all("ins .more")[0].click(); return [short, texts("ins")[0] ]'
    )
    lu.assertEquals(seen, { "{ a = { b = {...} } }Show all", "{ a = { b = { c = 1 } } }" })
  end,

  ["an opened roll shows the dice of each attempt and the sums, and other data is a list of fields"] = function()
    local seen = view(
      [[local function roll(breakdown, dice) store:dispatch(talus.log.actions.add("roll", { breakdown = breakdown, dice = dice })) end
      local function die(sequence, value, mark) return { sequence = sequence, sides = 100, value = value, [mark or "x"] = true } end
      roll("63+15=78; retry(+5): 3-40+15=-22", { die(1, 63), die(1, 3), die(2, 40, "subtracted") })
      roll("70", { die(1, 70), die(2, 9, "dropped") })
      roll("not a roll", { 4, 5 })]],
      'go(3); return all(".card").map((card) => [...card.querySelectorAll("dt, dd")].map((node) => node.textContent))'
    )
    lu.assertEquals(seen, {
      { "attempt 1", "63 d100", "attempt 2", "3 d100−40 d100", "breakdown", "63+15=78\nretry(+5): 3-40+15=-22" },
      { "dice", "70 d1009 d100, dropped", "breakdown", "70" },
      { "breakdown", '"not a roll"', "dice", "{ 4, 5 }" },
    })
  end,

  ["a search lists the steps that have every word, in their lines, labels or changed values"] = function()
    local seen = view(
      [[store:dispatch { type = "set", key = "door", value = "Red oak" }
      store:dispatch { type = "set", key = "door", value = "oak (red)" }
      store:dispatch { type = "add", n = 400 }
      store:dispatch { type = "add", n = 377 }
      store:dispatch(talus.log.actions.add("hit", {}, { badges = { "crit" } }))]],
      [[return ["OAK  door", '"red oak"', "(red", "777", "message critical", "oak 777", " "]
        .map((query) => (find(query), texts(".row b").join())) ]]
    )
    -- "Red oak" is also the old value of step 2, and 777 is only in the new total of step 4.
    lu.assertEquals(seen, { "1,2", "1,2", "2", "4", "5", "", "0,1,2,3,4,5" })
  end,

  ["a search counts its matches, and marks its words as text"] = function()
    local seen = view(
      [[store:dispatch { type = "add", n = 1 }
      for _, key in ipairs { "a", "b" } do store:dispatch { type = "set", key = key, value = "<img src=x>" } end]],
      [[const seen = [], count = () => seen.push(texts("#matches")[0]);
      find("tally.b <IMG"); count(); find("<IMG"); count(); go(3); count(); find("tally.b <IMG");
      seen.push(...["#rows", "#tree", "#changes"].map((panel) => texts(`${panel} mark`).join()), all("img").length);
      find("none"); count(); find(""); count();
      return [...seen, all("mark").length] ]]
    )
    lu.assertEquals(seen, {
      "1 matching step. Press Enter.",
      "2 matching steps. Press Enter.",
      "Match 2 of 2",
      "<img",
      "<img",
      "tally.b,<img",
      0,
      "No step matches.",
      "",
      0,
    })
  end,

  ["a match is brought into view, from deep in a value or far down the changes"] = function()
    local seen = view(
      [[store:dispatch { type = "set", key = "bag", value = { a = { b = { c = { d = { e = "needle" } } } } } }
      store:dispatch { type = "fill", n = 999 }]],
      [[const shown = () => all("#changes mark").map((mark) => [mark.textContent, box(mark).top > 0 && box(mark).bottom < 900]);
      find("needle"); const deep = shown(); find("k999"); press("Enter"); return [deep, shown()] ]]
    )
    lu.assertEquals(seen, { { { "needle", true } }, { { "k999", true } } })
  end,

  ["the keys step through the matches after a search"] = function()
    local seen = view(
      'for i = 1, 8 do store:dispatch { type = "set", key = "k" .. i, value = i % 2 == 0 and "even" or "odd" } end',
      [[const after = (...keys) => keys.map((key) => (press(key), shownStep()));
      find("even"); const entered = after("Enter", "ArrowRight", "ArrowLeft");
      press("/"); const inBox = [...after("ArrowDown", "ArrowDown", "ArrowUp", "ArrowLeft"), page.activeElement.id];
      find("odd"); const pastEnd = [...after("ArrowRight", "ArrowRight"), all("#next:disabled").length];
      return [entered, inBox, pastEnd, after("Escape", "ArrowLeft")] ]]
    )
    -- Within the box, the left arrow belongs to the caret.
    lu.assertEquals(seen, { { 2, 4, 2 }, { 4, 6, 4, 4, "search" }, { 5, 7, 1 }, { 7, 6 } })
  end,

  ["an undo, a redo and a restore are each told in a sentence"] = function()
    local seen = view(
      'store:dispatch { type = "add", n = 1 } store:undo() store:redo() store:restore(store:save())',
      'return [2, 3, 4].map((number) => (go(number), texts("#tree")[0]))'
    )
    lu.assertEquals(seen, {
      "The last action was undone.",
      "An action that had been undone was redone.",
      "A save was restored. It replaced the state and the log.",
    })
  end,

  ["a step's own message is in view after long ones, and so is all of a card that is opened"] = function()
    local seen = view(
      [[for _ = 1, 3 do store:dispatch(talus.log.actions.add(("long "):rep(150))) end
      store:dispatch(talus.log.actions.add("own", { a = 1, b = 2, c = 3 }))]],
      [[go(4);
      const card = all(".card").at(-1), isInView = () => box(card).bottom <= box(all("#cards")[0]).bottom + 1, closed = isInView();
      expand(card.firstChild); return [closed, isInView()] ]]
    )
    lu.assertEquals(seen, { true, true })
  end,

  ["a long title can be read from its row, and its line in the tree wraps with an indent"] = function()
    local seen = view(
      'store:dispatch { type = "set", key = "k", value = ("word "):rep(30) }',
      [[const line = all("#tree .action")[0], range = page.createRange();
      range.selectNodeContents(line.lastChild);
      return [all(".row.chosen")[0].title, [...range.getClientRects()].at(-1).left > box(line).left + 10] ]]
    )
    lu.assertEquals(seen, { ('set { key = "k", value = "%s" }'):format(("word "):rep(30)), true })
  end,

  ["on a phone the controls stay in view, and a long step does not push the state far down"] = function()
    local seen = view(
      'store:dispatch { type = "say", n = 150 } store:dispatch { type = "fill", n = 400 }',
      [[const root = page.documentElement, isShort = (number) => (go(number), root.scrollHeight < 3 * 900);
      const seen = [isShort(1), isShort(2), root.scrollWidth <= root.clientWidth];
      root.scrollTop = 400;
      return [...seen, box(all("nav")[0]).top] ]],
      { width = 390 }
    )
    lu.assertEquals(seen, { true, true, true, 0 })
  end,

  ["a grid that is replaced is summed up, and drawn row by row on request"] = function()
    local seen = view(
      'store:dispatch { type = "resize" }',
      'const short = texts("del, ins"); all(".sides .more").forEach((button) => button.click()); return [short, texts(".grid del, .grid ins")]'
    )
    lu.assertEquals(seen, { { "(grid of 2 rows)Show all", "(grid of 3 rows)Show all" }, { "...\n...", "##\n##\n##" } })
  end,
}
