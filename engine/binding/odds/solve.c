#include "binding/odds/solve.h"

#include "binding/odds/lookahead.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/mirror.h"
#include "core/continuation.h"
#include "core/hash.h"
#include "core/rounding.h"
#include "solver/search.h"
#include "solver/solution.h"
#include "solver/visits.h"

typedef struct {
  const talus_class *class;
  talus_solution core;
  bool is_busy;
} solution;

static const talus_class solution_class = {"a solution", sizeof(solution), false};

enum { SCRIPT = 1, SIDES };

static const uint64_t SEARCH_STREAM = TALUS_POLICY_STREAM - 1;

// As talus_lookahead_start, with the sides after the script.
static talus_goal start_for_goal(lua_State *L, talus_lookahead *a, const char *label) {
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_budget budget = talus_budget_unlimited(&runtime->heap);
  const size_t held = runtime->held.count;
  luaL_checktype(L, SIDES, LUA_TTABLE);
  const talus_value sides = talus_lua_import_held(L, runtime, SIDES, &budget, 1, "sides");
  talus_lookahead_start(L, a, label);
  a->held = held;
  return (talus_goal){&a->game, sides.table};
}

static solution *check_solution(lua_State *L, int index) {
  solution *self = talus_lua_test(L, index, &solution_class);
  if (!self) talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, "this", solution_class.name);
  return self;
}

static solution *check_idle_solution(lua_State *L, int index) {
  solution *self = check_solution(L, index);
  if (self->is_busy) {
    talus_lua_fail(L, TALUS_NOT_ALLOWED,
                   "a solution can't be consulted by the rules or policies that it is solving");
  }
  return self;
}

// newSolution(tolerance, maxStates, keepsQuestions)
static int native_new_solution(lua_State *L) {
  const talus_solution core = {.tolerance = luaL_checknumber(L, 1),
                               .most_positions = (uint64_t)luaL_checknumber(L, 2),
                               .keeps_questions = lua_toboolean(L, 3)};
  ((solution *)talus_lua_new(L, &solution_class))->core = core;
  return 1;
}

static int solution_finalize(lua_State *L) {
  solution *self = talus_lua_finalize(L, &solution_class);
  if (self) talus_solution_clear(&talus_lua_runtime(L)->heap, &self->core);
  return 0;
}

// solve(script, sides, solution, repeats, action, mayHoldOwn): the number of the store's position.
// `action` is text that tells the paused action from others, or nil if it is the goal's.
static int solve(lua_State *L) {
  solution *self = check_idle_solution(L, 3);
  const talus_paused_action action = {lua_isnil(L, 5) ? 0 : talus_lua_check_seed(L, 5),
                                      lua_toboolean(L, 6)};
  talus_lookahead a;
  const talus_goal goal = start_for_goal(L, &a, "(solve)");
  a.game.repeats = lua_toboolean(L, 4);
  a.tolerance = self->core.tolerance / 1000;
  // The clock is about to be watched, and a read of a mirror can't be seen.
  talus_lua_disable_mirrors(a.t.store->runtime);
  uint32_t position = 0;
  self->is_busy = true;
  a.t.store->runtime->bot_depth++;
  const bool ok = talus_solution_find(&self->core, &a.t.store->core, &goal, action, &position);
  a.t.store->runtime->bot_depth--;
  self->is_busy = false;
  (void)talus_lookahead_finish(&a, ok);
  talus_lua_report_growth(L, a.t.store->runtime);
  lua_pushinteger(L, position);
  return 1;
}

static int native_solve(lua_State *L) {
  return talus_lua_call_lookahead(L, solve, 6);
}

static uint32_t check_position(lua_State *L, const talus_solution *s) {
  return (uint32_t)talus_lua_check_whole(L, 2, "a position", 0,
                                         (int64_t)s->graph.positions.count - 1);
}

static void push_score(lua_State *L, double score) {
  talus_lua_push_number(L, talus_snap_sum(score, score));
}

// position(solution, number): its value, its best option, and its count of options.
static int native_position(lua_State *L) {
  const talus_solution *s = &check_idle_solution(L, 1)->core;
  const talus_position position = s->graph.positions.items[check_position(L, s)];
  push_score(L, position.value);
  lua_pushinteger(L, position.choice + 1);
  lua_pushinteger(L, position.side ? position.row_count : 0);
  return 3;
}

// optionValue(solution, position, option)
static int native_option_value(lua_State *L) {
  const talus_solution *s = &check_idle_solution(L, 1)->core;
  const uint32_t position = check_position(L, s);
  const int64_t option =
      talus_lua_check_whole(L, 3, "an option", 1, s->graph.positions.items[position].row_count);
  push_score(L, talus_solution_option_value(s, position, (uint32_t)option - 1));
  return 1;
}

