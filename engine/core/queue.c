#include "core/queue.h"

#include "core/meter.h"

enum { JOB_WEIGHT = 48, EVENT_WEIGHT = 32 };

bool talus_queue_add_job(talus_store *store, talus_job job) {
  if (!talus_budget_build(&store->budget, JOB_WEIGHT + talus_text_weight(job.name)) ||
      !talus_vector_reserve(store->heap, &store->jobs, 1)) {
    return false;
  }
  talus_retain(job.name);
  talus_retain(job.payload);
  talus_retain(job.owner);
  job.cause = store->work.job;
  store->jobs.items[store->jobs.count++] = job;
  return true;
}

bool talus_queue_emit(talus_store *store, talus_value name, talus_value data) {
  return talus_budget_build(&store->budget,
                            EVENT_WEIGHT + talus_text_weight(name) + talus_text_weight(data)) &&
         talus_queue_add_event(store, name, data);
}

bool talus_queue_add_event(talus_store *store, talus_value name, talus_value data) {
  const talus_string *use = data.kind == TALUS_TABLE ? talus_meter_use_field(store, name) : NULL;
  if (!talus_vector_reserve(store->heap, &store->events, 1) ||
      (use && !talus_meter_add(store, TALUS_METER_USES,
                               talus_string_in(talus_table_at(data.table, use)), 1)))
    return false;
  store->events.items[store->events.count++] =
      (talus_event){talus_retain(name), talus_retain(data)};
  return true;
}

void talus_queue_mark_recoverable(talus_store *store, size_t count) {
  for (size_t i = count; i < store->jobs.count; i++) store->jobs.items[i].is_recoverable = true;
}

void talus_queue_truncate(talus_store *store, size_t jobs, size_t events) {
  while (store->jobs.count > jobs) {
    talus_job job = store->jobs.items[--store->jobs.count];
    talus_release(store->heap, job.name);
    talus_release(store->heap, job.payload);
    talus_release(store->heap, job.owner);
  }
  while (store->events.count > events) {
    talus_event event = store->events.items[--store->events.count];
    talus_release(store->heap, event.name);
    talus_release(store->heap, event.data);
  }
  if (store->next_job > jobs) store->next_job = jobs;
}
