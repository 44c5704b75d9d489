---@diagnostic disable: duplicate-set-field -- Every LÖVE program sets the same callbacks.

---@param config table
function love.conf(config)
  config.identity, config.version = "undersalt", "11.4"
  config.window.title, config.window.resizable = "Undersalt", true
  config.window.width, config.window.height = 1100, 720
  config.modules.audio, config.modules.sound, config.modules.joystick, config.modules.physics =
    false, false, false, false
end
