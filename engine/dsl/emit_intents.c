// Emitting the effects that hold no others.
//
// A list is evaluated whole before any of it is applied, so an effect may have to wait. One of the
// last few in a list waits in its registers: it is *held*, and each way to the end of the list gets
// an instruction that applies it. Any other is copied into the scratch's queue of intents.
#include "dsl/emitter.h"
#include "dsl/operations.h"

talus_kinds talus_kinds_of(const talus_type *type) {
  if (type->kind == TALUS_TYPE_NUMBER || type->kind == TALUS_TYPE_WHOLE)
    return type->min >= -(double)TALUS_MAX_WHOLE && type->max <= (double)TALUS_MAX_WHOLE
               ? TALUS_MAY_BE(TALUS_NUMBER)
               : TALUS_MAY_BE_ANY_NUMBER;
  if (type->kind == TALUS_TYPE_BOOLEAN) return TALUS_MAY_BE_BOOLEAN;
  return type->kind == TALUS_TYPE_STRING || type->kind == TALUS_TYPE_ID ||
                 type->kind == TALUS_TYPE_ENTITY
             ? TALUS_MAY_BE(TALUS_STRING)
             : TALUS_MAY_BE_ANY_VALUE;
}

talus_kinds talus_kinds_admitted(const talus_type *type) {
  if (type->kind == TALUS_TYPE_ENTITY || type->kind == TALUS_TYPE_ID)
    return TALUS_MAY_BE(TALUS_STRING);
  return talus_type_plainly_admits(type, talus_number((double)TALUS_MAX_WHOLE)) &&
                 talus_type_plainly_admits(type, talus_number(-(double)TALUS_MAX_WHOLE))
             ? TALUS_MAY_BE(TALUS_NUMBER)
             : 0;
}

talus_operand talus_emit_field(talus_emitter *e, const talus_form *form, uint32_t position,
                               talus_register spare) {
  const talus_form *operand = &form->operands[position];
  const talus_type *field = &form->effect->record.fields[position];
  if (!operand->code && !talus_is_node(field->fallback)) {
    e->steps++;
    return talus_emit_constant(e, field->fallback, spare);
  }
  const talus_operand value = talus_emit_value(e, operand, spare);
  if (talus_is_only(value, talus_kinds_admitted(field)) ||
      (talus_is_constant(operand) && talus_is_settled(field, operand, operand->constant)))
    return value;
  talus_emit(e, form,
             (talus_instruction){.opcode = TALUS_VM_FIELD,
                                 .a = spare,
                                 .b = value.at,
                                 .c = (talus_register)position,
                                 .type = field});
  const talus_kinds left_out = value.kinds & TALUS_MAY_BE_NOTHING ? TALUS_MAY_BE_NOTHING : 0;
  return (talus_operand){spare, talus_kinds_of(field) | left_out};
}

// The table that a `put` writes in is the one value that must stay part of the state, so it can't
// share the register of a binding, which may be detached before the `put` is applied.
static talus_operand emit_linked_value(talus_emitter *e, const talus_form *form, uint32_t position,
                                       talus_register spare) {
  const talus_operand value =
      talus_emit_value(e, &talus_linked_operands(form)->operands[position], spare);
  const talus_kinds unsettled =
      TALUS_MAY_BE_NODE | (talus_is_stored(form, position) ? TALUS_MAY_BE_UNSTORABLE : 0);
  if (form->effect->kind == TALUS_EFFECT_PUT && position == TALUS_PUT_IN)
    return talus_emit_move(e, spare, value);
  if (!(value.kinds & unsettled)) return value;
  talus_emit(e, form,
             (talus_instruction){.opcode = TALUS_VM_SETTLE,
                                 .a = spare,
                                 .b = value.at,
                                 .c = (talus_register)position,
                                 .form = form});
  return (talus_operand){spare, value.kinds};
}

void talus_emit_intent(talus_emitter *e, const talus_form *form) {
  const bool is_built_in = form->effect->kind == TALUS_EFFECT_BUILT_IN;
  const uint32_t count = talus_linked_operands(form)->count;
  talus_vm_effect *effect =
      talus_emitter_allocate(e, sizeof *effect + count * sizeof *effect->fields);
  if (!effect) return;
  effect->intent = talus_intent_of(is_built_in ? TALUS_INTENT_EFFECT : TALUS_INTENT_LINKED, form);
  effect->intent.cause = e->scope.cause;
  effect->intent.field_count = count;
  e->steps++;
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t position = is_built_in ? form->effect->order[i] : i;
    const talus_operand value = (is_built_in ? talus_emit_field : emit_linked_value)(
        e, form, position, talus_take_registers(e, 1));
    effect->fields[position] = value.at;
    effect->may_find_nobody |=
        is_built_in && value.kinds & TALUS_MAY_BE(TALUS_NULL) &&
        talus_is_nobody(&form->effect->record.fields[position], talus_null());
  }
  if (e->pending.held_count == TALUS_MOST_HELD) talus_emit_queueing(e);
  e->pending.held[e->pending.held_count++] = effect;
}

static void emit_held(talus_emitter *e, talus_vm_opcode opcode) {
  for (uint32_t i = 0; i < e->pending.held_count; i++) {
    const talus_vm_effect *effect = e->pending.held[i];
    talus_emit(e, effect->intent.form, (talus_instruction){.opcode = opcode, .effect = effect});
  }
  e->pending.held_count = 0;
}

void talus_emit_queueing(talus_emitter *e) {
  e->pending.may_have_queued |= e->pending.held_count > 0;
  emit_held(e, TALUS_VM_QUEUE);
}

void talus_emit_applying(talus_emitter *e, const talus_form *form) {
  if (e->pending.may_have_queued)
    talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_FLUSH});
  e->pending.may_have_queued = false;
  emit_held(e, TALUS_VM_APPLY);
}
