#include "sim/tally.h"

#include <inttypes.h>
#include <math.h>

#include "core/text.h"

static uint64_t lower(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

// The name is from this heap.
static bool add_count(talus_heap *heap, talus_counts *counts, talus_count added, size_t *position) {
  if (!counts->positions) counts->positions = talus_table_new(heap, 0);
  if (!counts->positions) return false;
  talus_key key = talus_string_key(added.name);
  talus_value known = talus_table_get(counts->positions, key);
  if (known.kind == TALUS_NUMBER) {
    *position = (size_t)known.number;
    talus_count *count = &counts->list.items[*position];
    count->count += added.count;
    count->first_trial = lower(count->first_trial, added.first_trial);
    return true;
  }
  *position = counts->list.count;
  if (!talus_vector_reserve(heap, &counts->list, 1) ||
      !talus_table_put(heap, counts->positions, key, talus_number((double)*position))) {
    return false;
  }
  counts->list.items[counts->list.count++] = added;
  return true;
}

static bool add_label(talus_heap *heap, talus_counts *counts, talus_label label, size_t *position) {
  talus_string *name = talus_string_intern(heap, label.bytes, label.length);
  if (!name) return false;
  bool ok = add_count(heap, counts, (talus_count){name, label.count, label.first_trial}, position);
  talus_string_release(heap, name);
  return ok;
}

static talus_label label_of(talus_count count) {
  return (talus_label){count.name->bytes, count.name->length, count.count, count.first_trial};
}

static void free_counts(talus_heap *heap, talus_counts *counts) {
  if (counts->positions) talus_node_release(heap, &counts->positions->node);
  talus_vector_free(heap, &counts->list);
}

// There is room for one more.
static talus_metric *metric_at(talus_tally *tally, size_t position) {
  if (position == tally->metrics.count) {
    tally->metrics.items[tally->metrics.count++] = (talus_metric){
        .least = {INFINITY, TALUS_NO_TRIAL},
        .most = {-INFINITY, TALUS_NO_TRIAL},
    };
    for (int kind = 0; kind < TALUS_METRIC_KINDS; kind++)
      tally->metrics.items[position].first_trials[kind] = TALUS_NO_TRIAL;
  }
  return &tally->metrics.items[position];
}

void talus_metric_widen(talus_metric *metric, talus_extreme least, talus_extreme most) {
  if (least.number == metric->least.number)
    metric->least.trial = lower(metric->least.trial, least.trial);
  if (most.number == metric->most.number)
    metric->most.trial = lower(metric->most.trial, most.trial);
  if (least.number < metric->least.number) metric->least = least;
  if (most.number > metric->most.number) metric->most = most;
}

talus_series_point *talus_metric_point(talus_heap *heap, talus_metric *metric, size_t position) {
  while (metric->points.count <= position) {
    if (!talus_vector_reserve(heap, &metric->points, 1)) return NULL;
    metric->points.items[metric->points.count++] = (talus_series_point){0};
  }
  return &metric->points.items[position];
}

// There is room for one more.
static talus_moments *part_at(talus_metric *metric, size_t position) {
  if (position == metric->parts.count)
    metric->parts.items[metric->parts.count++] = (talus_moments){0};
  return &metric->parts.items[position];
}

talus_moments *talus_metric_count_part(talus_heap *heap, talus_metric *metric, talus_label label) {
  size_t position;
  const bool ok = talus_vector_reserve(heap, &metric->parts, 1) &&
                  add_label(heap, &metric->part_names, label, &position);
  return ok ? part_at(metric, position) : NULL;
}

static bool add_item(talus_tally *tally, talus_metric *metric, uint64_t trial, talus_entry item) {
  if (talus_key_is_whole(item.key)) {
    talus_series_point *point =
        talus_metric_point(tally->heap, metric, (size_t)talus_key_value(item.key).number - 1);
    if (!point) return false;
    point->count++;
    talus_moments_add(&point->moments, item.value.number);
    return true;
  }
  size_t position;
  const talus_count named = {talus_key_string(item.key), 1, trial};
  if (!talus_vector_reserve(tally->heap, &metric->parts, 1) ||
      !add_count(tally->heap, &metric->part_names, named, &position))
    return false;
  talus_moments_add(part_at(metric, position), item.value.number);
  tally->has_fault |= position >= TALUS_MOST_PARTS;
  return true;
}

talus_metric_kind talus_metric_kind_for(talus_value value) {
  switch (value.kind) {
  case TALUS_FALSE:
  case TALUS_TRUE: return TALUS_BOOLEAN_METRIC;
  case TALUS_NUMBER: return TALUS_NUMBER_METRIC;
  case TALUS_STRING: return TALUS_CATEGORY_METRIC;
  case TALUS_TABLE: break;
  default: return TALUS_METRIC_KINDS;
  }
  if (!value.table->count) return TALUS_EMPTY_METRIC;
  return talus_table_length(value.table) ? TALUS_SERIES_METRIC : TALUS_BREAKDOWN_METRIC;
}

bool talus_metric_kinds_agree(talus_metric_kind a, talus_metric_kind b) {
  return a == b || (a >= TALUS_SERIES_METRIC && b >= TALUS_SERIES_METRIC &&
                    (a == TALUS_EMPTY_METRIC || b == TALUS_EMPTY_METRIC));
}

// The lowest trial whose kind does not agree with an earlier one's; or TALUS_NO_TRIAL.
static uint64_t find_change_of_kind(const talus_metric *metric, talus_metric_kind *was,
                                    talus_metric_kind *is) {
  const uint64_t *firsts = metric->first_trials;
  uint64_t lowest = TALUS_NO_TRIAL;
  for (talus_metric_kind later = 0; later < TALUS_METRIC_KINDS; later++) {
    for (talus_metric_kind earlier = 0; earlier < TALUS_METRIC_KINDS; earlier++) {
      if (firsts[earlier] > firsts[later] || firsts[later] == TALUS_NO_TRIAL ||
          talus_metric_kinds_agree(earlier, later))
        continue;
      if (firsts[later] < lowest || (firsts[later] == lowest && firsts[earlier] < firsts[*was])) {
        lowest = firsts[later];
        *was = earlier;
        *is = later;
      }
    }
  }
  return lowest;
}

static bool add_value(talus_tally *tally, talus_metric *metric, uint64_t trial, talus_value value) {
  const talus_metric_kind kind = talus_metric_kind_for(value);
  if (metric->first_trials[kind] == TALUS_NO_TRIAL) {
    talus_metric_kind was = kind, is = kind;
    metric->first_trials[kind] = trial;
    tally->has_fault |= find_change_of_kind(metric, &was, &is) != TALUS_NO_TRIAL;
  }
  for (uint32_t i = 0; value.kind == TALUS_TABLE && i < value.table->used; i++) {
    if (!add_item(tally, metric, trial, value.table->entries[i])) return false;
  }
  if (kind == TALUS_NUMBER_METRIC) {
    talus_extreme extreme = {value.number, trial};
    talus_metric_widen(metric, extreme, extreme);
    talus_moments_add(&metric->moments, value.number);
    return talus_histogram_add(tally->heap, &metric->histogram, (talus_bucket){value.number, 1});
  }
  if (kind == TALUS_CATEGORY_METRIC) {
    size_t position;
    if (!add_count(tally->heap, &metric->categories, (talus_count){value.string, 1, trial},
                   &position))
      return false;
    tally->has_fault |= position >= TALUS_MOST_CATEGORIES;
  }
  metric->true_count += value.kind == TALUS_TRUE;
  return true;
}

static talus_metric *count_name(talus_tally *tally, const talus_string *name, uint64_t trial) {
  size_t position;
  const bool ok = talus_vector_reserve(tally->heap, &tally->metrics, 1) &&
                  add_count(tally->heap, &tally->names, (talus_count){name, 1, trial}, &position);
  return ok ? metric_at(tally, position) : NULL;
}

bool talus_tally_add(talus_tally *tally, uint64_t trial, const talus_entry *metrics, size_t count) {
  tally->trials++;
  for (size_t i = 0; i < count; i++) {
    talus_metric *metric = count_name(tally, talus_key_string(metrics[i].key), trial);
    if (!metric || !add_value(tally, metric, trial, metrics[i].value)) return false;
    tally->has_fault |= metric - tally->metrics.items >= TALUS_MOST_METRICS;
  }
  return true;
}

static talus_metric *count_metric(talus_tally *tally, talus_label label) {
  size_t position;
  bool ok = talus_vector_reserve(tally->heap, &tally->metrics, 1) &&
            add_label(tally->heap, &tally->names, label, &position);
  return ok ? metric_at(tally, position) : NULL;
}

talus_metric *talus_tally_count_metric(talus_tally *tally, talus_label label,
                                       talus_metric_kind kind) {
  talus_metric *metric = count_metric(tally, label);
  if (metric) metric->first_trials[kind] = lower(metric->first_trials[kind], label.first_trial);
  return metric;
}

talus_metric *talus_tally_count_named(talus_tally *tally, const talus_string *name, uint64_t trial,
                                      talus_metric_kind kind) {
  talus_metric *metric = count_name(tally, name, trial);
  if (metric) metric->first_trials[kind] = lower(metric->first_trials[kind], trial);
  return metric;
}

bool talus_metric_add_category(talus_heap *heap, talus_metric *metric, talus_label label) {
  size_t position;
  return add_label(heap, &metric->categories, label, &position);
}

static bool merge_metric(talus_heap *heap, talus_metric *into, const talus_metric *from) {
  for (int kind = 0; kind < TALUS_METRIC_KINDS; kind++) {
    into->first_trials[kind] = lower(into->first_trials[kind], from->first_trials[kind]);
  }
  into->true_count += from->true_count;
  talus_metric_widen(into, from->least, from->most);
  talus_moments_merge(&into->moments, &from->moments);
  for (size_t i = 0; i < from->categories.list.count; i++) {
    if (!talus_metric_add_category(heap, into, label_of(from->categories.list.items[i])))
      return false;
  }
  for (size_t i = 0; i < from->points.count; i++) {
    talus_series_point *point = talus_metric_point(heap, into, i);
    if (!point) return false;
    point->count += from->points.items[i].count;
    talus_moments_merge(&point->moments, &from->points.items[i].moments);
  }
  for (size_t i = 0; i < from->parts.count; i++) {
    talus_moments *part =
        talus_metric_count_part(heap, into, label_of(from->part_names.list.items[i]));
    if (!part) return false;
    talus_moments_merge(part, &from->parts.items[i]);
  }
  return talus_histogram_merge(heap, &into->histogram, &from->histogram);
}

bool talus_tally_merge(talus_tally *into, const talus_tally *from) {
  into->trials += from->trials;
  for (size_t i = 0; i < from->metrics.count; i++) {
    talus_metric *metric = count_metric(into, label_of(from->names.list.items[i]));
    if (!metric || !merge_metric(into->heap, metric, &from->metrics.items[i])) return false;
  }
  return true;
}

// The trial by which more than `most` names had been seen.
static uint64_t trial_of_excess(const talus_counts *counts, size_t most) {
  uint64_t low = 0, high = TALUS_NO_TRIAL;
  while (counts->list.count > most && low < high) {
    uint64_t middle = low + (high - low) / 2;
    size_t seen = 0;
    for (size_t i = 0; i < counts->list.count; i++)
      seen += counts->list.items[i].first_trial <= middle;
    if (seen > most) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return high;
}

static void find_fault(talus_error *error, const talus_string *name, const talus_metric *metric,
                       uint64_t *lowest) {
  talus_excerpt shown = talus_excerpt_of(name->bytes, name->length);
  talus_metric_kind first = 0, kind = 0;
  const uint64_t change = find_change_of_kind(metric, &first, &kind);
  if (change < *lowest) {
    *lowest = change;
    talus_error_set(error, TALUS_INVALID_VALUE,
                    "the metric \"%s\" is a %s here but was a %s in trial %" PRIu64
                    "; keep to one kind, and use nil where it does not apply",
                    shown.text, talus_metric_kind_name(kind), talus_metric_kind_name(first),
                    metric->first_trials[first]);
  }
  uint64_t excess = trial_of_excess(&metric->categories, TALUS_MOST_CATEGORIES);
  if (excess < *lowest) {
    *lowest = excess;
    talus_error_set(error, TALUS_LIMIT_EXCEEDED,
                    "the metric \"%s\" has more than %d categories; group them, or return a number",
                    shown.text, TALUS_MOST_CATEGORIES);
  }
  excess = trial_of_excess(&metric->part_names, TALUS_MOST_PARTS);
  if (excess < *lowest) {
    *lowest = excess;
    talus_error_set(error, TALUS_LIMIT_EXCEEDED,
                    "the breakdown \"%s\" has more than %d names; group them", shown.text,
                    TALUS_MOST_PARTS);
  }
}

uint64_t talus_tally_fault(talus_tally *tally) {
  talus_heap *heap = tally->heap;
  talus_table *positions = tally->names.positions;
  if (!positions) return TALUS_NO_TRIAL;
  uint64_t lowest = trial_of_excess(&tally->names, TALUS_MOST_METRICS);
  talus_error_set(&heap->error, TALUS_LIMIT_EXCEEDED,
                  "there are more than %d metrics; return what varies as a value, not as a name",
                  TALUS_MOST_METRICS);
  for (const talus_entry *entry = talus_table_next(heap, positions, TALUS_NO_KEY); entry;
       entry = talus_table_next(heap, positions, entry->key)) {
    find_fault(&heap->error, talus_key_string(entry->key),
               &tally->metrics.items[(size_t)entry->value.number], &lowest);
  }
  return lowest;
}

talus_metric_kind talus_metric_kind_of(const talus_metric *metric) {
  talus_metric_kind first = 0;
  for (talus_metric_kind kind = 1; kind < TALUS_EMPTY_METRIC; kind++) {
    if (metric->first_trials[kind] < metric->first_trials[first]) first = kind;
  }
  return metric->first_trials[first] == TALUS_NO_TRIAL ? TALUS_EMPTY_METRIC : first;
}

const char *talus_metric_kind_name(talus_metric_kind kind) {
  static const char *const names[TALUS_METRIC_KINDS] = {"boolean", "number",    "category",
                                                        "series",  "breakdown", "table"};
  return names[kind];
}

void talus_tally_free(talus_tally *tally) {
  for (size_t i = 0; i < tally->metrics.count; i++) {
    talus_metric *metric = &tally->metrics.items[i];
    free_counts(tally->heap, &metric->categories);
    talus_histogram_free(tally->heap, &metric->histogram);
    talus_vector_free(tally->heap, &metric->points);
    free_counts(tally->heap, &metric->part_names);
    talus_vector_free(tally->heap, &metric->parts);
  }
  talus_vector_free(tally->heap, &tally->metrics);
  free_counts(tally->heap, &tally->names);
  *tally = (talus_tally){.heap = tally->heap};
}
