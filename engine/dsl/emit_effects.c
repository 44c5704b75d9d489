// Emitting effects.
#include "dsl/emitter.h"
#include "dsl/operations.h"

static void emit_field(talus_emitter *e, const talus_form *form, uint32_t position, uint16_t to) {
  const talus_form *operand = &form->operands[position];
  const talus_type *field = &form->effect->record.fields[position];
  if (!operand->code && !talus_is_node(field->fallback)) {
    e->steps++;
    talus_emit_constant(e, field->fallback, to);
    return;
  }
  talus_emit_value(e, operand, to);
  if (talus_is_only_read(form->effect, field) ||
      (talus_is_constant(operand) && talus_is_settled(field, operand, operand->constant)))
    return;
  talus_emit(e, form,
             (talus_instruction){
                 .opcode = TALUS_VM_FIELD, .a = to, .c = (uint16_t)position, .type = field});
}

// Takes a register for each field, and returns the first.
static uint16_t emit_fields(talus_emitter *e, const talus_form *form) {
  const uint16_t first = talus_take_registers(e, form->count);
  for (uint32_t i = 0; i < form->count; i++) {
    const uint32_t position = form->effect->order[i];
    emit_field(e, form, position, talus_register_after(first, position));
  }
  return first;
}

static void emit_intent(talus_emitter *e, const talus_form *form) {
  const bool is_built_in = form->effect->kind == TALUS_EFFECT_BUILT_IN;
  const talus_form *list = talus_linked_operands(form);
  talus_instruction add = {.opcode = is_built_in ? TALUS_VM_EFFECT : TALUS_VM_LINKED,
                           .c = (uint16_t)list->count,
                           .form = form};
  add.a = is_built_in ? emit_fields(e, form) : talus_emit_operands(e, list);
  talus_emit(e, form, add);
}

static void emit_if(talus_emitter *e, const talus_form *form, bool is_last) {
  const talus_label otherwise = talus_new_label(e), end = talus_new_label(e);
  talus_emit_guard(e, &form->operands[TALUS_IF_WHEN], otherwise);
  talus_emit_effects(e, &form->operands[TALUS_IF_THEN], is_last);
  if (form->operands[TALUS_IF_ELSE].count) talus_emit_jump(e, end);
  talus_place_label(e, otherwise);
  talus_emit_effects(e, &form->operands[TALUS_IF_ELSE], is_last);
  talus_place_label(e, end);
}

static void emit_let(talus_emitter *e, const talus_form *form, bool is_last) {
  const talus_string *name = form->operands[TALUS_LET_NAME].constant.string;
  const uint16_t place = talus_take_registers(e, 1);
  talus_emit_cursor(e, &form->operands[TALUS_LET_VALUE], place);
  talus_emit_bind(e, name, place, place, false);
  talus_declare_variable(e, name, place, false);
  e->steps++;
  talus_emit_effects(e, &form->operands[form->count - 1], is_last);
}

static void emit_first_of(talus_emitter *e, const talus_form *form, bool is_last) {
  const talus_label end = talus_new_label(e);
  const uint16_t before = talus_take_registers(e, 1);
  talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_NOTE_PROGRESS, .a = before});
  for (uint32_t i = 0; i < form->count; i++) {
    talus_emit_effects(e, &form->operands[i], is_last);
    if (i + 1 == form->count) break;
    const talus_label next = talus_new_label(e);
    talus_emit(
        e, form,
        (talus_instruction){.opcode = TALUS_VM_PROGRESS, .a = before, .yes = end, .no = next});
    talus_place_label(e, next);
  }
  talus_place_label(e, end);
}

static void emit_end(talus_emitter *e, const talus_form *form, uint16_t mark) {
  talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_END, .a = mark});
}

// A list that is evaluated and then applied, within a BEGIN.
static void emit_list(talus_emitter *e, const talus_form *block, talus_vm_opcode end,
                      uint16_t mark) {
  e->steps++;
  talus_emit_effects(e, block, true);
  talus_emit(e, block, (talus_instruction){.opcode = end, .a = mark});
}

static void emit_loop(talus_emitter *e, const talus_form *form, uint16_t mark) {
  const talus_form *condition = &form->operands[TALUS_LOOP_WHILE];
  const talus_label start = talus_new_label(e), end = talus_new_label(e);
  talus_place_label(e, start);
  talus_emit_guard(e, condition, end);
  emit_list(e, &form->operands[TALUS_LOOP_DO], TALUS_VM_END, mark);
  talus_emit_jump(e, start);
  talus_place_label(e, end);
  emit_end(e, condition, mark);
}

