#include "core/snapshot.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/dice.h"
#include "core/draft.h"
#include "core/journal.h"
#include "core/log.h"

// A word is written in hexadecimal, since JSON's numbers can't hold it.
enum { WORD_DIGITS = 16, GENERATOR_WORDS = 4 };

// NULL on failure.
static talus_table *add_table(talus_heap *heap, talus_table *parent, talus_key key) {
  talus_table *table = talus_table_new(heap, 0);
  return table && talus_table_put(heap, parent, key, talus_table_value(table)) ? table : NULL;
}

static bool add_words(talus_heap *heap, talus_table *table, const char *name, const uint64_t *words,
                      size_t count) {
  char text[GENERATOR_WORDS * WORD_DIGITS + 1];
  for (size_t i = 0; i < count; i++)
    snprintf(text + i * WORD_DIGITS, WORD_DIGITS + 1, "%016" PRIx64, words[i]);
  talus_string *string = talus_string_intern(heap, text, count * WORD_DIGITS);
  bool ok = string && talus_table_share_named(heap, table, name, talus_string_value(string));
  if (string) talus_string_release(heap, string);
  return ok;
}

static bool take_generator(talus_heap *heap, talus_table *table, const talus_generator *generator) {
  return table && add_words(heap, table, "generator", generator->words, GENERATOR_WORDS) &&
         talus_table_share_named(heap, table, "draws", talus_number((double)generator->draws));
}

static bool take_dice(const talus_store *store, talus_table *dice) {
  talus_heap *heap = store->heap;
  if (!take_generator(heap, dice, &store->streams.items[0].generator)) return false;
  talus_table *streams = talus_table_add_named(heap, dice, "streams");
  for (uint32_t i = 0; streams && i < store->stream_numbers->used; i++) {
    const talus_entry entry = store->stream_numbers->entries[i];
    if (!entry.value.kind) continue;
    const talus_generator *generator = &store->streams.items[(size_t)entry.value.number].generator;
    if (generator->draws && !take_generator(heap, add_table(heap, streams, entry.key), generator))
      return false;
  }
  return streams && add_words(heap, dice, "seed", &store->totals.seed, 1) &&
         (!store->totals.questions ||
          talus_table_share_named(heap, dice, "questions", talus_number(store->totals.questions)));
}

static bool take_message(talus_heap *heap, talus_table *table, const talus_message *message) {
  const talus_wording *wording = message->wording;
  talus_value data = talus_retain(message->values[0]);
  if (wording->name_count) {
    talus_release(heap, data);
    data =
        talus_table_value(talus_wording_fill(heap, wording, message->values, wording->name_count));
    if (!data.table) return false;
  }
  bool ok = table && talus_table_share_named(heap, table, "audience", wording->audience) &&
            talus_table_share_named(heap, table, "badges", wording->badges) &&
            talus_table_share_named(heap, table, "data", data) &&
            talus_table_share_named(heap, table, "template", wording->template) &&
            talus_table_share_named(heap, table, "turn", talus_number((double)message->turn));
  talus_release(heap, data);
  return ok;
}

static bool take_log(const talus_store *store, talus_table *log) {
  talus_heap *heap = store->heap;
  const uint64_t count = store->totals.message_count;
  talus_table *list = log ? talus_table_add_named(heap, log, "messages") : NULL;
  for (uint64_t seq = count - talus_log_kept(store) + 1; list && seq <= count; seq++) {
    if (!take_message(heap, add_table(heap, list, talus_whole_key(list->count + 1)),
                      talus_log_get(store, seq)))
      return false;
  }
  return list && talus_table_share_named(heap, log, "count", talus_number((double)count));
}

bool talus_snapshot_take(talus_store *store, talus_table *snapshot) {
  talus_heap *heap = store->heap;
  return take_dice(store, talus_table_add_named(heap, snapshot, "dice")) &&
         take_log(store, talus_table_add_named(heap, snapshot, "log")) &&
         talus_table_share_named(heap, snapshot, "state", talus_table_value(store->state));
}

// Nil unless the value is a table that has it.
static talus_value part(const talus_store *store, talus_value table, const char *name) {
  return talus_table_get_named(store->heap, talus_table_in(table), name);
}

// A count must leave room below the largest whole number, to go on counting.
static bool is_count(talus_value value) {
  return value.kind == TALUS_NUMBER && talus_is_whole(value.number) && value.number >= 0 &&
         value.number <= (double)TALUS_MAX_WHOLE / 2;
}

static bool is_list(talus_value value) {
  return value.kind == TALUS_TABLE && talus_table_is_list(value.table);
}

static bool read_words(talus_value text, uint64_t *words, size_t count) {
  if (text.kind != TALUS_STRING || text.string->length != count * WORD_DIGITS ||
      strspn(text.string->bytes, "0123456789abcdef") != text.string->length) {
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    char digits[WORD_DIGITS + 1] = "";
    words[i] =
        strtoull(memcpy(digits, text.string->bytes + i * WORD_DIGITS, WORD_DIGITS), NULL, 16);
  }
  return true;
}

static bool restore_generator(talus_store *store, const talus_string *stream, talus_value saved) {
  const talus_value draws = part(store, saved, "draws");
  talus_generator *generator = talus_dice_generator(store, stream);
  if (!generator) return false;
  if (!is_count(draws) ||
      !read_words(part(store, saved, "generator"), generator->words, GENERATOR_WORDS))
    return talus_snapshot_refuse(store->heap, "a generator");
  generator->draws = (uint64_t)draws.number;
  return true;
}

