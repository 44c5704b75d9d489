// Objects merge field by field, and null removes a field. An object laid over a list is an edit of
// that list. Anything else is replaced whole, and so is a program unless the file changes values.
#include <stdlib.h>
#include <string.h>

#include "dsl/revisions.h"

enum { COMPARISONS_IN_A_STEP = 32 };

// The tree that is being made. The two vectors grow together.
typedef struct {
  talus_pack *pack;
  TALUS_VECTOR(talus_json) nodes;
  TALUS_VECTOR(const void *) origins;
  bool enters_programs;
} merger;

// Adds a copy of the node, without what it holds. Returns its number; 0 once the faults are halted.
static uint32_t add(merger *m, uint32_t container, const talus_json *from) {
  talus_heap *heap = m->pack->arena.heap;
  talus_faults *faults = &m->pack->faults;
  if (!talus_faults_step(faults, 1) ||
      !talus_faults_require(faults, talus_vector_reserve(heap, &m->nodes, 1) &&
                                        talus_vector_reserve(heap, &m->origins, 1)))
    return 0;
  const uint32_t number = (uint32_t)m->nodes.count++;
  talus_json *parent = &m->nodes.items[container], *node = &m->nodes.items[number];
  *node = *from;
  node->size = 1;
  node->count = 0;
  node->parent = number - container;
  if (parent->kind != TALUS_JSON_OBJECT) {
    node->key = NULL;
    node->position = parent->count;
  }
  parent->count++;
  m->origins.items[m->origins.count++] = talus_json_origin(from);
  return number;
}

static void close_container(merger *m, uint32_t number) {
  m->nodes.items[number].size = (uint32_t)m->nodes.count - number;
}

static void copy(merger *m, uint32_t container, const talus_json *from) {
  const uint32_t number = add(m, container, from);
  if (!number) return;
  TALUS_JSON_EACH (child, from) copy(m, number, child);
  close_container(m, number);
}

static const talus_json *find_member(talus_pack *pack, const talus_json *object,
                                     const talus_string *key) {
  if (!object || !talus_faults_step(&pack->faults, object->count / COMPARISONS_IN_A_STEP))
    return NULL;
  return talus_json_member(object, key);
}

static const talus_type *member_type(const talus_type *type, const talus_string *key) {
  const talus_type *own = type->kind == TALUS_TYPE_RECORD ? talus_type_field(type, key) : type->of;
  return own ? own : &talus_any_type;
}

static void merge(merger *m, uint32_t container, const talus_type *type, const talus_json *base,
                  const talus_json *over);

static void merge_members(merger *m, uint32_t container, const talus_type *type,
                          const talus_json *base, const talus_json *over) {
  const uint32_t number = add(m, container, over);
  if (!number) return;
  m->nodes.items[number].kind = TALUS_JSON_OBJECT;
  TALUS_JSON_EACH (member, base) {
    const talus_json *change = find_member(m->pack, over, member->key);
    if (!change) {
      if (container || member->key != m->pack->dialect->words[TALUS_WORD_ID])
        copy(m, number, member);
    } else if (change->kind != TALUS_JSON_NULL) {
      merge(m, number, member_type(type, member->key), member, change);
    }
  }
  TALUS_JSON_EACH (member, over) {
    const bool is_directive = !container && talus_entry_directive(m->pack->dialect, type,
                                                                  member->key) != TALUS_WORD_COUNT;
    if (is_directive || find_member(m->pack, base, member->key)) continue;
    if (member->kind != TALUS_JSON_NULL) {
      merge(m, number, member_type(type, member->key), NULL, member);
    } else if (type->kind != TALUS_TYPE_RECORD || !talus_type_field(type, member->key)) {
      talus_faults_add(&m->pack->faults, talus_as_warning(talus_at_key(member)),
                       "check its spelling", "this null removes nothing: the entry has no %s here",
                       talus_quote(member->key).text);
    }
  }
  close_container(m, number);
}

