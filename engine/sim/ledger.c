#include "sim/ledger.h"

#include <math.h>

static void set_number(lua_State *L, const char *name, double number) {
  talus_lua_push_number(L, number);
  lua_setfield(L, -2, name);
}

static void set_sum(lua_State *L, const char *name, const talus_wide *sum) {
  lua_pushstring(L, talus_wide_to_text(sum).text);
  lua_setfield(L, -2, name);
}

static void set_sums(lua_State *L, const talus_moments *moments) {
  const talus_moments wide = talus_moments_widened(moments);
  set_sum(L, "positive", &wide.positive);
  set_sum(L, "negative", &wide.negative);
  set_sum(L, "squares", &wide.squares);
}

static void set_mean(lua_State *L, const talus_moments *moments, uint64_t count) {
  if (count) set_number(L, "mean", talus_moments_mean(moments, count));
  if (count > 1) set_number(L, "stddev", talus_moments_deviation(moments, count));
}

// A name that a trial leaves out counts as 0, so a part of a breakdown has the metric's count.
static void set_parts(lua_State *L, const talus_metric *metric, uint64_t count, bool gives_sums) {
  lua_newtable(L);
  const bool is_series = talus_metric_kind_of(metric) == TALUS_SERIES_METRIC;
  for (size_t i = 0; i < (is_series ? metric->points.count : metric->parts.count); i++) {
    const talus_count *named = is_series ? NULL : &metric->part_names.list.items[i];
    const talus_moments *moments =
        named ? &metric->parts.items[i] : &metric->points.items[i].moments;
    const uint64_t own_count = named ? count : metric->points.items[i].count;
    if (named) {
      lua_pushlstring(L, named->name->bytes, named->name->length);
    } else {
      lua_pushinteger(L, (lua_Integer)i + 1);
    }
    lua_newtable(L);
    if (gives_sums && named) {
      set_number(L, "firstTrial", (double)named->first_trial);
    } else {
      set_number(L, "count", (double)own_count);
    }
    if (gives_sums) {
      set_sums(L, moments);
    } else {
      set_mean(L, moments, own_count);
    }
    lua_rawset(L, -3);
  }
  lua_setfield(L, -2, "parts");
}

static void set_extremes(lua_State *L, const talus_metric *metric) {
  set_number(L, "min", metric->least.number);
  set_number(L, "max", metric->most.number);
  set_number(L, "minTrial", (double)metric->least.trial);
  set_number(L, "maxTrial", (double)metric->most.trial);
}

static void set_buckets(lua_State *L, const talus_histogram *histogram) {
  lua_createtable(L, (int)histogram->used, 0);
  lua_createtable(L, (int)histogram->used, 0);
  for (size_t i = 0, count = 0; i < histogram->size; i++) {
    if (!histogram->slots[i].count) continue;
    talus_lua_push_number(L, histogram->slots[i].number);
    lua_rawseti(L, -3, (lua_Integer)++count);
    lua_pushinteger(L, (lua_Integer)histogram->slots[i].count);
    lua_rawseti(L, -2, (lua_Integer)count);
  }
  lua_setfield(L, -3, "weights");
  lua_setfield(L, -2, "values");
}

static void set_categories(lua_State *L, const char *name, const talus_counts *categories,
                           bool gives_first_trials) {
  lua_newtable(L);
  for (size_t i = 0; i < categories->list.count; i++) {
    talus_count category = categories->list.items[i];
    lua_pushlstring(L, category.name->bytes, category.name->length);
    lua_pushinteger(L, (lua_Integer)(gives_first_trials ? category.first_trial : category.count));
    lua_rawset(L, -3);
  }
  lua_setfield(L, -2, name);
}

typedef void field_setter(lua_State *L, const talus_metric *metric, talus_count named);

static void push_metrics(lua_State *L, talus_tally *tally, field_setter *set_own_fields) {
  lua_newtable(L);
  for (size_t i = 0; i < tally->metrics.count; i++) {
    talus_count named = tally->names.list.items[i];
    talus_metric *metric = &tally->metrics.items[i];
    talus_metric_kind kind = talus_metric_kind_of(metric);
    lua_pushlstring(L, named.name->bytes, named.name->length);
    lua_newtable(L);
    lua_pushstring(L, talus_metric_kind_name(kind));
    lua_setfield(L, -2, "kind");
    set_number(L, "count", (double)named.count);
    if (kind == TALUS_CATEGORY_METRIC) set_categories(L, "counts", &metric->categories, false);
    if (kind == TALUS_NUMBER_METRIC) {
      talus_histogram_finish(&metric->histogram);
      set_extremes(L, metric);
      set_buckets(L, &metric->histogram);
    }
    set_own_fields(L, metric, named);
    lua_rawset(L, -3);
  }
}

static void set_account(lua_State *L, const talus_metric *metric, talus_count named) {
  const talus_metric_kind kind = talus_metric_kind_of(metric);
  set_number(L, "firstTrial", (double)named.first_trial);
  if (kind == TALUS_BOOLEAN_METRIC) set_number(L, "trues", (double)metric->true_count);
  if (kind == TALUS_CATEGORY_METRIC) set_categories(L, "firstTrials", &metric->categories, true);
  if (kind == TALUS_SERIES_METRIC || kind == TALUS_BREAKDOWN_METRIC) {
    set_number(L, "firstFilledTrial", (double)metric->first_trials[kind]);
    set_parts(L, metric, named.count, true);
  }
  if (kind != TALUS_NUMBER_METRIC) return;
  set_sums(L, &metric->moments);
  lua_pushboolean(L, metric->histogram.is_rounded);
  lua_setfield(L, -2, "rounded");
}

void talus_ledger_push(lua_State *L, talus_tally *tally) {
  push_metrics(L, tally, set_account);
}

static void set_quantile(lua_State *L, const char *name, const talus_metric *metric, uint64_t count,
                         unsigned percent) {
  // Rounding may have carried it past the numbers that really came up.
  double quantile = talus_histogram_quantile(&metric->histogram, count, percent);
  set_number(L, name, fmin(fmax(quantile, metric->least.number), metric->most.number));
}

static void set_figures(lua_State *L, const talus_metric *metric, talus_count named) {
  const talus_metric_kind kind = talus_metric_kind_of(metric);
  if (kind == TALUS_BOOLEAN_METRIC)
    set_number(L, "mean", (double)metric->true_count / (double)named.count);
  if (kind >= TALUS_SERIES_METRIC) set_parts(L, metric, named.count, false);
  // Tables that were all empty are shown as a breakdown into nothing.
  if (kind == TALUS_EMPTY_METRIC) {
    lua_pushstring(L, talus_metric_kind_name(TALUS_BREAKDOWN_METRIC));
    lua_setfield(L, -2, "kind");
  }
  if (kind != TALUS_NUMBER_METRIC) return;
  set_mean(L, &metric->moments, named.count);
  set_quantile(L, "p50", metric, named.count, 50);
  set_quantile(L, "p90", metric, named.count, 90);
  set_quantile(L, "p99", metric, named.count, 99);
}

void talus_ledger_push_figures(lua_State *L, talus_tally *tally) {
  push_metrics(L, tally, set_figures);
}
