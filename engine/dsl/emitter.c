#include "dsl/emitter.h"

static void append(talus_emitter *e, talus_instruction instruction, talus_site site) {
  talus_heap *heap = e->arena->heap;
  e->has_failed = e->has_failed || !talus_vector_reserve(heap, &e->instructions, 1) ||
                  !talus_vector_reserve(heap, &e->sites, 1);
  if (e->has_failed) return;
  e->instructions.items[e->instructions.count++] = instruction;
  e->sites.items[e->sites.count++] = site;
}

void talus_emit(talus_emitter *e, const talus_form *form, talus_instruction instruction) {
  for (; e->steps > UINT8_MAX; e->steps -= UINT8_MAX) {
    append(e, (talus_instruction){.opcode = TALUS_VM_JUMP, .steps = UINT8_MAX}, (talus_site){0});
  }
  instruction.steps = (uint8_t)e->steps;
  e->steps = 0;
  append(e, instruction, (talus_site){form, e->scope.variables, e->scope.hides_scope, false});
}

void talus_emit_constant(talus_emitter *e, talus_value value, uint16_t to) {
  talus_emit(
      e, NULL,
      (talus_instruction){
          .opcode = TALUS_VM_CONSTANT, .a = to, .c = (uint16_t)value.kind, .number = value.number});
}

void talus_emit_jump(talus_emitter *e, talus_label to) {
  talus_emit(e, NULL, (talus_instruction){.opcode = TALUS_VM_JUMP, .yes = to});
}

void talus_emit_path_steps(talus_emitter *e, const talus_path *path, bool keeps_role) {
  if (!e->has_failed) e->sites.items[e->sites.count - 1].keeps_role = keeps_role;
  for (const talus_path_step *step = path->steps; step < path->steps + path->count; step++) {
    const talus_inline_step copy = {.position = (uint16_t)step->position,
                                    .name = step->name,
                                    .sees_every_slice = step->sees_every_slice,
                                    .text = step->text};
    append(e, (talus_instruction){.step = copy}, (talus_site){0});
  }
}

talus_label talus_new_label(talus_emitter *e) {
  e->has_failed = e->has_failed || !talus_vector_reserve(e->arena->heap, &e->labels, 1);
  return e->has_failed ? 0 : (talus_label)++e->labels.count;
}

void talus_place_label(talus_emitter *e, talus_label label) {
  // The steps that are owed are not to be spent by those who jump here.
  if (e->steps) talus_emit_jump(e, label);
  if (!e->has_failed) e->labels.items[label - 1] = (uint32_t)e->instructions.count;
}

// The most is about 1,200: 16 for each call within an argument, as deep as JSON can be, after those
// that emit_calls.c allows before it inlines. A frame has room for 4,095.
uint16_t talus_take_registers(talus_emitter *e, uint32_t count) {
  const uint16_t first = e->scope.free_register;
  if (count > (UINT16_MAX - first) / sizeof(talus_register))
    e->has_failed = !talus_heap_exhausted(e->arena->heap);
  e->scope.free_register = talus_register_after(first, count);
  if (e->scope.free_register > e->registers_end) e->registers_end = e->scope.free_register;
  return first;
}

void talus_declare_variable(talus_emitter *e, const talus_string *name, uint16_t place,
                            bool is_argument) {
  const talus_vm_variable *outer = e->scope.variables;
  talus_vm_variable *variable =
      e->has_failed ? NULL : talus_arena_allocate(e->arena, sizeof *variable);
  e->has_failed = !variable;
  if (!variable) return;
  *variable = (talus_vm_variable){outer, name, outer ? outer->count + 1 : 1, place, is_argument};
  e->scope.variables = variable;
  if (variable->count > e->most_variables) e->most_variables = variable->count;
}

const talus_vm_variable *talus_find_variable(const talus_emitter *e, const talus_string *name) {
  const talus_vm_variable *variable = e->scope.variables;
  while (variable && variable->name != name) variable = variable->outer;
  return variable;
}

// A jump to a jump goes straight on. A loop always spends a step, so this ends.
static int32_t distance_to(const talus_emitter *e, talus_label label, size_t from) {
  const talus_instruction *code = e->instructions.items;
  size_t to = e->labels.items[label - 1];
  while (code[to].opcode == TALUS_VM_JUMP && !code[to].steps)
    to = e->labels.items[code[to].yes - 1];
  return ((int32_t)to - (int32_t)from) * (int32_t)sizeof *code;
}

// An instruction with no label for `yes` goes on to the next.
static void resolve_labels(const talus_emitter *e, talus_instruction *code) {
  for (size_t i = 0; i < e->instructions.count; i++) {
    talus_instruction *at = &code[i];
    if (at->opcode > TALUS_LAST_JUMP) continue;
    at->yes = at->yes ? distance_to(e, at->yes, i) : (int32_t)sizeof *at;
    at->no = at->no ? distance_to(e, at->no, i) : 0;
    if (at->opcode <= TALUS_LAST_READ) i += e->sites.items[i].form->path->count;
  }
}

// What a run touches is allocated first, so that it lies together.
static talus_bytecode *finish(const talus_emitter *e) {
  const size_t count = e->instructions.count;
  const size_t frame_size = e->registers_end + e->most_variables * sizeof(talus_binding);
  const size_t code_size = count * sizeof(talus_instruction);
  if (code_size > INT32_MAX) return (void)talus_heap_exhausted(e->arena->heap), NULL;
  talus_bytecode *bytecode = talus_arena_allocate(
      e->arena, sizeof *bytecode + frame_size + code_size + count * sizeof(talus_site));
  if (!bytecode) return NULL;
  char *frame = (char *)(bytecode + 1), *code = frame + frame_size;
  *bytecode = (talus_bytecode){
      .instructions = memcpy(code, e->instructions.items, code_size),
      .sites = memcpy(code + code_size, e->sites.items, count * sizeof(talus_site)),
      .bindings_start = e->registers_end,
      .frame_size = (uint32_t)frame_size,
      .spare_frame = (talus_vm_frame *)frame};
  bytecode->spare_frame->bytecode = bytecode;
  resolve_labels(e, bytecode->instructions);
  return bytecode;
}

bool talus_emit_bytecode(const talus_form *form) {
  talus_emitter e = {.arena = &form->pack->arena, .scope.free_register = TALUS_NIL_REGISTER};
  uint16_t result = talus_take_registers(&e, 1);
  e.scope.list_start = e.scope.free_register;
  if (form->code == TALUS_FORM_BLOCK || form->code == TALUS_FORM_EFFECT) {
    talus_emit_effects(&e, form, true);
  } else {
    talus_emit_cursor(&e, form, result = talus_take_registers(&e, 1));
  }
  talus_emit(&e, form, (talus_instruction){.opcode = TALUS_VM_RETURN, .a = result});
  talus_bytecode *bytecode = e.has_failed ? NULL : finish(&e);
  talus_vector_free(e.arena->heap, &e.instructions);
  talus_vector_free(e.arena->heap, &e.sites);
  talus_vector_free(e.arena->heap, &e.labels);
  if (!bytecode) return false;
  ((talus_form *)form)->bytecode = bytecode;
  ((talus_form *)form)->has_bytecode = true;
  return true;
}
