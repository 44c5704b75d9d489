-- Undersalt in LÖVE. `make love` puts this beside talus/, game/ and content/, and runs it.
---@diagnostic disable: duplicate-set-field -- Every LÖVE program sets the same callbacks.
local Game = require "game.rules"
local Love = require "talus.love"
local files = require "game.love.files"
local newApp = require "game.app"
local newWindow = require "game.love.window"
local parse = require "game.hosts.options"
local recordings = require "game.hosts.recordings"

local USAGE = "Usage: love build/love [--seed S] [--record FILE] [--replay FILE]"
local PACK = "content/undersalt"

-- stylua: ignore
local KEYS = {
  up = "up", down = "down", left = "left", right = "right", home = "home", ["end"] = "end", pageup = "pageup",
  pagedown = "pagedown", ["return"] = "enter", kpenter = "enter", escape = "escape", tab = "tab", backspace = "backspace",
}

local shell, window

---@return talus.Pack
local function loadPack() return Game.content.parse(Love.readPack(PACK)) end

---@param words string[]
local function start(words)
  local options, usage, code = parse(words, USAGE)
  if not options then
    (code == 0 and io.stdout or io.stderr):write(usage, "\n")
    love.event.quit(code)
    return
  end

  if options.replay then
    print(recordings.replay(loadPack(), options.replay))
    love.event.quit()
    return
  end
  window = newWindow()
  shell = newApp {
    storage = files.storage,
    loadPack = loadPack,
    watcher = files.watch(PACK),
    seed = options.seed,
    keepRecording = recordings.keeper(options.record),
  }
  shell:resize(window.size())
  love.keyboard.setKeyRepeat(true)
end

---@param words string[]
function love.load(words)
  local ok, err = pcall(start, words)
  if ok then return end
  io.stderr:write(tostring(err), "\n")
  love.event.quit(1)
end

function love.resize()
  if shell then shell:resize(window.size()) end
end

---@param text string
function love.textinput(text)
  if shell then shell:press(text) end
end

---@param key string
function love.keypressed(key)
  if shell and KEYS[key] then shell:press(KEYS[key]) end
  if key == "f12" then love.graphics.captureScreenshot "screenshot.png" end
end

function love.update()
  if not shell then return end
  shell:tick()
  if shell.isDone then love.event.quit() end
end

function love.draw()
  if shell then window.show(shell:render()) end
end

---An error here would keep the window open, though the player has chosen to go.
function love.quit()
  if not shell then return end
  local isClosed, lastWords = pcall(shell.close, shell)
  local stream = isClosed and io.stdout or io.stderr
  if lastWords then stream:write(tostring(lastWords), "\n") end
end

local showError = love.errorhandler or love.errhand

---A transaction is all or nothing, so the store is sound whatever went wrong.
---@param err any
---@return function?
function love.errorhandler(err)
  if shell then pcall(shell.close, shell) end
  return showError(tostring(err))
end