// A string is its own id.
static const talus_string *id_of(const talus_pack *pack, const talus_json *item) {
  const talus_json *id = talus_json_member(item, pack->dialect->words[TALUS_WORD_ID]);
  if (!id) id = item;
  return id->kind == TALUS_JSON_STRING ? id->string : NULL;
}

static bool is_addition(const talus_pack *pack, const talus_json *change) {
  return change->key == pack->dialect->words[TALUS_WORD_APPEND] ||
         change->key == pack->dialect->words[TALUS_WORD_PREPEND];
}

// SIZE_MAX if the key is not a number.
static size_t position_in(const talus_string *key) {
  const bool is_number = key->length && strspn(key->bytes, "0123456789") == key->length;
  return is_number ? strtoul(key->bytes, NULL, 10) : SIZE_MAX;
}

// The position that a key of an edit names: by an item's id, or else as a number.
static size_t find_position(merger *m, const talus_json *list, const talus_string *key) {
  TALUS_JSON_EACH (item, m->enters_programs ? NULL : list) {
    if (!talus_faults_step(&m->pack->faults, 1 + item->count / COMPARISONS_IN_A_STEP)) break;
    if (id_of(m->pack, item) == key) return item->position;
  }
  return position_in(key);
}

static void refuse_item(talus_pack *pack, const talus_json *list, const talus_json *change) {
  talus_guess guess = talus_guess_start(change->key);
  talus_guess_try(&guess, pack->dialect->words[TALUS_WORD_APPEND]);
  talus_guess_try(&guess, pack->dialect->words[TALUS_WORD_PREPEND]);
  TALUS_JSON_EACH (item, talus_faults_may_guess(&pack->faults) ? list : NULL) {
    if (id_of(pack, item)) talus_guess_try(&guess, id_of(pack, item));
  }
  pack->faults.guess_work += guess.work;
  const talus_hint hint =
      guess.nearest ? talus_guess_hint(&guess)
                    : talus_hint_of("change a list with \"append\" or \"prepend\", or name an item "
                                    "by its id or its position from 0; null removes it");
  talus_faults_add(&pack->faults, talus_with_code(TALUS_FAULT_UNKNOWN_ID, talus_at_key(change)),
                   hint.text, "the list that this changes has no item %s",
                   talus_quote(change->key).text);
}

// By position, the member of the edit that names it, or NULL. The array is the pack's. It has room
// for items past the end of the list, and a NULL after those.
static const talus_json **changes_by_position(merger *m, const talus_json *list,
                                              const talus_json *edit) {
  talus_pack *pack = m->pack;
  const size_t length = list ? list->count : 0, room = length + edit->count;
  const talus_json **changes =
      talus_arena_allocate(&pack->arena, (room + 1) * sizeof(const talus_json *));
  if (!talus_faults_require(&pack->faults, changes)) return NULL;
  TALUS_JSON_EACH (change, edit) {
    if (is_addition(pack, change)) continue;
    const size_t position = find_position(m, list, change->key);
    if (position >= (change->kind == TALUS_JSON_NULL ? length : room)) {
      refuse_item(pack, list, change);
    } else if (changes[position]) {
      talus_faults_add(&pack->faults, talus_at_key(change), "", "%s and %s name the same item",
                       talus_quote(changes[position]->key).text, talus_quote(change->key).text);
    } else {
      changes[position] = change;
    }
  }
  for (size_t i = length + 1; i < room; i++) {
    if (changes[i] && !changes[i - 1]) refuse_item(pack, list, changes[i]);
  }
  return changes;
}

static void add_items(merger *m, uint32_t list, const talus_json *edit, talus_word word) {
  const talus_json *items = talus_json_field(edit, m->pack->dialect->words[word]);
  if (items && !talus_json_is(items, TALUS_JSON_LIST)) {
    talus_faults_add(&m->pack->faults, talus_at_value(items),
                     "a list needs its brackets, even for one item", "%s must be a list, not %s",
                     talus_quote(items->key).text, talus_json_quote(items).text);
    return;
  }
  TALUS_JSON_EACH (item, items) copy(m, list, item);
}

