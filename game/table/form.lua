-- Making and editing a skill. Rolemaster.skillForm says what to offer; this only draws it and takes keys.
local Canvas = require "game.ui.canvas"
local Rolemaster = require "talus.rules.rolemaster"
local frames = require "game.ui.frames"
local talus = require "talus"

local MOVES = { up = -1, down = 1, tab = 1 }
local LONGEST_TEXT = 40

---@param field Rolemaster.Field
---@return string
local function textOf(field)
  if field.kind == "toggle" then return field.value and "[x]" or "[ ]" end
  return type(field.value) == "number" and talus.formatNumber(field.value) or field.value or ""
end

---The field's value after a key.
---@param field Rolemaster.Field
---@param key string
---@return any
local function typed(field, key)
  if field.kind == "toggle" then return field.value ~= (key == " ") end
  local characters = Canvas.characters(textOf(field))
  if key == "backspace" then
    table.remove(characters)
  elseif #Canvas.characters(key) == 1 and #characters < LONGEST_TEXT then
    table.insert(characters, key)
  end
  local text = table.concat(characters)
  -- An emptied number stays as text, or its default would spring back under the typist's fingers.
  if field.kind == "number" then return text:find "^%d+$" and #text < 6 and tonumber(text) or text end
  return text ~= "" and text or nil
end

---@param state table
---@return string
local function freeId(state)
  local number = 1
  while state.rolemaster.skills[("skill%04d"):format(number)] do
    number = number + 1
  end
  return ("skill%04d"):format(number)
end

---@param shell game.Shell
---@param store talus.Store
---@param skill? table Nil for a new one.
---@param onSaved fun(id: string)
---@return game.Screen
return function(shell, store, skill, onSaved)
  local draft, chosen, showsFaults = talus.toTable(skill or { id = freeId(store:getState()) }), 1, skill ~= nil
  local form = Rolemaster.skillForm(draft)

  local function save()
    showsFaults = true
    if not form.isValid then return end
    shell:dismiss()
    store:dispatch(
      skill and Rolemaster.actions.updateSkill(skill.id, form.changes) or Rolemaster.actions.createSkill(form.draft)
    )
    onSaved(draft.id)
  end

  local function fill(page)
    for i, field in ipairs(form.fields) do
      local cursor = i == chosen and field.kind ~= "toggle" and "_" or ""
      page:item(i == chosen, { { ("%-17s"):format(field.label), "grey" }, { textOf(field) .. cursor } })
      page:text(field.help or "", "salt", 4)
      if field.error and (showsFaults or i < chosen) then page:text(field.error, "red", 4) end
    end
  end

  local function press(key)
    if MOVES[key] then
      chosen = (chosen - 1 + MOVES[key]) % #form.fields + 1
    else
      local field = form.fields[chosen]
      draft[field.name] = typed(field, key)
      form = Rolemaster.skillForm(draft)
    end
  end

  local function draw(canvas)
    frames.dialog(canvas, skill and "Edit skill" or "New skill", {
      { key = " ", label = form.fields[chosen].kind == "toggle" and "tick" or nil, run = function() press " " end },
      { key = "tab", label = "next", run = function() press "tab" end },
      { key = "enter", label = "save", run = save },
      shell:back "cancel",
    }, fill)
  end
  return { draw = draw, press = press }
end
