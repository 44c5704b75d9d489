// Choosing the instruction that reads a path. vm_paths.h has what each does.
#include "dsl/emitter.h"

uint16_t talus_emit_root(talus_emitter *e, const talus_path_step *root, uint16_t spare) {
  const talus_vm_variable *variable = talus_find_variable(e, root->text);
  if (variable) return variable->place;
  if (e->scope.hides_scope) return TALUS_NIL_REGISTER;
  talus_emit(e, NULL,
             (talus_instruction){.opcode = TALUS_VM_NAME,
                                 .a = spare,
                                 .c = talus_name_is_creature(root->name),
                                 .string = root->text});
  return spare;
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

void talus_emit_read(talus_emitter *e, const talus_form *form, uint16_t to, bool keeps_role,
                     talus_label found, talus_label missing) {
  const talus_path *path = form->path;
  const talus_path_step *root = path->steps;
  talus_instruction read = {
      .opcode = opcode_for(path), .a = to, .c = (uint16_t)path->count, .yes = found, .no = missing};
  if (read.opcode != TALUS_VM_FOLLOW) read.b = talus_emit_root(e, root, to);
  if (read.b == TALUS_NIL_REGISTER && root->sees_every_slice &&
      talus_name_may_be_slice(root->name)) {
    read.opcode = TALUS_VM_READ_SLICE;
  } else if (read.opcode == TALUS_VM_READ_ROOT) {
    read.c = keeps_role ? UINT16_MAX : TALUS_GRID;
  }
  e->steps++;
  talus_emit(e, form, read);
  talus_emit_path_steps(e, path, keeps_role);
}

void talus_emit_ref(talus_emitter *e, const talus_form *form, uint16_t to, bool keeps_role) {
  const talus_label found = talus_new_label(e), missing = form->count ? talus_new_label(e) : 0;
  talus_emit_read(e, form, to, keeps_role, found, missing);
  if (missing) {
    talus_place_label(e, missing);
    if (talus_is_constant(form->operands)) { // Such an `else` costs no step.
      talus_emit_constant(e, form->operands->constant, to);
    } else {
      (keeps_role ? talus_emit_cursor : talus_emit_value)(e, form->operands, to);
    }
  }
  talus_place_label(e, found);
}
