// Emitting `select` and `sumOver`, which the environment answers.
#include "dsl/emitter.h"

static talus_group group_named(const talus_string *name) {
  return !strcmp(name->bytes, "all")      ? TALUS_ALL_SIDES
         : !strcmp(name->bytes, "allies") ? TALUS_ALLIES
                                          : TALUS_ENEMIES;
}

static talus_query describe_selection(const talus_form *form) {
  const talus_form *parts = form->operands, *measure = talus_measure_of(form);
  talus_query query = {.form = form,
                       .group = group_named(parts[TALUS_SELECT_GROUP].constant.string),
                       .has_area = parts[TALUS_SELECT_WITHIN].code ||
                                   parts[TALUS_SELECT_IN_SIGHT].constant.kind == TALUS_TRUE,
                       .is_random = parts[TALUS_SELECT_RANDOM].constant.kind == TALUS_TRUE,
                       .gives_one = form->sort == TALUS_SORT_ID};
  query.takes_first = measure->code == TALUS_FORM_CONSTANT &&
                      measure->constant.kind == TALUS_NUMBER && !query.is_random;
  query.evaluates_each = parts[TALUS_SELECT_WHERE].code || (measure->code && !query.takes_first);
  query.needs_scope = query.has_area || query.evaluates_each;
  return query;
}

static talus_query describe_sum(const talus_form *form) {
  talus_query query = {.form = form, .is_sum = true};
  for (uint32_t i = TALUS_SUM_FIRST_MAP; i < form->count; i++) {
    const talus_form *map = &form->operands[i];
    if (map->count) query.maps |= 1U << (i - TALUS_SUM_FIRST_MAP);
    for (uint32_t j = 0; j < map->count; j++)
      query.needs_scope |= !talus_is_constant(&map->operands[j]);
  }
  return query;
}

void talus_emit_query(talus_emitter *e, const talus_form *form, talus_register to, bool is_tested) {
  talus_query *query = talus_emitter_allocate(e, sizeof *query);
  if (!query) return;
  talus_instruction ask = {.opcode = TALUS_VM_QUERY,
                           .a = to,
                           .b = TALUS_NIL_REGISTER,
                           .c = TALUS_NIL_REGISTER,
                           .query = query};
  if (form->code == TALUS_FORM_SUM_OVER) {
    *query = describe_sum(form);
    ask.b = talus_emit_field(e, form, TALUS_SUM_ENTITY, to).at;
  } else {
    *query = describe_selection(form);
    query->is_test = is_tested && !query->gives_one && !query->needs_scope;
    const talus_vm_variable *actor =
        talus_find_variable(e, e->made.pack->dialect->words[TALUS_WORD_ACTOR]);
    if (actor) ask.b = actor->value.at;
    if (form->operands[TALUS_SELECT_SIDE].code)
      ask.c = talus_emit_field(e, form, TALUS_SELECT_SIDE, to).at;
  }
  talus_emit(e, form, ask);
}
