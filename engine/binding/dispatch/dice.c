#include <math.h>

#include "binding/dispatch/ask.h"
#include "binding/dispatch/dice.h"
#include "binding/dispatch/store.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "core/dice.h"
#include "core/number.h"
#include "core/rounding.h"
#include "odds/totals.h"

// A stream of whichever store is running, the dice of whichever policy is, or a generator of its
// own.
typedef struct {
  const talus_class *class;
  talus_runtime *runtime;
  talus_string *stream; // NULL for the main one.
  bool is_free, is_for_policies;
  talus_generator generator;
} source;

// Its user value keeps the source alive.
typedef struct {
  const talus_class *class;
  source *source;
  talus_string *text;
  talus_notation notation;
  talus_totals_odds odds; // Only in a spare cup, which frees them if Lua raises.
} cup;

static const talus_class source_class = {.name = "a source", .size = sizeof(source)};
static const talus_class cup_class = {.name = "a cup", .size = sizeof(cup), .has_user_value = true};

// No Lua code may run between this and the draws. A free generator's draws are charged to `spare`.
static talus_source open_source(lua_State *L, source *from, talus_budget *spare) {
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
  if (runtime->activity.mode != TALUS_IN_THUNK) {
    talus_lua_fail(L, TALUS_NOT_ALLOWED, "%s", talus_lua_why_not_roll(&runtime->activity));
  }
  talus_source opened;
  if (!talus_dice_source(runtime->activity.store, from->stream, &opened)) talus_lua_raise(L);
  return opened;
}

static talus_string *intern_argument(lua_State *L, int index, const char *what) {
  size_t length;
  const char *bytes = talus_lua_check_text(L, index, what, &length);
  talus_string *string = talus_string_intern(&talus_lua_runtime(L)->heap, bytes, length);
  if (!string) talus_lua_raise(L);
  return string;
}

static source *new_source(lua_State *L) {
  source *made = talus_lua_new(L, &source_class);
  made->runtime = talus_lua_runtime(L);
  return made;
}

// stream(name)
static int native_stream(lua_State *L) {
  lua_settop(L, 1);
  source *made = new_source(L);
  if (!lua_isnil(L, 1)) made->stream = intern_argument(L, 1, "a stream's name");
  return 1;
}

static int native_policy_source(lua_State *L) {
  new_source(L)->is_for_policies = true;
  return 1;
}

// generator(seed)
static int native_generator(lua_State *L) {
  uint64_t seed = talus_lua_check_seed(L, 1);
  source *made = new_source(L);
  made->is_free = true;
  made->generator = talus_generator_seeded(seed);
  return 1;
}

static int source_finalize(lua_State *L) {
  source *self = talus_lua_finalize(L, &source_class);
  if (self && self->stream) talus_string_release(&self->runtime->heap, self->stream);
  return 0;
}

// int(source, low, high)
static int native_int(lua_State *L) {
  source *self = talus_lua_check_self(L, &source_class);
  int64_t low = talus_lua_check_whole(L, 2, "low", -TALUS_MAX_WHOLE, TALUS_MAX_WHOLE);
  int64_t high = talus_lua_check_whole(L, 3, "high", low, TALUS_MAX_WHOLE), face;
  talus_budget spare;
  talus_source from = open_source(L, self, &spare);
  if (!talus_draw_face(&from, low, high, &face)) talus_lua_raise(L);
  talus_lua_push_number(L, (double)face);
  return 1;
}

// chance(source, probability)
static int native_chance(lua_State *L) {
  source *self = talus_lua_check_self(L, &source_class);
  if (lua_type(L, 2) != LUA_TNUMBER || isnan(lua_tonumber(L, 2))) {
    talus_lua_refuse(L, 2, TALUS_INVALID_ARGUMENT, "a chance", "a number from 0 to 1");
  }
  talus_budget spare;
  talus_source from = open_source(L, self, &spare);
  bool happened;
  if (!talus_draw_chance(&from, lua_tonumber(L, 2), &happened)) talus_lua_raise(L);
  lua_pushboolean(L, happened);
  return 1;
}

// weighted(source, weights): the library has checked them.
static int native_weighted(lua_State *L) {
  source *self = talus_lua_check_self(L, &source_class);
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
  talus_source from = open_source(L, self, &spare);
  if (!talus_budget_step(from.budget, count) || !talus_draw_weighted(&from, weights, count, &index))
    talus_lua_raise(L);
  lua_pushinteger(L, (lua_Integer)index + 1);
  return 1;
}

// cup(source, notation)
static int native_cup(lua_State *L) {
  source *from = talus_lua_check_self(L, &source_class);
  lua_settop(L, 2);
  cup *made = talus_lua_new(L, &cup_class);
  made->source = from;
  lua_createtable(L, 1, 0);
  lua_pushvalue(L, 1);
  lua_rawseti(L, -2, 1);
  lua_setuservalue(L, -2);
  made->text = intern_argument(L, 2, "dice notation");
  if (!talus_notation_parse(&from->runtime->heap, made->text->bytes, made->text->length,
                            &made->notation)) {
    talus_lua_raise(L);
  }
  talus_lua_spend_on_elements(L, made->notation.ops.count);
  return 1;
}

static int cup_finalize(lua_State *L) {
  cup *self = talus_lua_finalize(L, &cup_class);
  if (!self) return 0;
  talus_heap *heap = &talus_lua_runtime(L)->heap;
  if (self->text) talus_string_release(heap, self->text);
  talus_notation_free(heap, &self->notation);
  talus_vector_free(heap, &self->odds.shares);
  return 0;
}

