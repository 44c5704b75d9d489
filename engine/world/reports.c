#include <math.h>

#include "world/parts.h"

// After a report's own fields. An event has only the first.
enum { SOURCE, WHO, WHAT, ADDED_FIELDS };

static size_t slot_of(const talus_reports *reports, const talus_report *report) {
  return (uintptr_t)report / sizeof(void *) % sizeof reports->positions;
}

// NULL if it has none.
static const talus_report_form *search_for_form(const talus_reports *reports,
                                                const talus_report *report) {
  for (size_t i = 0; i < reports->forms.count; i++) {
    if (reports->forms.items[i].report == report) return &reports->forms.items[i];
  }
  return NULL;
}

static bool add_names(talus_heap *heap, talus_table *names, const char *fields) {
  const char *name;
  for (size_t length; talus_signature_next(&fields, &name, &length);) {
    talus_string *string = talus_string_intern(heap, name, length);
    if (!string || !talus_table_append(heap, names, talus_string_value(string))) return false;
  }
  return true;
}

static talus_wording *new_wording(talus_heap *heap, const talus_report *report,
                                  const talus_table *declared) {
  talus_table *names = talus_table_new(heap, 0);
  talus_wording *wording = NULL;
  if (names && add_names(heap, names, report->signature.fields) &&
      add_names(heap, names, "source who what"))
    wording =
        talus_wording_new(heap, talus_table_get_named(heap, declared, "template"), talus_nil(),
                          talus_table_get_named(heap, declared, "audience"), names);
  if (names) talus_node_release(heap, &names->node);
  return wording;
}

bool talus_reports_add(talus_heap *heap, talus_reports *reports, const talus_table *declared,
                       const talus_report *report) {
  if (search_for_form(reports, report)) return true;
  if (!talus_vector_reserve(heap, &reports->forms, 1)) return false;
  declared = talus_table_in(talus_table_get_named(heap, declared, report->signature.name));
  if (!declared) return talus_signature_refuse(heap, "report", report->signature.name, false);
  talus_report_form form = {.report = report,
                            .event = talus_table_get_named(heap, declared, "event"),
                            .wording = new_wording(heap, report, declared)};
  if (!form.wording) return false;
  form.has_line = form.wording->template.kind;
  reports->positions[slot_of(reports, report)] = (uint8_t)reports->forms.count;
  reports->forms.items[reports->forms.count++] = form;
  return true;
}

void talus_reports_free(talus_heap *heap, talus_reports *reports) {
  for (size_t i = 0; i < reports->forms.count; i++)
    talus_wording_release(heap, reports->forms.items[i].wording);
  talus_vector_free(heap, &reports->forms);
}

bool talus_world_announce(talus_world_context *ctx, talus_value name, talus_value data) {
  return talus_queue_add_event(ctx->store, name, data) &&
         talus_world_queue_triggers(ctx, name, data) &&
         talus_host_of(ctx)->announce(ctx, name, data);
}

bool talus_world_emit(talus_world_context *ctx, talus_value name, talus_value data) {
  return talus_budget_build(ctx->ev.budget, talus_text_weight(name) + talus_tree_weight(data)) &&
         talus_world_announce(ctx, name, data);
}

TALUS_NOINLINE static bool add_event(talus_world_context *ctx, const talus_report_form *form,
                                     const talus_value *values) {
  uint32_t count = form->wording->name_count - ADDED_FIELDS + WHO;
  talus_table *data = talus_wording_fill(ctx->ev.heap, form->wording, values, count);
  if (!data) return false;
  bool ok =
      (!ctx->cause || talus_table_share(ctx->ev.heap, data,
                                        talus_string_key(talus_term_text(ctx, TALUS_TERM_CAUSE)),
                                        talus_string_value(ctx->cause))) &&
      talus_world_announce(ctx, form->event, talus_table_value(data));
  talus_node_release(ctx->ev.heap, &data->node);
  return ok;
}

// An event's data is made only for someone who will read it.
static bool offer_event(talus_world_context *ctx, const talus_report_form *form,
                        const talus_value *values) {
  bool is_read = form->is_heard;
  const uint32_t own = form->wording->name_count - ADDED_FIELDS;
  talus_value target = talus_nil();
  for (uint32_t i = 0; !is_read && !target.kind && i < own; i++) {
    if (form->wording->names[i] == talus_term_text(ctx, TALUS_TERM_TARGET)) target = values[i];
  }
  return (is_read ||
          talus_world_would_trigger(ctx, form->event, ctx->ev.source, target, &is_read)) &&
         (!is_read || add_event(ctx, form, values));
}

bool talus_world_address(talus_world_context *ctx, const talus_wording *wording,
                         const talus_value *values, talus_value *data, talus_value *audience) {
  *data = talus_table_value(talus_wording_fill(ctx->ev.heap, wording, values, wording->name_count));
  *audience = talus_nil();
  return data->table && talus_scratch_keep(&ctx->ev, *data) &&
         (!ctx->addresses_lines ||
          talus_host_of(ctx)->address(ctx, wording->template, *data, audience));
}

bool talus_world_log_addressed(talus_world_context *ctx, const talus_wording *wording,
                               const talus_value *values) {
  talus_value data, audience;
  if (!talus_world_address(ctx, wording, values, &data, &audience)) return false;
  if (audience.kind == TALUS_FALSE) return true;
  talus_wording *own =
      talus_wording_new(ctx->ev.heap, wording->template, talus_nil(), audience, NULL);
  const bool ok = own && talus_log_add(ctx->store, own, &data);
  if (own) talus_wording_release(ctx->ev.heap, own);
  return ok;
}

TALUS_NOINLINE static bool make_report(talus_world_context *ctx, const talus_report_form *form,
                                       const talus_effect_args *args) {
  const uint32_t own = form->wording->name_count - ADDED_FIELDS;
  talus_value values[TALUS_MOST_FIELDS + ADDED_FIELDS];
  for (uint32_t i = 0; i < own; i++) talus_assign(&values[i], &args->fields[i]);
  values[own + SOURCE] = ctx->ev.source;
  if ((form->is_awaited || form->is_heard) && !offer_event(ctx, form, values)) return false;
  if (args->is_quiet || !form->has_line) return true;
  values[own + WHO] = talus_world_get(ctx, args->entity, TALUS_TERM_NAME);
  values[own + WHAT] = args->entry ? talus_string_value(args->entry->name) : talus_nil();
  if (form->report->is_loss) values[own - 1].number = fabs(values[own - 1].number);
  return ctx->addresses_lines && !form->wording->audience.kind
             ? talus_world_log_addressed(ctx, form->wording, values)
             : talus_log_add(ctx->store, form->wording, values);
}

bool talus_world_report(talus_world_context *ctx, const talus_report *report,
                        const talus_effect_args *args) {
  const talus_reports *reports = &ctx->world->reports;
  const talus_report_form *form =
      &reports->forms.items[reports->positions[slot_of(reports, report)]];
  if (form->report != report) form = search_for_form(reports, report);
  if (!form) return talus_signature_refuse(ctx->ev.heap, "report", report->signature.name, false);
  return talus_budget_build(ctx->ev.budget, TALUS_EVENT_WEIGHT) &&
         (!(form->is_awaited || form->is_heard || form->has_line) || make_report(ctx, form, args));
}