static void edit_list(merger *m, uint32_t container, const talus_type *of, const talus_json *base,
                      const talus_json *edit) {
  const talus_json **changes = changes_by_position(m, base, edit);
  const uint32_t number = add(m, container, edit);
  if (!changes || !number) return;
  m->nodes.items[number].kind = TALUS_JSON_LIST;
  add_items(m, number, edit, TALUS_WORD_PREPEND);
  TALUS_JSON_EACH (item, base) {
    const talus_json *change = changes[item->position];
    if (!change) {
      copy(m, number, item);
    } else if (change->kind != TALUS_JSON_NULL) {
      merge(m, number, of, item, change);
    }
  }
  for (changes += base ? base->count : 0; *changes; changes++) merge(m, number, of, NULL, *changes);
  add_items(m, number, edit, TALUS_WORD_APPEND);
  close_container(m, number);
}

// A field that was left out has its default, so that is what a change to a part of it starts from.
static const talus_json *default_of(talus_pack *pack, const talus_type *type) {
  if (type->fallback.kind != TALUS_TABLE || !type->fallback.table->count) return NULL;
  talus_document *document = talus_pack_add_file(pack, NULL, 0);
  const bool ok = document && talus_document_describe(document, type->fallback);
  return talus_faults_require(&pack->faults, ok) && ok ? talus_document_root(document) : NULL;
}

static bool only_adds(const talus_pack *pack, const talus_json *over) {
  TALUS_JSON_EACH (change, over) {
    if (!is_addition(pack, change)) return false;
  }
  return true;
}

// A list of effects is the one kind of program that can be edited, since it is a list.
static bool is_edit(const talus_pack *pack, const talus_type *type, const talus_json *base,
                    const talus_json *over) {
  if (over->kind != TALUS_JSON_OBJECT || !over->count) return false;
  if (type->kind == TALUS_TYPE_LIST || type->kind == TALUS_TYPE_EFFECTS) return true;
  if (type->kind != TALUS_TYPE_ANY && type->kind != TALUS_TYPE_PLACE) return false;
  const bool is_empty = !base || (talus_json_is_container(base) && !base->count);
  return is_empty ? only_adds(pack, over) : base->kind == TALUS_JSON_LIST;
}

static bool has_members(const talus_type *type, const talus_json *over) {
  if (type->kind == TALUS_TYPE_RECORD || type->kind == TALUS_TYPE_MAP)
    return talus_json_is(over, TALUS_JSON_OBJECT);
  return type->kind == TALUS_TYPE_ANY && over->kind == TALUS_JSON_OBJECT;
}

static void merge(merger *m, uint32_t container, const talus_type *type, const talus_json *base,
                  const talus_json *over) {
  static const talus_type whole_type = {.kind = TALUS_TYPE_RULE};
  if (base && base->kind == TALUS_JSON_NULL) base = NULL;
  if (!base && over->kind == TALUS_JSON_OBJECT) base = default_of(m->pack, type);
  if (m->enters_programs && type->kind >= TALUS_TYPE_EXPRESSION) type = &talus_any_type;
  while (type && type->kind == TALUS_TYPE_UNION) {
    const talus_type *was = base ? talus_union_choose(type, base) : NULL;
    const talus_type *is = talus_union_choose(type, over);
    type = is ? is : was;
    if (type != was) base = NULL;
  }
  if (type && is_edit(m->pack, type, base, over)) {
    const talus_type *of = type->kind == TALUS_TYPE_EFFECTS ? &whole_type : type->of;
    edit_list(m, container, of ? of : &talus_any_type,
              base && base->kind == TALUS_JSON_LIST ? base : NULL, over);
  } else if (type && has_members(type, over)) {
    merge_members(m, container, type, base && base->kind == TALUS_JSON_OBJECT ? base : NULL, over);
  } else {
    copy(m, container, over);
  }
}