static int64_t roll(lua_State *L, const cup *self, bool keep_dice) {
  talus_runtime *runtime = self->source->runtime;
  runtime->dice.count = 0;
  talus_vector_trim(&runtime->heap, &runtime->dice);
  talus_budget spare;
  talus_source from = open_source(L, self->source, &spare);
  int64_t total;
  if (!talus_roll(&self->notation, &from, &runtime->dice, keep_dice, &total)) talus_lua_raise(L);
  return total;
}

static int cup_call(lua_State *L) {
  const cup *self = talus_lua_metamethod_self(L, &cup_class);
  talus_lua_push_number(L, (double)roll(L, self, false));
  return 1;
}

static void push_die(lua_State *L, talus_die die) {
  lua_createtable(L, 0, 3);
  lua_pushinteger(L, die.sides);
  lua_setfield(L, -2, "sides");
  talus_lua_push_number(L, (double)die.value);
  lua_setfield(L, -2, "value");
  lua_pushboolean(L, die.dropped);
  lua_setfield(L, -2, "dropped");
  if (!die.subtracted) return;
  lua_pushboolean(L, true);
  lua_setfield(L, -2, "subtracted");
}

static int cup_roll(lua_State *L) {
  const cup *self = talus_lua_check_self(L, &cup_class);
  talus_runtime *runtime = self->source->runtime;
  lua_createtable(L, 0, 3);
  int64_t total = roll(L, self, true);
  talus_buffer text = {0};
  talus_lua_push_buffer(L, runtime, &text,
                        talus_roll_describe(&runtime->heap, &self->notation, self->text,
                                            &runtime->dice, total, &text));
  lua_setfield(L, -2, "text");
  talus_lua_push_number(L, (double)total);
  lua_setfield(L, -2, "total");
  lua_createtable(L, (int)runtime->dice.count, 0);
  for (size_t i = 0; i < runtime->dice.count; i++) {
    push_die(L, runtime->dice.items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "dice");
  return 1;
}

static void set_number(lua_State *L, const char *name, double number) {
  talus_lua_push_number(L, number);
  lua_setfield(L, -2, name);
}

// Making a value's two entries in Lua is about as much work as this many steps.
enum { STEPS_FOR_A_VALUE = 4 };

static int cup_odds(lua_State *L) {
  const cup *self = talus_lua_check_self(L, &cup_class);
  talus_totals_odds *odds = &((cup *)talus_lua_new(L, &cup_class))->odds;
  talus_heap *heap = &self->source->runtime->heap;
  talus_budget budget = talus_budget_start(heap, talus_default_limits());
  if (!(talus_notation_odds(&budget, &self->notation, odds) &&
        talus_budget_step(&budget, odds->shares.count * STEPS_FOR_A_VALUE))) {
    talus_vector_free(heap, &odds->shares);
    if (!budget.passed) talus_lua_raise(L);
    talus_lua_fail(L, TALUS_LIMIT_EXCEEDED,
                   "the odds of %s would take more than %s steps to work out; use fewer or smaller "
                   "dice, or simulate them",
                   talus_quote(self->text).text,
                   talus_numeral_of((double)budget.limits.steps).text);
  }
  talus_lua_spend(L, self->source->runtime, budget.steps);
  const talus_share *shares = odds->shares.items;
  const size_t count = odds->shares.count;
  double mean = 0, scale = 0;
  lua_createtable(L, 0, 4);
  lua_createtable(L, (int)count, 0);
  lua_createtable(L, 0, (int)count);
  for (size_t i = 0; i < count; i++) {
    talus_lua_push_number(L, (double)shares[i].value);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -4, (lua_Integer)i + 1);
    talus_lua_push_number(L, talus_snap_sum(shares[i].p, shares[i].p));
    lua_rawset(L, -3);
    mean += (double)shares[i].value * shares[i].p;
    scale += fabs((double)shares[i].value * shares[i].p);
  }
  lua_setfield(L, -3, "p");
  lua_setfield(L, -2, "values");
  set_number(L, "mean", talus_snap_sum(mean, scale));
  set_number(L, "residual", odds->residual);
  talus_vector_free(heap, &odds->shares);
  return 1;
}

static int cup_tostring(lua_State *L) {
  const cup *self = talus_lua_check_self(L, &cup_class);
  lua_pushlstring(L, self->text->bytes, self->text->length);
  return 1;
}

void talus_lua_open_dice(lua_State *L) {
  static const luaL_Reg source_metamethods[] = {{"__gc", source_finalize}, {NULL, NULL}};
  static const luaL_Reg cup_metamethods[] = {
      {"__call", cup_call}, {"__tostring", cup_tostring}, {"__gc", cup_finalize}, {NULL, NULL}};
  static const luaL_Reg cup_methods[] = {{"roll", cup_roll}, {"odds", cup_odds}, {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"stream", native_stream},
      {"generator", native_generator},
      {"policySource", native_policy_source},
      {"int", native_int},
      {"chance", native_chance},
      {"weighted", native_weighted},
      {"cup", native_cup},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &source_class, source_metamethods);
  talus_lua_define_class(L, &cup_class, cup_metamethods);
  talus_lua_set_methods(L, cup_methods);
  lua_pop(L, 2);
}
