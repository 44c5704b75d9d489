-- A terminal's bytes, as the keys that a shell takes.

-- stylua: ignore
local NAMES = {
  A = "up", B = "down", C = "right", D = "left", H = "home", F = "end", E = "5",
  ["1~"] = "home", ["7~"] = "home", ["4~"] = "end", ["8~"] = "end", ["5~"] = "pageup", ["6~"] = "pagedown",
  ["\r"] = "enter", ["\n"] = "enter", ["\t"] = "tab", ["\127"] = "backspace", ["\8"] = "backspace",
  ["\27"] = "escape", ["\3"] = "interrupt",
}

---@param bytes string
---@return string[] keys
---@return string rest The start of a key whose other bytes have not come.
return function(bytes)
  local keys, at = {}, 1
  while at <= #bytes and not bytes:find("^\27%[[0-9;]*$", at) do
    local sequence = bytes:match("^\27[%[O][0-9;]*[@-~]", at)
    local key = sequence or bytes:match("^.[\128-\191]*", at)
    local first = key:byte()
    if first >= 194 and at + #key > #bytes and #key < (first >= 240 and 4 or first >= 224 and 3 or 2) then break end
    local name = sequence and (NAMES[sequence:sub(3)] or NAMES[sequence:sub(-1)])
      or first >= 32 and first ~= 127 and key
      or NAMES[key]
    keys[#keys + 1], at = name, at + #key
  end
  return keys, bytes:sub(at)
end
