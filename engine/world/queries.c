#include <math.h>

#include "world/space.h"

// One `select`, as it goes through the entities.
typedef struct {
  const talus_form *parts;
  const talus_string *alive_key, *side_key;
  const talus_string *own_side; // The actor's; or NULL, to select from all.
  bool wants_allies;
  const talus_string *side;  // Or NULL.
  talus_key map;             // Those on any other are left out; or TALUS_NO_KEY.
  const talus_form *measure; // Of `least` or `greatest`; or NULL.
  int direction;             // 1 if more is better.
  double best;
  talus_binding candidate;
  size_t first; // Where those that it has found start, among the scratch's fields.
  // With an area, those in it come before that, and this is the next of them; otherwise SIZE_MAX.
  size_t next_nearby;
} selection;

static bool find_own_side(talus_world_context *ctx, const talus_form *form, talus_table *actor,
                          selection *s) {
  const talus_string *group = form->operands[TALUS_SELECT_GROUP].constant.string;
  s->own_side = talus_string_in(talus_world_get(ctx, actor, TALUS_TERM_SIDE));
  s->wants_allies = group == talus_term_text(ctx, TALUS_TERM_ALLIES);
  return s->own_side ||
         talus_dsl_fail(&ctx->ev, form->source, "select \"all\", with a \"side\" beside it",
                        "there is no \"actor\" here to have %s", group->bytes);
}

static bool has_area(const talus_form *parts) {
  return parts[TALUS_SELECT_WITHIN].code ||
         parts[TALUS_SELECT_IN_SIGHT].constant.kind == TALUS_TRUE;
}

static bool start_selection(talus_world_context *ctx, const talus_form *form, selection *s) {
  const talus_form *parts = form->operands, *as = &parts[TALUS_SELECT_AS];
  s->parts = parts;
  s->alive_key = talus_term_text(ctx, TALUS_TERM_ALIVE);
  s->side_key = talus_term_text(ctx, TALUS_TERM_SIDE);
  s->own_side = NULL;
  s->wants_allies = false;
  s->direction = parts[TALUS_SELECT_GREATEST].code ? 1 : -1;
  s->measure = &parts[s->direction > 0 ? TALUS_SELECT_GREATEST : TALUS_SELECT_LEAST];
  if (!s->measure->code) s->measure = NULL;
  s->best = 0;
  s->candidate.outer = ctx->ev.scope.innermost;
  s->candidate.name = as->code ? as->constant.string : talus_term_text(ctx, TALUS_TERM_IT);
  s->candidate.cursor.role = TALUS_ROLE_ENTITY;
  talus_table *actor = talus_table_in(
      talus_world_part_of(ctx, ctx->world->entities, talus_whole_key(TALUS_TERM_ENTITIES),
                          talus_dsl_bound(&ctx->ev, talus_term_text(ctx, TALUS_TERM_ACTOR))));
  s->map = has_area(parts) ? TALUS_NO_KEY : talus_world_map_of(ctx, actor);
  s->next_nearby = has_area(parts) ? ctx->ev.scratch->fields.count : SIZE_MAX;
  talus_value side = parts[TALUS_SELECT_SIDE].constant;
  const bool ok =
      (parts[TALUS_SELECT_GROUP].constant.string == talus_term_text(ctx, TALUS_TERM_ALL) ||
       find_own_side(ctx, form, actor, s)) &&
      (parts[TALUS_SELECT_SIDE].code <= TALUS_FORM_CONSTANT ||
       talus_dsl_evaluate_field(&ctx->ev, form, TALUS_SELECT_SIDE, &side)) &&
      (!has_area(parts) || talus_world_select_area(ctx, form, actor));
  s->first = ctx->ev.scratch->fields.count;
  s->side = ok ? talus_string_in(side) : NULL;
  return ok;
}

// Keeps it if it passes, and is as good as the best so far.
static bool consider(talus_evaluation *ev, const talus_form *form, selection *s) {
  talus_scratch *scratch = ev->scratch;
  bool holds = true;
  if (s->parts[TALUS_SELECT_WHERE].code &&
      !talus_dsl_holds(ev, &s->parts[TALUS_SELECT_WHERE], &holds))
    return false;
  if (holds && s->measure) {
    talus_value size;
    if (!talus_dsl_evaluate(ev, s->measure, &size)) return false;
    if (size.kind != TALUS_NUMBER) {
      const talus_type *field = &form->effect->record.fields[s->measure - s->parts];
      return talus_dsl_fail(ev, s->measure->source, talus_type_advice(field, size).text,
                            "\"%s\" needs a number, not %s", field->name->bytes,
                            talus_json_quote_value(size).text);
    }
    const int order = scratch->fields.count == s->first
                          ? 1
                          : s->direction * talus_compare_numbers(size.number, s->best);
    if (order > 0) {
      s->best = size.number;
      scratch->fields.count = s->first;
    }
    holds = order >= 0;
  }
  if (!holds) return true;
  if (!talus_vector_reserve(ev->heap, &scratch->fields, 1)) return false;
  scratch->fields.items[scratch->fields.count++] = s->candidate.cursor.value;
  return true;
}

