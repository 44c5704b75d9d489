#include <math.h>

#include "world/space.h"

// Which of the living entities a `select` looks at.
typedef struct {
  const talus_string *side;     // Or NULL.
  const talus_string *own_side; // The actor's; or NULL, to select from all.
  bool wants_allies;
  talus_key map; // Those on any other are left out; or TALUS_NO_KEY.
} filter;

static bool find_own_side(talus_world_context *ctx, const talus_form *form, talus_table *actor,
                          filter *f) {
  const talus_string *group = form->operands[TALUS_SELECT_GROUP].constant.string;
  if (group == talus_term_text(ctx, TALUS_TERM_ALL)) return true;
  f->own_side = talus_string_in(talus_world_get(ctx, actor, TALUS_TERM_SIDE));
  f->wants_allies = group == talus_term_text(ctx, TALUS_TERM_ALLIES);
  return f->own_side ||
         talus_dsl_fail(&ctx->ev, form->source, "select \"all\", with a \"side\" beside it",
                        "there is no \"actor\" here to have %s", group->bytes);
}

TALUS_COLD static void note_candidate(talus_world_context *ctx, const talus_entry *entity) {
  talus_dsl_note(&ctx->ev, ctx->world->entities, entity->key);
  if (talus_world_is_alive(ctx, entity->value.table))
    (void)talus_world_get(ctx, entity->value.table, TALUS_TERM_SIDE);
}

TALUS_INLINE bool is_candidate(talus_world_context *ctx, filter f, const talus_entry *entry) {
  if (ctx->ev.reads) note_candidate(ctx, entry);
  talus_table *entity = entry->value.table;
  const talus_string *side =
      talus_string_in(talus_table_at(entity, talus_term_text(ctx, TALUS_TERM_SIDE)));
  return (!f.side || side == f.side) && (!f.own_side || (side == f.own_side) == f.wants_allies) &&
         talus_table_at(entity, talus_term_text(ctx, TALUS_TERM_ALIVE)).kind == TALUS_TRUE &&
         !(f.map && talus_are_apart(f.map, talus_world_map_of(ctx, entity)));
}

// The ids from `first` on in the scratch's fields are those in an area. Keeps the candidates.
static void filter_nearby(talus_world_context *ctx, filter f, size_t first) {
  talus_scratch *scratch = ctx->ev.scratch;
  const size_t end = scratch->fields.count;
  ctx->ev.budget->steps += end - first;
  scratch->fields.count = first;
  for (size_t i = first; i < end; i++) {
    const talus_value id = scratch->fields.items[i];
    if (is_candidate(ctx, f, talus_table_find(ctx->world->entities, talus_string_key(id.string))))
      scratch->fields.items[scratch->fields.count++] = id;
  }
}

// Adds the ids of the candidates to the scratch's fields, in order.
TALUS_NOINLINE static bool find_candidates(talus_world_context *ctx, filter f, bool wants_one) {
  talus_scratch *scratch = ctx->ev.scratch;
  talus_table *entities = ctx->world->entities;
  if (!entities->count) return true;
  if (!talus_vector_reserve(ctx->ev.heap, &scratch->fields, wants_one ? 1 : entities->count))
    return false;
  talus_table_settle(ctx->ev.heap, entities);
  talus_value *next = scratch->fields.items + scratch->fields.count;
  uint64_t steps = 0;
  for (const talus_entry *entry = entities->entries, *end = entry + entities->used; entry < end;
       entry++) {
    if (!entry->value.kind) continue;
    steps++;
    if (!is_candidate(ctx, f, entry)) continue;
    *next++ = talus_string_value(talus_key_string(entry->key));
    if (wants_one) break;
  }
  scratch->fields.count = (size_t)(next - scratch->fields.items);
  ctx->ev.budget->steps += steps;
  return true;
}

// The form of `least` or `greatest`, which may be ABSENT.
static const talus_form *measure_of(const talus_form *parts) {
  return &parts[parts[TALUS_SELECT_GREATEST].code ? TALUS_SELECT_GREATEST : TALUS_SELECT_LEAST];
}

