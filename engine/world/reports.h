// What the world can tell of, as lua/talus/dsl/reports.lua names and declares them.
#ifndef TALUS_WORLD_REPORTS_H
#define TALUS_WORLD_REPORTS_H

#include "core/log.h"

// clang-format off
#define TALUS_REPORTS(X) \
  X(DAMAGED, "damaged") X(DAMAGED_BY_TYPE, "damagedByType") X(DIED, "died") X(HEALED, "healed") \
  X(RESOURCE_GAINED, "resourceGained") X(RESOURCE_LOST, "resourceLost") \
  X(CONDITION_APPLIED, "conditionApplied") X(CONDITION_RESISTED, "conditionResisted") \
  X(CONDITION_REMOVED, "conditionRemoved") X(FLAG_SET, "flagSet") X(LORE_LEARNED, "loreLearned") \
  X(ITEM_GAINED, "itemGained") X(ITEM_LOST, "itemLost") X(REPUTATION_GAINED, "reputationGained") \
  X(REPUTATION_LOST, "reputationLost") X(DISPOSITION_CHANGED, "dispositionChanged") \
  X(CURRENCY_GAINED, "currencyGained") X(CURRENCY_LOST, "currencyLost") X(MOVED, "moved") \
  X(EMITTED, "emitted") X(NOISE, "noise") X(REFUSED, "refused") X(SPAWNED, "spawned") \
  X(DESPAWNED, "despawned") X(EQUIPPED, "equipped") X(UNEQUIPPED, "unequipped") \
  X(ATTRIBUTE_SET, "attributeSet") X(REMEMBERED, "remembered") X(DAY_ADVANCED, "dayAdvanced") \
  X(LEVEL_SET, "levelSet")
// clang-format on

#define TALUS_REPORT_CONSTANT(name, text) TALUS_REPORT_##name,
typedef enum { TALUS_REPORTS(TALUS_REPORT_CONSTANT) TALUS_REPORT_COUNT } talus_report_kind;

typedef struct {
  talus_value event; // Or nil. It is borrowed from the declaration.
  // Its template may be nil. Its names are the report's own, and then `source`, `who` and `what`.
  talus_wording *wording;
} talus_report_form;

// Fills forms that are all zeros. On failure, sets `heap->error`; free them either way.
bool talus_reports_read(talus_heap *heap, talus_table *declaration,
                        talus_report_form forms[TALUS_REPORT_COUNT]);
void talus_reports_free(talus_heap *heap, talus_report_form forms[TALUS_REPORT_COUNT]);

#endif
