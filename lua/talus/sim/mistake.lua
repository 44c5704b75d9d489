-- Raises an error for a mistake on the command line that only playing can find. No code is at fault, so it is shown
-- without a traceback.
local META = { hidesTraceback = true, __tostring = function(mistake) return mistake.text end }

---@param text string
---@return any never
return function(text) error(setmetatable({ text = text }, META)) end
