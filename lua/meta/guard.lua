---@meta talus.sim.guard
-- engine/sim/guard.c

---Replaces `xpcall` and `setmetatable` with ones under which no loop escapes the count of instructions.
return function() end
