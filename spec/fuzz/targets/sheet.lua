-- A sheet is read as a mod to the sample pack, so its rows may extend and patch. If it loads, it is explained.
local common = require "spec.fuzz.common"
local native = require "talus.native"
local talus = require "talus"

local SAMPLE = { ["pack.json"] = common.read "spec/fixtures/pack-format-1.json" }

return {
  seeds = {
    'id,name,level,attributes.might,abilities,alive,extra.a.0\na,"A, ""b""",1.5,"1,234","pinch, scald",TRUE,12%\n',
    "\239\187\191Title\r\n\r\nID;Level;Attributes.Might;# x;;Notes\r\na;1,5;1.234,5;;b;c\r\nTotal;3;;;;\r\n",
    "id\textends\tpatch\tabilities.append\tbehaviour.0.use\tbehaviour.0.when\textra\n"
      .. 'a\tbrine_crab\t\tscald\tpinch\t{ "gt": [2, 1] }\t{ "x": [1] }\n'
      .. 'brine_crab\t\tyes\tbellow\t\t\tnull\nb\ta\t\t\t\t\t{ "x": { "0": null, "prepend": [2] } }\n',
    'id|traits|damageInteractions[0].multiplier\na|"[{ ""on"": ""world/died"",\n""then"": [] }]"|2\nb|#REF!|\n',
    "\255\254" .. ("id,level\na,-1E3\n"):gsub(".", "%0\0"),
  },
  run = function(text)
    local isLoaded, result = common.try(talus.content.parse, SAMPLE, { ["content.monsters.csv"] = text })
    for _, fault in ipairs(isLoaded and result:warnings() or result.faults or {}) do
      assert(not fault.row or fault.row <= fault.line, "a row is past its line")
    end
    for _, id in ipairs(isLoaded and result:ids "monsters" or {}) do
      common.try(talus.explain, result, "monsters", id)
      assert(native.originsOf(result, "monsters", id)[1], "an entry comes from nowhere")
    end
  end,
}
