// Talus as a C host sees it: talus_preload, and an allocator that counts and fails.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "include/talus.h"

typedef struct {
  size_t bytes;
  long until_failure; // Negative for never. At zero, every allocation fails.
  bool has_failed;
} allocator;

static void *allocate(void *host, void *block, size_t old_size, size_t new_size) {
  allocator *a = host;
  if (!block) old_size = 0;
  if (!new_size) {
    a->bytes -= old_size;
    free(block);
    return NULL;
  }
  if (a->until_failure > 0) a->until_failure--;
  a->has_failed |= a->until_failure == 0;
  void *resized = a->until_failure == 0 ? NULL : realloc(block, new_size);
  if (resized) a->bytes += new_size - old_size;
  return resized;
}

// Each returns a function that plays a turn, and one that says whether it was played.
static const char plain_game[] =
    "local talus, Skills = require 'talus', require 'talus.rules.skills'\n"
    "local function hit(s)\n"
    "  for i = 1, 20 do s['key' .. i] = { i, ('long'):rep(i * 9) } end\n"
    "  s.both, s.box = { s.box.gem, s.box.gem }, nil\n"
    "  s.map:fill 'water'\n"
    "end\n"
    "local initial = { box = { gem = {} }, map = talus.grid(3, 3) }\n"
    "local store = talus.createStore { slices = {\n"
    "  { name = 's', initial = initial, on = { hit = hit } },\n"
    "  { name = 'c', reducer = function(s) return { n = s and s.n + 1 or 0 } end } } }\n"
    "local size = talus.createSelector(function(state) return #talus.keys(state.s) end)\n"
    "store:onEvent('e', function(dispatch) dispatch(talus.actions.tick()) end)\n"
    "local function turn(dispatch, getState)\n"
    "  dispatch(talus.actions.after(1, talus.log.actions.add('{{n}}', { n = size(getState()) })))\n"
    "  dispatch(Skills.actions.taskCheck({ 9 }, { type = 'hit' }))\n"
    "  dispatch(talus.actions.emit('e', talus.dice('4d6!kh3', { stream = 'loot' }):roll()))\n"
    "end\n"
    "local before = store:hash()\n"
    "return function() store:dispatch(turn) end, function()\n"
    "  local messages = #store:messages()\n"
    "  assert(messages == (store:hash() == before and 0 or 2), 'half a turn was played')\n"
    "  if messages == 0 then store:dispatch(turn) end\n"
    "  assert(size(store:getState()) == 22, 'the turn could not be played again')\n"
    "  return messages > 0\n"
    "end\n";

static const char content_game[] =
    "local talus = require 'talus'\n"
    "local B, World, ME = talus.dsl.build, talus.world.actions, { ref = 'actor.id' }\n"
    "local dialect = talus.dsl.extend { effects = { own = { intents = function()\n"
    "  return { { op = 'dispatch', action = talus.actions.tick() } } end } } }\n"
    "local text = talus.json.encode {\n"
    "  rules = { vitalResource = 'hp', resources = { { id = 'hp', max = B.add(9) } },\n"
    "    conditions = { { id = 'c', onTick = { B.damage { target = ME, amount = 1 } } } } },\n"
    "  content = { ancestries = { { id = 'a', traits = { B.rule(true, { B.setFlag {\n"
    "    flag = B.concat('f', 1), value = B.ref 'event' } }, 'world/damaged') } } } } }\n"
    "local store = talus.createStore { content = dialect.content.parse { p = text } }\n"
    "store:onEvent('world/flagSet', function() end)\n"
    "local function turn(dispatch, getState)\n"
    "  assert(dialect.content.parse({ p = text }):get('conditions', 'c').onTick)\n"
    "  local id = dispatch(World.spawn { ancestry = 'a', position = { 1, 2 } })\n"
    "  dispatch(talus.dsl.actions.run(dialect.effects { B.applyCondition {\n"
    "    target = ME, condition = 'c', duration = B.roll '1d2' }, { own = {} } }, { actor = id "
    "}))\n"
    "  assert(talus.world.selectors.stats(getState(), id).max.hp == 9)\n"
    "end\n"
    "local before = store:hash()\n"
    "return function() store:dispatch(turn) end, function()\n"
    "  local isPlayed = store:hash() ~= before\n"
    "  if not isPlayed then store:dispatch(turn) end\n"
    "  assert(store:getState().world.flags.f1.target == 'entity_1', 'half a turn was played')\n"
    "  return isPlayed\n"
    "end\n";

