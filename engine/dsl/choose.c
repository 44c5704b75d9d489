#include "dsl/operations.h"

TALUS_COLD static bool refuse(talus_evaluation *ev, const talus_form *operand, const char *wanted,
                              talus_value value) {
  return talus_dsl_fail(ev, operand->source, "", "\"choose\" needs %s, not %s", wanted,
                        talus_json_quote_value(value).text);
}

// A question outlasts the state that it was asked in, so its parts are copies.
static bool evaluate_part(talus_evaluation *ev, const talus_form *operand, talus_value *value) {
  *value = talus_nil();
  if (operand->code == TALUS_FORM_ABSENT) return true;
  if (!talus_dsl_evaluate_with_ids(ev, operand, value) || !talus_dsl_copy(ev, *value, value))
    return false;
  if (talus_is_node(*value) && talus_tree_depth(value->node) > TALUS_QUESTION_LEVELS)
    return refuse(ev, operand, "a value that is less deeply nested", *value);
  return talus_dsl_check_storable(ev, operand->source, *value);
}

static bool evaluate_question(talus_evaluation *ev, const talus_form *parts,
                              talus_question *question) {
  talus_value options;
  if (!evaluate_part(ev, &parts[TALUS_CHOOSE_OPTIONS], &options) ||
      !evaluate_part(ev, &parts[TALUS_CHOOSE_WHO], &question->who) ||
      !evaluate_part(ev, &parts[TALUS_CHOOSE_NAME], &question->name) ||
      !evaluate_part(ev, &parts[TALUS_CHOOSE_DATA], &question->data))
    return false;
  if (options.kind != TALUS_TABLE || !options.table->count || !talus_table_is_list(options.table))
    return refuse(ev, &parts[TALUS_CHOOSE_OPTIONS], "a list of one or more options", options);
  if (question->who.kind != TALUS_STRING)
    return refuse(ev, &parts[TALUS_CHOOSE_WHO], "a string, such as an entity's id", question->who);
  if (question->name.kind && question->name.kind != TALUS_STRING)
    return refuse(ev, &parts[TALUS_CHOOSE_NAME], "a string", question->name);
  question->options = talus_options_distinct(ev->budget, options.table);
  return question->options && talus_scratch_keep(ev, talus_table_value(question->options));
}

bool talus_dsl_choose(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  if (!ev->dice) {
    return talus_fail(&ev->heap->error, TALUS_NOT_ALLOWED,
                      "a program can ask a question only in a thunk; looking never asks");
  }
  talus_question question;
  size_t index = 0;
  if (!evaluate_question(ev, form->operands, &question) ||
      (question.options->count > 1 && !ev->environment->ask(ev, &question, &index)))
    return false;
  *value = talus_table_item(question.options, index);
  return true;
}
