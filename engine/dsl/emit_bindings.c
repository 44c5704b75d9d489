// Emitting what `let` and a call bind. Where it can, a variable shares the register of what it is
// bound to.
#include "dsl/emitter.h"

void talus_declare_variable(talus_emitter *e, talus_vm_variable *variable) {
  if (!variable) return;
  variable->outer = e->scope.variables;
  variable->count = variable->outer ? variable->outer->count + 1 : 1;
  e->scope.variables = variable;
  if (variable->count > e->most_variables) e->most_variables = variable->count;
}

const talus_vm_variable *talus_find_variable(talus_emitter *e, const talus_string *name) {
  for (const talus_vm_variable *variable = e->scope.variables; variable;
       variable = variable->outer) {
    if (variable->name == name) return variable;
  }
  for (int i = 0; !e->scope.hides_scope && i < TALUS_CREATURE_COUNT; i++) {
    if (e->creatures[i].name != name) continue;
    e->made.creatures[i] = name;
    return &e->creatures[i];
  }
  return NULL;
}

talus_vm_variable talus_emit_record(talus_emitter *e, const talus_string *name, uint32_t count,
                                    talus_vm_record **record) {
  *record = talus_emitter_allocate(e, sizeof **record + count * sizeof *(*record)->fields);
  if (*record) (*record)->count = count;
  const talus_operand nil = {TALUS_NIL_REGISTER, TALUS_MAY_BE(TALUS_TABLE)};
  return (talus_vm_variable){.name = name,
                             .value = talus_emit_move(e, talus_take_registers(e, 1), nil),
                             .record = *record};
}

// A table keeps a copy of any node that is put in it, so a field that may be one is copied too.
static talus_vm_variable emit_fields(talus_emitter *e, const talus_string *name,
                                     const talus_form *form) {
  talus_vm_record *record;
  const talus_vm_variable variable = talus_emit_record(e, name, form->count, &record);
  e->steps++;
  for (uint32_t i = 0; record && i < form->count; i++) {
    const talus_register own = talus_take_registers(e, 1);
    talus_operand value = talus_emit_value(e, &form->operands[i], own);
    if (value.kinds & TALUS_MAY_BE_NODE) {
      value = talus_emit_move(e, own, value);
      talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_DETACH, .a = own});
    }
    record->fields[i].name = form->keys[i]->key;
    record->fields[i].value = value;
  }
  return variable;
}

// The variable that the form reads as it is, if binding that to the name needs no instruction.
static const talus_vm_variable *find_alias(talus_emitter *e, const talus_string *name,
                                           const talus_form *form, bool is_argument) {
  if (form->code != TALUS_FORM_REF || form->path->count != 1) return NULL;
  const talus_path_step *root = form->path->steps;
  const talus_vm_variable *variable = talus_find_variable(e, root->text);
  if (!variable || variable->record) return variable;
  if (!talus_name_is_creature(root->name) || !talus_name_is_creature(talus_name_of(name)))
    return NULL;
  // No slice can be read by the name of a creature, and an argument that is null binds nothing.
  const bool gives_nothing_otherwise = is_argument && !root->sees_every_slice && form->count &&
                                       talus_is_constant(form->operands) &&
                                       talus_is_nothing(form->operands->constant);
  return gives_nothing_otherwise || !(variable->value.kinds & TALUS_MAY_BE_NOTHING) ? variable
                                                                                    : NULL;
}

talus_vm_variable talus_emit_binding(talus_emitter *e, const talus_string *name,
                                     const talus_form *form, bool is_argument) {
  const talus_vm_variable *alias = find_alias(e, name, form, is_argument);
  talus_vm_variable variable = {0};
  if (alias) {
    e->steps++;
    variable = *alias;
  } else if (form->code == TALUS_FORM_RECORD && form->count <= TALUS_MOST_ARGUMENTS &&
             talus_has_registers_to_spare(e)) {
    variable = emit_fields(e, name, form);
  } else {
    variable.value = talus_emit_cursor(e, form, talus_take_registers(e, 1));
  }
  variable.name = name;
  variable.is_argument = is_argument;
  return variable;
}

bool talus_needs_records(const talus_emitter *e, const talus_form *form) {
  int left = TALUS_MOST_FORMS_SEARCHED;
  for (const talus_vm_variable *v = e->scope.variables; v; v = v->outer) {
    if (v->record && (form->code == TALUS_FORM_CALL || talus_form_may_read(form, v->name, &left)))
      return true;
  }
  return false;
}

static bool may_be_in_state(const talus_vm_variable *variable) {
  return !variable->record && variable->value.kinds & TALUS_MAY_BE_NODE;
}

bool talus_needs_detaching(const talus_emitter *e) {
  for (const talus_vm_variable *v = e->scope.variables; v && v != e->scope.detached; v = v->outer) {
    if (may_be_in_state(v)) return true;
  }
  return false;
}

void talus_emit_detaching(talus_emitter *e, const talus_form *form) {
  for (const talus_vm_variable *v = e->scope.variables; v && v != e->scope.detached; v = v->outer) {
    if (may_be_in_state(v))
      talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_DETACH, .a = v->value.at});
  }
  e->scope.detached = e->scope.variables;
}
