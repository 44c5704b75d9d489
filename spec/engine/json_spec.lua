local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local decode, encode, null = talus.json.decode, talus.json.encode, talus.null

local function utf16(text, isBigEndian) return (text:gsub(".", isBigEndian and "\0%0" or "%0\0")) end

local function randomValue(random, depth)
  local kind = random.int(1, depth > 0 and 8 or 6)
  if kind == 1 then return random.pick { true, false, null } end
  if kind == 2 then return random.int(-2 ^ 53, 2 ^ 53) end
  if kind == 3 then return random.int(-1e6, 1e6) / 7 * 10 ^ random.int(-30, 5) end
  if kind <= 6 then
    return random.pick { "", "a", '"\\/', "\n\t\0\127", "é€😀", "// no comment" } .. random.int(0, 9)
  end
  local container = {}
  for i = 1, random.int(0, 4) do
    container[kind == 7 and i or "key" .. random.int(1, 9)] = randomValue(random, depth - 1)
  end
  return container
end

return {
  ["what is written reads back equal, with or without an indent"] = function()
    local random = talus.generator "json"
    for _ = 1, 500 do
      local value = randomValue(random, 3)
      lu.assertEquals(decode(encode(value)), value)
      lu.assertEquals(encode(decode(encode(value, { indent = 2 }))), encode(value))
    end
  end,

  ["keys are written in order, and numbers in their shortest form"] = function()
    lu.assertEquals(encode { b = 6 / 2, a = { 0.1, 1e21, null }, B = "x" }, '{"B":"x","a":[0.1,1e+21,null],"b":3}')
    lu.assertEquals(encode({ a = { 1 }, b = {} }, { indent = 1 }), '{\n "a": [\n  1\n ],\n "b": []\n}')
  end,

  ["an empty object remembers that it is no list"] = function()
    lu.assertEquals(encode(decode '{"a":{},"b":[]}'), '{"a":{},"b":[]}')
    lu.assertEquals(encode { a = {} }, '{"a":[]}')
  end,

  ["escapes and surrogate pairs are decoded"] = function()
    lu.assertEquals(decode [["\u00e9\ud83d\ude00\/\b\u0000"]], "é😀/\b\0")
  end,

  ["curly quotes within a string are only text"] = function()
    lu.assertEquals(decode '["a “b”, c" // note\n, "d”]" /* more */]', { "a “b”, c", "d”]" })
  end,

  ["it reads the same however it was saved"] = function()
    local text = '{\n  // note\n  "a": [1, 2,], /* more\n */ "b": "c",\n}\n'
    for _, saved in ipairs {
      text,
      "\239\187\191" .. text,
      (text:gsub("\n", "\r\n")),
      (text:gsub("\n", "\r")),
      "\255\254" .. utf16(text),
      "\254\255" .. utf16(text, true),
      utf16(text),
    } do
      lu.assertEquals(decode(saved), { a = { 1, 2 }, b = "c" })
    end
  end,

  ["a near miss is named, with its place"] = function()
    for _, case in ipairs {
      { "{\n 'a': 1 }", "single quotes", 2, 2 },
      { '{ "é": “b” }', "curly quotes", 1, 8 },
      { '{ "a": 1\r\n  "b": 2 }', "comma", 1, 9 },
      { "{ a: 1 }", "quotes", 1, 3 },
      { '{ "a": 1, "a": 2 }', "repeated", 1, 11 },
      { "[True]", "true", 1, 2 },
      { "[1e999]", "finite", 1, 2 },
    } do
      local err = support.raises("invalid_json", case[2], decode, case[1])
      lu.assertEquals({ err.line, err.column }, { case[3], case[4] }, case[1])
    end
  end,

  ["every truncation is refused"] = function()
    local text = '{"a": [1.5e3, true, null, "b\\u00e9"], /* c */ "d": {}}'
    for length = 0, #text - 1 do
      support.raises("invalid_json", "", decode, text:sub(1, length))
    end
  end,

  ["it can be 100 deep, and no more"] = function()
    lu.assertEquals(decode(("["):rep(100) .. ("]"):rep(100)), support.nested(100))
    lu.assertFalse((pcall(decode, ("["):rep(101) .. ("]"):rep(101))))
    lu.assertFalse((pcall(decode, ("["):rep(1e6))))
    support.raises("limit_exceeded", "depth", encode, support.nested(101))
  end,

  ["what JSON has no form for is refused, with its path"] = function()
    for text, value in pairs {
      gaps = { [2] = 1 },
      ["UTF-8"] = "\255",
      grid = talus.grid(1, 1),
      NaN = 0 / 0,
      ["function"] = print,
    } do
      lu.assertEquals(support.raises("invalid_value", text, encode, { at = value }).path, "value.at")
    end
  end,
}
