-- Giving a running store another pack.
local check = require "talus.check"
local entries = require "talus.entries"
local native = require "talus.native"
local saves = require "talus.saves"

---@param store talus.Store
---@param pack talus.Pack
---@return string[] unknown The ids in the state that the new pack lacks.
---@return talus.LostQuestion?
return function(store, pack)
  native.checkAtRest(store, "setContent")
  if not native.isPack(pack) then check.refuse(pack, "the content", "a pack, from talus.content.load or parse") end
  if native.isRecording(store) then
    native.raise("not_allowed", "a recording can't follow a change of pack; stop the recorder first")
  end
  local config, text = native.configOf(store), saves.save(store)
  local save = saves.decode("save", text)
  local unknown, pause = saves.inspect(store, save, {}, pack), save.pause
  -- The paused action is taken back, and run again under the new rules.
  if pause then native.restore(store, save, false, true) end
  entries.forgetViews()
  local isSet, err = pcall(native.setPack, store, pack)
  if isSet then config.content = pack end
  local lost = pause and saves.reopen(store, pause)
  if not isSet then error(err, 0) end
  native.announce(store, "content")
  if lost then return unknown, lost end
  return unknown
end
