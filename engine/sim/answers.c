#include "sim/answers.h"

#include "binding/values/export.h"
#include "core/hash.h"
#include "json/tagged.h"

// Adds an item whose text is that value, and gives its position; or 0 for want of memory.
static size_t add_count(talus_option_counts *counts, talus_key key, talus_value value,
                        size_t question) {
  talus_heap *heap = counts->heap;
  const size_t start = counts->texts.count, position = counts->list.count + 1;
  if (!talus_vector_reserve(heap, &counts->list, 1) ||
      !talus_vector_reserve(heap, &counts->in_trial, position - counts->in_trial.count) ||
      !talus_json_write_tagged(heap, &counts->texts, value, 0) ||
      !talus_table_put(heap, counts->positions, key, talus_number((double)position)))
    return 0;
  counts->list.items[counts->list.count++] = (talus_option_count){
      .text_start = start, .text_length = counts->texts.count - start, .question = question};
  ++*(question ? &counts->list.items[question - 1].option_count : &counts->question_count);
  return position;
}

static size_t add_question(talus_option_counts *counts, talus_key key,
                           const talus_question *question) {
  talus_heap *heap = counts->heap;
  talus_table *names = talus_table_new(heap, 2);
  if (!names) return 0;
  const bool ok = talus_table_share_named(heap, names, "who", question->who) &&
                  talus_table_share_named(heap, names, "name", question->name);
  const size_t position = ok ? add_count(counts, key, talus_table_value(names), 0) : 0;
  talus_node_release(heap, &names->node);
  return position;
}

static size_t position_of(const talus_option_counts *counts, talus_key key) {
  return (size_t)talus_number_or(talus_table_get(counts->positions, key), 0);
}

static void count_offer(talus_option_counts *counts, size_t position, bool is_taken) {
  talus_option_count *count = &counts->list.items[position - 1];
  if (!count->offered_in_trial++) counts->in_trial.items[counts->in_trial.count++] = position;
  count->taken_in_trial += is_taken;
}

static bool count_answer(talus_answer_listener *listener, const talus_question *question,
                         size_t index) {
  talus_option_counts *counts = (talus_option_counts *)listener;
  if (!counts->positions) counts->positions = talus_table_new(counts->heap, 0);
  if (!counts->positions) return false;
  // A key with its lowest bit set is a whole number.
  const talus_key question_key =
      talus_seed_derive(talus_checksum(question->who), talus_checksum(question->name)) | 1;
  size_t asked = position_of(counts, question_key);
  if (!asked && counts->question_count > TALUS_MOST_QUESTIONS) return true;
  if (!asked) asked = add_question(counts, question_key, question);
  if (!asked) return false;
  count_offer(counts, asked, true);
  for (size_t i = 0; i < question->options->count; i++) {
    if (counts->list.items[asked - 1].option_count > TALUS_MOST_OPTIONS) break;
    const talus_value option = talus_table_item(question->options, i);
    const talus_key key = talus_seed_derive(question_key, talus_checksum(option)) | 1;
    size_t position = position_of(counts, key);
    if (!position) position = add_count(counts, key, option, asked);
    if (!position) return false;
    count_offer(counts, position, i == index);
  }
  return true;
}

talus_answer_listener *talus_option_counts_listener(talus_option_counts *counts) {
  counts->listener.hear = count_answer;
  return &counts->listener;
}

void talus_option_counts_end_trial(talus_option_counts *counts, double weight) {
  while (counts->in_trial.count) {
    talus_option_count *count =
        &counts->list.items[counts->in_trial.items[--counts->in_trial.count] - 1];
    count->offered += weight * (double)count->offered_in_trial;
    count->taken += weight * (double)count->taken_in_trial;
    count->offered_in_trial = count->taken_in_trial = 0;
  }
}

static void set_number(lua_State *L, const char *name, double number) {
  talus_lua_push_number(L, number);
  lua_setfield(L, -2, name);
}

static void push_text(lua_State *L, const talus_option_counts *counts, size_t position) {
  const talus_option_count *count = &counts->list.items[position - 1];
  lua_pushlstring(L, counts->texts.items + count->text_start, count->text_length);
}

void talus_option_counts_push(lua_State *L, const talus_option_counts *counts) {
  lua_newtable(L);
  const int questions = lua_gettop(L);
  for (size_t position = 1; position <= counts->list.count; position++) {
    const talus_option_count *count = &counts->list.items[position - 1];
    if (count->question) {
      push_text(L, counts, count->question);
      (void)lua_rawget(L, questions);
      (void)lua_getfield(L, -1, "options");
    }
    const int parent = lua_gettop(L);
    push_text(L, counts, position);
    lua_newtable(L);
    if (count->question) {
      set_number(L, "offered", count->offered);
      set_number(L, "taken", count->taken);
    } else {
      set_number(L, "asked", count->offered);
      lua_newtable(L);
      lua_setfield(L, -2, "options");
    }
    lua_rawset(L, parent);
    lua_settop(L, questions);
  }
}

void talus_option_counts_free(talus_option_counts *counts) {
  talus_heap *heap = counts->heap;
  if (counts->positions) talus_node_release(heap, &counts->positions->node);
  talus_vector_free(heap, &counts->list);
  talus_vector_free(heap, &counts->in_trial);
  talus_vector_free(heap, &counts->texts);
  *counts = (talus_option_counts){.heap = heap};
}

static bool list_answer(talus_answer_listener *listener, const talus_question *question,
                        size_t index) {
  talus_answer_list *list = (talus_answer_list *)listener;
  talus_heap *heap = list->store->heap;
  if (!list->latest) list->latest = talus_table_new(heap, 0);
  talus_table *given = list->latest ? talus_question_to_table(heap, question) : NULL;
  const double messages = (double)list->store->totals.message_count;
  return given &&
         talus_table_put(heap, list->latest, talus_whole_key(++list->count),
                         talus_table_value(given)) &&
         talus_table_share_named(heap, given, "answer",
                                 talus_table_item(question->options, index)) &&
         talus_table_share_named(heap, given, "afterMessage", talus_number(messages)) &&
         talus_table_put(heap, list->latest,
                         talus_whole_key(list->count - TALUS_MOST_LISTED_ANSWERS), talus_nil());
}

talus_answer_listener *talus_answer_list_listener(talus_answer_list *list, talus_store *store) {
  list->listener.hear = list_answer;
  list->store = store;
  return &list->listener;
}

void talus_answer_list_push(lua_State *L, talus_runtime *runtime, const talus_answer_list *list) {
  talus_buffer out = {0};
  const bool ok = list->latest ? talus_json_write_tagged(&runtime->heap, &out,
                                                         talus_table_value(list->latest), 0)
                               : talus_buffer_add_text(&runtime->heap, &out, "{}");
  talus_lua_push_buffer(L, runtime, &out, ok);
}

void talus_answer_list_free(talus_answer_list *list) {
  if (list->latest) talus_node_release(list->store->heap, &list->latest->node);
  *list = (talus_answer_list){0};
}
