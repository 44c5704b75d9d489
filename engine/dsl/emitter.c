#include "dsl/emitter.h"

static void append(talus_emitter *e, talus_instruction instruction, talus_site site) {
  talus_heap *heap = e->arena->heap;
  e->has_failed = e->has_failed || !talus_vector_reserve(heap, &e->instructions, 1) ||
                  !talus_vector_reserve(heap, &e->sites, 1);
  if (e->has_failed) return;
  e->instructions.items[e->instructions.count++] = instruction;
  e->sites.items[e->sites.count++] = site;
}

static bool exposes_variables(talus_vm_opcode opcode) {
  return opcode <= TALUS_LAST_READ || (opcode >= TALUS_VM_OPERATE && opcode <= TALUS_VM_CALL) ||
         (opcode >= TALUS_VM_EXPAND && opcode <= TALUS_VM_RUN);
}

void *talus_emitter_allocate(talus_emitter *e, size_t size) {
  void *block = e->has_failed ? NULL : talus_arena_allocate(e->arena, size);
  e->has_failed = !block;
  return block;
}

void talus_emit(talus_emitter *e, const talus_form *form, talus_instruction instruction) {
  for (; e->steps > UINT8_MAX; e->steps -= UINT8_MAX) {
    append(e, (talus_instruction){.opcode = TALUS_VM_JUMP, .steps = UINT8_MAX}, (talus_site){0});
  }
  instruction.steps = (uint8_t)e->steps;
  e->steps = 0;
  append(e, instruction,
         (talus_site){.form = form,
                      .variables = e->scope.variables,
                      .cause = e->scope.cause,
                      .hides_scope = e->scope.hides_scope,
                      .needs_records =
                          exposes_variables(instruction.opcode) && talus_needs_records(e, form)});
}

talus_operand talus_emit_constant(talus_emitter *e, talus_value value, talus_register spare) {
  enum { MOST_CONSTANTS = 256 };
  const talus_kinds kinds = value.kind == TALUS_NUMBER && !talus_is_storable(value.number)
                                ? TALUS_MAY_BE_ANY_NUMBER
                                : TALUS_MAY_BE(value.kind);
  size_t i = 0;
  while (i < e->constants.count && !talus_same(e->constants.items[i], value)) i++;
  if (i == MOST_CONSTANTS) {
    talus_emit(e, NULL,
               (talus_instruction){.opcode = TALUS_VM_CONSTANT,
                                   .a = spare,
                                   .c = (talus_register)value.kind,
                                   .number = value.number});
    return (talus_operand){spare, kinds};
  }
  e->has_failed = e->has_failed || !talus_vector_reserve(e->arena->heap, &e->constants, 1);
  if (i == e->constants.count && !e->has_failed) e->constants.items[e->constants.count++] = value;
  return (talus_operand){(talus_register)(-(int)((i + 1) * sizeof value)), kinds};
}

talus_operand talus_emit_move(talus_emitter *e, talus_register to, talus_operand from) {
  if (from.at != to)
    talus_emit(e, NULL, (talus_instruction){.opcode = TALUS_VM_MOVE, .a = to, .b = from.at});
  return (talus_operand){to, from.kinds};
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
// that are allowed before a callee is inlined, a record is bound, or an effect is held or needs no
// closure. A frame has room for 2,047.
talus_register talus_take_registers(talus_emitter *e, uint32_t count) {
  const talus_register first = e->scope.free_register;
  if (count > (size_t)(INT16_MAX - first) / sizeof(talus_value)) {
    e->has_failed = !talus_heap_exhausted(e->arena->heap);
    return first;
  }
  e->scope.free_register = talus_register_after(first, count);
  if ((uint32_t)e->scope.free_register > e->made.bindings_start)
    e->made.bindings_start = (uint32_t)e->scope.free_register;
  return first;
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
static talus_bytecode *finish(talus_emitter *e) {
  const size_t count = e->instructions.count, code_size = count * sizeof(talus_instruction);
  talus_bytecode *made = &e->made;
  made->constants_size = (uint32_t)(e->constants.count * sizeof(talus_value));
  made->frame_size = (uint32_t)(made->bindings_start + e->most_variables * sizeof(talus_binding));
  if (code_size > INT32_MAX) e->has_failed = !talus_heap_exhausted(e->arena->heap);
  talus_bytecode *bytecode =
      talus_emitter_allocate(e, sizeof *bytecode + made->constants_size + made->frame_size +
                                    code_size + count * sizeof(talus_site));
  if (!bytecode) return NULL;
  char *frame = (char *)(bytecode + 1) + made->constants_size, *code = frame + made->frame_size;
  for (size_t i = 0; i < e->constants.count; i++)
    *((talus_value *)frame - 1 - i) = e->constants.items[i];
  made->frame = (talus_vm_frame *)frame;
  made->frame->bytecode = bytecode;
  made->instructions = memcpy(code, e->instructions.items, code_size);
  made->sites = memcpy(code + code_size, e->sites.items, count * sizeof(talus_site));
  resolve_labels(e, made->instructions);
  return memcpy(bytecode, made, sizeof *made);
}

static void declare_creatures(talus_emitter *e, const talus_scope *scope) {
  for (uint32_t i = 0; i < TALUS_CREATURE_COUNT; i++) {
    const talus_string *name = e->made.pack->dialect->words[TALUS_WORD_ACTOR + i];
    e->made.is_id[i] = talus_is_bound_to_id(talus_scope_find(scope, name));
    e->creatures[i] = (talus_vm_variable){
        .name = name,
        .value = {talus_register_after(offsetof(talus_vm_frame, creatures), i),
                  e->made.is_id[i] ? TALUS_MAY_BE(TALUS_STRING)
                                   : TALUS_MAY_BE_ANY_VALUE | TALUS_MAY_BE_CURSOR}};
  }
}

bool talus_emit_bytecode(const talus_form *form, const talus_scope *scope, bool may_apply) {
  talus_bytecode *other = form->has_bytecode ? form->bytecode : NULL;
  talus_pack *pack = other ? other->pack : form->pack;
  talus_emitter e = {.arena = &pack->arena,
                     .scope.free_register = sizeof(talus_vm_frame),
                     .made = {.may_apply = may_apply,
                              .bindings_start = sizeof(talus_vm_frame),
                              .other_version = other,
                              .pack = pack}};
  declare_creatures(&e, scope);
  talus_register result = TALUS_NIL_REGISTER;
  if (form->code == TALUS_FORM_BLOCK || form->code == TALUS_FORM_EFFECT) {
    talus_emit_effects(&e, form, may_apply);
  } else {
    result = talus_emit_cursor(&e, form, talus_take_registers(&e, 1)).at;
  }
  talus_emit(&e, form, (talus_instruction){.opcode = TALUS_VM_RETURN, .a = result});
  talus_bytecode *bytecode = finish(&e);
  talus_vector_free(e.arena->heap, &e.instructions);
  talus_vector_free(e.arena->heap, &e.sites);
  talus_vector_free(e.arena->heap, &e.labels);
  talus_vector_free(e.arena->heap, &e.constants);
  if (!bytecode) return false;
  ((talus_form *)form)->bytecode = bytecode;
  ((talus_form *)form)->has_bytecode = true;
  return true;
}
