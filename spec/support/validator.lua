-- Judging packs by a JSON Schema, under python3-jsonschema.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local talus = require "talus"

local VALIDATE = [[
import json, sys
from jsonschema import Draft7Validator
schema, packs = (json.load(open(path)) for path in sys.argv[1:])
Draft7Validator.check_schema(schema)
validator = Draft7Validator(schema)
print(json.dumps([validator.is_valid(pack) for pack in packs]))
]]

--- Whether each pack is valid by the schema, which is given as text.
return function(schema, packs)
  return shell.withFiles({ v = VALIDATE, s = schema, p = talus.json.encode(packs) }, function(folder)
    local result = shell.run(("cd %s && /usr/bin/python3 v s p"):format(folder))
    lu.assertEquals(result.code, 0, result.err)
    return talus.json.decode(result.out)
  end)
end
