-- Runs the manual's examples.
--
-- A `lua` block is run, and prints what its `-->` comments say. One that has a file's name, in its
-- first line or after its language, is saved instead, for the page's `console` blocks: each `$`
-- command prints the lines after it.
local lu = require "luaunit"
local shell = require "spec.support.shell"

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
  assert(load(source, "=" .. page, "t", setmetatable({ print = capture }, { __index = _G })))()
  lu.assertEquals(printed, expected, page)
end

local function runConsole(block, files)
  shell.withFiles(files, function(folder)
    local build = shell.quote(shell.talus:match "^(.*)/")
    shell.run(
      ('mkdir %s/build && ln -s "$PWD/content" %s && ln -s "$(realpath %s)"/* %s/build'):format(
        folder,
        folder,
        build,
        folder
      )
    )
    for command, expected in (block:gsub("\n%$ ", "\n\1"):gsub("^%$ ", "\1")):gmatch "\1([^\n]*)\n([^\1]*)" do
      local result = shell.run(("cd %s && %s"):format(folder, command))
      lu.assertEquals({ result.code, result.out }, { 0, expected }, command .. "\n" .. result.err)
    end
  end)
end

local function checkLinks(page, text)
  for target, anchor in text:gmatch "%]%(([^)#]*)#?([^)]*)%)" do
    local path = target == "" and page or page:gsub("[^/]*$", "") .. target
    lu.assertEquals(shell.run("test -e " .. shell.quote(path)).code, 0, page .. " links to " .. path)
    if anchor ~= "" then lu.assertStrContains(shell.read(path):lower(), "# " .. anchor:gsub("-", " ") .. "\n") end
  end
end

local tests = {}
for page in shell.run("ls README.md docs/*.md").out:gmatch "[^\n]+" do
  tests[page .. " is true"] = function()
    local text, files = shell.read(page), {}
    checkLinks(page, text)
    for language, title, block in text:gmatch "```(%a+) ?(%S*)\n(.-)```" do
      local name = title ~= "" and title or block:match "^%-%- (%S+%.lua)\n"
      if name then
        files[name] = block
      elseif language == "lua" then
        runLua(block, page)
      elseif language == "console" then
        runConsole(block, files)
      end
    end
  end
end
return tests
