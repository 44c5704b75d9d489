-- `talus.createSelector`. The core keeps the results.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local native = require "talus.native"

---@class talus.SelectorOptions
---@field keep? integer The most results that it keeps for each store: those that were used last.

local checkOptions =
  checker.options("a selector's options", { { name = "keep", type = "whole", min = 1, max = 2 ^ 31 - 1 } })

---Wraps `fn(state, ...)`, keeping its result until something that it read changes.
---@generic F: function
---@param fn F
---@param options? talus.SelectorOptions
---@return F
return function(fn, options)
  check.type(fn, "function", "a selector")
  if type(options) == "function" then
    native.raise("invalid_argument", "createSelector takes one function, of the state; it finds the inputs by itself")
  end
  if options == nil then return native.createSelector(fn) end
  checkOptions(options)
  return native.createSelector(fn, options.keep)
end