static bool restore_dice(talus_store *store, talus_value dice) {
  const talus_value streams = part(store, dice, "streams");
  const talus_value questions = part(store, dice, "questions");
  uint64_t seed;
  if (streams.kind != TALUS_TABLE || !read_words(part(store, dice, "seed"), &seed, 1))
    return talus_snapshot_refuse(store->heap, "the seed");
  store->totals.next_forced = store->totals.forced_end;
  if (!talus_dice_restart(store, seed) || !restore_generator(store, NULL, dice)) return false;
  if (questions.kind && (!is_count(questions) || questions.number > UINT32_MAX))
    return talus_snapshot_refuse(store->heap, "the count of questions");
  store->totals.questions = (uint32_t)talus_number_or(questions, 0);
  for (uint32_t i = 0; i < streams.table->used; i++) {
    const talus_entry entry = streams.table->entries[i];
    if (talus_key_is_whole(entry.key)) return talus_snapshot_refuse(store->heap, "a stream's name");
    if (!restore_generator(store, talus_key_string(entry.key), entry.value)) return false;
  }
  return true;
}

static bool restore_message(talus_store *store, talus_value saved) {
  const talus_value template = part(store, saved, "template"), data = part(store, saved, "data");
  const talus_value badges = part(store, saved, "badges"),
                    audience = part(store, saved, "audience");
  const talus_value turn = part(store, saved, "turn");
  if (template.kind != TALUS_STRING || !is_count(turn) || (data.kind && data.kind != TALUS_TABLE) ||
      (badges.kind && !talus_is_list_of_strings(badges)) || !talus_is_audience(audience)) {
    return talus_snapshot_refuse(store->heap, "a message");
  }
  talus_wording *wording = talus_wording_new(store->heap, template, badges, audience, NULL);
  bool ok = wording && talus_log_add_at(store, wording, &data, (int64_t)turn.number);
  if (wording) talus_wording_release(store->heap, wording);
  return ok;
}

static bool restore_log(talus_store *store, talus_value log) {
  const talus_value count = part(store, log, "count"), list = part(store, log, "messages");
  if (!is_count(count) || !is_list(list) || list.table->count > count.number)
    return talus_snapshot_refuse(store->heap, "the log");
  const size_t saved = list.table->count,
               kept = saved < store->log_limit ? saved : store->log_limit;
  if (!talus_log_restart(store, (uint64_t)count.number - kept)) return false;
  for (size_t i = saved - kept; i < saved; i++) {
    if (!restore_message(store, talus_table_item(list.table, i))) return false;
  }
  return true;
}

static bool is_clock(const talus_store *store, talus_value clock) {
  const talus_value scheduled = part(store, clock, "scheduled");
  bool is = is_count(part(store, clock, "turn")) && scheduled.kind == TALUS_TABLE;
  for (uint32_t i = 0; is && i < scheduled.table->used; i++)
    is = is_list(scheduled.table->entries[i].value);
  return is;
}

static bool restore_state(talus_store *store, talus_value state) {
  if (!is_clock(store, part(store, state, "clock")))
    return talus_snapshot_refuse(store->heap, "the clock");
  if (!talus_tree_check_fit(&store->budget, state, TALUS_MAX_DEPTH + 1, NULL)) return false;
  talus_draft_open(store, &store->state->node);
  return talus_draft_merge_table(store, store->state, state.table) && talus_draft_close(store);
}

bool talus_snapshot_restore(talus_store *store, talus_table *snapshot) {
  const talus_value all = talus_table_value(snapshot);
  return (!store->pause || talus_journal_set_pause(store, NULL)) &&
         (!talus_answers_forced(store) || talus_answers_force(store, NULL)) &&
         restore_dice(store, part(store, all, "dice")) &&
         restore_log(store, part(store, all, "log")) &&
         restore_state(store, part(store, all, "state"));
}

bool talus_snapshot_copy_dice_and_log(talus_store *to, const talus_store *from) {
  talus_heap *heap = to->heap;
  const size_t forced = from->totals.forced_end;
  if (!talus_vector_reserve(heap, &to->streams, from->streams.count) ||
      !talus_vector_reserve(heap, &to->forced, forced) ||
      !talus_vector_reserve(heap, &to->log, from->log.count)) {
    return false;
  }
  for (uint32_t i = 0; i < from->stream_numbers->used; i++) {
    const talus_entry entry = from->stream_numbers->entries[i];
    if (!talus_table_put(heap, to->stream_numbers, entry.key, entry.value)) return false;
  }
  for (to->streams.count = 0; to->streams.count < from->streams.count; to->streams.count++) {
    to->streams.items[to->streams.count] = from->streams.items[to->streams.count];
    to->streams.items[to->streams.count].saved_in_span = 0;
  }
  for (; to->forced.count < forced; to->forced.count++)
    to->forced.items[to->forced.count] = from->forced.items[to->forced.count];
  for (; to->log.count < from->log.count; to->log.count++)
    to->log.items[to->log.count].message =
        talus_message_retain(from->log.items[to->log.count].message);
  to->totals = from->totals;
  to->is_in_trial = from->is_in_trial;
  to->trial_seed = from->trial_seed;
  return true;
}
