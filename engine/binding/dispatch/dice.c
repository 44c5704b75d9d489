#include <math.h>
#include <sys/time.h>

#include "binding/dispatch/ask.h"
#include "binding/dispatch/dice.h"
#include "binding/dispatch/store.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/list.h"
#include "core/dice.h"
#include "core/digest.h"

static const talus_class source_class = {.name = "a source", .size = sizeof(talus_lua_source)};

talus_lua_source *talus_lua_check_source(lua_State *L) {
  return talus_lua_check_self(L, &source_class);
}

talus_source talus_lua_open_source(lua_State *L, talus_lua_source *from, talus_budget *spare) {
  talus_runtime *runtime = from->runtime;
  if (!from->class) talus_lua_fail(L, TALUS_NOT_ALLOWED, "these dice have been collected");
  if (from->is_free) {
    *spare = talus_budget_start(&runtime->heap, talus_default_limits());
    return (talus_source){.generator = &from->generator, .budget = spare};
  }
  if (from->is_for_policies) {
    // A selector's result is remembered, and its draws would not be made again.
    if (!runtime->activity.asking || runtime->activity.reads)
      talus_lua_fail(L, TALUS_NOT_ALLOWED,
                     "a policy's `random` works only in that policy, while it answers a question");
    return talus_lua_policy_source(runtime->activity.asking);
  }
  if (!talus_lua_may_roll(&runtime->activity)) {
    talus_lua_fail(L, TALUS_NOT_ALLOWED, "%s", talus_lua_why_not_roll(&runtime->activity));
  }
  talus_source opened;
  if (!talus_dice_source(runtime->activity.store, from->stream, &opened)) talus_lua_raise(L);
  return opened;
}

talus_string *talus_lua_intern_argument(lua_State *L, int index, const char *what) {
  size_t length;
  const char *bytes = talus_lua_check_text(L, index, what, &length);
  talus_string *string = talus_string_intern(&talus_lua_runtime(L)->heap, bytes, length);
  if (!string) talus_lua_raise(L);
  return string;
}

static talus_lua_source *new_source(lua_State *L) {
  talus_lua_source *made = talus_lua_new(L, &source_class);
  made->runtime = talus_lua_runtime(L);
  return made;
}

// stream(name)
static int native_stream(lua_State *L) {
  lua_settop(L, 1);
  talus_lua_source *made = new_source(L);
  if (!lua_isnil(L, 1)) made->stream = talus_lua_intern_argument(L, 1, "a stream's name");
  return 1;
}

static int native_policy_source(lua_State *L) {
  new_source(L)->is_for_policies = true;
  return 1;
}

// generator(seed)
static int native_generator(lua_State *L) {
  uint64_t seed = talus_lua_check_seed(L, 1);
  talus_lua_source *made = new_source(L);
  made->is_free = true;
  made->generator = talus_generator_seeded(seed);
  return 1;
}

static int source_finalize(lua_State *L) {
  talus_lua_source *self = talus_lua_finalize(L, &source_class);
  if (self && self->stream) talus_string_release(&self->runtime->heap, self->stream);
  return 0;
}

// int(source, low, high)
static int native_int(lua_State *L) {
  talus_lua_source *self = talus_lua_check_source(L);
  int64_t low = talus_lua_check_whole(L, 2, "low", -TALUS_MAX_WHOLE, TALUS_MAX_WHOLE);
  int64_t high = talus_lua_check_whole(L, 3, "high", low, TALUS_MAX_WHOLE), face;
  talus_budget spare;
  talus_source from = talus_lua_open_source(L, self, &spare);
  if (!talus_draw_face(&from, low, high, &face)) talus_lua_raise(L);
  talus_lua_push_number(L, (double)face);
  return 1;
}

// pick(source, list, longest): nothing if the list is empty, or is a plain one with an item after
// that many.
static int native_pick(lua_State *L) {
  enum { LIST = 2, LONGEST };
  talus_lua_source *self = talus_lua_check_source(L);
  if (lua_istable(L, LIST) && lua_rawgeti(L, LIST, lua_tointeger(L, LONGEST) + 1) != LUA_TNIL)
    return 0;
  const lua_Integer length = talus_lua_check_list(L, LIST, "what is chosen from");
  if (!length) return 0;
  talus_budget spare;
  talus_source from = talus_lua_open_source(L, self, &spare);
  int64_t face;
  if (!talus_draw_face(&from, 1, length, &face)) talus_lua_raise(L);
  (void)lua_geti(L, LIST, (lua_Integer)face);
  return 1;
}

// chance(source, probability)
static int native_chance(lua_State *L) {
  talus_lua_source *self = talus_lua_check_source(L);
  if (lua_type(L, 2) != LUA_TNUMBER || isnan(lua_tonumber(L, 2))) {
    talus_lua_refuse(L, 2, TALUS_INVALID_ARGUMENT, "a chance", "a number from 0 to 1");
  }
  talus_budget spare;
  talus_source from = talus_lua_open_source(L, self, &spare);
  bool happened;
  if (!talus_draw_chance(&from, lua_tonumber(L, 2), &happened)) talus_lua_raise(L);
  lua_pushboolean(L, happened);
  return 1;
}

// weighted(source, weights): the library has checked them.
static int native_weighted(lua_State *L) {
  talus_lua_source *self = talus_lua_check_source(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  size_t count = lua_rawlen(L, 2), index;
  luaL_argcheck(L, count > 0, 2, "no weights");
  double *weights = talus_lua_new_userdata(L, count * sizeof *weights, false);
  for (size_t i = 0; i < count; i++) {
    (void)lua_rawgeti(L, 2, (lua_Integer)i + 1);
    weights[i] = lua_tonumber(L, -1);
    lua_pop(L, 1);
  }
  talus_budget spare;
  talus_source from = talus_lua_open_source(L, self, &spare);
  if (!talus_budget_step(from.budget, count) || !talus_draw_weighted(&from, weights, count, &index))
    talus_lua_raise(L);
  lua_pushinteger(L, (lua_Integer)index + 1);
  return 1;
}

// newSeed(): from the time, and from addresses, which differ between processes that start together.
static int native_new_seed(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  if (runtime->activity.mode != TALUS_AT_REST) {
    talus_lua_fail(L, TALUS_NOT_ALLOWED,
                   "a rule that called talus.newSeed could not be replayed; call it outside, and "
                   "put the seed in the action");
  }
  struct timeval now = {0};
  gettimeofday(&now, NULL);
  const uint64_t sources[] = {(uint64_t)now.tv_sec, (uint64_t)now.tv_usec, (uintptr_t)&now,
                              (uintptr_t)runtime, ++runtime->seed_count};
  // Players copy seeds by hand, and Lua 5.1 prints a longer one with an exponent.
  talus_lua_push_number(L, (uint32_t)XXH3_64bits(sources, sizeof sources));
  return 1;
}

void talus_lua_open_dice(lua_State *L) {
  static const luaL_Reg source_metamethods[] = {{"__gc", source_finalize}, {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"stream", native_stream},
      {"generator", native_generator},
      {"policySource", native_policy_source},
      {"newSeed", native_new_seed},
      {"int", native_int},
      {"pick", native_pick},
      {"chance", native_chance},
      {"weighted", native_weighted},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &source_class, source_metamethods);
  lua_pop(L, 1);
  talus_lua_open_cups(L);
}
