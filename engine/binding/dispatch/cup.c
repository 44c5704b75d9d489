#include <math.h>
#include <string.h>

#include "binding/dispatch/dice.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/view.h"
#include "core/number.h"
#include "core/rounding.h"
#include "odds/term.h"
#include "odds/totals.h"

enum { VARIABLES = 2 };

// Its user value keeps the source alive.
typedef struct {
  const talus_class *class;
  talus_lua_source *source;
  talus_string *text;
  talus_notation notation;
  talus_notation bound;        // For the last values of its variables; empty if it has had none.
  TALUS_VECTOR(double) values; // Those.
  talus_totals_odds odds;      // Only in a spare cup, which frees them if Lua raises.
} cup;

static const talus_class cup_class = {.name = "a cup", .size = sizeof(cup), .has_user_value = true};

// cup(source, notation)
static int native_cup(lua_State *L) {
  talus_lua_source *from = talus_lua_check_source(L);
  lua_settop(L, 2);
  cup *made = talus_lua_new(L, &cup_class);
  made->source = from;
  lua_createtable(L, 1, 0);
  lua_pushvalue(L, 1);
  lua_rawseti(L, -2, 1);
  lua_setuservalue(L, -2);
  made->text = talus_lua_intern_argument(L, 2, "dice notation");
  if (!talus_notation_parse(&from->runtime->heap, made->text, NULL, &made->notation))
    talus_lua_raise(L);
  talus_lua_spend_on_elements(L, made->notation.ops.count);
  return 1;
}

static int cup_finalize(lua_State *L) {
  cup *self = talus_lua_finalize(L, &cup_class);
  if (!self) return 0;
  talus_heap *heap = &talus_lua_runtime(L)->heap;
  if (self->text) talus_string_release(heap, self->text);
  talus_notation_free(heap, &self->notation);
  talus_notation_free(heap, &self->bound);
  talus_vector_free(heap, &self->values);
  talus_vector_free(heap, &self->odds.shares);
  return 0;
}

// Follows the name's dots. What is neither a number nor nil is given as true, to be refused.
static talus_value read_variable(lua_State *L, const char *name, size_t length) {
  lua_pushvalue(L, VARIABLES);
  for (const char *end = name + length; name < end;) {
    const char *dot = memchr(name, '.', (size_t)(end - name)), *next = dot ? dot : end;
    if (lua_istable(L, -1) || talus_lua_test(L, -1, &talus_table_view_class)) {
      lua_pushlstring(L, name, (size_t)(next - name));
      lua_gettable(L, -2);
    } else {
      lua_pushnil(L);
    }
    lua_remove(L, -2);
    name = dot ? dot + 1 : end;
  }
  const talus_value value = lua_type(L, -1) == LUA_TNUMBER ? talus_number(lua_tonumber(L, -1))
                            : lua_isnil(L, -1)             ? talus_nil()
                                                           : talus_boolean(true);
  lua_pop(L, 1);
  return value;
}

TALUS_NOINLINE static const talus_notation *bind_variables(lua_State *L, cup *self) {
  const size_t count = self->notation.variables.count;
  talus_value values[TALUS_MAX_VARIABLES];
  if (lua_gettop(L) < VARIABLES) lua_settop(L, VARIABLES);
  for (size_t i = 0; i < count; i++) {
    const talus_variable name = self->notation.variables.items[i];
    values[i] = read_variable(L, self->text->bytes + name.start, name.length);
  }
  talus_heap *heap = &self->source->runtime->heap;
  if (!talus_vector_reserve(heap, &self->values, count) || !self->values.items) talus_lua_raise(L);
  bool are_same = self->bound.ops.count;
  for (size_t i = 0; i < count; i++) {
    are_same =
        are_same && values[i].kind == TALUS_NUMBER && values[i].number == self->values.items[i];
    self->values.items[i] = talus_number_or(values[i], 0);
  }
  if (are_same) return &self->bound;
  talus_notation_free(heap, &self->bound);
  if (!talus_notation_parse(heap, self->text, values, &self->bound)) talus_lua_raise(L);
  return &self->bound;
}

// The notation for the variables that are the second argument. It lasts until Lua next runs.
static const talus_notation *bind(lua_State *L, cup *self) {
  if (!self->notation.variables.count) return &self->notation;
  talus_lua_spend_on_elements(L, self->text->length);
  return bind_variables(L, self);
}

static int64_t roll(lua_State *L, const cup *self, const talus_notation *notation, bool keep_dice) {
  talus_runtime *runtime = self->source->runtime;
  runtime->dice.count = 0;
  talus_vector_trim(&runtime->heap, &runtime->dice);
  talus_budget spare;
  talus_source from = talus_lua_open_source(L, self->source, &spare);
  int64_t total;
  if (!talus_roll(notation, &from, &runtime->dice, keep_dice, &total)) talus_lua_raise(L);
  return total;
}

