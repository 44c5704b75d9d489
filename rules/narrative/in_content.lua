-- The story in a store's own pack. Each call looks it up, so it follows the pack when that is reloaded.
local talus = require "talus"

---@param define fun(given: table|talus.Pack): Narrative.Story
---@return Narrative.Story
return function(define)
  local stories, blank = setmetatable({}, { __mode = "k" }), define {}

  local function storyOf(pack)
    stories[pack] = stories[pack] or define(pack)
    return stories[pack]
  end
  local function storyAt(state) return storyOf(talus.content.of(state)) end

  local on, thunks, selectors = {}, {}, {}
  for actionType in pairs(blank.slice.on) do
    on[actionType] = function(story, action) storyAt(story).slice.on[actionType](story, action) end
  end
  for actionType in pairs(blank.slice.thunks) do
    thunks[actionType] = function(dispatch, getState, action)
      return storyAt(getState()).slice.thunks[actionType](dispatch, getState, action)
    end
  end
  for name in pairs(blank.selectors) do
    selectors[name] = function(state, ...) return storyAt(state).selectors[name](state, ...) end
  end

  function selectors.records(state) return storyAt(state).records end

  local function initial(pack) return storyOf(pack).slice.initial end
  local slice = talus.slice { name = blank.slice.name, initial = initial, on = on, thunks = thunks }
  return { slice = slice, actions = blank.actions, selectors = selectors }
end
