#include "core/transcript.h"

#include "core/continuation.h"
#include "core/dice.h"
#include "core/journal.h"
#include "core/notes.h"

uint32_t talus_question_number(const talus_store *store) {
  const talus_transcript *t = &store->transcript;
  return store->totals.questions + (uint32_t)(t->outer_answers + t->answered);
}

bool talus_transcript_switch_dice(talus_store *store, size_t question) {
  talus_transcript *t = &store->transcript;
  if (t->switched == t->inputs.switches.count ||
      t->inputs.switches.items[t->switched].question != question)
    return true;
  const talus_dice_switch to = t->inputs.switches.items[t->switched++];
  if (!store->oracle) talus_dice_note_real_draws(store, t);
  store->oracle = to.oracle;
  store->totals.next_forced = store->totals.forced_end;
  return (!to.restarts || talus_dice_restart(store, to.seed)) &&
         (!to.faces.kind || talus_dice_force(store, to.faces.table));
}

static void count_answer(talus_transcript *t, size_t index) {
  t->path = talus_path_extend(t->path, ~(uint64_t)index);
  t->answered++;
}

static talus_ask_status resume(talus_store *store, const talus_question *question, size_t *index) {
  talus_transcript *t = &store->transcript;
  if (!talus_continuation_is_reached(t->replaying, store, question)) return TALUS_ASK_DIVERGED;
  const bool is_from_save = t->replaying->is_from_save;
  talus_continuation_release(store->heap, t->replaying);
  t->replaying = NULL;
  t->old_events = store->events.count;
  t->old_answers = t->inputs.answers.count;
  if (t->answered < t->inputs.answers.count) {
    const talus_value given = t->inputs.answers.items[--t->inputs.answers.count];
    *index = talus_options_find(question->options, given);
    talus_release(store->heap, given);
  }
  if (!talus_transcript_switch_dice(store, t->answered + 1) ||
      (store->notes && !talus_notes_add(store, "resume", NULL, 0)))
    return TALUS_ASK_FAILED;
  return is_from_save ? TALUS_ASK_REOPENED : TALUS_ASK_RESUMED;
}

talus_ask_status talus_transcript_ask(talus_store *store, const talus_question *question,
                                      size_t *index) {
  talus_transcript *t = &store->transcript;
  *index = TALUS_NO_ANSWER;
  if (t->answered >= store->budget.limits.questions) {
    talus_budget_set_passed(&store->budget, TALUS_LIMIT_QUESTIONS);
    return TALUS_ASK_FAILED;
  }
  if (!t->replaying) return TALUS_ASK_LIVE;
  if (t->answered == t->replaying->inputs.answers.count) return resume(store, question, index);
  *index = talus_options_find(question->options, t->inputs.answers.items[t->answered]);
  if (*index == TALUS_NO_ANSWER) return TALUS_ASK_DIVERGED;
  if (!talus_transcript_switch_dice(store, t->answered + 1)) return TALUS_ASK_FAILED;
  count_answer(t, *index);
  return TALUS_ASK_REPLAYED;
}

TALUS_COLD static bool note_answer(talus_store *store, const talus_question *question,
                                   talus_value option) {
  const talus_value values[] = {question->who, question->name, talus_table_value(question->options),
                                option};
  return talus_notes_add(store, "answer", values, sizeof values / sizeof *values);
}

bool talus_transcript_answer(talus_store *store, const talus_question *question, size_t index) {
  talus_transcript *t = &store->transcript;
  const talus_value option = talus_table_item(question->options, index);
  if (!talus_vector_reserve(store->heap, &t->inputs.answers, 1) ||
      (store->notes && !note_answer(store, question, option)) ||
      (t->listener && !t->listener->hear(t->listener, question, index)))
    return false;
  t->inputs.answers.items[t->inputs.answers.count++] = talus_retain(option);
  count_answer(t, index);
  return true;
}

static void clear_inputs(talus_heap *heap, talus_inputs *inputs) {
  inputs->has_handler_acted = false;
  while (inputs->answers.count) talus_release(heap, inputs->answers.items[--inputs->answers.count]);
  while (inputs->switches.count)
    talus_release(heap, inputs->switches.items[--inputs->switches.count].faces);
}

bool talus_inputs_copy(talus_heap *heap, talus_inputs *to, const talus_inputs *from) {
  if (!talus_vector_reserve(heap, &to->answers, from->answers.count) ||
      !talus_vector_reserve(heap, &to->switches, from->switches.count))
    return false;
  to->has_handler_acted = from->has_handler_acted;
  for (size_t i = 0; i < from->answers.count; i++)
    to->answers.items[to->answers.count++] = talus_retain(from->answers.items[i]);
  for (size_t i = 0; i < from->switches.count; i++) {
    talus_retain(from->switches.items[i].faces);
    to->switches.items[to->switches.count++] = from->switches.items[i];
  }
  return true;
}

void talus_inputs_free(talus_heap *heap, talus_inputs *inputs) {
  clear_inputs(heap, inputs);
  talus_vector_free(heap, &inputs->answers);
  talus_vector_free(heap, &inputs->switches);
}

void talus_transcript_clear(talus_heap *heap, talus_transcript *t) {
  clear_inputs(heap, &t->inputs);
  talus_continuation_release(heap, t->replaying);
  t->replaying = NULL;
  t->answered = t->switched = t->old_answers = t->old_events = 0;
  t->path = t->most_real_draws = 0;
}

void talus_transcript_free(talus_heap *heap, talus_transcript *t) {
  talus_transcript_clear(heap, t);
  talus_inputs_free(heap, &t->inputs);
}

// Each list of forced answers is a table of its own, so that undoing the use of an old one can't
// disturb a newer one.
#define FORCED_LIST talus_whole_key(1)

talus_table *talus_answers_forced(const talus_store *store) {
  return talus_table_in(talus_table_get(store->forced_answers, FORCED_LIST));
}

bool talus_answers_force(talus_store *store, const talus_table *options) {
  if (!options)
    return talus_journal_set_field(store, store->forced_answers, FORCED_LIST, talus_nil());
  talus_table *list = talus_table_new(store->heap, options->count);
  if (!list) return false;
  bool ok = true;
  for (uint32_t i = 1; ok && i <= options->count; i++)
    ok = talus_table_share(store->heap, list, talus_whole_key(i),
                           talus_table_item(options, options->count - i));
  ok = ok &&
       talus_journal_set_field(store, store->forced_answers, FORCED_LIST, talus_table_value(list));
  talus_node_release(store->heap, &list->node);
  return ok;
}

bool talus_answers_take_forced(talus_store *store, talus_value *option) {
  talus_table *list = store->forced_answers->count ? talus_answers_forced(store) : NULL;
  *option = talus_nil();
  if (!list || !list->count) return true;
  *option = talus_table_item(list, list->count - 1);
  return talus_journal_set_field(store, list, talus_whole_key(list->count), talus_nil());
}
