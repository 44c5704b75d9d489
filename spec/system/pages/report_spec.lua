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

return {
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

  ["the page's command makes the same page"] = function()
    sim.inFolder({ ["my s.lua"] = sim.CHECK }, function(talus, folder)
      talus [[sim 'my s.lua' --threads 3 --seed 'a b' --trials 50 --set "dice=it's" --sweep bonus=0,1 --expect hit=0..1 --report r.html]]
      talus(browser.probe(folder .. "/r.html", 'return texts("pre")[0]'):match "^talus (.*)$")
      lu.assertEquals(shell.read(folder .. "/report.html"), shell.read(folder .. "/r.html"))
    end)
  end,
}
