// Dice notation in a program. Each of its variables is an operand, which reads that path.
#include <string.h>

#include "dsl/checker.h"

static const talus_notation *parse(talus_checker *checker, const talus_json *node) {
  talus_heap *heap = checker->arena->heap;
  talus_notation parsed;
  if (!talus_notation_parse(heap, node->string, NULL, &parsed)) {
    talus_error error = heap->error;
    if (talus_faults_require(checker->faults, error.code == TALUS_INVALID_NOTATION))
      talus_faults_add(checker->faults, talus_at_value(node), "", "%s", error.message);
    return NULL;
  }
  const size_t ops = parsed.ops.count * sizeof *parsed.ops.items;
  const size_t variables = parsed.variables.count * sizeof *parsed.variables.items;
  talus_faults_step(checker->faults, parsed.ops.count);
  talus_notation *notation = talus_checker_allocate(checker, sizeof *notation + ops + variables);
  if (notation) {
    notation->ops.items = memcpy(notation + 1, parsed.ops.items, ops);
    notation->ops.count = parsed.ops.count;
    notation->variables.count = parsed.variables.count;
    if (variables)
      notation->variables.items =
          memcpy(notation->ops.items + parsed.ops.count, parsed.variables.items, variables);
    talus_checker_remember(checker, checker->notation_numbers, node->string, notation);
  }
  talus_notation_free(heap, &parsed);
  return notation;
}

void talus_compile_notation(talus_compiler *c, talus_form *form) {
  talus_checker *checker = c->checker;
  const talus_json *node = form->source;
  const talus_notation *notation =
      talus_checker_recall(checker, checker->notation_numbers, node->string);
  form->notation = notation = notation ? notation : parse(checker, node);
  if (!notation || !notation->variables.count ||
      !talus_compile_operands(c, form, (uint32_t)notation->variables.count))
    return;
  for (uint32_t i = 0; i < form->count; i++) {
    const talus_variable name = notation->variables.items[i];
    talus_string *path =
        talus_arena_intern(checker->arena, node->string->bytes + name.start, name.length);
    talus_form *ref = &form->operands[i];
    *ref = (talus_form){.code = TALUS_FORM_REF, .source = node};
    if (talus_faults_require(checker->faults, path) && talus_compile_path(c, node, path, ref))
      c->program->needs |= UINT32_C(1) << ref->path->steps[0].name;
  }
}
