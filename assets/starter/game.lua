-- For `talus repl` and `talus replay`, which take a file that returns a store.
return require("rules.fight").new()
