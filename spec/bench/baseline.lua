-- The yardstick: a Redux store as a Lua game would write it for itself.
-- Immutable reducers, thunks, no rollback, no validation.
local baseline = {}

function baseline.createStore(reducers, initial)
  local state = initial
  local store = {}

  function store.getState() return state end

  function store.dispatch(action)
    if type(action) == "function" then return action(store.dispatch, store.getState) end
    local nextState = {}
    for name, reducer in pairs(reducers) do
      nextState[name] = reducer(state[name], action)
    end
    state = nextState
  end

  return store
end

function baseline.reducer(cases)
  return function(state, action)
    local case = cases[action.type]
    if case then return case(state, action) end
    return state
  end
end

--- A copy of `source` with one key changed.
function baseline.with(source, key, value)
  local copy = {}
  for k, v in pairs(source) do
    copy[k] = v
  end
  copy[key] = value
  return copy
end

return baseline