static const char travel_game[] =
    "local talus = require 'talus'\n"
    "local cup = talus.dice '2d2!kh1'\n"
    "local store = talus.createStore { history = 2, slices = { { name = 's',\n"
    "  initial = { n = 0, map = talus.grid(1, 1) },\n"
    "  on = { add = function(s, a) s.n, s.last = s.n + a.n, { '\\255' } end },\n"
    "  thunks = { roll = function(dispatch) dispatch { type = 'add', n = cup() % 2 + 1 } end } } } "
    "}\n"
    "store:dispatch(talus.log.actions.add 'm')\n"
    "local before = store:save()\n"
    "local function look()\n"
    "  local function isOver(state) return state.s.n >= 2 end\n"
    "  store:odds({ type = 'roll' }, isOver, { repeatUntil = isOver, maxRuns = 6 })\n"
    "  store:preview({ type = 'roll' }, function(state) return state.s end)\n"
    "  local fork = store:fork()\n"
    "  local recorder = fork:record()\n"
    "  fork:dispatch { type = 'roll' }\n"
    "  fork:undo()\n"
    "  fork:replay(recorder:stop() or recorder:text())\n"
    "  assert(store:save() == before)\n"
    "end\n"
    "local hasLooked = false\n"
    "return function() look() hasLooked = true end, function() look() return hasLooked end\n";

static bool complain(const char *what, long allocation) {
  fprintf(stderr, "failing from allocation %ld: %s\n", allocation, what);
  return false;
}

static bool play(lua_State *L, const char *game, allocator *a, long allocation) {
  luaL_openlibs(L);
  talus_preload(L);
  if (lua_gettop(L) != 0) return complain("talus_preload changed the stack", allocation);
  if (luaL_dostring(L, game)) return complain(lua_tostring(L, -1), allocation);
  lua_insert(L, 1);
  a->until_failure = allocation;
  bool returned = lua_pcall(L, 0, 0, 0) == LUA_OK;
  a->until_failure = -1;
  lua_settop(L, 1);
  if (lua_pcall(L, 0, 1, 0) != LUA_OK) return complain(lua_tostring(L, -1), allocation);
  return returned == lua_toboolean(L, -1) || complain("the result belies the state", allocation);
}

// Past this the steps grow, since each try starts a new Lua.
enum { EVERY_ONE_UP_TO = 300 };

// Fails from the first allocation of a turn on, then from the second, until the turn needs no more.
static bool running_out_of_memory_is_all_or_nothing_and_leaks_nothing(const char *game) {
  for (long allocation = 1;; allocation += 1 + allocation / EVERY_ONE_UP_TO) {
    allocator a = {.until_failure = -1};
    lua_State *L = lua_newstate(allocate, &a);
    bool ok = play(L, game, &a, allocation);
    lua_close(L);
    if (!ok) return false;
    if (a.bytes) return complain("memory was leaked", allocation);
    if (!a.has_failed) return allocation > 100 || complain("too few allocations", allocation);
  }
}

int main(void) {
  const char *const games[] = {plain_game, content_game, travel_game};
  int passed = 0, count = sizeof games / sizeof *games;
  for (int i = 0; i < count; i++)
    passed += running_out_of_memory_is_all_or_nothing_and_leaks_nothing(games[i]);
  printf("%d passed, %d failed\n", passed, count - passed);
  return passed < count;
}
