#include <math.h>

#include "world/parts.h"

enum { TARGET, ITEM, QUANTITY };

#define ITEM_FIELDS "target item quantity"

static const talus_report ITEM_GAINED = {.signature = {"itemGained", ITEM_FIELDS}};
static const talus_report ITEM_LOST = {.signature = {"itemLost", ITEM_FIELDS}};
static const talus_report EQUIPPED = {.signature = {"equipped", "target item slot"}};
static const talus_report UNEQUIPPED = {.signature = {"unequipped", "target item slot"}};

static talus_table *slots_of(talus_world_context *ctx, talus_value id) {
  return talus_table_in(talus_world_at(ctx, ctx->world->equipment, id));
}

static talus_table *bag_of(talus_world_context *ctx, talus_value id) {
  return talus_table_in(talus_world_at(ctx, ctx->world->inventory, id));
}

static double carried(talus_world_context *ctx, talus_value id, talus_value item) {
  return talus_number_or(talus_world_at(ctx, bag_of(ctx, id), item), 0);
}

static bool report_slot(talus_world_context *ctx, const talus_report *report, talus_value id,
                        talus_value slot) {
  talus_value fields[] = {id, talus_world_at(ctx, slots_of(ctx, id), slot), slot};
  return talus_world_tell(ctx, report, fields);
}

static bool empty_slot(talus_world_context *ctx, talus_value id, talus_value slot) {
  return !talus_world_at(ctx, slots_of(ctx, id), slot).kind ||
         (report_slot(ctx, &UNEQUIPPED, id, slot) &&
          talus_world_put(ctx, slots_of(ctx, id), slot, talus_nil()) &&
          talus_world_note_origins(ctx, id));
}

// Nil unless the item is equipped.
static talus_value slot_holding(talus_world_context *ctx, talus_value id, talus_value item) {
  talus_value slot =
      talus_entry_value(ctx, talus_world_entry(ctx, TALUS_ITEMS, item), TALUS_TERM_SLOT);
  return talus_same(talus_world_at(ctx, slots_of(ctx, id), slot), item) ? slot : talus_nil();
}

static bool change_count(talus_world_context *ctx, const talus_report *report,
                         const talus_effect_args *args, double count) {
  return talus_world_put(ctx, bag_of(ctx, args->fields[TARGET]), args->fields[ITEM],
                         count > 0 ? talus_number(count) : talus_nil()) &&
         talus_world_report(ctx, report, args);
}

static bool apply_grant_item(talus_world_context *ctx, talus_effect_args *args) {
  talus_value *fields = args->fields;
  double quantity = fields[QUANTITY].number = talus_floor(fields[QUANTITY].number);
  return quantity < 1 || change_count(ctx, &ITEM_GAINED, args,
                                      carried(ctx, fields[TARGET], fields[ITEM]) + quantity);
}

static bool apply_remove_item(talus_world_context *ctx, talus_effect_args *args) {
  talus_value *fields = args->fields;
  const talus_value id = fields[TARGET];
  double count = carried(ctx, id, fields[ITEM]);
  double quantity = fields[QUANTITY].number = fmin(talus_floor(fields[QUANTITY].number), count);
  if (quantity < 1) return true;
  if (!change_count(ctx, &ITEM_LOST, args, count - quantity)) return false;
  talus_value slot = quantity == count ? slot_holding(ctx, id, fields[ITEM]) : talus_nil();
  return !slot.kind || (empty_slot(ctx, id, slot) && talus_world_reclamp(ctx, id));
}

static bool deny(talus_outcome *outcome, const char *code, const char *why) {
  *outcome = (talus_outcome){.result = talus_boolean(false), .denial = code, .why = why};
  return true;
}

static bool equip(talus_world_context *ctx, const talus_table *action, talus_outcome *outcome) {
  if (!talus_world_subject(ctx, action)) return false;
  talus_value id = ctx->ev.source = talus_action_field(ctx, action, TALUS_TERM_ID);
  talus_value item = talus_action_field(ctx, action, TALUS_TERM_ITEM);
  talus_value slot =
      talus_entry_value(ctx, talus_world_entry(ctx, TALUS_ITEMS, item), TALUS_TERM_SLOT);
  if (!slot.kind) return deny(outcome, "no_slot", "that can't be equipped");
  if (carried(ctx, id, item) < 1) return deny(outcome, "not_carried", "that is not being carried");
  return slot_holding(ctx, id, item).kind ||
         (empty_slot(ctx, id, slot) && talus_world_put(ctx, slots_of(ctx, id), slot, item) &&
          talus_world_note_origins(ctx, id) && report_slot(ctx, &EQUIPPED, id, slot) &&
          talus_world_reclamp(ctx, id));
}

static bool unequip(talus_world_context *ctx, const talus_table *action, talus_outcome *outcome) {
  if (!talus_world_subject(ctx, action)) return false;
  talus_value id = ctx->ev.source = talus_action_field(ctx, action, TALUS_TERM_ID);
  talus_value slot = talus_action_field(ctx, action, TALUS_TERM_SLOT);
  if (!talus_world_at(ctx, slots_of(ctx, id), slot).kind) slot = slot_holding(ctx, id, slot);
  if (!slot.kind) return deny(outcome, "not_equipped", "that is not equipped");
  return empty_slot(ctx, id, slot) && talus_world_reclamp(ctx, id);
}

const talus_applier talus_item_appliers[] = {
    {{"grantItem", ITEM_FIELDS}, apply_grant_item, .reports = TALUS_REPORTS(&ITEM_GAINED)},
    {{"removeItem", ITEM_FIELDS},
     apply_remove_item,
     .reports = TALUS_REPORTS(&ITEM_LOST, &UNEQUIPPED)},
    {.apply = NULL},
};

const talus_world_action talus_item_actions[] = {
    {"world/equip", equip, TALUS_REPORTS(&EQUIPPED, &UNEQUIPPED)},
    {"world/unequip", unequip, TALUS_REPORTS(&UNEQUIPPED)},
    {.perform = NULL},
};
