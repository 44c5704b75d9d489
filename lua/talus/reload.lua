-- Giving a running store another pack.
local check = require "talus.check"
local entries = require "talus.entries"
local native = require "talus.native"
local saves = require "talus.saves"

---@param store talus.Store
---@param pack talus.Pack
---@return string[] unknown The ids in the state that the new pack lacks.
return function(store, pack)
  native.checkAtRest(store, "setContent")
  if not native.isPack(pack) then check.refuse(pack, "the content", "a pack, from talus.content.load or parse") end
  if native.isRecording(store) then
    native.raise("not_allowed", "a recording can't follow a change of pack; stop the recorder first")
  end
  local config, unknown =
    native.configOf(store), saves.inspect(store, saves.decode("save", saves.save(store)), {}, pack)
  entries.forgetViews()
  native.setPack(store, pack)
  config.content = pack
  native.announce(store, "content")
  return unknown
end
