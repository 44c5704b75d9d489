// Choosing the instruction that reads a path. vm_paths.h has what each does.
#include "dsl/emitter.h"

// The register that has what is bound to the root of a path.
static talus_operand emit_root(talus_emitter *e, const talus_path_step *root,
                               const talus_vm_variable *variable, talus_register spare) {
  if (variable) return variable->value;
  if (e->scope.hides_scope) return (talus_operand){TALUS_NIL_REGISTER, TALUS_MAY_BE(TALUS_NIL)};
  talus_emit(e, NULL,
             (talus_instruction){.opcode = TALUS_VM_NAME, .a = spare, .string = root->text});
  return (talus_operand){spare, TALUS_MAY_BE_ANY_VALUE | TALUS_MAY_BE_CURSOR};
}

static talus_vm_opcode opcode_for(const talus_path *path) {
  static const talus_vm_opcode opcodes[] = {
      [TALUS_NO_SHORTCUT] = TALUS_VM_FOLLOW, [TALUS_TO_ROOT] = TALUS_VM_READ_ROOT,
      [TALUS_TO_ID] = TALUS_VM_READ_ID,      [TALUS_TO_MEMBER] = TALUS_VM_READ_MEMBER,
      [TALUS_TO_STAT] = TALUS_VM_READ_STAT,  [TALUS_TO_SLICE] = TALUS_VM_READ_PART,
      [TALUS_TO_OTHER] = TALUS_VM_READ_DATA};
  for (uint32_t i = 0; i < path->count; i++) {
    if (path->steps[i].position > UINT16_MAX) return TALUS_VM_FOLLOW;
  }
  return opcodes[path->shortcut];
}

// NULL unless the path is just a field of the record.
static const talus_operand *field_of(const talus_vm_record *record, const talus_path *path) {
  for (uint32_t i = 0; path->count == 2 && i < record->count; i++) {
    if (record->fields[i].name == path->steps[1].text) return &record->fields[i].value;
  }
  return NULL;
}

// The register that has what the path leads to, if there is surely something there; or NULL.
static const talus_operand *find_known(const talus_vm_variable *variable, const talus_path *path,
                                       bool keeps_role) {
  if (!variable) return NULL;
  const talus_operand *known =
      variable->record ? field_of(variable->record, path) : &variable->value;
  if (!known || known->kinds & TALUS_MAY_BE_NOTHING) return NULL;
  if (variable->record) return known;
  if (talus_name_is_creature(path->steps[0].name))
    return path->shortcut == TALUS_TO_ID && known->kinds == TALUS_MAY_BE(TALUS_STRING) ? known
                                                                                       : NULL;
  return path->count == 1 && (keeps_role || !(known->kinds & TALUS_MAY_BE_CURSOR)) ? known : NULL;
}

// What a read gives when it does not go on at `no`.
static talus_kinds kinds_found(const talus_instruction *read, const talus_path_step *root,
                               talus_operand bound, bool keeps_role) {
  const bool is_entity =
      talus_name_is_creature(root->name) &&
      talus_is_only(bound, TALUS_MAY_BE(TALUS_STRING) |
                               (root->sees_every_slice ? 0 : TALUS_MAY_BE_NOTHING));
  if (is_entity && read->opcode == TALUS_VM_READ_ID) return TALUS_MAY_BE(TALUS_STRING);
  if (is_entity && read->opcode == TALUS_VM_READ_STAT) return TALUS_MAY_BE_ANY_NUMBER;
  const bool is_data =
      !keeps_role || (is_entity && read->opcode == TALUS_VM_READ_MEMBER && read->c == 2);
  const talus_kinds kinds = read->opcode == TALUS_VM_READ_FIELD
                                ? bound.kinds
                                : TALUS_MAY_BE_ANY_VALUE | (is_data ? 0 : TALUS_MAY_BE_CURSOR);
  return (kinds & ~TALUS_MAY_BE_NOTHING) | (read->no ? 0 : TALUS_MAY_BE(TALUS_NULL));
}

talus_operand talus_emit_read(talus_emitter *e, const talus_form *form, talus_register spare,
                              bool keeps_role, talus_label missing) {
  const talus_path *path = form->path;
  const talus_path_step *root = path->steps;
  const talus_vm_variable *variable = talus_find_variable(e, root->text);
  const talus_operand *known = find_known(variable, path, keeps_role);
  e->steps++;
  if (known) return *known;
  talus_instruction read = {.opcode = opcode_for(path),
                            .a = spare,
                            .c = (talus_register)path->count,
                            .yes = talus_new_label(e),
                            .no = missing};
  talus_operand bound = {TALUS_NIL_REGISTER, TALUS_MAY_BE_ANY_VALUE};
  if (variable && variable->record) {
    const talus_operand *field = field_of(variable->record, path);
    read.opcode = field ? TALUS_VM_READ_FIELD : TALUS_VM_FOLLOW;
    if (field) bound = *field;
  } else if (read.opcode != TALUS_VM_FOLLOW) {
    bound = emit_root(e, root, variable, spare);
    if (bound.at == TALUS_NIL_REGISTER && root->sees_every_slice &&
        talus_name_may_be_slice(root->name))
      read.opcode = TALUS_VM_READ_SLICE;
  }
  read.b = bound.at;
  if (read.opcode == TALUS_VM_READ_ROOT) read.c = keeps_role ? INT16_MAX : TALUS_GRID;
  talus_emit(e, form, read);
  talus_emit_path_steps(e, path, keeps_role);
  talus_place_label(e, read.yes);
  return (talus_operand){spare, kinds_found(&read, root, bound, keeps_role)};
}

// No slice can be read by the name of a creature.
static bool is_surely_missing(talus_emitter *e, const talus_path_step *root) {
  if (!talus_name_is_creature(root->name) || root->sees_every_slice) return false;
  const talus_vm_variable *variable = talus_find_variable(e, root->text);
  return !variable || talus_is_only(variable->value, TALUS_MAY_BE_NOTHING);
}

static talus_operand emit_else(talus_emitter *e, const talus_form *form, talus_register spare,
                               bool keeps_role) {
  // An `else` that is a constant costs no step.
  return talus_is_constant(form)
             ? talus_emit_constant(e, form->constant, spare)
             : (keeps_role ? talus_emit_cursor : talus_emit_value)(e, form, spare);
}

talus_operand talus_emit_ref(talus_emitter *e, const talus_form *form, talus_register spare,
                             bool keeps_role) {
  const talus_path *path = form->path;
  if (!form->count || find_known(talus_find_variable(e, path->steps[0].text), path, keeps_role))
    return talus_emit_read(e, form, spare, keeps_role, 0);
  if (is_surely_missing(e, path->steps)) {
    e->steps++;
    return emit_else(e, form->operands, spare, keeps_role);
  }
  const talus_label missing = talus_new_label(e), end = talus_new_label(e);
  talus_operand value = talus_emit_read(e, form, spare, keeps_role, missing);
  talus_emit_jump(e, end);
  talus_place_label(e, missing);
  value.kinds |= talus_emit_move(e, spare, emit_else(e, form->operands, spare, keeps_role)).kinds;
  talus_place_label(e, end);
  return value;
}
