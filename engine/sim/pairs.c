#include "sim/pairs.h"

// One metric of one trial, as it is being added to one of the tallies.
typedef struct {
  talus_heap *heap;
  talus_metric *metric;
  uint64_t trial;
} target;

static talus_label label_of(const talus_string *name, uint64_t trial) {
  return (talus_label){name->bytes, name->length, 1, trial};
}

// The same text in another heap is another string.
static talus_value value_named(const talus_heap *heap, const talus_table *table,
                               const talus_string *name) {
  const talus_string *own = talus_string_find(heap, name->bytes, name->length);
  return own ? talus_table_field(table, own) : talus_nil();
}

static talus_metric_kind kept_as(talus_metric_kind kind) {
  if (kind == TALUS_CATEGORY_METRIC) return TALUS_BREAKDOWN_METRIC;
  return kind < TALUS_CATEGORY_METRIC ? TALUS_SERIES_METRIC : kind;
}

static target start(talus_tally *tally, const talus_string *name, uint64_t trial,
                    talus_metric_kind kind) {
  return (target){tally->heap,
                  talus_tally_count_metric(tally, label_of(name, trial), kept_as(kind)), trial};
}

static bool add_point(target t, size_t position, double number) {
  talus_series_point *point = talus_metric_point(t.heap, t.metric, position);
  if (!point) return false;
  point->count++;
  if (number != 0) talus_moments_add(&point->moments, number);
  return true;
}

static bool add_part(target t, const talus_string *name, double number) {
  if (number == 0) return true;
  talus_moments *part = talus_metric_count_part(t.heap, t.metric, label_of(name, t.trial));
  if (part) talus_moments_add(part, number);
  return part;
}

static size_t length_of(talus_value value) {
  return value.kind == TALUS_TABLE ? value.table->count : 1;
}

static double number_at(talus_value value, size_t position) {
  if (value.kind == TALUS_TABLE) return talus_table_item(value.table, position).number;
  return talus_number_or(value, value.kind == TALUS_TRUE);
}

// Of a series, only the points from `from` on.
static bool add_alone(talus_tally *tally, const talus_string *name, uint64_t trial,
                      talus_value value, size_t from) {
  const talus_metric_kind kind = talus_metric_kind_for(value);
  const target t = start(tally, name, trial, kind);
  if (!t.metric) return false;
  if (kind == TALUS_CATEGORY_METRIC) return add_part(t, value.string, 1);
  bool ok = true;
  for (size_t i = from; ok && i < length_of(value); i++) {
    ok = kind == TALUS_BREAKDOWN_METRIC ? add_part(t, talus_key_string(value.table->entries[i].key),
                                                   value.table->entries[i].value.number)
                                        : add_point(t, i, number_at(value, i));
  }
  return ok;
}

static bool subtract_parts(target t, const talus_table *first, const talus_heap *own_heap,
                           const talus_table *own) {
  bool ok = true;
  for (uint32_t i = 0; ok && i < own->used; i++) {
    const talus_string *name = talus_key_string(own->entries[i].key);
    const double before = talus_number_or(value_named(t.heap, first, name), 0);
    ok = add_part(t, name, own->entries[i].value.number - before);
  }
  for (uint32_t i = 0; ok && i < first->used; i++) {
    const talus_string *name = talus_key_string(first->entries[i].key);
    ok =
        value_named(own_heap, own, name).kind || add_part(t, name, -first->entries[i].value.number);
  }
  return ok;
}

// The name is from the first point's heap.
static bool add_pair(talus_pairs *pairs, const talus_string *name, uint64_t trial,
                     talus_value first, const talus_heap *own_heap, talus_value own) {
  const talus_metric_kind first_kind = talus_metric_kind_for(first);
  const talus_metric_kind own_kind = talus_metric_kind_for(own);
  const talus_metric_kind kind = first_kind < own_kind ? first_kind : own_kind;
  size_t shared = 0;
  if (talus_metric_kinds_agree(first_kind, own_kind)) {
    const bool is_named = kept_as(kind) == TALUS_BREAKDOWN_METRIC;
    shared = length_of(first) < length_of(own) ? length_of(first) : length_of(own);
    talus_tally *tally = &pairs->tallies[TALUS_PAIRED];
    const target t = {
        tally->heap,
        talus_tally_count_named(tally, name, trial,
                                is_named || shared ? kept_as(kind) : TALUS_EMPTY_METRIC),
        trial};
    if (!t.metric) return false;
    if (kind == TALUS_BREAKDOWN_METRIC) return subtract_parts(t, first.table, own_heap, own.table);
    if (kind == TALUS_CATEGORY_METRIC) {
      return talus_string_find(t.heap, own.string->bytes, own.string->length) == first.string ||
             (add_part(t, own.string, 1) && add_part(t, first.string, -1));
    }
    for (size_t i = 0; i < shared; i++) {
      if (!add_point(t, i, number_at(own, i) - number_at(first, i))) return false;
    }
    if (length_of(first) == length_of(own)) return true;
  }
  return ((shared && shared == length_of(first)) ||
          add_alone(&pairs->tallies[TALUS_ONLY_FIRST], name, trial, first, shared)) &&
         ((shared && shared == length_of(own)) ||
          add_alone(&pairs->tallies[TALUS_ONLY_OWN], name, trial, own, shared));
}

static bool has_metric(talus_own_metrics own, const talus_string *first_name) {
  const talus_string *name = talus_string_find(own.heap, first_name->bytes, first_name->length);
  for (size_t i = 0; name && i < own.count; i++) {
    if (own.entries[i].key == talus_string_key(name)) return true;
  }
  return false;
}

bool talus_pairs_add(talus_pairs *pairs, uint64_t trial, const talus_table *first,
                     talus_own_metrics own) {
  const talus_heap *first_heap = pairs->tallies[TALUS_PAIRED].heap;
  uint32_t matched = 0;
  bool ok = true;
  for (const talus_entry *entry = own.entries; ok && own.count && entry < own.entries + own.count;
       entry++) {
    const talus_string *own_name = talus_key_string(entry->key);
    const talus_string *name = talus_string_find(first_heap, own_name->bytes, own_name->length);
    const talus_value partner = name ? talus_table_at(first, name) : talus_nil();
    matched += partner.kind != TALUS_NIL;
    ok = name && partner.kind
             ? add_pair(pairs, name, trial, partner, own.heap, entry->value)
             : add_alone(&pairs->tallies[TALUS_ONLY_OWN], own_name, trial, entry->value, 0);
  }
  for (uint32_t i = 0; ok && matched < first->used && i < first->used; i++) {
    const talus_string *name = talus_key_string(first->entries[i].key);
    ok = (own.count && has_metric(own, name)) ||
         add_alone(&pairs->tallies[TALUS_ONLY_FIRST], name, trial, first->entries[i].value, 0);
  }
  return ok;
}
