#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/notation_parser.h"

static bool starts_character(char c) {
  return ((unsigned char)c & 0xC0) != 0x80;
}

size_t talus_parser_column(talus_parser *p, size_t at) {
  while (p->counted < at) p->characters += starts_character(p->text[p->counted++]);
  while (p->counted > at) p->characters -= starts_character(p->text[--p->counted]);
  return p->characters + 1;
}

bool talus_parser_refuse(talus_parser *p, size_t at, const char *reason) {
  const size_t column = talus_parser_column(p, at);
  talus_error_set(&p->heap->error, TALUS_INVALID_NOTATION,
                  "bad dice notation \"%s\" at column %zu: %s",
                  talus_excerpt_of(p->text, p->length).text, column, reason);
  p->heap->error.column = column;
  return false;
}

bool talus_parser_emit(talus_parser *p, talus_opcode code, int64_t amount, talus_range faces) {
  if (!talus_vector_reserve(p->heap, &p->notation->ops, 1)) return false;
  p->notation->ops.items[p->notation->ops.count++] =
      (talus_op){code, 0, amount, faces.low, faces.high, 0, p->at};
  return true;
}

static char lower_at(const talus_parser *p, size_t at) {
  if (at >= p->length) return '\0';
  return (char)(talus_is_letter(p->text[at]) ? p->text[at] | 0x20 : p->text[at]);
}

size_t talus_parser_next(const talus_parser *p) {
  size_t at = p->at;
  while (at < p->length && p->text[at] && strchr(" \t\r\n", p->text[at])) at++;
  return at;
}

char talus_parser_peek(const talus_parser *p) {
  return lower_at(p, talus_parser_next(p));
}

bool talus_parser_accept(talus_parser *p, const char *word) {
  size_t at = talus_parser_next(p);
  for (; *word; word++, at++) {
    if (lower_at(p, at) != *word) return false;
  }
  p->at = at;
  return true;
}

bool talus_parse_number(talus_parser *p, const char *if_missing, int64_t *number) {
  size_t start = p->at = talus_parser_next(p);
  if (!talus_is_digit(lower_at(p, start))) return talus_parser_refuse(p, start, if_missing);
  for (*number = 0; talus_is_digit(lower_at(p, p->at)); p->at++) {
    *number = *number * 10 + (p->text[p->at] - '0');
    if (*number > TALUS_MAX_WHOLE) return talus_parser_refuse(p, start, "this number is past 2^53");
  }
  return lower_at(p, p->at) != '.' ||
         talus_parser_refuse(p, p->at, "dice notation has whole numbers only");
}

static bool starts_name(char c) {
  return talus_is_letter(c) || c == '_';
}

static bool take_value(talus_parser *p, talus_variable name, talus_value value, int64_t *number) {
  if (value.kind == TALUS_NUMBER && talus_is_whole(value.number) &&
      fabs(value.number) <= (double)TALUS_MAX_WHOLE) {
    *number = (int64_t)value.number;
    return true;
  }
  char reason[2 * sizeof(talus_excerpt)];
  snprintf(reason, sizeof reason,
           talus_is_nothing(value) ? "no value is given for @%s" : "@%s must be a whole number",
           talus_excerpt_of(p->text + name.start, name.length).text);
  return talus_parser_refuse(p, name.start - 1, reason);
}

bool talus_parse_variable(talus_parser *p, int64_t *number) {
  talus_variable name = {p->at, 0};
  if (!starts_name(lower_at(p, p->at)))
    return talus_parser_refuse(p, p->at, "expected the name of a variable, as in @might");
  for (char c; starts_name(c = lower_at(p, p->at)) || talus_is_digit(c) ||
               (c == '.' && starts_name(lower_at(p, p->at + 1)));)
    p->at++;
  name.length = p->at - name.start;
  talus_notation *notation = p->notation;
  size_t position = 0;
  for (; position < notation->variables.count; position++) {
    const talus_variable known = notation->variables.items[position];
    if (known.length == name.length &&
        !memcmp(p->text + known.start, p->text + name.start, name.length))
      break;
  }
  if (position == TALUS_MAX_VARIABLES)
    return talus_parser_refuse(p, name.start - 1, "one roll has at most 32 variables");
  if (position == notation->variables.count) {
    if (!talus_vector_reserve(p->heap, &notation->variables, 1)) return false;
    notation->variables.items[notation->variables.count++] = name;
  }
  *number = 1;
  return !p->values || take_value(p, name, p->values[position], number);
}
