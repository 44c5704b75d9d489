-- Runs the manual's examples.
--
-- A `lua` block is run, and prints what its `-->` comments say. One that has a file's name, in its
-- first line or after its language, is saved instead, in a folder of the page's own; a `diff` block changes
-- such a file. If that name is in `examples/`, the block is a part of that file. In a `console` block each `$` command prints the lines after it, and in a `repl` block so
-- do the `>` lines.
local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"

-- The manual's commands are for a POSIX system.
local RUNS_COMMANDS = shell.TRIES_PROGRAM and not shell.IS_WINDOWS

local function runLua(source, page)
  local printed, expected = {}, {}
  for line in source:gmatch "%-%-> ([^\n]*)" do
    expected[#expected + 1] = line
  end
  local function capture(...)
    local words = {}
    for i = 1, select("#", ...) do
      words[i] = tostring((select(i, ...)))
    end
    printed[#printed + 1] = table.concat(words, " ")
  end
  -- The examples format numbers with Lua's own functions.
  local locale = os.setlocale(nil, "numeric")
  os.setlocale("C", "numeric")
  support.compile(source, "=" .. page, setmetatable({ print = capture }, { __index = _G }))()
  os.setlocale(locale, "numeric")
  lu.assertEquals(printed, expected, page)
end

local function write(path, text)
  shell.run("mkdir -p " .. shell.quote(path:match "^(.*)/"))
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

local function change(path, block)
  local text = shell.read(path)
  for old, new in block:gmatch "%-([^\n]*)\n%+([^\n]*)\n" do
    local first, last = assert(text:find(old, 1, true))
    text = text:sub(1, first - 1) .. new .. text:sub(last + 1)
  end
  write(path, text)
end

local function expect(place, command, expected)
  local result = shell.run(('PATH=%s/build:"$PATH"; cd %s && %s'):format(place.root, place.folder, command))
  lu.assertEquals({ result.code, result.out }, { 0, expected }, command .. "\n" .. result.err)
end

local function runConsole(place, block)
  for command, expected in ("\n" .. block):gsub("\n%$ ", "\n\1"):gmatch "\1([^\n]*)\n([^\1]*)" do
    expect(place, command, expected)
    if command:find "^cd " then place.folder = place.folder .. "/" .. command:sub(4) end
  end
end

local function runRepl(place, game, block)
  local input = {}
  local expected = ("\n" .. block):gsub("\n> ([^\n]*)", function(line)
    input[#input + 1] = shell.quote(line)
    return ""
  end)
  expect(place, ("printf '%%s\\n' %s | talus repl %s 2>&1"):format(table.concat(input, " "), game), expected:sub(2))
end

local function checkLinks(page, text)
  for target, anchor in text:gsub("```.-```", ""):gmatch "%]%(([^)#]*)#?([^)]*)%)" do
    local path = target == "" and page or page:gsub("[^/]*$", "") .. target
    lu.assertEquals(shell.run("test -e " .. shell.quote(path)).code, 0, page .. " links to " .. path)
    if anchor ~= "" then lu.assertStrContains(shell.read(path):lower(), "# " .. anchor:gsub("-", " ") .. "\n") end
  end
end

local tests = {}
for page in shell.run("ls README.md docs/*.md").out:gmatch "[^\n]+" do
  tests[page .. " is true"] = function()
    local text = shell.read(page)
    checkLinks(page, text)
    shell.withFiles({}, function(root)
      local place, link =
        { root = root, folder = root },
        'mkdir F/build && ln -s "$PWD/content" "$PWD/game" F && ln -s "$(realpath %s)"/* F/build'
      shell.run(link:gsub("F", root):format(shell.quote(shell.talus:match "^(.*)/")))
      for language, title, block in text:gmatch "```(%a+) ?(%S*)\n(.-)```" do
        local name = title ~= "" and title or block:match "^%-%- (%S+%.lua)\n"
        if language == "repl" then
          if RUNS_COMMANDS then runRepl(place, name, block) end
        elseif title:find "^examples/" then
          lu.assertStrContains(shell.read(title), block)
        elseif name and RUNS_COMMANDS then
          (language == "diff" and change or write)(place.folder .. "/" .. name, block)
        elseif language == "lua" and not name then
          runLua(block, page)
        elseif language == "console" and RUNS_COMMANDS then
          runConsole(place, block)
        end
      end
    end)
  end
end
return tests