static int cup_call(lua_State *L) {
  cup *self = talus_lua_metamethod_self(L, &cup_class);
  talus_lua_push_number(L, (double)roll(L, self, bind(L, self), false));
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

// Adds to the `labels` of the roll, which is below the top.
static void add_to_label(lua_State *L, const cup *self, const talus_notation *notation,
                         talus_die subtotal) {
  if (subtotal.term >= notation->ops.count) return; // A finalizer has rolled meanwhile.
  const talus_op label = notation->ops.items[subtotal.term];
  if (label.code != TALUS_OP_LABEL) return;
  if (lua_getfield(L, -2, "labels") == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, "labels");
  }
  lua_pushlstring(L, self->text->bytes + label.low, (size_t)(label.high - label.low));
  lua_pushvalue(L, -1);
  lua_rawget(L, -3);
  const double sum = lua_tonumber(L, -1) + (double)subtotal.value;
  lua_pop(L, 1);
  talus_lua_push_number(L, sum);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

static int cup_roll(lua_State *L) {
  cup *self = talus_lua_check_self(L, &cup_class);
  talus_runtime *runtime = self->source->runtime;
  lua_settop(L, VARIABLES);
  lua_createtable(L, 0, 3);
  const talus_notation *notation = bind(L, self);
  int64_t total = roll(L, self, notation, true);
  talus_buffer text = {0};
  talus_lua_push_buffer(
      L, runtime, &text,
      talus_roll_describe(&runtime->heap, notation, self->text, &runtime->dice, total, &text));
  lua_setfield(L, -2, "text");
  talus_lua_push_number(L, (double)total);
  lua_setfield(L, -2, "total");
  lua_createtable(L, (int)runtime->dice.count, 0);
  lua_Integer listed = 0;
  for (size_t i = 0; i < runtime->dice.count; i++) {
    const talus_die die = runtime->dice.items[i];
    if (!die.sides) {
      add_to_label(L, self, notation, die);
      continue;
    }
    push_die(L, die);
    lua_rawseti(L, -2, ++listed);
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
  cup *self = talus_lua_check_self(L, &cup_class);
  lua_settop(L, VARIABLES);
  talus_totals_odds *odds = &((cup *)talus_lua_new(L, &cup_class))->odds;
  talus_heap *heap = &self->source->runtime->heap;
  const talus_notation *notation = bind(L, self);
  talus_budget budget = talus_budget_start(heap, talus_default_limits());
  if (!(talus_notation_odds(&budget, notation, odds) &&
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
  lua_createtable(L, 0, 5);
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
  lua_pushboolean(L, true);
  lua_setfield(L, -2, "isComplete");
  talus_vector_free(heap, &odds->shares);
  return 1;
}

static int cup_tostring(lua_State *L) {
  const cup *self = talus_lua_check_self(L, &cup_class);
  lua_pushlstring(L, self->text->bytes, self->text->length);
  return 1;
}

// cupSource(cup): that, and the name of any stream.
static int native_cup_source(lua_State *L) {
  const talus_string *stream = ((cup *)talus_lua_check_self(L, &cup_class))->source->stream;
  lua_getuservalue(L, 1);
  lua_rawgeti(L, -1, 1);
  if (stream) lua_pushlstring(L, stream->bytes, stream->length);
  return stream ? 2 : 1;
}

// doubledNotation(cup)
static int native_doubled_notation(lua_State *L) {
  const cup *self = talus_lua_check_self(L, &cup_class);
  talus_runtime *runtime = self->source->runtime;
  talus_buffer text = {0};
  talus_lua_push_buffer(L, runtime, &text,
                        talus_notation_double(&runtime->heap, &self->notation, self->text, &text));
  return 1;
}

// plainDice(cup, variables, mostSides): if it has only one term, with no suffix but to keep or
// drop, its count of dice, a list of their faces, and the first and last that are kept, from the
// highest.
static int native_plain_dice(lua_State *L) {
  const talus_notation *notation = bind(L, talus_lua_check_self(L, &cup_class));
  const talus_op dice = notation->ops.items[0], *op = notation->ops.items;
  const int64_t sides = dice.joined ? dice.joined : dice.high - dice.low + 1;
  talus_ranks kept = {0, dice.amount};
  for (bool goes_on = dice.code == TALUS_OP_DICE; goes_on;) {
    op = talus_op_next(op);
    goes_on = talus_op_selects(op);
    if (goes_on) kept = talus_ranks_narrow(kept, op);
  }
  if ((op->code != TALUS_OP_PLAIN_DICE && op->code != TALUS_OP_SUM) ||
      talus_op_next(op) != notation->ops.items + notation->ops.count || sides > lua_tointeger(L, 3))
    return 0;
  lua_pushinteger(L, (lua_Integer)dice.amount);
  lua_createtable(L, (int)sides, 0);
  for (int64_t i = 1; i <= sides && (!dice.joined || (size_t)i < notation->ops.count); i++) {
    talus_lua_push_number(L,
                          (double)(dice.joined ? notation->ops.items[i].amount : dice.low + i - 1));
    lua_rawseti(L, -2, (lua_Integer)i);
  }
  talus_lua_push_number(L, (double)(dice.amount - kept.end + 1));
  talus_lua_push_number(L, (double)(dice.amount - kept.first));
  return 4;
}

void talus_lua_open_cups(lua_State *L) {
  static const luaL_Reg metamethods[] = {
      {"__call", cup_call}, {"__tostring", cup_tostring}, {"__gc", cup_finalize}, {NULL, NULL}};
  static const luaL_Reg methods[] = {{"roll", cup_roll}, {"odds", cup_odds}, {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"cup", native_cup},
      {"cupSource", native_cup_source},
      {"doubledNotation", native_doubled_notation},
      {"plainDice", native_plain_dice},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &cup_class, metamethods);
  talus_lua_set_methods(L, methods);
  // The library adds the rest of the methods.
  lua_getfield(L, -1, "__index");
  lua_setfield(L, -3, "cupMethods");
  lua_pop(L, 1);
}