static const talus_json *keep(merger *m) {
  const size_t node_bytes = m->nodes.count * sizeof *m->nodes.items;
  const size_t origin_bytes = m->origins.count * sizeof *m->origins.items;
  if (m->pack->faults.is_halted) return NULL;
  talus_json *nodes = talus_arena_allocate(&m->pack->arena, node_bytes + origin_bytes);
  if (!talus_faults_require(&m->pack->faults, nodes) || !nodes) return NULL;
  memcpy(nodes, m->nodes.items, node_bytes);
  nodes->note = memcpy(nodes + m->nodes.count, (const void *)m->origins.items, origin_bytes);
  return nodes + 1;
}

// With nothing to change, an object where a list belongs is a mistake, and a null stays a null.
static void copy_entry(merger *m, const talus_type *record, const talus_json *entry) {
  const uint32_t number = add(m, 0, entry);
  if (!number) return;
  TALUS_JSON_EACH (member, entry) {
    if (talus_entry_directive(m->pack->dialect, record, member->key) == TALUS_WORD_COUNT)
      copy(m, number, member);
  }
  close_container(m, number);
}

const talus_json *talus_merge_entry(talus_pack *pack, const talus_type *record,
                                    const talus_json *base, const talus_json *over) {
  talus_heap *heap = pack->arena.heap;
  merger m = {.pack = pack,
              .enters_programs = pack->files.items[talus_json_document(over)->rank].changes_values};
  const talus_json *merged = NULL;
  const bool ok =
      talus_vector_reserve(heap, &m.nodes, 1) && talus_vector_reserve(heap, &m.origins, 1);
  if (talus_faults_require(&pack->faults, ok) && ok) {
    m.nodes.items[m.nodes.count++] = (talus_json){.kind = TALUS_JSON_DERIVED};
    m.origins.items[m.origins.count++] = over;
    if (base) {
      merge_members(&m, 0, record, base, over);
    } else {
      copy_entry(&m, record, over);
    }
    merged = keep(&m);
  }
  talus_vector_free(heap, &m.nodes);
  talus_vector_free(heap, &m.origins);
  return merged;
}

typedef struct {
  talus_hint names;
  size_t count;
} dropped_fields;

// A field that the later entry sets to null is not listed, since the mod dropped it on purpose.
static void find_dropped(talus_pack *pack, const talus_type *type, const talus_json *before,
                         const talus_json *after, const char *prefix, dropped_fields *dropped) {
  enum { MOST_NAMED = 6 };
  TALUS_JSON_EACH (member, before) {
    if (member->kind == TALUS_JSON_NULL || (talus_json_is_container(member) && !member->count))
      continue;
    const talus_json *kept = find_member(pack, after, member->key);
    const talus_type *own = member_type(type, member->key);
    const talus_excerpt key = talus_excerpt_of(member->key->bytes, member->key->length);
    if (!kept && ++dropped->count <= MOST_NAMED + 1) {
      dropped->names = dropped->count > MOST_NAMED
                           ? talus_hint_of("%s and more", dropped->names.text)
                           : talus_hint_of("%s%s%s%s", dropped->names.text,
                                           dropped->count > 1 ? ", " : "", prefix, key.text);
    } else if (kept && member->kind == TALUS_JSON_OBJECT && has_members(own, kept)) {
      find_dropped(pack, own, member, kept, talus_hint_of("%s%s.", prefix, key.text).text, dropped);
    }
  }
}

void talus_warn_of_dropped_fields(talus_pack *pack, const talus_section *section,
                                  const talus_json *before, const talus_json *after,
                                  const talus_json *id) {
  dropped_fields dropped = {0};
  find_dropped(pack, &section->type, before, after, "", &dropped);
  if (!dropped.count) return;
  talus_faults_add(
      &pack->faults,
      talus_as_warning(talus_with_code(TALUS_FAULT_DROPPED_FIELDS, talus_at_value(id))),
      "to keep them, add \"patch\": true; if this is meant, add \"patch\": false",
      "this replaces the %s %s whole, and so drops its %s", section->noun->bytes,
      talus_json_quote(id).text, dropped.names.text);
}
