#include "world/index.h"

#include <math.h>

#include "core/watch.h"

// An entity that has a cell or components. A record's number is its position plus one, and 0 is
// none.
typedef struct {
  talus_placed placed; // It owns the id and the map's key. The id is NULL if the record is free.
  bool has_cell;
  uint32_t next, previous; // In its bucket. The free ones are a list too.
  uint32_t slot;           // Its position in `placed`, if it has a cell.
  talus_table *names;      // It owns this: its components are the keys. Or NULL.
  talus_table *components; // As last read. It owns this, so that no other can have its address.
  uint64_t version;        // Of that.
} record;

struct talus_index {
  size_t references;
  talus_heap *heap;
  talus_table *entities;
  // The rest is empty until it is first asked.
  talus_table *numbers; // Of the records, by id.
  talus_table *holders; // By component. Its node serves as the watch's revision too.
  talus_string *position_name, *components_name;
  talus_watch watch;
  TALUS_VECTOR(record) records;
  TALUS_VECTOR(uint32_t) buckets; // Their count is a power of two. Each has its first record.
  TALUS_VECTOR(uint32_t) placed;  // The numbers of those that have a cell.
  uint32_t first_free;
};

bool talus_location_of(talus_value place, talus_location *location) {
  if (place.kind != TALUS_TABLE) return false;
  const talus_value x = talus_table_item(place.table, 0), y = talus_table_item(place.table, 1);
  location->x = x.number;
  location->y = y.number;
  location->map =
      place.table->count > 2 ? talus_key_of(talus_table_item(place.table, 2)) : TALUS_NO_KEY;
  return x.kind == TALUS_NUMBER && y.kind == TALUS_NUMBER && talus_is_storable(x.number) &&
         talus_is_storable(y.number);
}

static int64_t cell_of(double coordinate) {
  const int64_t whole = (int64_t)coordinate;
  return whole - ((double)whole > coordinate);
}

// A short run of a row has neighbouring buckets, which keeps a search in the processor's cache. The
// index's address is mixed in, so that cells can't be chosen to collide. The order of a search
// therefore differs between runs, and nothing may depend on it.
static uint32_t *bucket_of(const talus_index *index, int64_t x, int64_t y, talus_key map) {
  enum { RUN = 16 };
  uint64_t hash = ((uint64_t)x / RUN ^ (uintptr_t)index) * UINT64_C(0x9E3779B97F4A7C15);
  hash = (hash ^ hash >> 32 ^ (uint64_t)y) * UINT64_C(0xD6E8FEB86659FD93) + map;
  hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
  return &index->buckets.items[((hash >> 32) + (uint64_t)x % RUN) & (index->buckets.count - 1)];
}

static record *record_at(const talus_index *index, uint32_t number) {
  return &index->records.items[number - 1];
}

static uint32_t *bucket_for(const talus_index *index, const record *r) {
  const talus_location *at = &r->placed.location;
  return bucket_of(index, cell_of(at->x), cell_of(at->y), at->map);
}

static void link_cell(talus_index *index, uint32_t number) {
  record *r = record_at(index, number);
  uint32_t *first = bucket_for(index, r);
  r->previous = 0;
  r->next = *first;
  if (r->next) record_at(index, r->next)->previous = number;
  *first = number;
}

static void drop_cell(talus_index *index, record *r) {
  if (!r->has_cell) return;
  *(r->previous ? &record_at(index, r->previous)->next : bucket_for(index, r)) = r->next;
  if (r->next) record_at(index, r->next)->previous = r->previous;
  talus_key_release(index->heap, r->placed.location.map);
  r->has_cell = false;
  const uint32_t last = index->placed.items[--index->placed.count];
  index->placed.items[r->slot] = last;
  record_at(index, last)->slot = r->slot;
}

// Most cells that are asked about are empty, so most buckets are kept so too.
static bool grow_buckets(talus_index *index) {
  enum { BUCKETS_PER_RECORD = 4, FIRST_COUNT = 64 };
  const size_t old = index->buckets.count, added = old ? old : FIRST_COUNT;
  if (old > index->placed.count * BUCKETS_PER_RECORD) return true;
  if (!talus_vector_reserve(index->heap, &index->buckets, added)) return false;
  index->buckets.count += added;
  memset(index->buckets.items, 0, index->buckets.count * sizeof *index->buckets.items);
  for (size_t i = 0; i < index->placed.count; i++) link_cell(index, index->placed.items[i]);
  return true;
}

static bool add_cell(talus_index *index, uint32_t number, talus_location at) {
  if (!grow_buckets(index) || !talus_vector_reserve(index->heap, &index->placed, 1)) return false;
  record *r = record_at(index, number);
  r->placed.location = at;
  talus_key_retain(at.map);
  r->has_cell = true;
  r->slot = (uint32_t)index->placed.count;
  index->placed.items[index->placed.count++] = number;
  link_cell(index, number);
  return true;
}

