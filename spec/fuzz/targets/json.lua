local common = require "spec.fuzz.common"
local talus = require "talus"

return {
  isJson = true,
  seeds = {
    '{ "a": [1, -2.5e3, true, null], /* c */ "b": { "c": "\\u00e9\\ud83c\\udfb2\\n" }, } // d',
    "\239\187\191[[], {}, 0.1, 1e308, 9007199254740993]",
    "\255\254[\0001\0]\0",
  },
  run = function(text)
    local isRead, value = common.try(talus.json.decode, text)
    local isWritten, written = common.try(talus.json.encode, value)
    if not isRead or not isWritten then return end
    local again = talus.json.decode(talus.json.encode(value, { indent = 2 }))
    assert(talus.json.encode(again) == written, "it did not read back the same")
  end,
}
