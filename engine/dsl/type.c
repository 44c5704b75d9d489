#include "dsl/type.h"

#include <float.h>
#include <string.h>

#include "core/number.h"
#include "core/text.h"
#include "json/document.h"

const char *const talus_type_names[TALUS_TYPE_COUNT] = {
    "any",   "string",  "text",       "number",    "whole",   "boolean", "enum",
    "id",    "entity",  "place",      "event",     "list",    "map",     "record",
    "union", "section", "expression", "predicate", "effects", "rule",
};

const talus_type talus_any_type = {.kind = TALUS_TYPE_ANY};
const talus_type talus_storable_number_type = {
    .kind = TALUS_TYPE_NUMBER, .min = -(double)TALUS_MAX_WHOLE, .max = (double)TALUS_MAX_WHOLE};
const talus_type talus_number_type = {.kind = TALUS_TYPE_NUMBER, .min = -DBL_MAX, .max = DBL_MAX};

const talus_type *talus_type_field(const talus_type *record, const talus_string *name) {
  for (uint32_t i = 0; i < record->field_count; i++) {
    if (record->fields[i].name == name) return &record->fields[i];
  }
  return NULL;
}

talus_guess talus_type_guess_field(const talus_type *record, const talus_string *name) {
  talus_guess guess = talus_guess_start(name);
  for (uint32_t i = 0; i < record->field_count; i++)
    talus_guess_try(&guess, record->fields[i].name);
  return guess;
}

static bool is_list(talus_value value) {
  return value.kind == TALUS_TABLE && talus_table_length(value.table) == value.table->count;
}

static bool is_place(talus_value value) {
  if (!is_list(value)) return value.kind == TALUS_STRING;
  const talus_table *list = value.table;
  return (list->count == 2 || (list->count == 3 && talus_key_of(talus_table_item(list, 2)))) &&
         talus_table_item(list, 0).kind == TALUS_NUMBER &&
         talus_table_item(list, 1).kind == TALUS_NUMBER;
}

static bool is_in_range(const talus_type *type, talus_value value) {
  return value.kind == TALUS_NUMBER && value.number >= type->min && value.number <= type->max;
}

bool talus_type_admits(const talus_type *type, talus_value value) {
  switch (type->kind) {
  case TALUS_TYPE_STRING:
  case TALUS_TYPE_ID:
  case TALUS_TYPE_ENTITY: return value.kind == TALUS_STRING;
  case TALUS_TYPE_TEXT:
    return value.kind == TALUS_STRING &&
           strspn(value.string->bytes, " \t\r\n") < value.string->length;
  case TALUS_TYPE_NUMBER: return is_in_range(type, value);
  case TALUS_TYPE_WHOLE: return is_in_range(type, value) && talus_is_whole(value.number);
  case TALUS_TYPE_BOOLEAN: return value.kind == TALUS_TRUE || value.kind == TALUS_FALSE;
  case TALUS_TYPE_ENUM: return talus_table_has_item(type->choices, value);
  case TALUS_TYPE_PLACE: return is_place(value);
  case TALUS_TYPE_EVENT:
    return value.kind == TALUS_STRING && value.string->length &&
           !memchr(value.string->bytes, '/', value.string->length);
  case TALUS_TYPE_LIST: return is_list(value);
  case TALUS_TYPE_MAP: return value.kind == TALUS_TABLE && !(is_list(value) && value.table->count);
  default: return true;
  }
}

static talus_hint wanted_number(const talus_type *type) {
  const char *noun = type->kind == TALUS_TYPE_WHOLE ? "a whole number" : "a number";
  bool has_min = type->min > -(double)TALUS_MAX_WHOLE;
  bool has_max = type->max < (double)TALUS_MAX_WHOLE;
  talus_numeral min = talus_numeral_of(type->min), max = talus_numeral_of(type->max);
  if (has_min && has_max) return talus_hint_of("%s from %s to %s", noun, min.text, max.text);
  if (has_min) return talus_hint_of("%s of %s or more", noun, min.text);
  if (has_max) return talus_hint_of("%s of %s or less", noun, max.text);
  return talus_hint_of("%s", noun);
}

// The values of an enum, or the types of a union.
static talus_hint wanted_choice(const talus_type *type) {
  talus_hint wanted = {""};
  const uint32_t count = type->choices ? type->choices->count : type->field_count;
  for (uint32_t i = 0; i < count; i++) {
    const char *joint = i + 1 < count ? ", " : " or ";
    const talus_hint choice =
        type->choices
            ? talus_hint_of("%s", talus_json_quote_value(talus_table_item(type->choices, i)).text)
            : talus_type_wanted(&type->fields[i]);
    wanted = talus_hint_of("%s%s%s", wanted.text, i ? joint : "", choice.text);
  }
  return wanted;
}

