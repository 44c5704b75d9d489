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
        .first_trials = {TALUS_NO_TRIAL, TALUS_NO_TRIAL, TALUS_NO_TRIAL},
        .least = {INFINITY, TALUS_NO_TRIAL},
        .most = {-INFINITY, TALUS_NO_TRIAL},
    };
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

static bool add_value(talus_tally *tally, talus_metric *metric, uint64_t trial, talus_value value) {
  talus_metric_kind kind = value.kind == TALUS_NUMBER   ? TALUS_NUMBER_METRIC
                           : value.kind == TALUS_STRING ? TALUS_CATEGORY_METRIC
                                                        : TALUS_BOOLEAN_METRIC;
  metric->first_trials[kind] = lower(metric->first_trials[kind], trial);
  tally->has_fault |= kind != talus_metric_kind_of(metric);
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

bool talus_tally_add(talus_tally *tally, uint64_t trial, const talus_entry *metrics, size_t count) {
  tally->trials++;
  for (size_t i = 0; i < count; i++) {
    talus_entry entry = metrics[i];
    size_t position;
    if (!talus_vector_reserve(tally->heap, &tally->metrics, 1) ||
        !add_count(tally->heap, &tally->names, (talus_count){talus_key_string(entry.key), 1, trial},
                   &position) ||
        !add_value(tally, metric_at(tally, position), trial, entry.value)) {
      return false;
    }
    tally->has_fault |= position >= TALUS_MOST_METRICS;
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
  talus_metric_kind first = talus_metric_kind_of(metric);
  for (talus_metric_kind kind = 0; kind < TALUS_METRIC_KINDS; kind++) {
    if (kind == first || metric->first_trials[kind] >= *lowest) continue;
    *lowest = metric->first_trials[kind];
    talus_error_set(error, TALUS_INVALID_VALUE,
                    "the metric \"%s\" is a %s here but was a %s in trial %" PRIu64
                    "; keep to one kind, and use nil where it does not apply",
                    shown.text, talus_metric_kind_name(kind), talus_metric_kind_name(first),
                    metric->first_trials[first]);
  }
  uint64_t excess = trial_of_excess(&metric->categories, TALUS_MOST_CATEGORIES);
  if (excess >= *lowest) return;
  *lowest = excess;
  talus_error_set(error, TALUS_LIMIT_EXCEEDED,
                  "the metric \"%s\" has more than %d categories; group them, or return a number",
                  shown.text, TALUS_MOST_CATEGORIES);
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
  for (talus_metric_kind kind = 1; kind < TALUS_METRIC_KINDS; kind++) {
    if (metric->first_trials[kind] < metric->first_trials[first]) first = kind;
  }
  return first;
}

const char *talus_metric_kind_name(talus_metric_kind kind) {
  return kind == TALUS_BOOLEAN_METRIC  ? "boolean"
         : kind == TALUS_NUMBER_METRIC ? "number"
                                       : "category";
}

void talus_tally_free(talus_tally *tally) {
  for (size_t i = 0; i < tally->metrics.count; i++) {
    free_counts(tally->heap, &tally->metrics.items[i].categories);
    talus_histogram_free(tally->heap, &tally->metrics.items[i].histogram);
  }
  talus_vector_free(tally->heap, &tally->metrics);
  free_counts(tally->heap, &tally->names);
  *tally = (talus_tally){.heap = tally->heap};
}
