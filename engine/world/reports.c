#include <math.h>

#include "core/log.h"
#include "world/parts.h"

// After a report's own fields. An event has only the first.
enum { SOURCE, WHO, WHAT, ADDED_FIELDS };

// The same whether or not anyone listens, so that a listener can't change what the rules may do.
enum { REPORT_WEIGHT = 256 };

static bool announce(talus_visit *v, talus_value name, talus_value data) {
  return talus_queue_add_event(v->store, name, data) && talus_world_queue_triggers(v, name, data) &&
         talus_host_of(v)->announce(v, name, data);
}

bool talus_world_emit(talus_visit *v, talus_value name, talus_value data) {
  return talus_budget_build(v->ev.budget, talus_text_weight(name) + talus_tree_weight(data)) &&
         announce(v, name, data);
}

static bool add_event(talus_visit *v, talus_value name, talus_message fields) {
  talus_value data;
  fields.value_count -= ADDED_FIELDS - WHO;
  if (!talus_message_data(v->ev.heap, &fields, &data)) return false;
  bool ok = announce(v, name, data);
  talus_release(v->ev.heap, data);
  return ok;
}

static bool is_loss(talus_report_kind kind) {
  return kind == TALUS_REPORT_RESOURCE_LOST || kind == TALUS_REPORT_REPUTATION_LOST ||
         kind == TALUS_REPORT_CURRENCY_LOST;
}

bool talus_world_report(talus_visit *v, talus_report report) {
  const talus_report_form *form = &v->world->book->reports[report.kind];
  talus_value values[TALUS_INTENT_FIELDS + ADDED_FIELDS];
  talus_message message = {.template = form->template,
                           .data = form->names,
                           .value_count = form->names.table->count,
                           .values = values};
  uint32_t own = message.value_count - ADDED_FIELDS;
  uint64_t weight = REPORT_WEIGHT;
  for (uint32_t i = 0; i < own; i++) {
    values[i] = report.fields[i];
    weight +=
        talus_is_node(values[i]) ? talus_tree_weight(values[i]) : talus_text_weight(values[i]);
  }
  values[own + SOURCE] = v->source;
  if (!talus_budget_build(v->ev.budget, weight)) return false;
  bool is_wanted = (v->world->heard | v->world->triggered) >> report.kind & 1;
  if (is_wanted && !add_event(v, form->event, message)) return false;
  if (report.is_quiet || !form->template.kind) return true;

  values[own + WHO] = talus_world_get(v, report.who, TALUS_TERM_NAME);
  values[own + WHAT] = talus_entry_name(v, report.what);
  // Its sentence says "loses", and the amount is its last field.
  if (is_loss(report.kind)) values[own - 1].number = fabs(values[own - 1].number);
  if (report.kind == TALUS_REPORT_REFUSED) message.audience = talus_term_value(v, TALUS_TERM_DEBUG);
  return talus_log_add(v->store, &message);
}
