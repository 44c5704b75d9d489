#include "core/continuation.h"

#include "core/dice.h"
#include "core/hash.h"
#include "core/journal.h"
#include "core/snapshot.h"

static talus_continuation *new_continuation(talus_heap *heap, const talus_question *question) {
  talus_continuation *c = talus_heap_allocate(heap, sizeof *c);
  if (!c) return NULL;
  *c = (talus_continuation){.references = 1,
                            .question = talus_question_to_table(heap, question),
                            .question_checksum = talus_question_checksum(question)};
  if (c->question) return c;
  talus_heap_free(heap, c, sizeof *c);
  return NULL;
}

talus_continuation *talus_continuation_retain(talus_continuation *c) {
  if (c) c->references++;
  return c;
}

void talus_continuation_release(talus_heap *heap, talus_continuation *c) {
  if (!c || --c->references) return;
  talus_release(heap, c->action);
  talus_node_release(heap, &c->question->node);
  talus_inputs_free(heap, &c->inputs);
  talus_edit_free(heap, &c->edit);
  talus_heap_free(heap, c, sizeof *c);
}

// Of what the slots that the run has written hold now. The order of the writes does not count.
static uint64_t checksum_of_changes(const talus_store *store) {
  uint64_t sum = 0;
  for (size_t i = store->transcript.start->changes; i < store->journal.count; i++) {
    const talus_change *change = &store->journal.items[i];
    if (change->kind > TALUS_CHANGE_CELL || !talus_tree_root(change->container.node)->is_state)
      continue;
    const bool is_cell = change->kind == TALUS_CHANGE_CELL;
    const talus_value value = is_cell ? change->container.grid->cells[change->position]
                                      : talus_table_get(change->container.table, change->key);
    // A table counts only as being there, or moving a large one would cost its size.
    sum +=
        talus_seed_derive(is_cell ? change->position : talus_checksum(talus_key_value(change->key)),
                          talus_is_node(value) ? value.kind : talus_checksum(value));
  }
  return sum;
}

bool talus_continuation_is_reached(const talus_continuation *c, const talus_store *store,
                                   const talus_question *question) {
  return c->question_checksum == talus_question_checksum(question) &&
         (c->is_from_save ||
          (c->path == store->transcript.path && c->changes_checksum == checksum_of_changes(store)));
}

// Takes over the switch's faces.
static bool add_switch(talus_heap *heap, talus_inputs *inputs, talus_dice_switch to) {
  const bool ok = talus_vector_reserve(heap, &inputs->switches, 1) && inputs->switches.items;
  if (ok) inputs->switches.items[inputs->switches.count++] = to;
  if (!ok) talus_release(heap, to.faces);
  return ok;
}

// To the dice that the store has with those totals. A switch that would change nothing is left out.
static bool add_switch_to(talus_store *store, talus_inputs *inputs, size_t question,
                          const talus_totals *totals, bool restarts) {
  talus_dice_switch to = {question, talus_nil(), store->oracle, restarts, totals->seed};
  if (!talus_dice_forced(store, totals, &to.faces)) return false;
  const talus_dice_switch *last =
      inputs->switches.count ? &inputs->switches.items[inputs->switches.count - 1] : NULL;
  if (last && last->oracle == to.oracle && !last->faces.kind && !to.faces.kind && !restarts)
    return true;
  return add_switch(store->heap, inputs, to);
}

talus_continuation *talus_continuation_capture(talus_store *store, const talus_question *question) {
  talus_heap *heap = store->heap;
  const talus_transcript *t = &store->transcript;
  talus_continuation *c = new_continuation(heap, question);
  if (!c) return NULL;
  c->path = t->path;
  c->changes_checksum = checksum_of_changes(store);
  c->seed = store->totals.seed;
  talus_edit edit = talus_edit_borrow(store, t->start);
  if (talus_inputs_copy(heap, &c->inputs, &t->inputs) &&
      (c->inputs.switches.count || add_switch_to(store, &c->inputs, 0, &t->start->totals, false)) &&
      talus_edit_own(heap, &edit)) {
    c->edit = edit;
    return c;
  }
  talus_continuation_release(heap, c);
  return NULL;
}

bool talus_continuation_rewind(talus_store *store) {
  // The journal keeps it alive.
  const talus_continuation *c = store->pause;
  return talus_journal_set_pause(store, NULL) &&
         (c->is_from_save || talus_edit_revert(store, &c->edit));
}