static bool is_random(const talus_form *parts) {
  return parts[TALUS_SELECT_RANDOM].constant.kind == TALUS_TRUE;
}

// If all measure the same, the first that passes is the answer.
static bool takes_first(const talus_form *parts) {
  const talus_form *measure = measure_of(parts);
  return measure->code == TALUS_FORM_CONSTANT && measure->constant.kind == TALUS_NUMBER &&
         !is_random(parts);
}

static bool gather_candidates(talus_world_context *ctx, const talus_form *form) {
  const talus_form *parts = form->operands;
  const size_t first = ctx->ev.scratch->fields.count;
  talus_table *actor = talus_table_in(
      talus_world_part_of(ctx, ctx->world->entities, talus_whole_key(TALUS_TERM_ENTITIES),
                          talus_dsl_bound(&ctx->ev, talus_term_text(ctx, TALUS_TERM_ACTOR))));
  filter f = {0};
  talus_value side = parts[TALUS_SELECT_SIDE].constant;
  if (!find_own_side(ctx, form, actor, &f) ||
      (!talus_is_constant(&parts[TALUS_SELECT_SIDE]) &&
       !talus_dsl_evaluate_field(&ctx->ev, form, TALUS_SELECT_SIDE, &side)))
    return false;
  f.side = talus_string_in(side);
  talus_dsl_read_keys(&ctx->ev, &ctx->world->entities->node);
  if (parts[TALUS_SELECT_WITHIN].code || parts[TALUS_SELECT_IN_SIGHT].constant.kind == TALUS_TRUE) {
    if (!talus_world_select_area(ctx, form, actor)) return false;
    filter_nearby(ctx, f, first);
    return true;
  }
  f.map = actor ? talus_world_map_of(ctx, actor) : TALUS_NO_KEY;
  return find_candidates(ctx, f, takes_first(parts) && !parts[TALUS_SELECT_WHERE].code);
}

// Of the candidate that is bound. More is better.
static bool evaluate_measure(talus_evaluation *ev, const talus_form *form, double *merit) {
  const talus_form *measure = measure_of(form->operands);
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
TALUS_NOINLINE static bool keep_best(talus_world_context *ctx, const talus_form *form,
                                     size_t first) {
  talus_evaluation *ev = &ctx->ev;
  const talus_form *parts = form->operands, *as = &parts[TALUS_SELECT_AS];
  talus_binding candidate = {ev->scope.innermost,
                             as->code ? as->constant.string : talus_term_text(ctx, TALUS_TERM_IT),
                             {.role = TALUS_ROLE_ENTITY}};
  ev->scope.innermost = &candidate;
  size_t kept = first;
  double best = 0, merit;
  bool ok = true, holds;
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
    if (takes_first(parts)) break;
  }
  ev->scope.innermost = candidate.outer;
  ev->scratch->fields.count = kept;
  return ok;
}

static bool finish_selection(talus_evaluation *ev, const talus_form *form, size_t first,
                             talus_value *value) {
  const uint32_t count = (uint32_t)(ev->scratch->fields.count - first);
  if (form->sort == TALUS_SORT_ID) {
    uint32_t position = 0;
    if (is_random(form->operands) && !talus_dsl_pick(ev, count, &position)) return false;
    *value = count ? talus_string_value(ev->scratch->fields.items[first + position].string)
                   : talus_null();
    return true;
  }
  talus_table *list = talus_scratch_table(ev);
  bool ok = list && talus_table_reserve(ev->heap, list, count);
  for (uint32_t i = 0; ok && i < count; i++)
    ok = talus_scratch_add(ev, list, talus_whole_key(i + 1), ev->scratch->fields.items[first + i]);
  *value = talus_table_value(list);
  return ok;
}

static bool select_entities(talus_world_context *ctx, const talus_form *form, talus_value *value) {
  const talus_form *parts = form->operands;
  const size_t first = ctx->ev.scratch->fields.count;
  const bool evaluates_each =
      parts[TALUS_SELECT_WHERE].code || (measure_of(parts)->code && !takes_first(parts));
  const bool ok =
      gather_candidates(ctx, form) && (!evaluates_each || keep_best(ctx, form, first)) &&
      talus_budget_step(ctx->ev.budget, 0) && finish_selection(&ctx->ev, form, first, value);
  ctx->ev.scratch->fields.count = first;
  return ok;
}

