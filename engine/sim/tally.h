// The metrics of many trials. Merging tallies gives what one tally of all their trials would hold.
#ifndef TALUS_SIM_TALLY_H
#define TALUS_SIM_TALLY_H

#include "core/table.h"
#include "sim/histogram.h"
#include "sim/moments.h"

// So that memory does not grow with the number of trials.
enum { TALUS_MOST_METRICS = 1000, TALUS_MOST_CATEGORIES = 1000, TALUS_MOST_PARTS = 1000 };

#define TALUS_NO_TRIAL UINT64_MAX

typedef enum {
  TALUS_BOOLEAN_METRIC,
  TALUS_NUMBER_METRIC,
  TALUS_CATEGORY_METRIC,
  TALUS_SERIES_METRIC,    // A list of numbers.
  TALUS_BREAKDOWN_METRIC, // Numbers by name.
  TALUS_EMPTY_METRIC,     // An empty table, which may be either of those two.
  TALUS_METRIC_KINDS
} talus_metric_kind;

typedef struct {
  const talus_string *name;
  uint64_t count, first_trial;
} talus_count;

// The same, with a name from anywhere.
typedef struct {
  const char *bytes;
  size_t length;
  uint64_t count, first_trial;
} talus_label;

// Counts by name, in the order they were first seen.
typedef struct {
  TALUS_VECTOR(talus_count) list;
  talus_table *positions; // By name. It owns the names.
} talus_counts;

typedef struct {
  double number;
  uint64_t trial; // The lowest that gave it.
} talus_extreme;

// A point of a series.
typedef struct {
  uint64_t count; // Of the trials that reached it.
  talus_moments moments;
} talus_series_point;

typedef struct {
  uint64_t first_trials[TALUS_METRIC_KINDS];
  uint64_t true_count;
  talus_counts categories;
  talus_extreme least, most;
  talus_moments moments;
  talus_histogram histogram;
  TALUS_VECTOR(talus_series_point) points;
  talus_counts part_names;           // Of a breakdown.
  TALUS_VECTOR(talus_moments) parts; // In step with those.
} talus_metric;

// All zeros but for the heap is empty.
typedef struct {
  talus_heap *heap;
  uint64_t trials;
  talus_counts names;
  TALUS_VECTOR(talus_metric) metrics; // In step with `names`.
  bool has_fault;                     // talus_tally_fault has something to say.
} talus_tally;

// The kind of a value that may be a metric; TALUS_METRIC_KINDS for any other.
talus_metric_kind talus_metric_kind_for(talus_value value);

// Whether one metric may have values of both.
bool talus_metric_kinds_agree(talus_metric_kind a, talus_metric_kind b);

// These return false or NULL with `heap->error` set.

// `metrics` is from the tally's heap, and holds values that may be metrics under string keys.
// Trials are added in rising order.
bool talus_tally_add(talus_tally *tally, uint64_t trial, const talus_entry *metrics, size_t count);

// The two may have different heaps.
bool talus_tally_merge(talus_tally *into, const talus_tally *from);

// For merging part by part. The metric, or NULL, is valid until the tally gains another.
talus_metric *talus_tally_count_metric(talus_tally *tally, talus_label label,
                                       talus_metric_kind kind);
// The same for one trial, by a name from the tally's heap.
talus_metric *talus_tally_count_named(talus_tally *tally, const talus_string *name, uint64_t trial,
                                      talus_metric_kind kind);
bool talus_metric_add_category(talus_heap *heap, talus_metric *metric, talus_label label);
// The next two give what is to be added to, until the metric gains another. Points count from 0.
talus_series_point *talus_metric_point(talus_heap *heap, talus_metric *metric, size_t position);
talus_moments *talus_metric_count_part(talus_heap *heap, talus_metric *metric, talus_label label);
void talus_metric_widen(talus_metric *metric, talus_extreme least, talus_extreme most);

// The lowest trial at which a metric changed kind or a limit was passed, with the reason in
// `heap->error`; or TALUS_NO_TRIAL.
uint64_t talus_tally_fault(talus_tally *tally);

// That of its first trial; or if that gave an empty table, of the first that did not.
talus_metric_kind talus_metric_kind_of(const talus_metric *metric);
const char *talus_metric_kind_name(talus_metric_kind kind);

// Leaves it empty.
void talus_tally_free(talus_tally *tally);

#endif
