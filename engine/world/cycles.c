// Finding stats whose formulas read each other.
#include "world/rulebook.h"

// The three kinds of stat, which are numbered one after another.
static const struct {
  talus_name member;
  talus_world_section section;
  talus_term field;
} kinds[] = {
    {TALUS_NAME_MOD, TALUS_ATTRIBUTES, TALUS_TERM_MODIFIER},
    {TALUS_NAME_MAX, TALUS_RESOURCES, TALUS_TERM_MAX},
    {TALUS_NAME_DERIVED, TALUS_DERIVED_STATS, TALUS_TERM_FORMULA},
};

enum { MOD, MAX, DERIVED, KIND_COUNT };

typedef enum { UNSEEN, ON_THE_WAY, DONE } progress;

// Both refer to their own kind by position plus one, and 0 is none.
typedef struct {
  size_t to, next;
  const talus_form *reading;
} edge;

typedef struct {
  size_t first_edge, came_from;
  const talus_string *id;
  int kind;
  progress progress;
} stat;

typedef struct {
  talus_pack *pack;
  const talus_rulebook *book;
  size_t first[KIND_COUNT];
  TALUS_VECTOR(stat) stats;
  TALUS_VECTOR(edge) edges;
} graph;

static size_t stat_named(const graph *g, int kind, const talus_string *id) {
  talus_value number = talus_table_field(g->book->sections[kinds[kind].section]->numbers, id);
  return number.kind ? g->first[kind] + (size_t)number.number + 1 : 0;
}

static stat *stat_at(const graph *g, size_t number) {
  return &g->stats.items[number - 1];
}

static size_t stat_read_by(const graph *g, const talus_path *path) {
  talus_name root = path->steps[0].name;
  uint32_t member = root == TALUS_NAME_ACTOR ? 1 : root == TALUS_NAME_PARTY ? 2 : path->count;
  for (int kind = 0; member + 1 < path->count && kind < KIND_COUNT; kind++) {
    if (path->steps[member].name == kinds[kind].member)
      return stat_named(g, kind, path->steps[member + 1].text);
  }
  return 0;
}

static void add_readings(graph *g, size_t from, const talus_form *form) {
  bool reads = (form->code == TALUS_FORM_REF || form->code == TALUS_FORM_EXISTS) && form->path;
  size_t to = reads ? stat_read_by(g, form->path) : 0;
  if (to && talus_faults_require(&g->pack->faults,
                                 talus_vector_reserve(g->pack->arena.heap, &g->edges, 1))) {
    g->edges.items[g->edges.count++] = (edge){to, stat_at(g, from)->first_edge, form};
    stat_at(g, from)->first_edge = g->edges.count;
  }
  for (uint32_t i = 0; i < form->count; i++) add_readings(g, from, &form->operands[i]);
}

static void add_formula(graph *g, size_t from, const talus_json *node) {
  if (from && node && node->note) add_readings(g, from, &((const talus_program *)node->note)->body);
}

static void add_modifiers(graph *g, talus_world_section section) {
  const talus_pack_section *contents = g->book->sections[section];
  for (size_t i = 0; i < contents->entries.count; i++) {
    const talus_json *entry = contents->entries.items[i].node;
    TALUS_JSON_EACH (amount, talus_json_field(entry, g->book->terms[TALUS_TERM_MODIFIERS]))
      add_formula(g, stat_named(g, DERIVED, amount->key), amount);
  }
}

static bool build(graph *g) {
  for (int kind = 0; kind < KIND_COUNT; kind++) {
    const talus_pack_section *contents = g->book->sections[kinds[kind].section];
    g->first[kind] = g->stats.count;
    if (!talus_vector_reserve(g->pack->arena.heap, &g->stats, contents->entries.count))
      return false;
    for (size_t i = 0; i < contents->entries.count; i++)
      g->stats.items[g->stats.count++] = (stat){.id = contents->entries.items[i].id, .kind = kind};
  }
  for (size_t number = 1; number <= g->stats.count; number++) {
    int kind = stat_at(g, number)->kind;
    const talus_json *entry =
        talus_section_find(g->book->sections[kinds[kind].section], stat_at(g, number)->id);
    add_formula(g, number, talus_json_field(entry, g->book->terms[kinds[kind].field]));
  }
  add_modifiers(g, TALUS_CONDITIONS);
  add_modifiers(g, TALUS_ITEMS);
  return true;
}

static talus_hint name_of(const stat *s) {
  return talus_hint_of("%s.%s", talus_names[kinds[s->kind].member],
                       talus_excerpt_of(s->id->bytes, s->id->length).text);
}

static void add_fault(graph *g, size_t last, const edge *closing) {
  enum { MOST_SHOWN = 6 };
  talus_hint way = name_of(stat_at(g, closing->to));
  size_t at = last;
  for (int shown = 0; at != closing->to && shown < MOST_SHOWN; shown++) {
    way = talus_hint_of("%s > %s", name_of(stat_at(g, at)).text, way.text);
    at = stat_at(g, at)->came_from;
  }
  talus_faults_add(&g->pack->faults, talus_at_value(closing->reading->source),
                   "a stat can't be worked out from itself", "formulas form a cycle: %s > %s%s",
                   name_of(stat_at(g, closing->to)).text, at == closing->to ? "" : "... > ",
                   way.text);
}

// Depth first, with no recursion, since a chain can be as long as the pack.
static void search_from(graph *g, size_t at) {
  while (at) {
    stat *here = stat_at(g, at);
    here->progress = here->first_edge ? ON_THE_WAY : DONE;
    if (!here->first_edge) {
      at = here->came_from;
      continue;
    }
    const edge *e = &g->edges.items[here->first_edge - 1];
    here->first_edge = e->next;
    if (stat_at(g, e->to)->progress == ON_THE_WAY) add_fault(g, at, e);
    if (stat_at(g, e->to)->progress != UNSEEN) continue;
    stat_at(g, e->to)->came_from = at;
    at = e->to;
  }
}

void talus_find_cycles(talus_pack *pack, const talus_rulebook *book) {
  graph g = {.pack = pack, .book = book};
  bool ok = talus_faults_require(&pack->faults, build(&g));
  for (size_t number = 1; ok && number <= g.stats.count; number++) {
    if (stat_at(&g, number)->progress == UNSEEN) search_from(&g, number);
  }
  talus_vector_free(pack->arena.heap, &g.stats);
  talus_vector_free(pack->arena.heap, &g.edges);
}
