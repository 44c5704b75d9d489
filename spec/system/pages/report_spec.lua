local browser = require "spec.support.browser"
local lu = require "luaunit"
local shell = require "spec.support.shell"
local sim = require "spec.support.sim"

local SOUNDNESS = [[
  const drawn = all("svg *").flatMap((node) => [...node.attributes].map((attribute) => attribute.value));
  if (drawn.some((value) => /nan|inf|nil/i.test(value))) throw "a shape has no place";
  if (all("script, link, img, iframe, [src], [href]").length) throw "the page is not alone";
  if (page.documentElement.scrollWidth > page.documentElement.clientWidth) throw "the page scrolls sideways";
]]

local function look(source, flags, script, width)
  return sim.inFolder({ ["s.lua"] = source }, function(talus, folder)
    local result = talus("sim s.lua --report r.html " .. flags)
    lu.assertEquals(result.code, 0, result.err)
    return browser.probe(folder .. "/r.html", SOUNDNESS .. script, width)
  end)
end

local function commandOf(page) return browser.probe(page, 'return texts("pre")[0]'):match "^talus (.*)$" end

--- At a=3 b=2, about two trials in a thousand give `x`, and theirs is huge.
local SPARSE = sim.scenario(
  [[local n, isRare = roll(store, 1000), params.a == 3 and params.b == 2
  return { x = not isRare and params.a * params.b + n / 1000 or n <= 3 and n * 900 or nil }]],
  nil,
  "a = 1, b = 2"
)

local EVERY_KIND = sim.scenario(
  [[local n = roll(store, 6) + params.bonus
  local course = {}
  for i = 1, n do course[i] = 10 - i end
  return { hit = n > 3, total = n, kind = "k" .. n, course = course, sources = { sword = n, ["<b>&"] = 2 } }]],
  nil,
  "bonus = 0, other = 0"
)
local EVERY_RUN = {
  "",
  "--sweep bonus=0..9",
  "--sweep bonus=0..2 --sweep other=0,1",
  "--compare bonus=0,1",
  "--sensitivity bonus,other",
  "--find bonus=0..5 --for hit=80%",
  "--exact --compare bonus=0,1",
}

