#include "core/number.h"
#include "world/space.h"

static const talus_report SPAWNED = {.signature = {"spawned", "target"}};

// What an entity is being made from. The last two may be NULL.
typedef struct {
  const talus_table *action;
  const talus_json *monster, *ancestry;
} spawn_source;

static talus_value either(talus_value first, talus_value second) {
  return first.kind ? first : second;
}

// As the action gives it, or else the monster.
static talus_value chosen(const talus_world_context *ctx, const spawn_source *r, talus_term term) {
  return either(talus_action_field(ctx, r->action, term), talus_entry_value(ctx, r->monster, term));
}

// As `brine_crab_3`. The count is in the state, so an id is never made twice.
static bool make_id(talus_world_context *ctx, const spawn_source *r, talus_value *id) {
  const talus_string *stem = either(talus_action_field(ctx, r->action, TALUS_TERM_FROM),
                                    talus_term_value(ctx, TALUS_TERM_ENTITY))
                                 .string;
  double count = talus_world_get(ctx, ctx->world->root, TALUS_TERM_SPAWNED).number;
  do {
    talus_heap *heap = ctx->ev.heap;
    talus_buffer text = {0};
    bool ok = talus_scratch_spend(&ctx->ev, stem->length) &&
              talus_buffer_add(heap, &text, stem->bytes, stem->length) &&
              talus_buffer_add_text(heap, &text, "_") &&
              talus_buffer_add_text(heap, &text, talus_numeral_of(++count).text);
    *id = talus_string_value(ok ? talus_string_intern(heap, text.items, text.count) : NULL);
    talus_vector_free(heap, &text);
    if (!id->string || !talus_scratch_keep(&ctx->ev, *id)) return false;
  } while (talus_world_entity(ctx, *id));
  return talus_world_set(ctx, ctx->world->root, TALUS_TERM_SPAWNED, talus_number(count));
}

static double listed(const talus_world_context *ctx, const talus_json *entry, talus_term map,
                     const talus_string *key, double otherwise) {
  return talus_number_or(
      talus_json_scalar(talus_json_field(talus_entry_field(ctx, entry, map), key)), otherwise);
}

static double score_of(talus_world_context *ctx, const spawn_source *r,
                       const talus_pack_entry *attribute, talus_value given) {
  double score = talus_number_or(talus_entry_value(ctx, attribute->node, TALUS_TERM_DEFAULT), 0);
  score =
      talus_number_or(given, listed(ctx, r->monster, TALUS_TERM_ATTRIBUTES, attribute->id, score)) +
      listed(ctx, r->ancestry, TALUS_TERM_ATTRIBUTE_BONUSES, attribute->id, 0);
  // Each attribute is looked up in a list that is as long as that of the attributes.
  ctx->ev.budget->steps +=
      ctx->world->book->sections[TALUS_ATTRIBUTES]->entries.count / TALUS_BYTES_PER_STEP;
  return talus_world_clamp_attribute(ctx, attribute->node, score);
}

double talus_world_usual_score(talus_world_context *ctx, talus_table *entity,
                               const talus_pack_entry *attribute) {
  const spawn_source r = {
      NULL, talus_world_entry(ctx, TALUS_MONSTERS, talus_world_get(ctx, entity, TALUS_TERM_FROM)),
      talus_world_ancestry(ctx, entity)};
  return score_of(ctx, &r, attribute, talus_nil());
}

static bool add_attributes(talus_world_context *ctx, const spawn_source *r, talus_table *entity) {
  const talus_pack_section *contents = ctx->world->book->sections[TALUS_ATTRIBUTES];
  talus_table *given = talus_table_in(talus_action_field(ctx, r->action, TALUS_TERM_ATTR));
  talus_table *scores = talus_world_make(ctx, entity, talus_term_value(ctx, TALUS_TERM_ATTR),
                                         contents->entries.count);
  for (size_t i = 0; scores && i < contents->entries.count; i++) {
    talus_value name = talus_string_value(contents->entries.items[i].id);
    double score = score_of(ctx, r, &contents->entries.items[i], talus_world_at(ctx, given, name));
    if (!talus_world_put(ctx, scores, name, talus_number(score))) return false;
  }
  return scores;
}

