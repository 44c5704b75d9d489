// Durations that are too short to do anything, and conditions that are read as true or false.
#include <math.h>
#include <string.h>

#include "world/lint.h"

static const talus_pack_entry *condition_named(const talus_linter *l, const talus_string *id) {
  return id ? talus_section_entry(l->book->sections[TALUS_CONDITIONS], id) : NULL;
}

static const talus_string *condition_applied_by(const talus_form *form) {
  return talus_string_in(
      talus_lint_constant(talus_lint_operand(form, "applyCondition", "condition")));
}

static const talus_form *duration_of(const talus_form *form) {
  return talus_lint_operand(form, "applyCondition", "duration");
}

static bool runs_as_turn_starts(const talus_linter *l) {
  const talus_rule *rule = l->program->rule;
  if (rule) {
    return rule->before == l->book->terms[TALUS_TERM_TURN] ||
           (rule->on && !strcmp(rule->on->bytes, "turns/turnStarted"));
  }
  const talus_pack_entry *condition = talus_lint_condition(l);
  return condition && talus_cached_fields_of(condition)->moment == TALUS_AT_TURN_START;
}

void talus_lint_note_conditions(talus_linter *l, const talus_form *form) {
  const talus_string *id = condition_applied_by(form);
  if (id && duration_of(form)->code != TALUS_FORM_ABSENT)
    talus_lint_note(l, TALUS_LINT_TIMED, id, 1);
  if (id && runs_as_turn_starts(l)) talus_lint_note(l, TALUS_LINT_APPLIED_LATE, id, 1);
}

// Durations that extend add up, so there a duration of 1 may be meant to count only when doubled.
static bool needs_two_turns(const talus_linter *l, const talus_pack_entry *condition) {
  const talus_cached_fields *cached = talus_cached_fields_of(condition);
  if (cached->moment != TALUS_AT_TURN_START || cached->ticks_with_source ||
      talus_string_in(talus_json_scalar(cached->stacking)) == l->book->terms[TALUS_TERM_EXTEND] ||
      talus_lint_has(l, TALUS_LINT_APPLIED_LATE, condition->id))
    return false;
  TALUS_JSON_EACH (node, cached->rules) {
    const talus_rule *rule = ((const talus_program *)node->note)->rule;
    if (rule->before == l->book->terms[TALUS_TERM_TURN] && rule->as != TALUS_AS_ANY &&
        rule->cancel.code != TALUS_FORM_ABSENT &&
        talus_lint_constant(&rule->cancel).kind != TALUS_FALSE)
      return true;
  }
  return false;
}

static void lint_duration(talus_linter *l, const talus_string *id, const talus_json *duration) {
  const double turns = talus_number_or(talus_json_scalar(duration), INFINITY);
  if (turns < 1) {
    talus_faults_add(
        &l->pack->faults, talus_as_warning(talus_at_value(duration)),
        "write 1 or more; a condition with no duration at all lasts until it is removed",
        "a duration below 1 does nothing, so %s is not applied", talus_quote(id).text);
  } else if (turns < 2 && talus_lint_has(l, TALUS_LINT_NEEDS_TWO, id)) {
    talus_faults_add(&l->pack->faults, talus_as_warning(talus_at_value(duration)),
                     "give the condition \"ticks\": \"turnEnd\", or make the duration 2",
                     "%s expires as its bearer's turn starts, before it can cancel that turn",
                     talus_quote(id).text);
  }
}

void talus_lint_condition_entries(talus_linter *l) {
  const talus_pack_section *contents = l->book->sections[TALUS_CONDITIONS];
  for (size_t i = 0; i < contents->entries.count; i++) {
    const talus_pack_entry *entry = &contents->entries.items[i];
    if (needs_two_turns(l, entry)) talus_lint_note(l, TALUS_LINT_NEEDS_TWO, entry->id, 1);
    lint_duration(l, entry->id, talus_cached_fields_of(entry)->default_duration);
  }
}

static const talus_pack_entry *condition_read_by(const talus_linter *l, const talus_form *form) {
  return talus_lint_reads(l, form, TALUS_NAME_CONDITIONS, 1)
             ? condition_named(l, form->path->steps[form->path->count - 1].text)
             : NULL;
}

static void advise_exists(talus_linter *l, const talus_form *ref, const char *problem) {
  const talus_excerpt path = talus_quote(ref->path->text);
  talus_faults_add(
      &l->pack->faults, talus_as_warning(talus_at_value(ref->source)),
      talus_hint_of("to ask whether it is there, write { \"exists\": %s }", path.text).text,
      "%s %s", path.text, problem);
}

// A condition's own programs run while the actor has it.
static bool may_be_missing(const talus_linter *l, const talus_form *ref,
                           const talus_pack_entry *condition) {
  const talus_value tested = talus_table_field(l->tables[TALUS_LINT_TESTED_PATHS], ref->path->text);
  return !ref->count && talus_number_or(tested, 0) != l->entry_number &&
         !(condition && condition == l->entry && ref->path->steps[0].name == TALUS_NAME_ACTOR);
}

// `other` is what the form is compared with; nil in a `test`.
static void lint_truth(talus_linter *l, const talus_form *form, talus_value other) {
  const talus_pack_entry *condition = condition_read_by(l, form);
  if (!condition && !talus_lint_reads(l, form, TALUS_NAME_INVENTORY, 1)) return;
  const bool is_number = !condition || talus_cached_fields_of(condition)->default_duration ||
                         talus_lint_has(l, TALUS_LINT_TIMED, condition->id);
  if (other.kind == TALUS_TRUE && is_number) {
    advise_exists(l, form,
                  condition ? "is the number of turns left, which never equals true"
                            : "is a count, which never equals true");
  } else if (may_be_missing(l, form, condition)) {
    advise_exists(l, form,
                  condition ? "can't be read while the condition is absent, so this fails then"
                            : "can't be read while none is carried, so this fails then");
  }
}

void talus_lint_conditions(talus_linter *l, const talus_form *form) {
  const talus_string *applied = condition_applied_by(form);
  if (applied && duration_of(form)->code == TALUS_FORM_CONSTANT)
    lint_duration(l, applied, duration_of(form)->source);
  if (form->code == TALUS_FORM_EXISTS)
    talus_lint_note(l, TALUS_LINT_TESTED_PATHS, form->path->text, l->entry_number);
  if (form->code == TALUS_FORM_TEST) lint_truth(l, form->operands, talus_nil());
  for (int i = 0; i < 2 && (form->code == TALUS_FORM_EQ || form->code == TALUS_FORM_NE); i++) {
    const talus_value other = talus_lint_constant(&form->operands[1 - i]);
    if (other.kind == TALUS_TRUE || other.kind == TALUS_FALSE)
      lint_truth(l, &form->operands[i], other);
  }
}