static void emit_caused(talus_emitter *e, const talus_form *form, uint16_t mark) {
  const talus_instruction swap = {.opcode = TALUS_VM_SWAP_SOURCE, .a = talus_take_registers(e, 1)};
  emit_field(e, form, TALUS_CAUSED_BY_SOURCE, swap.a);
  talus_emit(e, form, swap);
  emit_list(e, &form->operands[TALUS_CAUSED_BY_DO], TALUS_VM_END, mark);
  talus_emit(e, form, swap);
}

static void emit_proposal(talus_emitter *e, const talus_form *form, uint16_t mark) {
  const talus_label accepted = talus_new_label(e), cancelled = talus_new_label(e);
  const talus_label end = talus_new_label(e);
  const talus_form *parts = form->operands;
  const uint16_t intent = talus_take_registers(e, 1);
  const talus_emitter_scope outer = e->scope;
  const uint16_t fields = emit_fields(e, &parts[TALUS_PROPOSE_FIELDS]);
  talus_emit(
      e, form,
      (talus_instruction){
          .opcode = TALUS_VM_PROPOSE, .a = intent, .b = fields, .yes = accepted, .no = cancelled});
  e->scope = outer;
  talus_place_label(e, cancelled);
  e->steps++;
  talus_emit_effects(e, &parts[TALUS_PROPOSE_ELSE], true);
  talus_emit_jump(e, end);
  talus_place_label(e, accepted);
  talus_declare_variable(e, parts[TALUS_PROPOSE_FIELDS].effect->dialect->words[TALUS_WORD_INTENT],
                         intent, false);
  e->steps += parts[TALUS_PROPOSE_THEN].count > 0;
  talus_emit_effects(e, &parts[TALUS_PROPOSE_THEN], true);
  talus_place_label(e, end);
  emit_end(e, form, mark);
}

// An effect that is evaluated when it is applied, at a place where that may be at once.
static void emit_deferred(talus_emitter *e, const talus_form *form) {
  const talus_label done = talus_new_label(e);
  const uint16_t mark = talus_take_registers(e, 2);
  talus_emit(e, form,
             (talus_instruction){
                 .opcode = TALUS_VM_BEGIN, .a = mark, .b = e->scope.list_start, .no = done});
  e->scope.list_start = e->scope.free_register;
  switch (form->effect->kind) {
  case TALUS_EFFECT_STEPS:
    for (uint32_t i = 0; i < form->count; i++) emit_list(e, &form->operands[i], TALUS_VM_END, mark);
    break;
  case TALUS_EFFECT_LOOP: emit_loop(e, form, mark); break;
  case TALUS_EFFECT_RESOLVE: emit_list(e, form->operands, TALUS_VM_RESOLVE, mark); break;
  case TALUS_EFFECT_CAUSED_BY: emit_caused(e, form, mark); break;
  case TALUS_EFFECT_PROPOSE: emit_proposal(e, form, mark); break;
  default: talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_SIMULTANEOUSLY});
  }
  talus_place_label(e, done);
}

static void emit_effect(talus_emitter *e, const talus_form *form, bool is_last) {
  e->steps++;
  if (talus_is_deferred(form)) {
    if (is_last) {
      emit_deferred(e, form);
    } else {
      talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_CLOSURE});
    }
    return;
  }
  switch (form->effect->kind) {
  case TALUS_EFFECT_IF: emit_if(e, form, is_last); break;
  case TALUS_EFFECT_LET: emit_let(e, form, is_last); break;
  case TALUS_EFFECT_FIRST_OF: emit_first_of(e, form, is_last); break;
  case TALUS_EFFECT_REPEAT:
  case TALUS_EFFECT_FOR_EACH:
  case TALUS_EFFECT_CUSTOM:
    talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_EXPAND});
    break;
  default: emit_intent(e, form);
  }
}

static void emit_block(talus_emitter *e, const talus_form *block, bool is_last) {
  uint32_t tail = block->count; // After this one, all are evaluated only when they are applied.
  while (tail > 0 && talus_is_deferred(&block->operands[--tail])) continue;
  for (uint32_t i = 0; i < block->count; i++)
    talus_emit_effects(e, &block->operands[i], is_last && i >= tail);
}

void talus_emit_effects(talus_emitter *e, const talus_form *form, bool is_last) {
  const talus_emitter_scope outer = e->scope;
  (form->code == TALUS_FORM_CALL     ? talus_emit_call_for_effects
   : form->code == TALUS_FORM_EFFECT ? emit_effect
                                     : emit_block)(e, form, is_last);
  e->scope = outer;
}
