// Reading a ledger. Each function finds the account that it reads on top of the stack.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "binding/values/arguments.h"
#include "sim/ledger.h"

static void insist(lua_State *L, bool holds, const char *field) {
  if (!holds) luaL_error(L, "a metric's \"%s\" is not as a run leaves it", field);
}

static void insist_on_memory(lua_State *L, bool is_there) {
  if (is_there) return;
  luaL_error(L, "out of memory");
  abort(); // Lua's header does not tell the analyser that an error never returns.
}

// The next two pop the value.
static uint64_t take_whole(lua_State *L, const char *field, int64_t low, uint64_t high) {
  int64_t whole = 0;
  insist(L, talus_lua_to_whole(L, -1, &whole) && whole >= low && (uint64_t)whole <= high, field);
  lua_pop(L, 1);
  return (uint64_t)whole;
}

static double take_number(lua_State *L, const char *field) {
  double number = lua_tonumber(L, -1);
  insist(L, lua_type(L, -1) == LUA_TNUMBER && fabs(number) <= (double)TALUS_MAX_WHOLE, field);
  lua_pop(L, 1);
  return number + 0.0;
}

static uint64_t whole_field(lua_State *L, const char *field, int64_t low, uint64_t high) {
  (void)lua_getfield(L, -1, field);
  return take_whole(L, field, low, high);
}

static talus_extreme extreme_field(lua_State *L, const char *field, const char *trial_field) {
  (void)lua_getfield(L, -1, field);
  const double number = take_number(L, field);
  return (talus_extreme){number, whole_field(L, trial_field, 1, TALUS_MAX_WHOLE)};
}

static talus_wide sum_field(lua_State *L, const char *field) {
  talus_wide sum = {{0}};
  insist(L, lua_getfield(L, -1, field) == LUA_TSTRING, field);
  insist(L, talus_wide_from_text(lua_tostring(L, -1), &sum), field);
  lua_pop(L, 1);
  return sum;
}

static talus_moments sum_fields(lua_State *L) {
  talus_moments moments = {0};
  moments.positive = sum_field(L, "positive");
  moments.negative = sum_field(L, "negative");
  moments.squares = sum_field(L, "squares");
  return moments;
}

static void add_buckets(lua_State *L, talus_heap *heap, talus_histogram *histogram, uint64_t left) {
  insist(L, lua_getfield(L, -1, "rounded") == LUA_TBOOLEAN, "rounded");
  insist_on_memory(L, !lua_toboolean(L, -1) || talus_histogram_round(heap, histogram));
  insist(L, lua_getfield(L, -2, "values") == LUA_TTABLE, "values");
  insist(L, lua_getfield(L, -3, "weights") == LUA_TTABLE, "weights");
  for (lua_Integer i = 1; left; i++) {
    talus_bucket bucket;
    (void)lua_rawgeti(L, -2, i);
    bucket.number = take_number(L, "values");
    (void)lua_rawgeti(L, -1, i);
    bucket.count = take_whole(L, "weights", 1, left);
    left -= bucket.count;
    insist_on_memory(L, talus_histogram_add(heap, histogram, bucket));
  }
  lua_pop(L, 3);
}

static void add_numbers(lua_State *L, talus_heap *heap, talus_metric *metric, uint64_t count) {
  const talus_extreme least = extreme_field(L, "min", "minTrial");
  const talus_extreme most = extreme_field(L, "max", "maxTrial");
  const talus_moments moments = sum_fields(L);
  const double mean = talus_moments_mean(&moments, count);
  insist(L, mean >= least.number && mean <= most.number, "positive");
  insist(L, count < 2 || talus_moments_deviation(&moments, count) <= most.number - least.number,
         "squares");
  talus_metric_widen(metric, least, most);
  talus_moments_merge(&metric->moments, &moments);
  add_buckets(L, heap, &metric->histogram, count);
}

// Of the entry that lua_next has pushed.
static talus_label label_of_key(lua_State *L, const char *field) {
  talus_label label = {0};
  insist(L, lua_type(L, -2) == LUA_TSTRING, field);
  label.bytes = lua_tolstring(L, -2, &label.length);
  return label;
}

