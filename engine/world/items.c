#include <math.h>

#include "world/parts.h"

enum { TARGET, ITEM, QUANTITY };

static talus_table *slots_of(talus_visit *v, talus_value id) {
  return talus_table_in(talus_world_at(v, v->world->equipment, id));
}

static talus_table *bag_of(talus_visit *v, talus_value id) {
  return talus_table_in(talus_world_at(v, v->world->inventory, id));
}

static double carried(talus_visit *v, talus_value id, talus_value item) {
  return talus_number_or(talus_world_at(v, bag_of(v, id), item), 0);
}

static bool report_slot(talus_visit *v, talus_report_kind kind, talus_value id, talus_value slot) {
  talus_value fields[] = {id, talus_world_at(v, slots_of(v, id), slot), slot};
  return talus_world_tell(v, kind, fields);
}

static bool empty_slot(talus_visit *v, talus_value id, talus_value slot) {
  return !talus_world_at(v, slots_of(v, id), slot).kind ||
         (report_slot(v, TALUS_REPORT_UNEQUIPPED, id, slot) &&
          talus_world_put(v, slots_of(v, id), slot, talus_nil()));
}

// Nil unless the item is equipped.
static talus_value slot_holding(talus_visit *v, talus_value id, talus_value item) {
  talus_value slot = talus_entry_value(v, talus_world_entry(v, TALUS_ITEMS, item), TALUS_TERM_SLOT);
  return talus_same(talus_world_at(v, slots_of(v, id), slot), item) ? slot : talus_nil();
}

static bool change_count(talus_visit *v, talus_report_kind kind, const talus_deed *deed,
                         double count) {
  return talus_world_put(v, bag_of(v, deed->fields[TARGET]), deed->fields[ITEM],
                         count > 0 ? talus_number(count) : talus_nil()) &&
         talus_world_report(v, kind, deed);
}

bool talus_apply_grant_item(talus_visit *v, talus_deed *deed) {
  talus_value *fields = deed->fields;
  double quantity = fields[QUANTITY].number = talus_floor(fields[QUANTITY].number);
  return quantity < 1 || change_count(v, TALUS_REPORT_ITEM_GAINED, deed,
                                      carried(v, fields[TARGET], fields[ITEM]) + quantity);
}

bool talus_apply_remove_item(talus_visit *v, talus_deed *deed) {
  talus_value *fields = deed->fields;
  const talus_value id = fields[TARGET];
  double count = carried(v, id, fields[ITEM]);
  double quantity = fields[QUANTITY].number = fmin(talus_floor(fields[QUANTITY].number), count);
  if (quantity < 1) return true;
  if (!change_count(v, TALUS_REPORT_ITEM_LOST, deed, count - quantity)) return false;
  talus_value slot = quantity == count ? slot_holding(v, id, fields[ITEM]) : talus_nil();
  return !slot.kind || (empty_slot(v, id, slot) && talus_world_reclamp(v, id));
}

static bool deny(talus_outcome *outcome, const char *code, const char *why) {
  *outcome = (talus_outcome){talus_boolean(false), code, why};
  return true;
}

bool talus_world_equip(talus_visit *v, const talus_table *action, talus_outcome *outcome) {
  if (!talus_world_subject(v, action)) return false;
  talus_value id = v->source = talus_action_field(v, action, TALUS_TERM_ID);
  talus_value item = talus_action_field(v, action, TALUS_TERM_ITEM);
  talus_value slot = talus_entry_value(v, talus_world_entry(v, TALUS_ITEMS, item), TALUS_TERM_SLOT);
  if (!slot.kind) return deny(outcome, "no_slot", "that can't be equipped");
  if (carried(v, id, item) < 1) return deny(outcome, "not_carried", "that is not being carried");
  return slot_holding(v, id, item).kind ||
         (empty_slot(v, id, slot) && talus_world_put(v, slots_of(v, id), slot, item) &&
          report_slot(v, TALUS_REPORT_EQUIPPED, id, slot) && talus_world_reclamp(v, id));
}

bool talus_world_unequip(talus_visit *v, const talus_table *action, talus_outcome *outcome) {
  if (!talus_world_subject(v, action)) return false;
  talus_value id = v->source = talus_action_field(v, action, TALUS_TERM_ID);
  talus_value slot = talus_action_field(v, action, TALUS_TERM_SLOT);
  if (!talus_world_at(v, slots_of(v, id), slot).kind) slot = slot_holding(v, id, slot);
  if (!slot.kind) return deny(outcome, "not_equipped", "that is not equipped");
  return empty_slot(v, id, slot) && talus_world_reclamp(v, id);
}