// `components` may be NULL.
static void note_as_read(talus_index *index, record *r, talus_table *components) {
  if (components) talus_retain(talus_table_value(components));
  if (r->components) talus_node_release(index->heap, &r->components->node);
  r->components = components;
  r->version = components ? components->node.version : 0;
}

static void drop_components(talus_index *index, record *r) {
  note_as_read(index, r, NULL);
  if (!r->names) return;
  for (uint32_t i = 0; i < r->names->used; i++) {
    const talus_key name = r->names->entries[i].key;
    talus_table *ids = talus_table_in(talus_table_get(index->holders, name));
    if (ids) talus_table_put(index->heap, ids, talus_string_key(r->placed.id), talus_nil());
    if (ids && !ids->count) talus_table_put(index->heap, index->holders, name, talus_nil());
  }
  talus_node_release(index->heap, &r->names->node);
  r->names = NULL;
}

static bool add_holder(talus_index *index, record *r, talus_key name) {
  talus_heap *heap = index->heap;
  if (!talus_table_put(heap, r->names, name, talus_boolean(true))) return false;
  talus_table *ids = talus_table_in(talus_table_get(index->holders, name));
  if (!ids) {
    ids = talus_table_new(heap, 0);
    if (!ids || !talus_table_put(heap, index->holders, name, talus_table_value(ids))) return false;
  }
  return talus_table_put(heap, ids, talus_string_key(r->placed.id), talus_boolean(true));
}

static bool has_same_keys(const talus_table *names, const talus_table *components) {
  bool has = names && names->count == components->count;
  for (uint32_t i = 0; has && i < names->used; i++)
    has = talus_table_get(components, names->entries[i].key).kind;
  return has;
}

// `components` may be NULL.
static bool set_components(talus_index *index, record *r, talus_table *components) {
  if (components && components == r->components && components->node.version == r->version)
    return true;
  bool ok = true;
  if (!components || !has_same_keys(r->names, components)) {
    drop_components(index, r);
    if (!components) return true;
    r->names = talus_table_new(index->heap, components->count);
    ok = r->names;
    for (uint32_t i = 0; ok && i < components->used; i++)
      ok = !components->entries[i].value.kind || add_holder(index, r, components->entries[i].key);
  }
  if (ok) note_as_read(index, r, components);
  return ok;
}

// 0 on failure.
static uint32_t add_record(talus_index *index, talus_key id) {
  const uint32_t number = index->first_free ? index->first_free : index->records.count + 1;
  if (!talus_vector_reserve(index->heap, &index->records, 1) ||
      !talus_table_put(index->heap, index->numbers, id, talus_number(number)))
    return 0;
  if (index->first_free) {
    index->first_free = record_at(index, number)->next;
  } else {
    index->records.count++;
  }
  *record_at(index, number) = (record){.placed.id = talus_key_string(talus_key_retain(id))};
  return number;
}

static void drop_record(talus_index *index, uint32_t number) {
  record *r = record_at(index, number);
  drop_cell(index, r);
  drop_components(index, r);
  talus_table_put(index->heap, index->numbers, talus_string_key(r->placed.id), talus_nil());
  talus_string_release(index->heap, r->placed.id);
  *r = (record){.next = index->first_free};
  index->first_free = number;
}

// The entity's table of that name, which is watched from now on; or NULL.
static talus_table *watch_member(const talus_table *entity, const talus_string *name) {
  talus_table *table = entity ? talus_table_in(talus_table_at(entity, name)) : NULL;
  if (table) table->node.is_watched = true;
  return table;
}

static bool read_entity(talus_index *index, talus_key id) {
  talus_table *entity = watch_member(index->entities, talus_key_string(id));
  talus_table *position = watch_member(entity, index->position_name);
  talus_table *components = watch_member(entity, index->components_name);
  talus_location at;
  const bool has_cell = position && talus_location_of(talus_table_value(position), &at);
  uint32_t number = (uint32_t)talus_number_or(talus_table_get(index->numbers, id), 0);
  if (!has_cell && !components) {
    if (number) drop_record(index, number);
    return true;
  }
  if (!number) number = add_record(index, id);
  if (!number) return false;
  record *r = record_at(index, number);
  r->placed.entity = entity;
  drop_cell(index, r);
  return (!has_cell || add_cell(index, number, at)) && set_components(index, r, components);
}

static void drop_records(talus_index *index) {
  for (uint32_t number = (uint32_t)index->records.count; number; number--) {
    if (record_at(index, number)->placed.id) drop_record(index, number);
  }
  index->records.count = index->first_free = 0;
}