return {
  ["on a phone and on a desktop, no chart's text is under 11 pixels or outside the page"] = function()
    local script = [[
      const shown = all(".chart text").filter((text) => box(text).width > 0);
      const sizes = shown.map((text) => parseFloat(getComputedStyle(text).fontSize) * text.closest("svg").getScreenCTM().a);
      return { least: Math.min(...sizes), most: Math.max(...sizes), made: all(".cards b b, td b").length,
        outside: shown.filter((text) => box(text).left < 0 || box(text).right > page.documentElement.clientWidth).length }]]
    for i, flags in ipairs(EVERY_RUN) do
      local seen = look(EVERY_KIND, "--trials 200 " .. flags, script, i % 3 == 0 and 1280 or 390)
      lu.assertTrue(seen.least >= 11 and seen.most <= 15, ("%s: %s to %s"):format(flags, seen.least, seen.most))
      lu.assertEquals({ seen.outside, seen.made }, { 0, 0 }, flags)
    end
  end,

  ["a breakdown is ranked bars, and a series a curve beside how many trials reach each point"] = function()
    local seen = look(
      EVERY_KIND,
      "--exact",
      [[
      const card = (title) => all(".card").find((card) => card.querySelector("h3")?.textContent == title);
      const [means, reaches] = [...card("course").querySelectorAll("svg")]
        .map((chart) => [...chart.querySelectorAll("circle title")].map((title) => title.textContent.split(": ")[1]));
      return { means, reaches, labels: [...card("sources").querySelectorAll("span")].map((span) => span.textContent),
        widths: [...card("sources").querySelectorAll(".share")].map((bar) => box(bar).width) }]]
    )
    lu.assertEquals({ seen.labels, seen.means }, { { "sword", "<b>&" }, { "9", "8", "7", "6", "5", "4" } })
    lu.assertEquals({ seen.reaches[1], seen.reaches[4] }, { "100%", "50%" })
    lu.assertAlmostEquals(seen.widths[2] / seen.widths[1], 2 / 3.5, 0.01)
  end,

  ["a wide table keeps its row's labels in view, and a tapped cell tells its figures"] = function()
    local seen = look(
      SPARSE,
      "--sweep a=1,2 --sweep b=1,2 --trials 50",
      [[
      const table = page.querySelector(".scroll"), label = table.querySelector("td.label"), left = box(label).left;
      const tips = () => all(".tip").filter((tip) => box(tip).width > 0).map((tip) => [...tip.children].map((line) => line.textContent));
      const before = tips();
      table.scrollLeft = 1000;
      frame.contentWindow.focus();
      all(".cell")[3].focus();
      return { scrolled: table.scrollLeft > 50, moved: box(label).left - left, label: label.textContent, before, after: tips() }]],
      390
    )
    lu.assertEquals({ seen.scrolled, seen.moved, seen.label, seen.before, #seen.after }, { true, 0, "1 · 1", {}, 1 })
    lu.assertStrMatches(table.concat(seen.after[1], ": "), "a=2, b=2: 4%.%d+ %(4%.%d+ to 4%.%d+%)")
  end,

  ["a point with a few trials sets neither an axis nor the colours"] = function()
    local seen = look(
      SPARSE,
      "--sweep a=1..4 --sweep b=1,2 --trials 1000",
      [[return { ramp: texts(".ramp")[0], rough: texts(".cell.rough"), hollow: all(".hollow").length, notes: texts(".note").join(),
        top: Math.max(...[...all(".chart")[1].querySelectorAll("text.end")].map((tick) => +tick.textContent)) }]]
    )
    lu.assertEquals({ seen.top, seen.hollow, #seen.rough, seen.ramp:match "8%.%d+$" ~= nil }, { 10, 1, 1, true })
    lu.assertStrMatches(seen.rough[1], "a=3, b=2: .*, %d trials")
    lu.assertStrContains(seen.notes, "rests on few trials")
    local ticks = 'return Math.max(...texts(".chart text:not(.axis, .tip)").map(Number))'
    lu.assertEquals(look(SPARSE, "--sweep a=1..4 --trials 1000", ticks), 10)
  end,

  ["what a chart leaves out, it says"] = function()
    local source = sim.scenario('return { kind = "k" .. roll(store, 11) }', nil, "a = 0, b = 0")
    local notes = look(source, "--sweep a=1,2 --sweep b=1..9 --trials 200", 'return texts(".note").join()')
    lu.assertStrContains(notes, "8 of 9 curves are drawn")
    lu.assertStrContains(notes, "8 of 11 categories are drawn")
  end,

  ["an enumeration that did not finish is marked as partial, and not called exact"] = function()
    local source = sim.scenario "return { high = roll(store, 10000) > 10 }"
    sim.inFolder({ ["s.lua"] = source }, function(talus, folder)
      lu.assertEquals(talus("sim s.lua --exact --trials 5 --report r.html").code, 1)
      local seen = browser.probe(folder .. "/r.html", 'return texts(".partial, .headline, td:nth-child(2), footer")')
      lu.assertStrContains(seen[1], "they leave over 99.9% of the probability unexplored")
      lu.assertStrContains(seen[2], "(partial)")
      lu.assertStrContains(seen[3], "(partial)")
      lu.assertStrContains(seen[4], "The enumeration did not finish")
    end)
  end,

  ["each extreme trial has a command that plays it again"] = function()
    sim.inFolder({ ["s.lua"] = SPARSE }, function(talus, folder)
      talus "sim s.lua --seed x --set b=5 --sweep a=1,2 --trials 50 --expect x=0.. --report r.html"
      local seen = browser.probe(folder .. "/r.html", 'return { labels: texts("dt"), commands: texts("dd") }')
      lu.assertEquals(#seen.commands, 4)
      for i, command in ipairs(seen.commands) do
        local played = sim.decode(talus(command:match "^talus (.*)$" .. " --format json").out)
        lu.assertAlmostEquals(played.metrics.x, tonumber(seen.labels[i]:match "[%d.]+$"), 0.006)
      end
    end)
  end,

  ["a histogram's bars stand as the odds of 2d6 do"] = function()
    local seen = look(
      sim.CHECK,
      "--exact",
      [[return { heights: all("rect.bar").map((bar) => box(bar).height), cells: texts("td") }]]
    )
    lu.assertEquals(#seen.heights, 11)
    for total = 2, 12 do
      lu.assertAlmostEquals(seen.heights[total - 1] / seen.heights[6], (6 - math.abs(total - 7)) / 6, 0.01)
    end
    lu.assertEquals({ seen.cells[1], seen.cells[2] }, { "hit", "41.6667%" })
  end,

  ["a curve rises in its band, in the order of the values, and fits a phone"] = function()
    local seen = look(
      sim.CHECK,
      "--sweep bonus=2,-2,0 --trials 200",
      [[
      const chart = page.querySelector(".card svg"), band = chart.querySelector(".band");
      return [...chart.querySelectorAll("circle")].map((dot, i) => ({
        x: box(dot).x, y: box(dot).y, title: dot.textContent,
        isInBand: band.isPointInFill(new DOMPoint(dot.cx.baseVal.value + (1 - i) / 2, dot.cy.baseVal.value)) }))]],
      380
    )
    lu.assertTrue(seen[1].x < seen[2].x and seen[2].x < seen[3].x and seen[1].y > seen[2].y and seen[2].y > seen[3].y)
    lu.assertEquals({ seen[1].isInBand, seen[2].isInBand, seen[3].isInBand }, { true, true, true })
    lu.assertStrMatches(seen[1].title, "bonus=%-2: [%d.]+%% %([%d.]+%% to [%d.]+%%%)")
  end,

  ["a heat map has each point's mean in its cell, for each setting of a third sweep"] = function()
    local source = sim.scenario("return { x = params.a * 100 + params.b * 10 + params.c }", nil, "a = 0, b = 0, c = 0")
    local seen = look(
      source,
      "--sweep a=1..3 --sweep b=5,4 --sweep c=7,8 --trials 2",
      [[
      const place = (a, b) => Math.round(box(a).y - box(b).y) || box(a).x - box(b).x;
      return { labels: all("text.light, text.dark").sort(place).map((label) => label.textContent).join(" "),
        colours: new Set(all(".cell").map((cell) => cell.getAttribute("fill"))).size > 6, panels: texts("h4") }]]
    )
    lu.assertEquals(
      seen,
      { labels = "157 257 357 147 247 347 158 258 358 148 248 348", colours = true, panels = { " at c=7", " at c=8" } }
    )
  end,

  ["text from a scenario stays text"] = function()
    local source = sim.scenario(
      [[return { ["<script>"] = "=1+1", ['"><img src=x>'] = 1, ["</svg>&amp;"] = "<b>\27" }]],
      nil,
      '["<i>"] = "a"'
    )
    for _, flags in ipairs { "", [[--sweep '<i>=<u>,"onload="x']] } do
      local seen = look(
        source,
        "--trials 3 " .. flags,
        [[return { titles: texts(".cards h3"), all: page.body.innerText, made: all("u, i, [onload]").length }]]
      )
      lu.assertEquals({ seen.titles, seen.made }, { { "</svg>&amp;", "<script>", '"><img src=x>' }, 0 })
      lu.assertStrContains(seen.all, "=1+1")
      lu.assertStrContains(seen.all, "<b>\\x1B")
    end
  end,

  ["flat, tiny, huge and missing figures are all drawn"] = function()
    local trial = [[return { flat = 3, never = false, tiny = roll(store, 9) * 1e-320, huge = 2 ^ 53 - roll(store, 2),
      some = params.a ~= 2 and 0.5 or nil, mixed = params.a == 1 or 7 }]]
    for flags, cards in pairs {
      ["--trials 1"] = 6,
      ["--trials 9 --sweep a=1..3"] = 7,
      ["--trials 9 --sweep a=2 --sweep b=x,y"] = 5,
    } do
      lu.assertEquals(
        look(sim.scenario(trial, nil, "a = 1, b = ''"), flags, 'return all(".cards .card").length'),
        cards
      )
    end
  end,

  ["the page's command makes the same page, in a file that no other run's command writes"] = function()
    sim.inFolder({ ["my s.lua"] = sim.CHECK }, function(talus, folder)
      talus [[sim 'my s.lua' --threads 3 --seed 'a b' --trials 50 --set "dice=it's" --sweep bonus=0,1 --expect hit=0..1 --report r.html]]
      talus "sim 'my s.lua' --trials 50 --report other.html"
      local command, other = commandOf(folder .. "/r.html"), commandOf(folder .. "/other.html")
      talus(command)
      lu.assertEquals(shell.read(folder .. "/" .. command:match "%S+$"), shell.read(folder .. "/r.html"))
      lu.assertStrMatches(command:match "%S+$", "my_s%-%x+%.html")
      lu.assertNotEquals(command:match "%S+$", other:match "%S+$")
    end)
  end,
}
