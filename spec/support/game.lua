-- A small game with a little of everything, played by plain actions.
local Abilities = require "talus.rules.abilities"
local Quests = require "talus.rules.quests"
local talus = require "talus"

local World = talus.world.actions
local KEYS = { "a", "b", "$c", "1", 1, 2, 1000000, "\255" }

local game = {}

local function edit(box, action)
  local from, to = box[KEYS[action.from]], KEYS[action.to]
  if action.how == 1 then
    box[to] = { n = action.to / 3, text = "\0\200$", list = { action.from, talus.null } }
  elseif action.how == 2 and from then
    box[KEYS[action.from]], box[to] = box[to], from
  elseif action.how == 3 and from then
    box[to] = { inner = from.list or from, n = 0 }
  elseif action.how == 4 then
    box[to] = nil
  else
    box.map:set(action.from % 3 + 1, action.to % 2 + 1, KEYS[action.to])
  end
end

local function turn(dispatch, getState, action)
  local random = talus.random.stream("stream" .. action.stream)
  dispatch { type = "edit", how = random.int(1, 5), from = random.int(1, #KEYS), to = talus.random.int(1, #KEYS) }
  for id, entity in talus.pairs(getState().world.entities) do
    dispatch(entity.from and Abilities.actions.act(id) or Abilities.actions.use(id, "scald", "crab"))
  end
  dispatch(
    talus.actions.after(
      2,
      talus.log.actions.add("Echo {{n}}", { n = action.stream }, { badges = { "b" }, audience = "gm" })
    )
  )
  dispatch(talus.actions.tick())
end

local function ask(dispatch)
  for _ = 1, 3 do
    dispatch {
      type = "turn",
      stream = talus.choose("ada", { 1, 2 }, { name = "stream", data = { talus.random.int(1, 6) } }),
    }
  end
end

function game.new(options)
  options = options or {}
  options.content = options.content or talus.content.load "spec/fixtures/pack-format-1.json"
  options.slices = {
    Abilities.slice,
    Quests.slice,
    { name = "box", initial = { map = talus.grid(3, 2) }, on = { edit = edit }, thunks = { turn = turn, ask = ask } },
  }
  return talus.createStore(options)
end

--- Some change nothing, and none fails.
function game.randomAction(random, store)
  local id = random.pick { "ada", "crab" }
  local kind = random.int(1, 8)
  if kind <= 3 then return { type = "turn", stream = random.int(1, 4) } end
  if kind == 4 then
    return { type = "edit", how = random.int(1, 5), from = random.int(1, #KEYS), to = random.int(1, #KEYS) }
  end
  if kind == 5 then
    return random.pick { talus.actions.reseed(random.int(1, 3)), Quests.actions.start "gather_salt", { type = "idle" } }
  end
  if store:getState().world.entities[id] then
    return kind == 6 and World.despawn(id) or World.remember(id, random.int(1, 2))
  end
  return World.spawn(
    id == "ada" and { id = id, party = true, abilities = { "scald" } } or { id = id, from = "brine_crab" }
  )
end

function game.play(store, random, steps)
  for _ = 1, steps do
    store:dispatch(game.randomAction(random, store))
  end
  return store
end

--- All that can be seen of it.
function game.look(store) return { store:hash(), store:draws(), store:messages { all = true } } end

return game