static bool start(talus_index *index) {
  talus_heap *heap = index->heap;
  if (!index->numbers) index->numbers = talus_table_new(heap, 0);
  if (!index->holders) index->holders = talus_table_new(heap, 0);
  if (!index->position_name)
    index->position_name = talus_string_intern(heap, "position", strlen("position"));
  if (!index->components_name)
    index->components_name = talus_string_intern(heap, "components", strlen("components"));
  if (!index->numbers || !index->holders || !index->position_name || !index->components_name ||
      !grow_buckets(index))
    return false;
  talus_watch_start(heap, &index->watch, index->entities, &index->holders->node);
  return true;
}

bool talus_index_refresh(talus_index *index, talus_reads *reads) {
  talus_watch *watch = &index->watch;
  if (!watch->table && !start(index)) return false;
  bool ok = true;
  if (watch->is_incomplete) {
    drop_records(index);
    for (uint32_t i = 0; ok && i < index->entities->used; i++)
      ok = read_entity(index, index->entities->entries[i].key);
  } else {
    for (size_t i = 0; ok && i < watch->written.count; i++)
      ok = read_entity(index, watch->written.items[i]);
  }
  talus_watch_clear(index->heap, watch);
  watch->is_incomplete = !ok;
  if (reads) talus_reads_add_version(index->heap, reads, watch->revision);
  return ok;
}

talus_index *talus_index_new(talus_heap *heap, talus_table *entities) {
  talus_index *index = talus_heap_allocate(heap, sizeof *index);
  if (index) *index = (talus_index){.references = 1, .heap = heap, .entities = entities};
  return index;
}

talus_index *talus_index_retain(talus_index *index) {
  index->references++;
  return index;
}

void talus_index_release(talus_index *index) {
  if (--index->references) return;
  talus_heap *heap = index->heap;
  if (index->watch.table) talus_watch_stop(heap, &index->watch);
  drop_records(index);
  if (index->numbers) talus_node_release(heap, &index->numbers->node);
  if (index->holders) talus_node_release(heap, &index->holders->node);
  if (index->position_name) talus_string_release(heap, index->position_name);
  if (index->components_name) talus_string_release(heap, index->components_name);
  talus_vector_free(heap, &index->records);
  talus_vector_free(heap, &index->buckets);
  talus_vector_free(heap, &index->placed);
  talus_heap_free(heap, index, sizeof *index);
}

typedef struct {
  const talus_location *centre;
  double radius;
  talus_placed_visitor *visit;
  void *state;
  uint64_t *steps;
} search;

static bool is_near(const search *s, const record *r) {
  const talus_location *at = &r->placed.location;
  return at->map == s->centre->map && fabs(at->x - s->centre->x) <= s->radius &&
         fabs(at->y - s->centre->y) <= s->radius;
}

static bool visit_cell(const talus_index *index, const search *s, int64_t x, int64_t y) {
  for (uint32_t number = *bucket_of(index, x, y, s->centre->map); number;) {
    const record *r = record_at(index, number);
    const talus_location *at = &r->placed.location;
    number = r->next;
    if (cell_of(at->x) != x || cell_of(at->y) != y || at->map != s->centre->map) continue;
    ++*s->steps;
    if (is_near(s, r) && !s->visit(&r->placed, s->state)) return false;
  }
  return true;
}

bool talus_index_visit(const talus_index *index, const talus_location *centre, double radius,
                       talus_placed_visitor *visit, void *state, uint64_t *steps) {
  enum { CELLS_PER_STEP = 16, CELLS_PER_RECORD = 4 };
  const search s = {centre, radius, visit, state, steps};
  const double cells = (2 * radius + 1) * (2 * radius + 1);
  const double cells_of_a_scan = (double)index->placed.count * CELLS_PER_RECORD;
  *steps += (uint64_t)(cells < cells_of_a_scan ? cells : cells_of_a_scan) / CELLS_PER_STEP;
  if (cells > cells_of_a_scan) {
    for (size_t i = 0; i < index->placed.count; i++) {
      const record *r = record_at(index, index->placed.items[i]);
      if (!is_near(&s, r)) continue;
      ++*steps;
      if (!visit(&r->placed, state)) return false;
    }
    return true;
  }
  const int64_t left = cell_of(centre->x - radius), right = cell_of(centre->x + radius);
  for (int64_t y = cell_of(centre->y - radius); y <= cell_of(centre->y + radius); y++) {
    for (int64_t x = left; x <= right; x++) {
      if (!visit_cell(index, &s, x, y)) return false;
    }
  }
  return true;
}

talus_table *talus_index_holders(const talus_index *index, const talus_string *component) {
  return talus_table_in(talus_table_field(index->holders, component));
}
