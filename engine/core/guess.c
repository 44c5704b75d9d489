#include "core/guess.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"

enum { LONGEST_COMPARED = 64, LONGEST_CHOICES = 200 };

talus_hint talus_hint_of(const char *format, ...) {
  talus_hint hint;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(hint.text, sizeof hint.text, format, arguments);
  va_end(arguments);
  return hint;
}

static bool same_letter(char a, char b) {
  return a == b || (talus_is_letter(a) && (a ^ b) == ('a' ^ 'A'));
}

static size_t least(size_t a, size_t b) {
  return a < b ? a : b;
}

// Edits from one word to the other, where swapping two neighbours is one and case is none.
static size_t distance(const talus_string *a, const talus_string *b) {
  size_t rows[3][LONGEST_COMPARED + 1];
  for (size_t j = 0; j <= b->length; j++) rows[0][j] = j;
  for (size_t i = 1; i <= a->length; i++) {
    size_t *row = rows[i % 3];
    const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b->length; j++) {
      size_t change = !same_letter(a->bytes[i - 1], b->bytes[j - 1]);
      row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + change);
      if (i > 1 && j > 1 && same_letter(a->bytes[i - 1], b->bytes[j - 2]) &&
          same_letter(a->bytes[i - 2], b->bytes[j - 1])) {
        row[j] = least(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return rows[a->length % 3][b->length];
}

// A combining accent, a no-break space or a zero-width one: what makes two names only look alike.
static bool has_unseen_character(const talus_string *text) {
  for (size_t i = 0; i < least(text->length, LONGEST_COMPARED); i++) {
    const char *at = text->bytes + i;
    if (*at == '\xCC' || !strncmp(at, "\xC2\xA0", 2) || !strncmp(at, "\xE2\x80\x8B", 3))
      return true;
  }
  return false;
}

talus_guess talus_guess_start(const talus_string *name) {
  return (talus_guess){.name = name, .edits = SIZE_MAX};
}

static void list_choice(talus_guess *guess, const talus_string *known) {
  char *text = guess->choices.text;
  if (guess->tried++ && !text[0]) return;
  size_t used = strlen(text);
  talus_excerpt name = talus_excerpt_of(known->bytes, known->length);
  if (used + strlen(name.text) < LONGEST_CHOICES) {
    snprintf(text + used, sizeof guess->choices - used, "%s%s", used ? ", " : "", name.text);
  } else {
    text[0] = '\0';
  }
}

void talus_guess_try(talus_guess *guess, const talus_string *known) {
  list_choice(guess, known);
  size_t a = guess->name->length, b = known->length;
  size_t longer = a > b ? a : b, most = longer < 6 ? 1 : longer / 3;
  if (++guess->work > TALUS_MOST_GUESS_WORK || longer > LONGEST_COMPARED ||
      longer - least(a, b) > most)
    return;
  guess->work += a * b;
  guess->may_look_alike |= has_unseen_character(known);
  size_t edits = distance(guess->name, known);
  if (edits > most || edits >= guess->edits) return;
  guess->edits = edits;
  guess->nearest = known;
}

void talus_guess_try_keys(talus_guess *guess, talus_heap *heap, talus_table *table) {
  talus_table_sort(heap, table);
  for (uint32_t i = 0; i < table->used; i++) {
    talus_entry entry = table->entries[i];
    if (entry.value.kind != TALUS_NIL && !talus_key_is_whole(entry.key))
      talus_guess_try(guess, talus_key_string(entry.key));
  }
}

void talus_guess_try_items(talus_guess *guess, const talus_table *list) {
  for (uint32_t i = 0; i < list->count; i++) {
    talus_value item = talus_table_item(list, i);
    if (item.kind == TALUS_STRING) talus_guess_try(guess, item.string);
  }
}

talus_hint talus_guess_hint(const talus_guess *guess) {
  if (has_unseen_character(guess->name) ||
      (guess->nearest ? has_unseen_character(guess->nearest) : guess->may_look_alike))
    return talus_hint_of("names that look alike may differ in how an accent or a space is written; "
                         "copy it from where it is defined");
  if (guess->nearest) return talus_hint_of("did you mean %s?", talus_quote(guess->nearest).text);
  if (!guess->tried) return talus_hint_of("there are none");
  if (!guess->choices.text[0]) return guess->choices;
  return talus_hint_of("the choices are %s", guess->choices.text);
}