static bool finish_selection(talus_evaluation *ev, const talus_form *form, const selection *s,
                             talus_value *value) {
  const uint32_t count = (uint32_t)(ev->scratch->fields.count - s->first);
  if (form->sort == TALUS_SORT_ID) {
    uint32_t position = 0;
    if (s->parts[TALUS_SELECT_RANDOM].constant.kind == TALUS_TRUE &&
        !talus_dsl_pick(ev, count, &position))
      return false;
    *value = count ? ev->scratch->fields.items[s->first + position] : talus_null();
    return true;
  }
  talus_table *list = talus_scratch_table(ev);
  bool ok = list && talus_table_reserve(ev->heap, list, count);
  for (uint32_t i = 0; ok && i < count; i++)
    ok = talus_scratch_put(ev, list, talus_whole_key(i + 1),
                           ev->scratch->fields.items[s->first + i]);
  *value = talus_table_value(list);
  return ok;
}

// The entry after the one at `position`, which had that key. A selection may go through every
// entity many times in a turn, so it steps on by position for as long as nothing has moved.
static inline const talus_entry *next_entity(talus_heap *heap, talus_table *entities, talus_key key,
                                             uint32_t position) {
  const uint32_t next = position + 1;
  if (TALUS_LIKELY(entities->sorted == entities->used && next < entities->used &&
                   (!key || entities->entries[position].key == key) &&
                   entities->entries[next].value.kind))
    return &entities->entries[next];
  return entities->count ? talus_table_next(heap, entities, key) : NULL;
}

TALUS_COLD static void note_candidate(talus_world_context *ctx, talus_key id, talus_table *entity) {
  talus_dsl_note(&ctx->ev, ctx->world->entities, id);
  if (talus_world_is_alive(ctx, entity)) (void)talus_world_get(ctx, entity, TALUS_TERM_SIDE);
}

TALUS_INLINE bool is_candidate(talus_world_context *ctx, const selection *s, talus_key id,
                               talus_table *entity) {
  ctx->ev.budget->steps++;
  if (ctx->ev.reads) note_candidate(ctx, id, entity);
  if (talus_table_at(entity, s->alive_key).kind != TALUS_TRUE) return false;
  const talus_string *side = talus_string_in(talus_table_at(entity, s->side_key));
  return (!s->side || side == s->side) &&
         (!s->own_side || (side == s->own_side) == s->wants_allies) &&
         !(s->map && talus_are_apart(s->map, talus_world_map_of(ctx, entity)));
}

TALUS_NOINLINE static talus_key next_nearby(talus_world_context *ctx, selection *s) {
  while (s->next_nearby < s->first) {
    const talus_string *id = ctx->ev.scratch->fields.items[s->next_nearby++].string;
    if (is_candidate(ctx, s, talus_string_key(id), talus_table_at(ctx->world->entities, id).table))
      return talus_string_key(id);
  }
  return TALUS_NO_KEY;
}

// Finds the next living entity of a side that is wanted. Its key is TALUS_NO_KEY at the end.
TALUS_INLINE talus_key next_candidate(talus_world_context *ctx, selection *s, talus_key key,
                                      uint32_t *position) {
  if (s->next_nearby != SIZE_MAX) return next_nearby(ctx, s);
  talus_table *entities = ctx->world->entities;
  for (const talus_entry *entry; (entry = next_entity(ctx->ev.heap, entities, key, *position));) {
    // Nothing moves while entities are only being tested, so those in order need no looking for.
    const talus_entry *end =
        entities->sorted == entities->used ? entities->entries + entities->used : entry + 1;
    bool is_found;
    do {
      key = entry->key;
      is_found = is_candidate(ctx, s, key, entry->value.table);
    } while (++entry < end && !is_found && entry->value.kind);
    *position = (uint32_t)(entry - 1 - entities->entries);
    if (is_found) return key;
  }
  return TALUS_NO_KEY;
}

static inline bool run_selection(talus_world_context *ctx, const talus_form *form,
                                 talus_value *value) {
  talus_evaluation *ev = &ctx->ev;
  selection s;
  if (!start_selection(ctx, form, &s)) return false;
  talus_dsl_read_keys(ev, &ctx->world->entities->node);
  uint32_t position = UINT32_MAX;
  talus_key id = next_candidate(ctx, &s, TALUS_NO_KEY, &position);
  // If all measure the same, the first that is found is the answer.
  const bool needs_one = s.measure && s.measure->code == TALUS_FORM_CONSTANT &&
                         s.parts[TALUS_SELECT_RANDOM].constant.kind != TALUS_TRUE;
  if (needs_one && s.measure->constant.kind == TALUS_NUMBER && !s.parts[TALUS_SELECT_WHERE].code) {
    *value = id ? talus_key_value(id) : talus_null();
    return talus_budget_step(ev->budget, 0);
  }
  ev->scope.innermost = &s.candidate;
  bool ok = true;
  for (; id; id = next_candidate(ctx, &s, id, &position)) {
    s.candidate.cursor.value = talus_key_value(id);
    ok = talus_budget_step(ev->budget, 0) && consider(ev, form, &s);
    if (!ok || (needs_one && ev->scratch->fields.count > s.first)) break;
  }
  ev->scope.innermost = s.candidate.outer;
  return ok && talus_budget_step(ev->budget, 0) && finish_selection(ev, form, &s, value);
}

static bool select_entities(talus_world_context *ctx, const talus_form *form, talus_value *value) {
  const size_t fields = ctx->ev.scratch->fields.count;
  const bool ok = run_selection(ctx, form, value);
  ctx->ev.scratch->fields.count = fields;
  return ok;
}

typedef struct {
  const talus_form *form;
  double total;
} summing;

// The members of the map are in key order. NULL if it has none for the id.
static const talus_form *member_for(const talus_form *map, const talus_string *id) {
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
