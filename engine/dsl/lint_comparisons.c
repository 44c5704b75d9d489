// Comparisons with a literal of the wrong kind.
#include <string.h>

#include "dsl/checker.h"

// Whether the text starts as a path that could be read here. Beside a value that is not known it
// may be an id with a dot in it, so there only a path of a creature counts.
static bool looks_like_path(talus_compiler *c, const talus_string *text, bool is_beside_constant) {
  const size_t length = strcspn(text->bytes, ".");
  if (length + 1 >= text->length || strchr(text->bytes, ' ')) return false;
  const talus_string *root = talus_string_find(c->checker->arena->heap, text->bytes, length);
  if (!root || (!is_beside_constant && !talus_name_is_creature(talus_name_of(root)))) return false;
  return talus_compile_is_bound(c, root) || talus_shapes_find(&c->checker->dialect->roots, root);
}

// Whether it reads what is never text, though the compiler gives it no sort.
static bool reads_no_text(talus_compiler *c, const talus_form *form) {
  if (form->code != TALUS_FORM_REF || !form->path) return false;
  const talus_type *field = talus_compile_intent_field(c, form);
  if (field) return field->kind >= TALUS_TYPE_NUMBER && field->kind <= TALUS_TYPE_BOOLEAN;
  const talus_path *path = form->path;
  const talus_string *root = path->steps[0].text;
  const char *last = path->steps[path->count - 1].text->bytes;
  if (path->count == 2 && root == c->checker->dialect->words[TALUS_WORD_EVENT])
    return !strcmp(last, "amount") || !strcmp(last, "roll") || !strcmp(last, "total");
  if (!strcmp(root->bytes, "check") || !strcmp(root->bytes, "magnitude"))
    return talus_compile_is_bound(c, root);
  // A number or a boolean as the `else` shows what the author expects to read.
  return form->count && form->operands->code == TALUS_FORM_CONSTANT &&
         form->operands->constant.kind != TALUS_STRING &&
         form->operands->constant.kind != TALUS_NULL;
}

// Nothing is converted for a comparison, so a string never equals what it spells.
static void lint_text(talus_compiler *c, const talus_form *one, const talus_form *other) {
  if (one->code != TALUS_FORM_CONSTANT || one->constant.kind != TALUS_STRING) return;
  const talus_string *text = one->constant.string;
  const bool spells_value = talus_looks_like_number(one->constant) ||
                            !strcmp(text->bytes, "true") || !strcmp(text->bytes, "false");
  if (looks_like_path(c, text,
                      other->code == TALUS_FORM_CONSTANT || other->sort == TALUS_SORT_NUMBER)) {
    talus_lint_warn(
        c, one, talus_hint_of("to read a path, write { \"ref\": %s }", talus_quote(text).text).text,
        "this is compared as a string, and is not read as a path");
  } else if (spells_value && reads_no_text(c, other)) {
    talus_lint_warn(c, one, "remove the quotes",
                    "in quotes this is a string, which never equals the other value");
  } else if (other->sort == TALUS_SORT_NUMBER) {
    talus_lint_warn(c, one, talus_type_advice(&talus_number_type, one->constant).text,
                    "this is a string, which never equals a number");
  }
}

// A list's items are each compared with the value that is sought in it.
static void lint_membership(talus_compiler *c, const talus_form *form) {
  const talus_form *sought = &form->operands[0], *list = &form->operands[1];
  lint_text(c, sought, list);
  for (uint32_t i = 0; list->code == TALUS_FORM_LIST && i < list->count; i++) {
    if (sought->code != TALUS_FORM_CONSTANT) lint_text(c, &list->operands[i], sought);
  }
}

void talus_lint_comparison(talus_compiler *c, const talus_form *form) {
  if (form->code == TALUS_FORM_IN) {
    lint_membership(c, form);
    return;
  }
  bool is_ordering = form->code >= TALUS_FORM_GT;
  for (uint32_t i = 0; i < 2; i++) {
    const talus_form *one = &form->operands[i], *other = &form->operands[1 - i];
    if (one->code != TALUS_FORM_CONSTANT || one->sort == TALUS_SORT_NUMBER) continue;
    const talus_type *field = talus_compile_intent_field(c, other);
    if (field && field->kind == TALUS_TYPE_ID && one->constant.kind == TALUS_STRING)
      talus_check_id(c->checker, field, talus_at_value(one->source), one->constant.string);
    bool is_beside_number = other->sort == TALUS_SORT_NUMBER;
    bool is_beside_text = other->code == TALUS_FORM_CONSTANT || other->code == TALUS_FORM_CONCAT;
    bool is_quoted = talus_looks_like_number(one->constant);
    bool is_wrong = is_quoted
                        ? is_beside_number
                        : is_ordering && (is_beside_number || one->constant.kind != TALUS_STRING);
    if (is_wrong || (is_quoted && is_ordering && !is_beside_text)) {
      talus_lint_need_number(c, form, one, "a number here", !is_wrong);
    } else {
      lint_text(c, one, other);
    }
  }
}
