#include <math.h>

#include "world/parts.h"

// After a report's own fields. An event has only the first.
enum { SOURCE, WHO, WHAT, ADDED_FIELDS };

// The same whether or not anyone listens, so that a listener can't change what the rules may do.
enum { REPORT_WEIGHT = 256 };

#define TEXT(name, text) text,

static talus_value part(const talus_heap *heap, talus_value table, const char *name) {
  return talus_table_get_named(heap, table.table, name);
}

bool talus_reports_read(talus_heap *heap, talus_table *declaration,
                        talus_report_form forms[TALUS_REPORT_COUNT]) {
  static const char *const names[] = {TALUS_REPORTS(TEXT)};
  talus_value reports = part(heap, talus_table_value(declaration), "reports");
  for (int i = 0; i < TALUS_REPORT_COUNT; i++) {
    talus_value report = part(heap, reports, names[i]);
    forms[i].event = part(heap, report, "event");
    forms[i].wording =
        talus_wording_new(heap, part(heap, report, "template"), talus_nil(),
                          part(heap, report, "audience"), part(heap, report, "names").table);
    if (!forms[i].wording) return false;
  }
  return true;
}

void talus_reports_free(talus_heap *heap, talus_report_form forms[TALUS_REPORT_COUNT]) {
  for (int i = 0; i < TALUS_REPORT_COUNT && forms[i].wording; i++)
    talus_wording_release(heap, forms[i].wording);
}

static bool announce(talus_world_context *ctx, talus_value name, talus_value data) {
  return talus_queue_add_event(ctx->store, name, data) &&
         talus_world_queue_triggers(ctx, name, data) &&
         talus_host_of(ctx)->announce(ctx, name, data);
}

bool talus_world_emit(talus_world_context *ctx, talus_value name, talus_value data) {
  return talus_budget_build(ctx->ev.budget, talus_text_weight(name) + talus_tree_weight(data)) &&
         announce(ctx, name, data);
}

TALUS_NOINLINE static bool add_event(talus_world_context *ctx, const talus_report_form *form,
                                     const talus_value *values) {
  uint32_t count = form->wording->name_count - ADDED_FIELDS + WHO;
  talus_table *data = talus_wording_fill(ctx->ev.heap, form->wording, values, count);
  if (!data) return false;
  bool ok = announce(ctx, form->event, talus_table_value(data));
  talus_node_release(ctx->ev.heap, &data->node);
  return ok;
}

static bool is_loss(talus_report_kind kind) {
  return kind == TALUS_REPORT_RESOURCE_LOST || kind == TALUS_REPORT_REPUTATION_LOST ||
         kind == TALUS_REPORT_CURRENCY_LOST;
}

bool talus_world_report(talus_world_context *ctx, talus_report_kind kind,
                        const talus_effect_args *args) {
  const talus_report_form *form = &ctx->world->reports[kind];
  const uint32_t own = form->wording->name_count - ADDED_FIELDS;
  talus_value values[TALUS_INTENT_FIELDS + ADDED_FIELDS];
  for (uint32_t i = 0; i < own; i++) values[i] = args->fields[i];
  values[own + SOURCE] = ctx->source;
  if (!talus_budget_build(ctx->ev.budget, REPORT_WEIGHT)) return false;
  bool is_wanted = (ctx->world->heard | ctx->world->triggered) >> kind & 1;
  if (is_wanted && !add_event(ctx, form, values)) return false;
  if (args->is_quiet || !form->wording->template.kind) return true;

  values[own + WHO] = talus_world_get(ctx, args->entity, TALUS_TERM_NAME);
  values[own + WHAT] = args->entry ? talus_string_value(args->entry->name) : talus_nil();
  // Its sentence says "loses", and the amount is its last field.
  if (is_loss(kind)) values[own - 1].number = fabs(values[own - 1].number);
  return talus_log_add(ctx->store, form->wording, values);
}