bool talus_continuation_resume(talus_store *store, talus_value answer, bool restarts) {
  talus_transcript *t = &store->transcript;
  talus_continuation *c = t->replaying = store->pause;
  c->references++;
  // A trial gives a store other dice, even if it is paused.
  restarts |= !c->is_from_save && store->totals.seed != c->seed;
  if (!talus_inputs_copy(store->heap, &t->inputs, &c->inputs) ||
      !talus_vector_reserve(store->heap, &t->inputs.answers, 1) ||
      (!c->is_from_save &&
       !add_switch_to(store, &t->inputs, c->inputs.answers.count + 1, &store->totals, restarts)))
    return false;
  if (answer.kind) t->inputs.answers.items[t->inputs.answers.count++] = talus_retain(answer);
  return talus_continuation_rewind(store) && talus_transcript_switch_dice(store, 0);
}

uint64_t talus_continuation_checksum(const talus_continuation *c) {
  uint64_t checksum = talus_seed_derive(talus_checksum(c->action), c->question_checksum);
  for (size_t i = 0; i < c->inputs.answers.count; i++)
    checksum = talus_seed_derive(checksum, talus_checksum(c->inputs.answers.items[i]));
  return checksum;
}

// By the number of their question. A switch to no faces is false, and is needed only after another.
static bool add_forced(talus_heap *heap, talus_table *table, const talus_inputs *inputs) {
  talus_table *forced = NULL;
  for (size_t i = 0; i < inputs->switches.count; i++) {
    const talus_dice_switch *to = &inputs->switches.items[i];
    if (!forced && !to->faces.kind) continue;
    if (!forced) forced = talus_table_add_named(heap, table, "forced");
    if (!forced || !talus_table_share(heap, forced, talus_whole_key((int64_t)to->question),
                                      to->faces.kind ? to->faces : talus_boolean(false)))
      return false;
  }
  return true;
}

talus_table *talus_continuation_to_table(talus_heap *heap, const talus_continuation *c) {
  talus_table *table = talus_table_new(heap, 4);
  if (!table) return NULL;
  talus_table *answers = talus_table_add_named(heap, table, "answers");
  bool ok = answers && talus_table_share_named(heap, table, "action", c->action) &&
            talus_table_share_named(heap, table, "question", talus_table_value(c->question)) &&
            add_forced(heap, table, &c->inputs);
  for (size_t i = 0; ok && i < c->inputs.answers.count; i++)
    ok = talus_table_share(heap, answers, talus_whole_key((int64_t)i + 1),
                           c->inputs.answers.items[i]);
  if (!ok) talus_node_release(heap, &table->node);
  return ok ? table : NULL;
}

static bool is_list_of_faces(talus_value faces) {
  bool is = faces.kind == TALUS_TABLE && talus_table_is_list(faces.table);
  for (uint32_t i = 0; is && i < faces.table->count; i++) {
    const talus_value face = talus_table_item(faces.table, i);
    is = face.kind == TALUS_TRUE || face.kind == TALUS_FALSE ||
         (face.kind == TALUS_NUMBER && talus_is_whole(face.number));
  }
  return is;
}

static bool read_inputs(talus_heap *heap, talus_inputs *inputs, const talus_table *table) {
  talus_table *answers = talus_table_in(talus_table_get_named(heap, table, "answers"));
  const talus_table *forced = talus_table_in(talus_table_get_named(heap, table, "forced"));
  if (!answers || !talus_table_is_list(answers)) return talus_snapshot_refuse(heap, "the pause");
  if (!talus_vector_reserve(heap, &inputs->answers, answers->count)) return false;
  for (uint32_t i = 0; i < answers->count; i++)
    inputs->answers.items[inputs->answers.count++] = talus_retain(talus_table_item(answers, i));
  for (uint32_t i = 0; i <= answers->count; i++) {
    const talus_value faces = forced ? talus_table_get(forced, talus_whole_key(i)) : talus_nil();
    const bool has_faces = faces.kind && faces.kind != TALUS_FALSE;
    if (has_faces && !is_list_of_faces(faces)) return talus_snapshot_refuse(heap, "the pause");
    const talus_dice_switch to = {.question = i,
                                  .faces = has_faces ? talus_retain(faces) : talus_nil()};
    if ((faces.kind || !i) && !add_switch(heap, inputs, to)) return false;
  }
  return true;
}

talus_continuation *talus_continuation_from_table(talus_heap *heap, const talus_table *table) {
  const talus_value action = talus_table_get_named(heap, table, "action");
  talus_question question;
  if (talus_table_get_named(heap, talus_table_in(action), "type").kind != TALUS_STRING ||
      !talus_question_from_table(
          heap, talus_table_in(talus_table_get_named(heap, table, "question")), &question)) {
    (void)talus_snapshot_refuse(heap, "the pause");
    return NULL;
  }
  talus_continuation *c = new_continuation(heap, &question);
  if (!c) return NULL;
  c->action = talus_retain(action);
  c->is_from_save = c->inputs.has_handler_acted = true;
  if (read_inputs(heap, &c->inputs, table)) return c;
  talus_continuation_release(heap, c);
  return NULL;
}
