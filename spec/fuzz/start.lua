-- Loads a target for harness.c, and writes its seeds into the corpus.
-- A target has `seeds`, a list of texts; `run(text)`, which raises if a promise is broken; and `isJson`.
local name, corpus = ...
local newMutator = require "spec.fuzz.mutator"
local target = require("spec.fuzz.targets." .. name)

for i, seed in ipairs(target.seeds) do
  target.run(seed)
  local file = assert(io.open(("%s/seed-%d"):format(corpus, i), "wb"))
  assert(file:write(seed))
  file:close()
end
return target.run, target.isJson and newMutator(target.seeds) or function() end