static void add_categories(lua_State *L, talus_heap *heap, talus_metric *metric, uint64_t left) {
  insist(L, lua_getfield(L, -1, "firstTrials") == LUA_TTABLE, "firstTrials");
  const int first_trials = lua_gettop(L);
  insist(L, lua_getfield(L, -2, "counts") == LUA_TTABLE, "counts");
  for (lua_pushnil(L); lua_next(L, -2);) {
    talus_label label = label_of_key(L, "counts");
    label.count = take_whole(L, "counts", 1, left);
    lua_pushvalue(L, -1);
    (void)lua_rawget(L, first_trials);
    label.first_trial = take_whole(L, "firstTrials", 1, TALUS_MAX_WHOLE);
    left -= label.count;
    insist_on_memory(L, talus_metric_add_category(heap, metric, label));
  }
  insist(L, !left, "counts");
  lua_pop(L, 2);
}

// A part may be a difference of two numbers, and so twice as large as either.
static void add_part_sums(lua_State *L, talus_moments *into, uint64_t count) {
  const double largest = 2 * (double)TALUS_MAX_WHOLE;
  const talus_moments moments = sum_fields(L);
  if (!count) return;
  insist(L, fabs(talus_moments_mean(&moments, count)) <= largest, "positive");
  insist(L, count < 2 || talus_moments_deviation(&moments, count) <= 2 * largest, "squares");
  talus_moments_merge(into, &moments);
}

static void add_points(lua_State *L, talus_heap *heap, talus_metric *metric, uint64_t count) {
  insist(L, lua_getfield(L, -1, "parts") == LUA_TTABLE, "parts");
  const size_t length = lua_rawlen(L, -1);
  insist(L, length && length <= TALUS_MOST_PARTS, "parts");
  for (size_t i = 0; i < length; i++) {
    insist(L, lua_rawgeti(L, -1, (lua_Integer)i + 1) == LUA_TTABLE, "parts");
    const uint64_t own_count = whole_field(L, "count", 0, count);
    talus_series_point *point = talus_metric_point(heap, metric, i);
    insist_on_memory(L, point);
    point->count += own_count;
    add_part_sums(L, &point->moments, own_count);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

static void add_parts(lua_State *L, talus_heap *heap, talus_metric *metric, uint64_t count) {
  insist(L, lua_getfield(L, -1, "parts") == LUA_TTABLE, "parts");
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    talus_label label = label_of_key(L, "parts");
    insist(L, lua_istable(L, -1), "parts");
    label.first_trial = whole_field(L, "firstTrial", 1, TALUS_MAX_WHOLE);
    talus_moments *part = talus_metric_count_part(heap, metric, label);
    insist_on_memory(L, part);
    add_part_sums(L, part, count);
  }
  lua_pop(L, 1);
}

static talus_metric_kind kind_field(lua_State *L) {
  const char *name = lua_getfield(L, -1, "kind") == LUA_TSTRING ? lua_tostring(L, -1) : "";
  talus_metric_kind kind = 0;
  while (kind < TALUS_METRIC_KINDS && strcmp(name, talus_metric_kind_name(kind)) != 0) kind++;
  insist(L, kind < TALUS_METRIC_KINDS, "kind");
  lua_pop(L, 1);
  return kind;
}

void talus_ledger_add(lua_State *L, int index, talus_tally *tally) {
  luaL_checktype(L, index, LUA_TTABLE);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    talus_label label = label_of_key(L, "name");
    insist(L, lua_istable(L, -1), "name");
    const talus_metric_kind kind = kind_field(L);
    label.count = whole_field(L, "count", 1, TALUS_MAX_WHOLE);
    label.first_trial = whole_field(L, "firstTrial", 1, TALUS_MAX_WHOLE);
    const bool has_parts = kind == TALUS_SERIES_METRIC || kind == TALUS_BREAKDOWN_METRIC;
    const uint64_t filled =
        has_parts ? whole_field(L, "firstFilledTrial", (int64_t)label.first_trial, TALUS_MAX_WHOLE)
                  : label.first_trial;
    talus_metric *metric = talus_tally_count_metric(
        tally, label, filled > label.first_trial ? TALUS_EMPTY_METRIC : kind);
    insist_on_memory(L, metric);
    if (filled < metric->first_trials[kind]) metric->first_trials[kind] = filled;
    if (kind == TALUS_SERIES_METRIC) add_points(L, tally->heap, metric, label.count);
    if (kind == TALUS_BREAKDOWN_METRIC) add_parts(L, tally->heap, metric, label.count);
    if (kind == TALUS_BOOLEAN_METRIC) metric->true_count += whole_field(L, "trues", 0, label.count);
    if (kind == TALUS_NUMBER_METRIC) add_numbers(L, tally->heap, metric, label.count);
    if (kind == TALUS_CATEGORY_METRIC) add_categories(L, tally->heap, metric, label.count);
  }
}
