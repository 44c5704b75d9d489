---@diagnostic disable: duplicate-set-field -- Every LÖVE program sets the same callbacks.

---@param config table
function love.conf(config)
  config.identity, config.window.title = "root-cellar", "The Root Cellar"
  config.window.width, config.window.height = 880, 640
  config.modules.audio = false
end