typedef struct {
  const talus_form *form;
  double total;
} summing;

// The members of the map are in key order. NULL if it has none for the id.
static const talus_form *member_for(const talus_form *map, const talus_string *id) {
  // Comparing addresses is much quicker than comparing texts.
  for (uint32_t i = 0; map->count <= TALUS_LARGEST_UNINDEXED; i++) {
    if (i == map->count) return NULL;
    if (map->keys[i]->key == id) return &map->operands[i];
  }
  for (uint32_t low = 0, high = map->count; low < high;) {
    const uint32_t middle = (low + high) / 2;
    const int order =
        talus_key_compare(talus_string_key(id), talus_string_key(map->keys[middle]->key));
    if (!order) return &map->operands[middle];
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return NULL;
}

static bool add_origin(talus_world_context *ctx, talus_table *entity, const talus_origin *origin,
                       void *state) {
  summing *sum = state;
  const talus_form *term =
      member_for(&sum->form->operands[TALUS_SUM_FIRST_MAP + origin->section], origin->entry->id);
  if (!term) return true;
  const talus_binding magnitude = talus_bind(
      ctx, ctx->ev.scope.innermost, TALUS_TERM_MAGNITUDE,
      origin->section == TALUS_CONDITIONS
          ? talus_number(talus_world_magnitude(ctx, entity, talus_string_value(origin->entry->id)))
          : talus_nil());
  talus_value amount;
  ctx->ev.scope.innermost = &magnitude;
  const bool ok = talus_dsl_evaluate(&ctx->ev, term, &amount);
  ctx->ev.scope.innermost = magnitude.outer;
  if (!ok) return false;
  if (amount.kind != TALUS_NUMBER || !talus_is_storable(amount.number)) {
    return talus_dsl_fail(&ctx->ev, term->source, "",
                          "\"sumOver\" needs numbers up to 2^53, not %s",
                          talus_json_quote_value(amount).text);
  }
  sum->total = talus_snap(sum->total + amount.number, fabs(sum->total) + fabs(amount.number));
  return true;
}

static bool sum_over_origins(talus_world_context *ctx, const talus_form *form, talus_value *value) {
  talus_origins kinds = 0;
  for (int i = 0; i < TALUS_ORIGIN_COUNT; i++)
    kinds |= (unsigned)(form->operands[TALUS_SUM_FIRST_MAP + i].count > 0) << i;
  summing sum = {form, 0};
  talus_value id;
  const bool ok = talus_dsl_evaluate_field(&ctx->ev, form, TALUS_SUM_ENTITY, &id) &&
                  talus_world_visit_origins(ctx, id, kinds, add_origin, &sum);
  *value = talus_number(sum.total);
  return ok;
}

bool talus_world_query(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  // One of these takes as much of the stack as so many levels of forms do.
  enum { LEVELS_OF_A_QUERY = 2 };
  talus_world_context *ctx = (talus_world_context *)ev;
  if (!ctx->world) {
    return talus_dsl_fail(ev, form->source, "evaluate it in a thunk, or pass a store's state",
                          "there is no world here to look in");
  }
  const bool ok = talus_dsl_enter_levels(ev, LEVELS_OF_A_QUERY, form->source) &&
                  (form->code == TALUS_FORM_SELECT     ? select_entities
                   : form->code == TALUS_FORM_SUM_OVER ? sum_over_origins
                                                       : talus_world_measure)(ctx, form, value);
  talus_dsl_leave_levels(ev, LEVELS_OF_A_QUERY);
  return ok;
}

const talus_program *talus_world_formula(talus_evaluation *ev, const talus_string *id) {
  const talus_world *world = ((talus_world_context *)ev)->world;
  return world ? talus_pack_formula(world->pack, id) : NULL;
}
