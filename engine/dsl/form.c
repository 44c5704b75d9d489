#include "dsl/form.h"

#include <string.h>

#define BARE 1, TALUS_BARE_OPERAND
#define MANY TALUS_MANY_OPERANDS

const talus_operator talus_operators[TALUS_LAST_OPERATOR + 1] = {
    [TALUS_FORM_REF] = {"ref", TALUS_TAKES_PATH, BARE, "a path, such as \"actor.level\""},
    [TALUS_FORM_ADD] = {"add", TALUS_TAKES_NUMBERS, 0, MANY, "a list of numbers"},
    [TALUS_FORM_MUL] = {"mul", TALUS_TAKES_NUMBERS, 1, MANY, "a list of one or more numbers"},
    [TALUS_FORM_MIN] = {"min", TALUS_TAKES_NUMBERS, 1, MANY, "a list of one or more numbers"},
    [TALUS_FORM_MAX] = {"max", TALUS_TAKES_NUMBERS, 1, MANY, "a list of one or more numbers"},
    [TALUS_FORM_SUB] = {"sub", TALUS_TAKES_NUMBERS, 2, 2, "[a, b]"},
    [TALUS_FORM_DIV] = {"div", TALUS_TAKES_NUMBERS, 2, 2, "[a, b]"},
    [TALUS_FORM_MOD] = {"mod", TALUS_TAKES_NUMBERS, 2, 2, "[a, b]"},
    [TALUS_FORM_NEG] = {"neg", TALUS_TAKES_NUMBERS, BARE, "one number"},
    [TALUS_FORM_FLOOR] = {"floor", TALUS_TAKES_NUMBERS, BARE, "one number"},
    [TALUS_FORM_CEIL] = {"ceil", TALUS_TAKES_NUMBERS, BARE, "one number"},
    [TALUS_FORM_ROUND] = {"round", TALUS_TAKES_NUMBERS, BARE, "one number"},
    [TALUS_FORM_ABS] = {"abs", TALUS_TAKES_NUMBERS, BARE, "one number"},
    [TALUS_FORM_CLAMP] = {"clamp", TALUS_TAKES_NUMBERS, 3, 3, "[value, low, high]"},
    [TALUS_FORM_ROLL] = {"roll", TALUS_TAKES_VALUES, BARE, "dice notation, such as \"2d6\""},
    [TALUS_FORM_COND] = {"cond", TALUS_TAKES_PREDICATES, BARE, "one predicate"},
    [TALUS_FORM_CHOOSE] = {"choose", TALUS_TAKES_VALUES, BARE, "a list of options"},
    [TALUS_FORM_CONCAT] = {"concat", TALUS_TAKES_VALUES, 0, MANY, "a list of values"},
    [TALUS_FORM_LENGTH] = {"length", TALUS_TAKES_VALUES, BARE, "a string or a list"},
    [TALUS_FORM_LIST] = {"list", TALUS_TAKES_VALUES, 0, MANY, "a list of values"},
    [TALUS_FORM_RECORD] = {"object", TALUS_TAKES_VALUES, BARE, "an object of expressions"},
    [TALUS_FORM_CALL] = {"call", TALUS_TAKES_VALUES, BARE, "the id of a formula"},
    [TALUS_FORM_SELECT] = {"select", TALUS_TAKES_VALUES, BARE,
                           "\"enemies\", \"allies\" or \"all\""},
    [TALUS_FORM_DISTANCE] = {"distance", TALUS_TAKES_PLACES, 2, 2, "[a, b]"},
    [TALUS_FORM_TERRAIN] = {"terrain", TALUS_TAKES_PLACES, BARE, "an entity, or a place [x, y]"},
    [TALUS_FORM_TOWARD] = {"toward", TALUS_TAKES_PLACES, 2, 2, "[who, goal]"},
    [TALUS_FORM_AWAY] = {"away", TALUS_TAKES_PLACES, 2, 2, "[who, threat]"},

    [TALUS_FORM_ALL] = {"all", TALUS_TAKES_PREDICATES, 0, MANY, "a list of predicates"},
    [TALUS_FORM_ANY] = {"any", TALUS_TAKES_PREDICATES, 0, MANY, "a list of predicates"},
    [TALUS_FORM_NOT] = {"not", TALUS_TAKES_PREDICATES, BARE, "one predicate"},
    [TALUS_FORM_EQ] = {"eq", TALUS_TAKES_VALUES, 2, 2, "[a, b]"},
    [TALUS_FORM_NE] = {"ne", TALUS_TAKES_VALUES, 2, 2, "[a, b]"},
    [TALUS_FORM_GT] = {"gt", TALUS_TAKES_VALUES, 2, 2, "[a, b]"},
    [TALUS_FORM_GTE] = {"gte", TALUS_TAKES_VALUES, 2, 2, "[a, b]"},
    [TALUS_FORM_LT] = {"lt", TALUS_TAKES_VALUES, 2, 2, "[a, b]"},
    [TALUS_FORM_LTE] = {"lte", TALUS_TAKES_VALUES, 2, 2, "[a, b]"},
    [TALUS_FORM_IN] = {"in", TALUS_TAKES_VALUES, 2, 2, "[value, list]"},
    [TALUS_FORM_CHANCE] = {"chance", TALUS_TAKES_NUMBERS, BARE, "one number, from 0 to 1"},
    [TALUS_FORM_EXISTS] = {"exists", TALUS_TAKES_PATH, BARE, "a path, such as \"flags.lit\""},
    [TALUS_FORM_SEES] = {"sees", TALUS_TAKES_PLACES, 2, 2, "[a, b]"},
    [TALUS_FORM_TEST] = {"test", TALUS_TAKES_VALUES, BARE, "one expression"},
};

