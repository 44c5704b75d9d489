local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local NAME = "content.monsters.csv"
local REST = {
  rules = { attributes = { { id = "brawn" }, { id = "quickWits" } }, conditions = { { id = "stung" } } },
  content = { abilities = { { id = "bite" }, { id = "claw" } } },
}

local CLEAN = [[
id,name,level,attributes.brawn,attributes.quickWits,abilities,alive,extra.price
ogre,"Ogre, the ""Élder""",5,1250.5,-2,"bite, claw",true,0.125
imp,Imp,2,,7,,false,12000
]]
local OGRE = { id = "ogre", name = 'Ogre, the "Élder"', level = 5, alive = true, extra = { price = 0.125 } }
OGRE.attributes, OGRE.abilities = { brawn = 1250.5, quickWits = -2 }, { "bite", "claw" }
local IMP = { id = "imp", name = "Imp", level = 2, attributes = { quickWits = 7 }, alive = false }
IMP.extra = { price = 12000 }

local function parse(text, name) return talus.content.parse { ["rest.json"] = REST, [name or NAME] = text } end

local function entries(pack)
  local list = {}
  for i, id in ipairs(pack:ids "monsters") do
    list[i] = pack:get("monsters", id)
  end
  return list
end

local function asJson(monsters) return entries(parse({ content = { monsters = monsters } }, "monsters.json")) end

local function faultsOf(text, name)
  local ok, result = pcall(parse, text, name)
  local lines = {}
  for i, f in ipairs(ok and result:warnings() or result.faults) do
    lines[i] = ("%s %s %s%s: %s; %s"):format(
      f.severity,
      f.code,
      f.columnLetter or "",
      f.row or "",
      f.message,
      f.hint or ""
    )
  end
  return lines
end

