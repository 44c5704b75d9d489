#include <math.h>

#include "world/space.h"

// Which of the living entities a `select` looks at: those of one side, or those of any other.
typedef struct {
  const talus_string *side;
  bool wants_side;
  talus_table *actor; // Or NULL.
} filter;

// No entity is of this side, so by it a filter passes all or none.
static const talus_string NO_SIDE;

TALUS_COLD static void report_no_actor(talus_world_context *ctx, const talus_form *form) {
  talus_dsl_set_error(&ctx->ev, form->source, "select \"all\", with a \"side\" beside it",
                      "there is no \"actor\" here to have %s",
                      form->operands[TALUS_SELECT_GROUP].constant.string->bytes);
}

// Tells a running selector what is_candidate has read. That is apart, so that the loops which call
// it need not ask at each read.
TALUS_COLD static void note_candidate(talus_world_context *ctx, talus_key id) {
  talus_table *entity = talus_world_entity(ctx, talus_key_value(id));
  if (talus_world_is_alive(ctx, entity)) (void)talus_world_get(ctx, entity, TALUS_TERM_SIDE);
}

TALUS_INLINE bool is_candidate(talus_string *const *terms, filter f, const talus_table *entity) {
  const talus_string *side = talus_string_in(talus_table_at_usual(entity, terms[TALUS_TERM_SIDE]));
  return (side == f.side) == f.wants_side &&
         talus_table_at_usual(entity, terms[TALUS_TERM_ALIVE]).kind == TALUS_TRUE;
}

// This and find_anywhere add the ids of the candidates to the scratch's fields, in order.
TALUS_NOINLINE static bool find_in_area(talus_world_context *ctx, const talus_form *form,
                                        filter f) {
  talus_scratch *scratch = ctx->ev.scratch;
  const size_t first = scratch->fields.count;
  const bool ok = talus_dsl_enter_levels(&ctx->ev, TALUS_LEVELS_OF_A_QUERY, form->source) &&
                  talus_world_select_area(ctx, form, f.actor);
  talus_dsl_leave_levels(&ctx->ev, TALUS_LEVELS_OF_A_QUERY);
  const size_t end = scratch->fields.count;
  ctx->ev.budget->steps += end - first;
  scratch->fields.count = first;
  for (size_t i = first; i < end; i++) {
    const talus_value id = scratch->fields.items[i];
    if (ctx->ev.reads) note_candidate(ctx, talus_string_key(id.string));
    if (is_candidate(ctx->terms, f, talus_table_at_usual(ctx->world->entities, id.string).table))
      scratch->fields.items[scratch->fields.count++] = id;
  }
  return ok;
}

TALUS_NOINLINE static bool is_elsewhere(talus_world_context *ctx, talus_key map,
                                        talus_table *entity) {
  return talus_are_apart(map, talus_world_map_of(ctx, entity));
}

TALUS_INLINE talus_key map_of(talus_world_context *ctx, filter f) {
  return f.actor ? talus_world_map_of(ctx, f.actor) : TALUS_NO_KEY;
}

// Those on any other map are left out. The entry may be a cleared one.
TALUS_INLINE bool is_candidate_on(talus_world_context *ctx, filter f, talus_key map,
                                  const talus_entry *entry) {
  return entry->value.kind && is_candidate(ctx->terms, f, entry->value.table) &&
         !(map && is_elsewhere(ctx, map, entry->value.table));
}

TALUS_INLINE bool find_anywhere(talus_world_context *ctx, filter f, bool wants_one) {
  talus_scratch *scratch = ctx->ev.scratch;
  talus_table *entities = ctx->world->entities;
  if (!entities->count) return true;
  if (!talus_vector_reserve(ctx->ev.heap, &scratch->fields, wants_one ? 1 : entities->count))
    return false;
  talus_table_settle(ctx->ev.heap, entities);
  const talus_key map = map_of(ctx, f);
  talus_value *next = scratch->fields.items + scratch->fields.count;
  const talus_entry *entry = entities->entries, *end = entry + entities->used;
  uint64_t steps = 0;
  for (; entry < end; entry++) {
    steps += entry->value.kind != TALUS_NIL;
    if (!is_candidate_on(ctx, f, map, entry)) continue;
    *next++ = talus_string_value(talus_key_string(entry->key));
    if (wants_one) end = entry + 1;
  }
  for (entry = entities->entries; ctx->ev.reads && entry < end; entry++)
    note_candidate(ctx, entry->key);
  scratch->fields.count = (size_t)(next - scratch->fields.items);
  ctx->ev.budget->steps += steps;
  return true;
}

