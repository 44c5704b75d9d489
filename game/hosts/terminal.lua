-- Runs a shell in a terminal, and puts the terminal back however that ends.
local Canvas = require "game.ui.canvas"
local readKeys = require "game.hosts.keys"
local uv = require "luv"

local ENTER, LEAVE = "\27[?1049h\27[?25l\27[?7l", "\27[0m\27[?7h\27[?25h\27[?1049l"
local RAW_MODE, TICK_MILLISECONDS = 1, 100
local EXIT_CODES = { sighup = 129, sigint = 130, sigquit = 131, sigterm = 143 }

---The nearest of the 256 colours: one of the greys, or of the 6 by 6 by 6 cube.
---@param colour integer[]
---@return integer
local function codeOf(colour)
  local function step(level) return level < 75 and 0 or math.max(1, math.floor((level - 35) / 40)) end
  if colour[1] == colour[2] and colour[2] == colour[3] then return 232 + math.floor((colour[1] - 3) / 10) end
  return 16 + 36 * step(colour[1]) + 6 * step(colour[2]) + step(colour[3])
end

---@param ink game.Colour
---@param paper game.Colour
---@return string
local function style(ink, paper)
  if (os.getenv "NO_COLOR" or "") ~= "" then return (paper == "chosen" or paper == "bar") and "\27[7m" or "\27[0m" end
  return ("\27[38;5;%d;48;5;%dm"):format(codeOf(Canvas.COLOURS[ink]), codeOf(Canvas.COLOURS[paper]))
end

---Writes the rows that differ from those shown.
---@param canvas game.Canvas
---@param shown string[]
local function show(canvas, shown)
  for y = 1, canvas.height do
    local parts, ink, paper = { ("\27[%dH"):format(y) }, nil, nil
    for at = (y - 1) * canvas.width + 1, y * canvas.width do
      if canvas.inks[at] ~= ink or canvas.papers[at] ~= paper then
        ink, paper = canvas.inks[at], canvas.papers[at]
        parts[#parts + 1] = style(ink, paper)
      end
      parts[#parts + 1] = canvas.glyphs[at]
    end
    local row = table.concat(parts)
    if shown[y] ~= row then io.stdout:write(row) end
    shown[y] = row
  end
  io.stdout:flush()
end

---@param shell game.Shell
---@param terminal any A tty of luv's.
---@return integer code
---@return string? failure
local function loop(shell, terminal)
  local shown, unread, code, failure = {}, "", nil, nil

  ---luv would end the process on an error in a callback.
  local function guarded(callback)
    return function(...)
      if code then return end
      local first, second = ...
      local ok, err = xpcall(function()
        callback(first, second)
        if not shell.canvas then show(shell:render(), shown) end
      end, function(err) return debug.traceback(tostring(err), 2) end)
      code, failure = not ok and 1 or code or shell.isDone and 0 or nil, not ok and err or nil
      if code then uv.stop() end
    end
  end

  local resize = guarded(function()
    local width, height = terminal:get_winsize()
    shown = {}
    shell:resize(width and width > 0 and width or 80, width and height > 0 and height or 24)
  end)
  uv.new_signal():start("sigwinch", resize)
  for name, exitCode in pairs(EXIT_CODES) do
    uv.new_signal():start(name, guarded(function() code = exitCode end))
  end
  uv.new_timer():start(TICK_MILLISECONDS, TICK_MILLISECONDS, guarded(function() shell:tick() end))
  terminal:read_start(guarded(function(_, bytes)
    local keys
    keys, unread = readKeys(unread .. (bytes or "\3"))
    for _, key in ipairs(keys) do
      code = code or key == "interrupt" and EXIT_CODES.sigint or nil
      if not code then shell:press(key) end
    end
  end))
  resize()
  if not code then uv.run() end
  return code or 0, failure
end

---@param shell game.Shell
---@return integer code
return function(shell)
  if uv.guess_handle(0) ~= "tty" or uv.guess_handle(1) ~= "tty" then
    io.stderr:write "This needs a terminal.\n"
    return 2
  end
  local terminal = uv.new_tty(0, true)
  terminal:set_mode(RAW_MODE)
  io.stdout:setvbuf "full"
  io.stdout:write(ENTER)
  local ok, code, failure = pcall(loop, shell, terminal)
  io.stdout:write(LEAVE)
  io.stdout:flush()
  uv.tty_reset_mode()
  if not ok or failure then io.stderr:write(tostring(ok and failure or code), "\n") end
  local isClosed, lastWords = pcall(shell.close, shell)
  if lastWords then io.stderr:write(tostring(lastWords), "\n") end
  return ok and isClosed and code or 1
end
