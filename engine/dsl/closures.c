// A list of effects is evaluated whole before any of it is applied. So an effect that must see what
// the earlier ones did, as `steps` must, becomes an intent that holds its form and its scope,
// unless nothing is left to evaluate before it.
//
// Bindings live in registers or on the C stack, and are gone by the time that the intent is
// applied. The intent's fields are therefore the scope's given table, and then three values for
// each binding.
#include "dsl/operations.h"

enum { NAME, ROLE, VALUE, FIELDS_OF_A_BINDING };

bool talus_dsl_add_closure(talus_evaluation *ev, const talus_form *form) {
  uint32_t count = 1;
  for (const talus_binding *b = ev->scope.innermost; b; b = b->outer) count += FIELDS_OF_A_BINDING;
  const size_t first = ev->scratch->fields.count;
  if (!talus_scratch_spend(ev, count * sizeof(talus_value)) ||
      !talus_scratch_add_intent(ev, talus_intent_of(TALUS_INTENT_CLOSURE, form), NULL, count))
    return false;
  talus_value *fields = ev->scratch->fields.items + first;
  fields[0] = ev->scope.given ? talus_table_value(ev->scope.given) : talus_nil();
  fields += count;
  for (const talus_binding *b = ev->scope.innermost; b; b = b->outer) {
    fields -= FIELDS_OF_A_BINDING;
    fields[NAME] = talus_string_value((talus_string *)b->name);
    fields[ROLE] = talus_number(b->cursor.role);
    fields[VALUE] = b->cursor.value;
    // A binding keeps the value that it had, whatever the effects before it then write.
    if (!talus_dsl_detach(ev, &fields[VALUE])) return false;
  }
  return true;
}

// Binds what the fields from `first` on hold.
static bool bind_and_run(talus_evaluation *ev, const talus_intent *closure, uint32_t first) {
  enum { BINDINGS_IN_A_FRAME = 8 };
  talus_binding bindings[BINDINGS_IN_A_FRAME];
  const talus_value *fields = talus_intent_fields(ev, closure);
  for (int i = 0; i < BINDINGS_IN_A_FRAME && first < closure->field_count; i++) {
    const talus_value *kept = fields + first;
    bindings[i] = (talus_binding){
        ev->scope.innermost, kept[NAME].string, {(talus_role)kept[ROLE].number, kept[VALUE]}};
    ev->scope.innermost = &bindings[i];
    first += FIELDS_OF_A_BINDING;
  }
  const bool ok = first < closure->field_count
                      ? bind_and_run(ev, closure, first)
                      : talus_vm_run(ev, closure->form, true).kind != TALUS_FAILED;
  ev->scope.innermost = NULL;
  return ok;
}

bool talus_dsl_run_closure(talus_evaluation *ev, const talus_intent *closure) {
  talus_string *const cause = ev->cause;
  ev->cause = closure->cause;
  const talus_scope outer = ev->scope;
  const talus_scratch_mark mark = talus_scratch_start(ev);
  const uint32_t levels = TALUS_LEVELS_OF_A_CLOSURE + closure->field_count / 16;
  ev->scope = (talus_scope){.given = talus_table_in(talus_intent_fields(ev, closure)[0])};
  const bool ok =
      talus_dsl_enter_levels(ev, levels, closure->form->source) && bind_and_run(ev, closure, 1);
  talus_dsl_leave_levels(ev, levels);
  talus_scratch_end(ev, mark);
  ev->scope = outer;
  ev->cause = cause;
  return ok;
}

// An inner binding hides an outer one, so the outermost goes in first.
static bool put_bindings(talus_evaluation *ev, talus_table *table, const talus_binding *binding) {
  if (!binding) return true;
  talus_cursor cursor = binding->cursor;
  if (cursor.role <= TALUS_ROLE_ENTITY) cursor.role = TALUS_ROLE_DATA;
  return put_bindings(ev, table, binding->outer) && talus_dsl_value_at(ev, cursor, &cursor.value) &&
         talus_scratch_put(ev, table, talus_string_key(binding->name), cursor.value);
}

bool talus_dsl_bindings(talus_evaluation *ev, talus_value *bindings) {
  talus_table *table = talus_scratch_table(ev), *given = ev->scope.given;
  if (!table) return false;
  *bindings = talus_table_value(table);
  for (uint32_t i = 0; given && i < given->used; i++) {
    if (!talus_scratch_put(ev, table, given->entries[i].key, given->entries[i].value)) return false;
  }
  return put_bindings(ev, table, ev->scope.innermost);
}
