local Page = require "game.ui.page"
local frames = require "game.ui.frames"
local helpScreen = require "game.screens.help"
local playScreen = require "game.screens.play"

---@param session game.Session
---@return game.Screen
return function(session)
  local shell = session.shell

  local function play()
    session:record()
    shell:open(playScreen(session))
  end

  local function begin(isPractice)
    local ok, err = pcall(session.start, session, isPractice)
    if ok then return play() end
    shell:alert("The game can't start", err)
  end

  local function askFirst(isPractice)
    if not session:isUnderWay() then return begin(isPractice) end
    shell:confirm("Start again?", "The game that is under way will be lost.", function() begin(isPractice) end)
  end

  local function draw(canvas)
    local area = frames.screen(canvas, "Undersalt", {
      { key = "?", label = "help", run = function() shell:open(helpScreen(session)) end },
      shell:quit(),
    })
    local page, state = Page.new(52), session.store:getState()
    page:line { { "U N D E R S A L T", "cyan" } }
    page:gap()
    page:text(
      "The mine flooded forty years ago, and now the wells are turning to brine. Go down five floors, and shut whatever was left open.",
      "grey"
    )
    page:gap()
    if session:isUnderWay() then
      page:section(
        ("Floor %d, turn %d"):format(state.level.depth, state.clock.turn),
        { { key = "c", label = "continue", run = play } }
      )
    end
    page:section("One life", { { key = "n", label = "new game", run = function() askFirst(false) end } })
    page:section("With undo", { { key = "p", label = "practice", run = function() askFirst(true) end } })
    local x, y = math.floor((area.width - page.width) / 2) + 1, math.floor((area.height - #page.lines) / 3) + 2
    page:paint(canvas, { x = x, y = y, width = page.width, height = #page.lines })
  end
  return { draw = draw }
end
