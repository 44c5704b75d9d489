-- A screen that is only for reading, and scrolls.
local Shell = require "game.ui.shell"
local frames = require "game.ui.frames"

local FAR = 1000000

---@param shell game.Shell
---@param title string
---@param fill fun(page: game.Page)
---@param options? { action: game.Action?, startsAtEnd: boolean? }
---@return game.Screen
return function(shell, title, fill, options)
  options = options or {}
  local scroll = options.startsAtEnd and FAR or 0
  local arrows = { key = "↑↓", label = "scroll", run = function() end }
  return {
    draw = function(canvas)
      scroll = frames.sheet(canvas, title, { arrows, shell:back(), options.action }, fill, scroll)
    end,
    press = function(key) scroll = Shell.moved(scroll + 1, key, FAR) - 1 end,
  }
end