TALUS_INLINE bool make_filter(talus_world_context *ctx, const talus_query *query,
                              talus_string *actor, const talus_string *side, filter *f) {
  talus_table *entities = ctx->world->entities;
  *f = (filter){.side = side ? side : &NO_SIDE, .wants_side = side};
  if (actor) f->actor = talus_world_recalled_entity(ctx, talus_string_value(actor));
  talus_dsl_read_keys(&ctx->ev, &entities->node);
  if (query->group == TALUS_ALL_SIDES) return true;
  const talus_string *own = talus_string_in(talus_world_get(ctx, f->actor, TALUS_TERM_SIDE));
  if (!own) {
    report_no_actor(ctx, query->form);
    return false;
  }
  const bool wants_allies = query->group == TALUS_ALLIES;
  if (!side) {
    f->side = own;
    f->wants_side = wants_allies;
  } else if ((side == own) != wants_allies) {
    f->side = &NO_SIDE;
  }
  return true;
}

TALUS_INLINE bool gather_candidates(talus_world_context *ctx, const talus_query *query,
                                    talus_string *actor, const talus_string *side) {
  filter f;
  return make_filter(ctx, query, actor, side, &f) &&
         (query->has_area ? find_in_area(ctx, query->form, f)
                          : find_anywhere(ctx, f, query->takes_first && !query->evaluates_each));
}

// A fight asks after every blow whether each side is standing, and whoever was last time mostly
// still is. So among a few the search starts there. Its cost in steps must not depend on where that
// is, so among more it starts from the first, and pays for those that it passes.
TALUS_NOINLINE static bool has_candidates(talus_world_context *ctx, talus_query *query,
                                          talus_string *actor, const talus_string *side,
                                          talus_value *value) {
  enum { FEW = 32, ENTITIES_IN_A_STEP = 8 };
  talus_table *entities = ctx->world->entities;
  filter f;
  if (!make_filter(ctx, query, actor, side, &f)) return false;
  talus_table_settle(ctx->ev.heap, entities);
  const talus_key map = map_of(ctx, f);
  const bool are_few = entities->count <= FEW;
  uint32_t at = are_few ? query->witness : 0, passed = 0, left = entities->used;
  for (; left; left--, at++) {
    if (at >= entities->used) at = 0;
    const talus_entry *entry = &entities->entries[at];
    if (ctx->ev.reads) note_candidate(ctx, entry->key);
    if (is_candidate_on(ctx, f, map, entry)) break;
    passed += entry->value.kind != TALUS_NIL;
  }
  query->witness = at;
  *value = talus_boolean(left);
  return are_few || talus_budget_step(ctx->ev.budget, passed / ENTITIES_IN_A_STEP);
}

// Of the candidate that is bound. More is better.
static bool evaluate_measure(talus_evaluation *ev, const talus_form *form, double *merit) {
  const talus_form *measure = talus_measure_of(form);
  talus_value size = talus_number(0);
  if (measure->code && !talus_dsl_evaluate(ev, measure, &size)) return false;
  *merit = form->operands[TALUS_SELECT_GREATEST].code ? size.number : -size.number;
  const talus_type *field = &form->effect->record.fields[measure - form->operands];
  return size.kind == TALUS_NUMBER ||
         talus_dsl_fail(ev, measure->source, talus_type_advice(field, size).text,
                        "\"%s\" needs a number, not %s", field->name->bytes,
                        talus_json_quote_value(size).text);
}

