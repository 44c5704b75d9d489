local conversation = require "talus.rules.dialogue.conversation"
local talus = require "talus"

---@alias Dialogue.Line { id: string, text: string?, extra: any }

local selectors = {}

---@param entry table
---@return Dialogue.Line
local function line(entry) return { id = entry.id, text = entry.text, extra = talus.toTable(entry.extra) } end

---What is being said; nil between conversations.
---@param state table
---@return Dialogue.Line?
function selectors.current(state)
  local node = conversation.node(state)
  return node and line(node)
end

---@param state table
---@return Dialogue.Line[]
local function openOptions(state)
  local node, bindings = conversation.node(state)
  local open = {}
  for _, option in ipairs(node and node.options or {}) do
    if talus.dsl.passes(option.when, bindings, state) then open[#open + 1] = line(option) end
  end
  return open
end

---The options whose gates hold, in the order written. `talus.observe` makes the gates share one limit on steps.
---@param state table
---@return Dialogue.Line[]
function selectors.options(state) return talus.observe(openOptions, state) end

---Returns true if the conversation can start; or false, `absent` or `dead`, and a sentence. An unknown id raises.
---@param state table
---@param id string
---@param actor? string
---@param speaker? string
---@return boolean, string?, string?
function selectors.canBegin(state, id, actor, speaker)
  talus.content.get(state, "dialogues", id)
  for _, who in talus.pairs { actor, speaker } do
    local entity, reason, sentence = talus.world.selectors.living(state, who)
    if not entity then return false, reason, sentence end
  end
  return true
end

---Returns true if the option can be chosen now; or false, a reason and a sentence. The reason is `no_dialogue`,
---`no_option` or `gate`.
---@param state table
---@param id string
---@return boolean, string?, string?
function selectors.canChoose(state, id)
  local node, bindings = conversation.node(state)
  if not node then return false, "no_dialogue", "nobody is talking" end
  local option = conversation.find(node.options, id)
  if not option then return false, "no_option", "that is not one of the options" end
  if not talus.dsl.passes(option.when, bindings, state) then return false, "gate", "that can't be said now" end
  return true
end

return selectors