// solutionSize(solution): its positions and runs so far.
static int native_solution_size(lua_State *L) {
  const talus_solution *s = &check_solution(L, 1)->core;
  talus_lua_push_number(L, (double)s->graph.positions.count);
  talus_lua_push_number(L, (double)s->runs);
  return 2;
}

static void add_taken(lua_State *L, const talus_position *position, double mean) {
  (void)lua_rawgeti(L, -1, position->question);
  if (lua_getfield(L, -1, "taken") == LUA_TNIL) {
    lua_newtable(L);
    lua_copy(L, -1, -2);
    lua_setfield(L, -3, "taken");
  }
  (void)lua_rawgeti(L, -1, position->choice + 1);
  lua_pushnumber(L, lua_tonumber(L, -1) + mean);
  lua_rawseti(L, -3, position->choice + 1);
  lua_pop(L, 3);
}

// takenOptions(solution, position): the questions that it has kept. Each that best play comes to
// has `taken`: by option, the mean count in a game.
static int native_taken_options(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const talus_solution *s = &check_idle_solution(L, 1)->core;
  const uint32_t start = check_position(L, s);
  const size_t count = s->graph.positions.count;
  talus_visits *visits = lua_newuserdata(L, count * sizeof *visits);
  if (!talus_count_visits(&runtime->heap, &s->graph, start, visits)) talus_lua_raise(L);
  talus_lua_push_copy(L, runtime, talus_table_value(s->questions));
  for (size_t i = 0; i < count; i++) {
    const talus_position position = s->graph.positions.items[i];
    if (position.question && visits[i].mean > 0) add_taken(L, &position, visits[i].mean);
  }
  return 1;
}

// While odds are worked out, the bot must be one function of the position, or each of its own draws
// would branch. And each run comes to the position again, so the choice is remembered.
static bool search_for_odds(talus_store *store, const talus_goal *goal,
                            talus_search_options options, uint64_t bot, size_t *choice) {
  talus_oracle *oracle = store->oracle;
  const uint64_t position = talus_seed_derive(talus_hash_state(store, false), store->pause->path);
  const uint64_t question = store->pause->question_checksum;
  // A seed that followed what is hidden would let that sway the answer.
  options.seed = talus_seed_derive(options.has_hidden_state ? 0 : position, question);
  const uint64_t key = talus_seed_derive(talus_seed_derive(position, question), bot);
  const double *known = oracle->memo(oracle, key);
  if (!known) return false;
  *choice = (size_t)*known - 1;
  if (*known > 0) return true;
  double *memo = talus_search(store, goal, options, choice) ? oracle->memo(oracle, key) : NULL;
  if (memo) *memo = (double)*choice + 1;
  return memo;
}

// search(script, sides, iterations, rounds, imagine, bot): the best option. `bot` is a number that
// tells this search from others.
static int search(lua_State *L) {
  talus_lua_store *self = lua_touserdata(L, TALUS_STORE_UPVALUE);
  talus_store *store = &self->core;
  talus_search_options options = {.iterations = (uint32_t)lua_tonumber(L, 3),
                                  .rounds = (uint32_t)lua_tonumber(L, 4),
                                  .has_hidden_state = !lua_isnil(L, 5)};
  talus_lookahead a;
  const talus_goal goal = start_for_goal(L, &a, "(search)");
  options.seed = talus_seed_derive(talus_seed_derive(store->totals.seed, SEARCH_STREAM),
                                   talus_lookahead_question_number(&a));
  lua_pushvalue(L, 5);
  lua_rawseti(L, TALUS_SLOTS_UPVALUE, TALUS_SLOT_IMAGINE);
  store->transcript.imagines = options.has_hidden_state;
  size_t choice = 0;
  self->runtime->bot_depth++;
  const bool ok =
      store->oracle ? search_for_odds(store, &goal, options, (uint64_t)lua_tonumber(L, 6), &choice)
                    : talus_search(store, &goal, options, &choice);
  self->runtime->bot_depth--;
  (void)talus_lookahead_finish(&a, ok);
  lua_pushinteger(L, (lua_Integer)choice + 1);
  return 1;
}

static int native_search(lua_State *L) {
  return talus_lua_call_lookahead(L, search, 6);
}

// isInPlayout(store)
static int native_is_in_playout(lua_State *L) {
  lua_pushboolean(L, talus_lua_check_store(L)->core.transcript.is_playout);
  return 1;
}

void talus_lua_open_solver(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__gc", solution_finalize}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"newSolution", native_new_solution},
                                       {"solve", native_solve},
                                       {"position", native_position},
                                       {"optionValue", native_option_value},
                                       {"solutionSize", native_solution_size},
                                       {"takenOptions", native_taken_options},
                                       {"search", native_search},
                                       {"isInPlayout", native_is_in_playout},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &solution_class, metamethods);
  lua_pop(L, 1);
}