const talus_signature talus_control_signatures[TALUS_EFFECT_BUILT_IN] = {
    [TALUS_EFFECT_IF] = {"if", "when then else"},
    [TALUS_EFFECT_REPEAT] = {"repeat", "times do"},
    [TALUS_EFFECT_FOR_EACH] = {"forEach", "in as do"},
    [TALUS_EFFECT_LET] = {"let", "name value in"},
    [TALUS_EFFECT_STEPS] = {"steps", "steps"},
    [TALUS_EFFECT_SIMULTANEOUSLY] = {"simultaneously", "do"},
    [TALUS_EFFECT_PROPOSE] = {"propose", "name fields then else"},
    [TALUS_EFFECT_FIRST_OF] = {"firstOf", "choices"},
    [TALUS_EFFECT_TAKE_TURNS] = {"takeTurns", "while do until lastRound"},
    [TALUS_EFFECT_RESOLVE] = {"resolve", "do"},
    [TALUS_EFFECT_CAUSED_BY] = {"causedBy", "source do"},
    [TALUS_EFFECT_PUT] = {"put", "in key value"},
    [TALUS_EFFECT_LOG] = {"log", "template data"},
    [TALUS_EFFECT_ANNOUNCE] = {"announce", "event data"},
    [TALUS_EFFECT_DISPATCH] = {"dispatch", "action"},
    [TALUS_EFFECT_RESULT] = {"result", "value"},
    [TALUS_EFFECT_SUM_OVER] = {"sumOver", "entity ancestries monsters items conditions"},
    [TALUS_EFFECT_LOOKUP] = {"lookup", "in key else"},
    [TALUS_EFFECT_WEIGHTED] = {"weighted", "weights"},
    [TALUS_EFFECT_SELECT] =
        {"select", "select side as random within of shape facing inSight where least greatest"},
    [TALUS_EFFECT_CALL] = {"call", "call with"},
};

const talus_signature talus_rule_signature = {"rule",
                                              "on when then before as priority set cancel ..."};

const char *const talus_names[TALUS_NAME_COUNT] = {
    "",         "actor",      "target", "source",     "party", "purse", "world",   "flags",
    "memory",   "reputation", "lore",   "id",         "name",  "level", "alive",   "side",
    "position", "attr",       "res",    "conditions", "mod",   "max",   "derived", "inventory",
};

talus_name talus_name_of(const talus_string *text) {
  for (int name = TALUS_NAME_ACTOR; name < TALUS_NAME_COUNT; name++) {
    if (!talus_bytes_compare(text->bytes, text->length, talus_names[name],
                             strlen(talus_names[name]))) {
      return (talus_name)name;
    }
  }
  return TALUS_NAME_OTHER;
}

bool talus_form_may_read(const talus_form *form, const talus_string *name, int *left) {
  const talus_program *callee = form->code == TALUS_FORM_CALL ? form->call->callee : NULL;
  // Effects that are held, and a formula that is found as it runs, are given all the bindings.
  // Notation that is computed may name any.
  bool may = --*left < 0 || form->code == TALUS_FORM_HELD ||
             (form->code == TALUS_FORM_CALL && !callee) ||
             (form->code == TALUS_FORM_ROLL && !form->notation) ||
             ((form->code == TALUS_FORM_REF || form->code == TALUS_FORM_EXISTS) &&
              form->path->steps[0].text == name) ||
             (callee && callee->is_linked && talus_form_may_read(&callee->body, name, left));
  for (uint32_t i = 0; !may && i < form->count; i++)
    may = talus_form_may_read(&form->operands[i], name, left);
  return may;
}