// Of the ids from `first` on in the scratch's fields, keeps those that pass and measure the best.
TALUS_NOINLINE static bool keep_best(talus_world_context *ctx, const talus_query *query,
                                     size_t first) {
  talus_evaluation *ev = &ctx->ev;
  const talus_form *form = query->form;
  const talus_form *parts = form->operands, *as = &parts[TALUS_SELECT_AS];
  talus_binding candidate = {ev->scope.innermost,
                             as->code ? as->constant.string : talus_term_text(ctx, TALUS_TERM_IT),
                             {.role = TALUS_ROLE_ENTITY}};
  ev->scope.innermost = &candidate;
  size_t kept = first;
  double best = 0, merit;
  bool holds, ok = talus_dsl_enter_levels(ev, TALUS_LEVELS_OF_A_QUERY, form->source);
  for (size_t i = first, end = ev->scratch->fields.count; ok && i < end; i++) {
    candidate.cursor.value = ev->scratch->fields.items[i];
    ok = talus_budget_step(ev->budget, 0) &&
         talus_dsl_holds(ev, &parts[TALUS_SELECT_WHERE], &holds) &&
         (!holds || evaluate_measure(ev, form, &merit));
    if (!ok || !holds) continue;
    const int order = kept == first ? 1 : talus_compare_numbers(merit, best);
    if (order > 0) {
      best = merit;
      kept = first;
    }
    if (order >= 0) ev->scratch->fields.items[kept++] = candidate.cursor.value;
    if (query->takes_first) break;
  }
  talus_dsl_leave_levels(ev, TALUS_LEVELS_OF_A_QUERY);
  ev->scope.innermost = candidate.outer;
  ev->scratch->fields.count = kept;
  return ok;
}

TALUS_NOINLINE static bool list_selection(talus_evaluation *ev, size_t first, talus_value *value) {
  const uint32_t count = (uint32_t)(ev->scratch->fields.count - first);
  talus_table *list = talus_scratch_table_for(ev, count);
  bool ok = list;
  for (uint32_t i = 0; ok && i < count; i++)
    ok = talus_scratch_add(ev, list, talus_whole_key(i + 1), ev->scratch->fields.items[first + i]);
  *value = talus_table_value(list);
  return ok;
}

static bool finish_selection(talus_evaluation *ev, const talus_query *query, size_t first,
                             talus_value *value) {
  if (!query->gives_one) return list_selection(ev, first, value);
  const uint32_t count = (uint32_t)(ev->scratch->fields.count - first);
  uint32_t position = 0;
  if (query->is_random && !talus_dsl_pick(ev, count, &position)) return false;
  *value =
      count ? talus_string_value(ev->scratch->fields.items[first + position].string) : talus_null();
  return true;
}

TALUS_NOINLINE static bool select_entities(talus_world_context *ctx, const talus_query *query,
                                           talus_string *actor, const talus_string *side,
                                           talus_value *value) {
  const size_t first = ctx->ev.scratch->fields.count;
  const bool ok = gather_candidates(ctx, query, actor, side) &&
                  (!query->evaluates_each || keep_best(ctx, query, first)) &&
                  talus_budget_step(ctx->ev.budget, 0) &&
                  finish_selection(&ctx->ev, query, first, value);
  ctx->ev.scratch->fields.count = first;
  return ok;
}

bool talus_world_query(talus_evaluation *ev, talus_query *query, talus_string *id,
                       const talus_string *side, talus_value *value) {
  talus_world_context *ctx = (talus_world_context *)ev;
  if (!ctx->world) return talus_world_refuse_absence(ev, query->form);
  return query->is_sum    ? talus_world_sum_over(ctx, query, id, value)
         : query->is_test ? has_candidates(ctx, query, id, side, value)
                          : select_entities(ctx, query, id, side, value);
}

bool talus_world_refuse_absence(talus_evaluation *ev, const talus_form *form) {
  return talus_dsl_fail(ev, form->source, "evaluate it in a thunk, or pass a store's state",
                        "there is no world here to look in");
}

const talus_program *talus_world_formula(talus_evaluation *ev, const talus_string *id) {
  const talus_world *world = ((talus_world_context *)ev)->world;
  return world ? talus_pack_formula(world->pack, id) : NULL;
}
