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
  local makeup = native.makeupOf(store)
  local unknown = saves.unknownIds(makeup.slices, pack, {}, store:getState())
  local save = saves.decode("save", saves.save(store))
  native.swapPack(store, pack)
  local isFitted, result = pcall(native.fitWorld, store, save)
  if not isFitted then
    native.swapPack(store, makeup.content)
    error(result, 0)
  end
  makeup.content = pack
  entries.forgetViews()
  for id in pairs(result) do
    unknown[id] = true
  end
  native.announce(store, "content")
  return native.keys(unknown)
end
