#include "world/parts.h"

static const talus_report ATTRIBUTE_SET = {.signature = {"attributeSet", "target attribute value"}};
static const talus_report LEVEL_SET = {.signature = {"levelSet", "target level"}};
static const talus_report REMEMBERED = {.signature = {"remembered", "key value"}};
static const talus_report DAY_ADVANCED = {.signature = {"dayAdvanced", "day"}};

bool talus_world_refuse_field(talus_world_context *ctx, const char *path) {
  ctx->ev.heap->error.code = TALUS_INVALID_ACTION;
  talus_error_prepend(&ctx->ev.heap->error, path);
  return false;
}

talus_table *talus_world_subject(talus_world_context *ctx, const talus_table *action) {
  talus_value id = talus_action_field(ctx, action, TALUS_TERM_ID);
  talus_table *entity = talus_world_entity(ctx, id);
  if (!entity) {
    talus_error_set(&ctx->ev.heap->error, TALUS_INVALID_ACTION,
                    "there is no entity %s; spawn it first", talus_quote(id.string).text);
    talus_world_refuse_field(ctx, "action.id");
  }
  return entity;
}

static bool set_attribute(talus_world_context *ctx, const talus_table *action,
                          talus_outcome *outcome) {
  (void)outcome;
  talus_table *entity = talus_world_subject(ctx, action);
  if (!entity) return false;
  talus_value id = ctx->ev.source = talus_action_field(ctx, action, TALUS_TERM_ID);
  talus_value name = talus_action_field(ctx, action, TALUS_TERM_ATTRIBUTE);
  double score =
      talus_world_clamp_attribute(ctx, talus_world_entry(ctx, TALUS_ATTRIBUTES, name),
                                  talus_action_field(ctx, action, TALUS_TERM_VALUE).number);
  talus_value fields[] = {id, name, talus_number(score)};
  return talus_world_put(ctx, talus_world_part(ctx, entity, TALUS_TERM_ATTR), name, fields[2]) &&
         talus_world_tell(ctx, &ATTRIBUTE_SET, fields) && talus_world_reclamp(ctx, id);
}

static bool set_level(talus_world_context *ctx, const talus_table *action, talus_outcome *outcome) {
  (void)outcome;
  talus_table *entity = talus_world_subject(ctx, action);
  if (!entity) return false;
  talus_value id = ctx->ev.source = talus_action_field(ctx, action, TALUS_TERM_ID);
  talus_value fields[] = {id, talus_action_field(ctx, action, TALUS_TERM_LEVEL)};
  return talus_world_set(ctx, entity, TALUS_TERM_LEVEL, fields[1]) &&
         talus_world_tell(ctx, &LEVEL_SET, fields) && talus_world_reclamp(ctx, id);
}

static bool remember(talus_world_context *ctx, const talus_table *action, talus_outcome *outcome) {
  (void)outcome;
  talus_value fields[] = {talus_action_field(ctx, action, TALUS_TERM_KEY),
                          talus_action_field(ctx, action, TALUS_TERM_VALUE)};
  return talus_world_put(ctx, ctx->world->memory, fields[0], fields[1]) &&
         talus_world_tell(ctx, &REMEMBERED, fields);
}

static bool advance_day(talus_world_context *ctx, const talus_table *action,
                        talus_outcome *outcome) {
  outcome->result =
      talus_number(talus_world_get(ctx, ctx->world->root, TALUS_TERM_DAY).number +
                   talus_number_or(talus_action_field(ctx, action, TALUS_TERM_DAYS), 1));
  return talus_world_set(ctx, ctx->world->root, TALUS_TERM_DAY, outcome->result) &&
         talus_world_tell(ctx, &DAY_ADVANCED, &outcome->result);
}

const talus_world_action talus_other_actions[] = {
    {"world/setAttribute", set_attribute, TALUS_REPORTS(&ATTRIBUTE_SET)},
    {"world/setLevel", set_level, TALUS_REPORTS(&LEVEL_SET)},
    {"world/remember", remember, TALUS_REPORTS(&REMEMBERED)},
    {"world/advanceDay", advance_day, TALUS_REPORTS(&DAY_ADVANCED)},
    {.perform = NULL},
};

const talus_string *talus_world_action_type(const talus_world *world, talus_table *action) {
  const talus_value type = talus_table_get_named(world->pack->arena.heap, action, "type");
  bool is_ours =
      type.kind == TALUS_STRING && talus_type_field(&world->pack->dialect->actions, type.string);
  return is_ours ? type.string : NULL;
}

// Only the declared fields, and those that may be slips for them. The rest need not be JSON.
static bool describe(talus_world_context *ctx, const talus_type *record, talus_table *action,
                     talus_document *document) {
  talus_table *known = talus_table_new(ctx->ev.heap, action->count);
  bool ok = known;
  for (talus_entry entry = {0}; ok && talus_dsl_next(&ctx->ev, action, &entry);) {
    if (talus_key_is_whole(entry.key)) continue;
    const talus_type *field = talus_type_field(record, talus_key_string(entry.key));
    bool is_free = talus_is_node(entry.value) && (!field || field->kind == TALUS_TYPE_ANY);
    ok = talus_table_share(ctx->ev.heap, known, entry.key, is_free ? talus_null() : entry.value);
  }
  ok = ok && talus_document_describe(document, talus_table_value(known));
  if (known) talus_node_release(ctx->ev.heap, &known->node);
  if (!ok) talus_error_prepend(&ctx->ev.heap->error, "action");
  return ok;
}

// A quick yes for an action such as a move, which names nothing of the pack's.
static bool is_plainly_sound(const talus_type *record, const talus_table *action) {
  uint32_t known = 0;
  for (uint32_t i = 0; i < record->field_count; i++) {
    const talus_type *field = &record->fields[i];
    const talus_value value = talus_table_field(action, field->name);
    const bool is_simple = field->kind <= TALUS_TYPE_ENUM || field->kind == TALUS_TYPE_PLACE;
    if (value.kind ? !is_simple || !talus_type_admits(field, value) : field->is_required)
      return false;
    known += value.kind != TALUS_NIL;
  }
  return known == action->count;
}

bool talus_world_check_action(talus_world_context *ctx, const talus_string *type,
                              talus_table *action) {
  const talus_pack *pack = ctx->world->pack;
  const talus_type *record = talus_type_field(&pack->dialect->actions, type);
  if (is_plainly_sound(record, action)) return true;
  talus_document *document = talus_document_new(ctx->ev.heap, NULL);
  if (!document) return false;
  talus_faults faults = talus_faults_start(ctx->ev.heap);
  bool ok = describe(ctx, record, action, document);
  if (ok) talus_pack_check_data(pack, record, talus_document_root(document), &faults);
  if (faults.error_count) talus_fault_raise(faults.list.items, TALUS_INVALID_ACTION);
  ok = ok && !faults.error_count && !faults.is_halted;
  talus_faults_free(&faults);
  talus_document_free(document);
  return ok;
}