local function hasFault(text, expected, name)
  local faults = faultsOf(text, name)
  lu.assertEquals(#faults, 1, text .. "\n" .. table.concat(faults, "\n"))
  support.contains(faults[1], expected)
end

local function utf16(text, mark, layout) return mark .. text:gsub("É", "\201"):gsub(".", layout) end

local function replaced(old, new)
  local first, last = assert(CLEAN:find(old, 1, true))
  return CLEAN:sub(1, first - 1) .. new .. CLEAN:sub(last + 1)
end

local GERMAN = [[
ID;Name;Level;Attributes.Brawn;Attributes.Quick Wits;Abilities;Alive;extra.price
ogre;"Ogre, the ""Élder""";5;1.250,5;-2;bite, claw;WAHR;0,125
imp;Imp;2;;7;;FALSCH;12.000
]]
local TABS = "id\tname\tlevel\tattributes.brawn\tattributes.quickWits\tabilities\talive\textra.price\n"
  .. 'ogre\tOgre, the "Élder"\t5\t1,250.50\t−2\tbite; claw\tTRUE\t12.5%\n'
  .. "imp\tImp\t2.0\t\t+7\t\tNo\t1.2E+04"

local SAME = {
  clean = CLEAN,
  ["a German spreadsheet"] = GERMAN,
  ["a French one"] = GERMAN:gsub("1%.250", "1\226\128\175" .. "250"):gsub("12%.000", "12 000"):gsub("WAHR", "VRAI"),
  ["a line that names the separator"] = "sep=;\n" .. GERMAN,
  ["tabs, with no quotes and no last line end"] = TABS,
  ["Windows"] = "\239\187\191" .. CLEAN:gsub("\n", "\r\n"),
  ["an old Mac"] = CLEAN:gsub("\n", "\r"),
  ["UTF-16"] = utf16(TABS:gsub("−", "-"), "\255\254", "%0\0"),
  ["UTF-16, big end first"] = utf16(CLEAN, "\254\255", "\0%0"),
  ["a title"] = '"Monsters; all, by id",,,,,,,\nBy the design team\n\n' .. CLEAN,
  ["empty rows"] = ",,,\n" .. CLEAN:gsub("\n", "\n\n,,,,,,,\n \n"),
  ["empty columns"] = "," .. CLEAN:gsub("\n", ",,\n,"),
  ["a separator after each entry"] = CLEAN:gsub("(%d)\n", "%1,\n"),
  ["spaces"] = CLEAN:gsub(",(%d)", " , %1"):gsub(',"', ', "'):gsub("id,name", " Id ,\194\160NAME "),
  ["the header again"] = replaced("imp,", CLEAN:match ".-\n" .. "imp,"),
  ["notes"] = CLEAN:gsub("price", "price,Notes,# DPS"):gsub("0%.125", "0.125,too strong?,3") .. "# wolf,Wolf,3\n",
  ["a column that nothing is in"] = replaced("price", "price,loudness"),
  ["a list as JSON"] = replaced('"bite, claw"', '"[""bite"",\r\n ""claw""]"'),
  ["a list in columns"] = replaced("abilities,", "abilities[2],abilities[1],")
    :gsub('"bite, claw"', "claw,bite")
    :gsub("7,,", "7,,,"),
}

local FAULTS = {
  { "id,levl\na,1", 'error unknown_field B1: "levl" is not a field of a monster; did you mean "level"?' },
  { "id,loudness\na,1\nb,2", "for a column of notes, start it with #" },
  { "id,level.max\na,1", '"level" is a number, and has no part "max"' },
  { "id,level,Level\na,1,2", "C1: the header Level is repeated" },
  { "id,attributes.brwn\na,1", 'unknown_id B2: there is no attribute "brwn"; did you mean "brawn"?' },
  { 'Title\n\nid,name,level\na,"two\nlines",1\nb,B,high', 'invalid_value C5: "level" must be a number, not "high"' },
  { "id,level\na,(5)", 'must be a number, not "(5)"' },
  { 'id,level\na,"1,23,4"', 'must be a number, not "1,23,4"' },
  { "id,alive\na,maybe", 'must be true or false, not "maybe"' },
  { 'id,level\na,"1,234"', "B2: 1,234 may mean 1234 or 1.234" },
  { "id;level\na;1.234", "1.234 may mean 1234 or 1.234" },
  { "id;level\na;1,234\nb;1.5\nc;2,5", "1,234 may mean" },
  { "id,name\na,#REF!", "B2: this cell holds the spreadsheet's error #REF!" },
  { "id,level\na,1,5", "C2: this cell is past the last column of the header" },
  { "id,level,name\na,1,5,\nb,2,", "warning invalid_csv A2: this row has 4 cells, and the header has 3" },
  { "id,,level\na,x,1\nb,y,2", "warning passed_over B2: this column is passed over" },
  { "id,level\na,1\n,2", 'missing_field B3: a monster needs "id"' },
  { "id,level\na,1\na,2", 'repeated_id A3: the monster "a" is repeated' },
  { "id,level\na,1\nid,name", "A3: this is a second header" },
  { "goblin,1\nid,level\nogre,2", "warning passed_over A1: this row is passed over, since it is above the header" },
  { "id,level\na,1\nTotal,1", "warning passed_over A3: this row is passed over, since it looks like a total" },
  { "id,level\na,1\n\nSaved last week", "warning passed_over A4" },
  { 'id,name\na,"Ogre\nb,Imp', "B2: this quote is never closed" },
  { 'id,name,level\na,"Ogre, old" one,1', "B2: the text of this cell goes on after its closing quote" },
  { 'id,extra\na,"{ ""x"": 1 ""y"": 2 }"', "invalid_json B2: in this cell's JSON, a comma is missing" },
  { "id,abilities,abilities.0\na,bite,claw", 'C2: this row gives "abilities" both whole and in parts' },
  { "id,abilities.0,abilities.append\na,bite,claw", '"abilities" must be a list' },
  { "id,extends,abilities.1\na,,bite\nb,a,claw", "by their positions, which count from 0" },
  { "id,extends,level\na,,1\nb,a,+1", "warning invalid_csv C3: +1 replaces the value" },
  { "id,extra.xp.1,extra.xp.5\na,1,2", '"xp" is read as a list, so the numbers in its headers are lost' },
  { 'id,extra.at,level\na,"3,4",1.125', "1.125 may mean" },
  { "#,id,name\n#1,,Goblin", 'a monster needs "id"' },
  { "id,name\na,#¡REF!", "the spreadsheet's error" },
  { "id,extra.cost\na,1\nb,2\nc,n/a", "warning invalid_csv B4: n/a is read as text" },
  { "ID,Extra.Cost\na,1", 'warning invalid_csv B1: the key "Cost" keeps its capitals' },
  { "id,extra" .. (".a"):rep(32) .. "\na,1", "can't have more than 32 steps" },
  { "id,extra\na," .. ("["):rep(99) .. ("]"):rep(99), "can't be more than 100 deep" },
  { "name,level\nOgre,1", 'no row is a header with a column "id"' },
  { "", "no row is a header" },
  { "id,name\na,\201lder", "this text is not UTF-8; save it as CSV UTF-8" },
  { "id,name\na,b\0c", "it holds a zero byte" },
  { "PK\3\4\20\0", "this is a workbook" },
}

local function randomText(random)
  local pieces = { "a" }
  for i = 2, random.int(1, 6) do
    pieces[i] = random.pick { ",", ";", "\t", '"', "\n", " ", "é", "#", "[", "1", "|", "=" }
  end
  return table.concat(pieces) .. random.pick { "z", '"' }
end

--- As a spreadsheet in some locale would save the rows.
local function save(random, rows)
  local separator = random.pick { ",", ";", "\t" }
  local mark, lineEnd = separator == ";" and "," or ".", random.pick { "\n", "\r\n" }
  local quotesAll, lines = random.int(1, 3) == 1, {}
  for i, row in ipairs(rows) do
    local cells = {}
    for j, value in ipairs(row) do
      local text = type(value) == "number" and talus.formatNumber(value):gsub("%.", mark) or tostring(value)
      cells[j] = (quotesAll or text:find('["\n' .. separator .. "]")) and '"' .. text:gsub('"', '""') .. '"' or text
    end
    lines[i] = table.concat(cells, separator)
  end
  return (table.concat(lines, "\n"):gsub("\n", lineEnd))
end

return {
  ["a number that is too long to read is refused for its length"] = function()
    hasFault("id,level\nimp,1." .. ("0"):rep(78), "this number is 80 bytes long")
    lu.assertEquals(faultsOf("id,level\nimp,1." .. ("0"):rep(77)), {})
    lu.assertEquals(faultsOf("id,name\nimp," .. ("1"):rep(80)), {})
  end,

  ["a sheet gives the same entries as JSON, however it is saved"] = function()
    local expected = asJson { OGRE, IMP }
    for form, text in talus.pairs(SAME) do
      lu.assertEquals(faultsOf(text), {}, form)
      lu.assertEquals(entries(parse(text)), expected, form)
    end
  end,

  ["any entries that a spreadsheet saves are read back as they were"] = function()
    for seed = 1, 300 do
      local random, rows, monsters = talus.generator(seed), { { "name", "id", "level", "alive", "extra.n" } }, {}
      for i = 1, random.int(1, 5) do
        local level, n = random.int(-9999, 9999) / random.pick { 1, 8, 1000 }, random.int(0, 99999) / 1000
        monsters[i] = { id = "m" .. i, name = randomText(random), level = level, alive = i % 2 == 0, extra = { n = n } }
        rows[i + 1] = { monsters[i].name, monsters[i].id, level, monsters[i].alive, n }
      end
      lu.assertEquals(entries(parse(save(random, rows))), asJson(monsters), "seed " .. seed)
    end
  end,

  ["a cell is read by the type of its field"] = function()
    local a =
      entries(parse 'id,name,description,extra.a,extra.b,extra.c,extra.d\n12,TRUE,[null],007,"""5""",yes,True')[1]
    lu.assertEquals({ a.id, a.name, a.description }, { "12", "TRUE", "[null]" })
    lu.assertEquals(a.extra, { a = "007", b = "5", c = "yes", d = true })
    local text = 'id,targeting,cooldown,when\nbark,Single,"1,000","{ ""gt"": [2, 1] }"'
    local bark = parse(text, "content.abilities.csv"):get("abilities", "bark")
    lu.assertEquals({ bark.targeting, bark.cooldown, bark.when:evaluate {} }, { "single", 1000, true })
  end,

  ["a number that could be read two ways is settled by the file's other numbers"] = function()
    for text, level in
      talus.pairs {
        ["id,level\na,1.234"] = 1.234,
        ["id;level\na;1,234"] = 1.234,
        ['id,level\na,"1,234"\nb,0.5'] = 1234,
        ['id,level\na,"1,234"\nb,"0,5"'] = 1.234,
        ["id;level\na;1.234\nb;2,5"] = 1234,
        ["id;level\na;1.234\nb;2.5"] = 1.234,
        ["id\tlevel\na\t1.234\nb\t1.000.000"] = 1234,
        ["id;level\na;1'234.5"] = 1234.5,
      }
    do
      lu.assertEquals(entries(parse(text))[1].level, level, text)
    end
  end,

  ["what can't be read for sure is a fault that names its cause, row and column"] = function()
    for _, case in ipairs(FAULTS) do
      hasFault(case[1], case[2])
    end
    support.contains(faultsOf("id,extra\na,[1,2]")[1], "put the whole cell in quotes")
  end,

  ["a message gives the row and column, and the line and character within a cell's JSON"] = function()
    local text = "id" .. (","):rep(27) .. "behaviour\r\na" .. (","):rep(27) .. '"[\r\n{ ""use"": ""bit"" }]"'
    support.raises(
      "invalid_content",
      NAME .. ':3:12: there is no ability "bit" (at content.monsters.0.behaviour.0.use; row 2, column AB)',
      parse,
      text
    )
  end,

  ["rows may extend and patch"] = function()
    local text = "id,Extends,Patch,name,attributes.Brawn,abilities.append\nimp,,x,null,3,claw\nboss,ogre,,,,bite"
    local pack = talus.content.parse({ ["rest.json"] = REST, [NAME] = CLEAN }, { [NAME] = text })
    local imp, boss = pack:get("monsters", "imp"), pack:get("monsters", "boss")
    lu.assertEquals({ imp.name, imp.attributes, imp.abilities }, { nil, { brawn = 3, quickWits = 7 }, { "claw" } })
    lu.assertEquals({ boss.level, boss.abilities }, { 5, { "bite", "claw", "bite" } })
    text = "id,extends,behaviour.0.use,behaviour.0.priority,behaviour.1.use,behaviour.append.0.use\n"
      .. "a,,bite,3,claw,\nb,a,,5,,bite\nc,,bite,,,\nd,c,,,claw,"
    local found = entries(parse(text))
    local first = { use = "bite", priority = 5 }
    lu.assertEquals(found[2].behaviour, { first, { use = "claw", priority = 0 }, { use = "bite", priority = 0 } })
    lu.assertEquals(found[4].behaviour, { { use = "bite", priority = 0 }, { use = "claw", priority = 0 } })
  end,

  ["a folder's sheets are read if they are named for a section, and any other is warned of"] = function()
    local files = {
      ["rest.json"] = talus.json.encode(REST),
      ["Game - Content.Monsters.CSV"] = CLEAN,
      ["content.items.tsv"] = "id\tslot\nrope\thand",
      ["items.csv"] = "id\nlamp",
      ["content.itmes.csv"] = "id\nlamp",
      [".~lock.content.items.csv"] = "\0",
    }
    shell.withFiles(files, function(folder)
      local pack, passedOver = talus.content.load(folder), {}
      lu.assertEquals({ pack:ids "monsters", pack:ids "items" }, { { "ogre", "imp" }, { "rope" } })
      for i, fault in ipairs(pack:warnings()) do
        passedOver[i] = fault.code .. " " .. fault.file:match "[^/]*$"
      end
      lu.assertEquals(passedOver, { "passed_over content.itmes.csv", "passed_over items.csv" })
      support.raises(
        "invalid_content",
        "end its name as in content.items.csv",
        talus.content.load,
        folder .. "/items.csv"
      )
    end)
    shell.withFiles(
      { ["items.csv"] = "id\nlamp" },
      function(folder) support.raises("unreadable_file", "no .csv named for a section", talus.content.load, folder) end
    )
  end,

  ["a watcher follows a sheet, and not a file of results beside it"] = function()
    shell.withFiles({ [NAME] = "id\na" }, function(folder)
      local watcher = talus.watch(folder)
      shell.run(("cd %s && echo 1 > rows.csv && echo b >> %s"):format(folder, NAME))
      lu.assertEquals(watcher:poll(10), { folder .. "/" .. NAME })
      watcher:close()
    end)
  end,
}