talus_hint talus_type_wanted(const talus_type *type) {
  static const char *const nouns[TALUS_TYPE_COUNT] = {
      [TALUS_TYPE_ANY] = "a value",
      [TALUS_TYPE_STRING] = "a string",
      [TALUS_TYPE_TEXT] = "text that is not empty",
      [TALUS_TYPE_BOOLEAN] = "true or false",
      [TALUS_TYPE_ID] = "an id",
      [TALUS_TYPE_ENTITY] = "an entity's id",
      [TALUS_TYPE_PLACE] = "a place's name or a list [x, y] or [x, y, map]",
      [TALUS_TYPE_EVENT] = "a name with no /",
      [TALUS_TYPE_LIST] = "a list",
      [TALUS_TYPE_MAP] = "an object",
      [TALUS_TYPE_RECORD] = "an object",
      [TALUS_TYPE_SECTION] = "a list of entries",
      [TALUS_TYPE_EXPRESSION] = "an expression",
      [TALUS_TYPE_PREDICATE] = "a predicate",
      [TALUS_TYPE_EFFECTS] = "a list of effects",
      [TALUS_TYPE_RULE] = "a rule",
  };
  if (nouns[type->kind]) return talus_hint_of("%s", nouns[type->kind]);
  const bool is_choice = type->kind == TALUS_TYPE_ENUM || type->kind == TALUS_TYPE_UNION;
  return is_choice ? wanted_choice(type) : wanted_number(type);
}

static bool is_made_of(const talus_string *text, const char *characters) {
  return strspn(text->bytes, characters) == text->length && strpbrk(text->bytes, "0123456789");
}

bool talus_looks_like_number(talus_value value) {
  return value.kind == TALUS_STRING && is_made_of(value.string, "0123456789.+- ") &&
         !strpbrk(value.string->bytes + 1, "+-");
}

static talus_hint number_advice(talus_value value) {
  if (value.kind == TALUS_NUMBER && !talus_is_storable(value.number))
    return talus_hint_of("a number past 2^53 can't be stored");
  if (value.kind == TALUS_NULL) return talus_hint_of("a ref that may be null needs an \"else\"");
  if (value.kind != TALUS_STRING) return (talus_hint){""};
  talus_excerpt quoted = talus_quote(value.string);
  if (talus_looks_like_number(value))
    return talus_hint_of("a number in quotes is a string; remove the quotes");
  if (is_made_of(value.string, "0123456789dD+-*!khl ") && strpbrk(value.string->bytes, "dD"))
    return talus_hint_of("to roll dice, write { \"roll\": %s }", quoted.text);
  if (strchr(value.string->bytes, '.'))
    return talus_hint_of("to read a path, write { \"ref\": %s }", quoted.text);
  return (talus_hint){""};
}

static bool is_quoted_boolean(talus_value value) {
  return value.kind == TALUS_STRING &&
         (!strcmp(value.string->bytes, "true") || !strcmp(value.string->bytes, "false"));
}

talus_hint talus_type_advice(const talus_type *type, talus_value value) {
  talus_type_kind kind = type->kind;
  if (type->hint) return talus_hint_of("%s", type->hint->bytes);
  if (kind == TALUS_TYPE_NUMBER || kind == TALUS_TYPE_WHOLE) return number_advice(value);
  if ((kind == TALUS_TYPE_BOOLEAN || kind == TALUS_TYPE_PREDICATE) && is_quoted_boolean(value))
    return talus_hint_of("in quotes it is a string; remove the quotes");
  if (kind == TALUS_TYPE_ENTITY && value.kind == TALUS_TABLE)
    return talus_hint_of("for a whole entity, read its id, as in { \"ref\": \"target.id\" }");
  if ((kind == TALUS_TYPE_STRING || kind == TALUS_TYPE_TEXT || kind == TALUS_TYPE_ID) &&
      value.kind == TALUS_NUMBER)
    return talus_hint_of("put it in quotes");
  if (kind == TALUS_TYPE_ENUM && value.kind == TALUS_STRING) {
    talus_guess guess = talus_guess_start(value.string);
    talus_guess_try_items(&guess, type->choices);
    if (guess.nearest) return talus_guess_hint(&guess);
  }
  return (talus_hint){""};
}