static bool add_entity(talus_world_context *ctx, const spawn_source *r, talus_value id) {
  bool is_in_party = talus_action_field(ctx, r->action, TALUS_TERM_PARTY).kind == TALUS_TRUE;
  talus_value party = talus_term_value(ctx, TALUS_TERM_PARTY);
  talus_value side =
      either(chosen(ctx, r, TALUS_TERM_SIDE),
             r->monster && !is_in_party ? talus_term_value(ctx, TALUS_TERM_MONSTERS) : party);
  talus_term stance = talus_same(side, party) ? TALUS_TERM_ALLY : TALUS_TERM_HOSTILE;
  const talus_pack_entry *entry =
      r->monster ? talus_section_entry(ctx->world->book->sections[TALUS_MONSTERS],
                                       talus_action_field(ctx, r->action, TALUS_TERM_FROM).string)
                 : NULL;
  const talus_cached_fields *cached =
      entry ? talus_cached_fields_of(entry) : &(talus_cached_fields){0};
  const struct {
    talus_term term;
    talus_value value;
  } members[] = {
      {TALUS_TERM_ALIVE, either(talus_json_scalar(cached->alive), talus_boolean(true))},
      {TALUS_TERM_NAME,
       either(chosen(ctx, r, TALUS_TERM_NAME), either(chosen(ctx, r, TALUS_TERM_FROM), id))},
      {TALUS_TERM_LEVEL, either(chosen(ctx, r, TALUS_TERM_LEVEL), talus_number(1))},
      {TALUS_TERM_SIDE, side},
      {TALUS_TERM_DISPOSITION,
       either(chosen(ctx, r, TALUS_TERM_DISPOSITION), talus_term_value(ctx, stance))},
      {TALUS_TERM_FROM, chosen(ctx, r, TALUS_TERM_FROM)},
      {TALUS_TERM_ANCESTRY, chosen(ctx, r, TALUS_TERM_ANCESTRY)},
      {TALUS_TERM_POSITION, chosen(ctx, r, TALUS_TERM_POSITION)},
  };
  enum { MEMBER_COUNT = sizeof members / sizeof *members };
  size_t room = 3; // For `res`, `attr` and `conditions`.
  for (int i = 0; i < MEMBER_COUNT; i++) room += members[i].value.kind != TALUS_NIL;

  talus_table *entity = talus_world_make(ctx, ctx->world->entities, id, room);
  size_t resources = ctx->world->book->sections[TALUS_RESOURCES]->entries.count;
  bool ok = entity &&
            talus_world_make(ctx, entity, talus_term_value(ctx, TALUS_TERM_RES), resources) &&
            add_attributes(ctx, r, entity) &&
            talus_world_make(ctx, entity, talus_term_value(ctx, TALUS_TERM_CONDITIONS), 0);
  for (int i = 0; ok && i < MEMBER_COUNT; i++)
    ok = talus_world_set(ctx, entity, members[i].term, members[i].value);
  talus_table *list = ctx->world->party;
  return ok && talus_world_add_components(ctx, entity, cached->components, r->action) &&
         (!is_in_party || talus_world_put(ctx, list, talus_number(list->count + 1), id));
}

static bool add_belongings(talus_world_context *ctx, const spawn_source *r, talus_value id) {
  talus_table *given = talus_table_in(talus_action_field(ctx, r->action, TALUS_TERM_INVENTORY));
  talus_table *bag = talus_world_make(ctx, ctx->world->inventory, id, given ? given->count : 0);
  for (talus_entry entry = {0}; bag && given && talus_dsl_next(&ctx->ev, given, &entry);) {
    if (entry.value.number > 0 &&
        !talus_world_put(ctx, bag, talus_key_value(entry.key), entry.value))
      return false;
  }
  return bag && talus_world_make(ctx, ctx->world->equipment, id, 0);
}

static bool spawn(talus_world_context *ctx, const talus_table *action, talus_outcome *outcome) {
  spawn_source r = {
      action,
      talus_world_entry(ctx, TALUS_MONSTERS, talus_action_field(ctx, action, TALUS_TERM_FROM)),
      NULL};
  r.ancestry = talus_world_entry(ctx, TALUS_ANCESTRIES, chosen(ctx, &r, TALUS_TERM_ANCESTRY));
  talus_value id = talus_action_field(ctx, action, TALUS_TERM_ID);
  if (talus_world_entity(ctx, id)) {
    return talus_fail(&ctx->ev.heap->error, TALUS_INVALID_ACTION,
                      "there is already an entity %s; despawn it first, or leave out the id",
                      talus_quote(id.string).text);
  }
  talus_location at;
  if (talus_location_of(talus_action_field(ctx, action, TALUS_TERM_POSITION), &at) &&
      !talus_world_require_cell(ctx, &at))
    return talus_world_refuse_field(ctx, "action.position");
  if (!id.kind && !make_id(ctx, &r, &id)) return false;
  outcome->result = id;
  outcome->has_spawned = true;
  return add_entity(ctx, &r, id) && add_belongings(ctx, &r, id) &&
         talus_world_note_origins(ctx, id) &&
         talus_world_note_given(ctx, id, talus_nil(), TALUS_GIVEN_ANEW);
}

bool talus_world_finish_spawn(talus_world_context *ctx, talus_value id) {
  ctx->ev.source = id;
  return talus_world_fill_resources(ctx, id) && talus_world_tell(ctx, &SPAWNED, &id);
}

const talus_world_action talus_spawn_actions[] = {
    {"world/spawn", spawn, TALUS_REPORTS(&SPAWNED)},
    {.perform = NULL},
};
