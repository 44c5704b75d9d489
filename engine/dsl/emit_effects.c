// Emitting lists of effects, and the effects that hold others.
#include "dsl/emitter.h"
#include "dsl/operations.h"

// Ways through a list that part from one place, and join again. Each starts with what was pending
// where they parted.
typedef struct {
  talus_pending pending;
  bool may_have_queued;
  talus_label end;
} fork;

static fork begin_fork(talus_emitter *e) {
  return (fork){e->pending, false, talus_new_label(e)};
}

// Ends one way, and starts the next at that label.
static void next_way(talus_emitter *e, fork *f, talus_label start) {
  f->may_have_queued |= e->pending.may_have_queued;
  talus_emit_jump(e, f->end);
  talus_place_label(e, start);
  e->pending = f->pending;
}

static void end_fork(talus_emitter *e, const fork *f, const talus_form *form, bool is_last) {
  if (is_last) talus_emit_applying(e, form);
  e->pending.may_have_queued |= f->may_have_queued;
  talus_place_label(e, f->end);
}

void talus_emit_guarded(talus_emitter *e, const talus_form *predicate, const talus_form *one,
                        const talus_form *other, bool is_last) {
  if (!predicate->code) {
    talus_emit_effects(e, one, is_last);
    return;
  }
  fork f = begin_fork(e);
  const talus_label otherwise = talus_new_label(e);
  talus_emit_guard(e, predicate, otherwise);
  talus_emit_effects(e, one, is_last);
  next_way(e, &f, otherwise);
  if (other) talus_emit_effects(e, other, is_last);
  end_fork(e, &f, predicate, is_last);
}

// With a label, it goes there instead if the value is null or false.
static void emit_let(talus_emitter *e, const talus_form *form, bool is_last,
                     talus_label otherwise) {
  talus_vm_variable *variable = talus_emitter_allocate(e, sizeof *variable);
  if (!variable) return;
  *variable = talus_emit_binding(e, form->operands[TALUS_LET_NAME].constant.string,
                                 &form->operands[TALUS_LET_VALUE], false);
  const talus_kinds untrue = TALUS_MAY_BE_NOTHING | TALUS_MAY_BE(TALUS_FALSE);
  if (otherwise && variable->value.kinds & untrue) {
    const talus_instruction test = {.opcode = TALUS_VM_IS_KIND,
                                    .a = variable->value.at,
                                    .c = TALUS_FALSE,
                                    .yes = otherwise,
                                    .no = talus_new_label(e)};
    talus_emit(e, form, test);
    talus_place_label(e, test.no);
    variable->value.kinds &= ~untrue;
  }
  talus_declare_variable(e, variable);
  e->steps++;
  talus_emit_effects(e, &form->operands[TALUS_LET_IN], is_last);
}

static void emit_first_of(talus_emitter *e, const talus_form *form, bool is_last) {
  fork f = begin_fork(e);
  const talus_emitter_scope outer = e->scope;
  for (uint32_t i = 0; i < form->operands->count; i++) {
    const talus_form *choice = &form->operands->operands[i];
    const talus_label otherwise = talus_new_label(e);
    e->steps++;
    if (choice->effect->kind == TALUS_EFFECT_LET) {
      emit_let(e, choice, is_last, otherwise);
    } else {
      talus_emit_guard(e, &choice->operands[TALUS_IF_WHEN], otherwise);
      talus_emit_effects(e, &choice->operands[TALUS_IF_THEN], is_last);
    }
    e->scope = outer;
    next_way(e, &f, otherwise);
  }
  end_fork(e, &f, form, is_last);
}

// A list that is evaluated and then applied, once nothing is pending.
static void emit_list(talus_emitter *e, const talus_form *block) {
  e->steps++;
  talus_emit_effects(e, block, true);
}

static void emit_resolve(talus_emitter *e, const talus_form *form) {
  const talus_register jobs = talus_take_registers(e, 1);
  talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_COUNT_JOBS, .a = jobs});
  emit_list(e, form->operands);
  talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_RESOLVE, .a = jobs});
}

static void emit_caused(talus_emitter *e, const talus_form *form) {
  talus_instruction set = {.opcode = TALUS_VM_SET_SOURCE, .a = talus_take_registers(e, 1)};
  set.b = talus_emit_field(e, form, TALUS_CAUSED_BY_SOURCE, set.a).at;
  talus_emit(e, form, set);
  emit_list(e, &form->operands[TALUS_CAUSED_BY_DO]);
  set.b = set.a;
  talus_emit(e, form, set);
}

// Evaluates the fields into registers in a row, and gives them to the record.
static talus_register emit_proposed_fields(talus_emitter *e, const talus_form *given,
                                           talus_vm_record *record) {
  const talus_register first = talus_take_registers(e, given->count);
  for (uint32_t i = 0; i < given->count; i++) {
    const uint32_t position = given->effect->order[i];
    const talus_type *field = &given->effect->record.fields[position];
    const talus_register at = talus_register_after(first, position);
    talus_operand value = talus_emit_move(e, at, talus_emit_field(e, given, position, at));
    // A rule may put there whatever the field can hold.
    value.kinds |= talus_kinds_of(field) | (field->is_required ? 0 : TALUS_MAY_BE_NOTHING);
    record->fields[position].name = field->name;
    record->fields[position].value = value;
  }
  return first;
}

static void emit_proposal(talus_emitter *e, const talus_form *form) {
  const talus_form *parts = form->operands, *given = &parts[TALUS_PROPOSE_FIELDS];
  talus_vm_variable *intent = talus_emitter_allocate(e, sizeof *intent);
  talus_vm_record *record;
  if (!intent) return;
  *intent =
      talus_emit_record(e, given->effect->dialect->words[TALUS_WORD_INTENT], given->count, &record);
  if (!record) return;
  const talus_instruction propose = {.opcode = TALUS_VM_PROPOSE,
                                     .a = emit_proposed_fields(e, given, record),
                                     .no = talus_new_label(e)};
  talus_emit(e, form, propose);
  fork f = begin_fork(e);
  const talus_emitter_scope outer = e->scope;
  talus_declare_variable(e, intent);
  emit_list(e, &parts[TALUS_PROPOSE_THEN]);
  e->scope = outer;
  next_way(e, &f, propose.no);
  emit_list(e, &parts[TALUS_PROPOSE_ELSE]);
  end_fork(e, &f, form, true);
}

// An effect that is evaluated when it is applied, at a place where that may be at once.
static void emit_deferred(talus_emitter *e, const talus_form *form) {
  talus_emit_applying(e, form);
  switch (form->effect->kind) {
  case TALUS_EFFECT_STEPS:
    for (uint32_t i = 0; i < form->count; i++) emit_list(e, &form->operands[i]);
    break;
  case TALUS_EFFECT_RESOLVE: emit_resolve(e, form); break;
  case TALUS_EFFECT_CAUSED_BY: emit_caused(e, form); break;
  case TALUS_EFFECT_PROPOSE: emit_proposal(e, form); break;
  default: talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_COMPOUND});
  }
}

// Whether it is an effect that holds no others, and that needs no function of the host's.
static bool is_intent(const talus_form *form) {
  return form->code == TALUS_FORM_EFFECT && form->effect->kind >= TALUS_EFFECT_LOG &&
         form->effect->kind != TALUS_EFFECT_CUSTOM;
}

// Whether it is a loop that evaluates nothing of its body before that is applied. Where it may be
// applied at once, it then needs no closures.
static bool is_deferred_loop(const talus_form *form) {
  const talus_effect_kind kind = form->effect->kind;
  if (kind != TALUS_EFFECT_REPEAT && kind != TALUS_EFFECT_FOR_EACH) return false;
  const talus_form *body = &form->operands[form->count - 1];
  for (uint32_t i = 0; i < body->count; i++) {
    if (!talus_is_deferred(&body->operands[i])) return false;
  }
  return true;
}

static void emit_control(talus_emitter *e, const talus_form *form, bool is_last) {
  const talus_form *operands = form->operands;
  const talus_effect_kind kind = form->effect->kind;
  e->steps++;
  if (kind == TALUS_EFFECT_IF) {
    talus_emit_guarded(e, &operands[TALUS_IF_WHEN], &operands[TALUS_IF_THEN],
                       &operands[TALUS_IF_ELSE], is_last);
  } else if (kind == TALUS_EFFECT_LET) {
    emit_let(e, form, is_last, 0);
  } else if (kind == TALUS_EFFECT_FIRST_OF) {
    emit_first_of(e, form, is_last);
  } else if (talus_is_deferred(form) && is_last && talus_has_registers_to_spare(e)) {
    emit_deferred(e, form);
  } else {
    talus_emit_queueing(e);
    const bool may_apply = is_last && !e->pending.may_have_queued && !talus_needs_detaching(e) &&
                           is_deferred_loop(form);
    talus_emit(
        e, form,
        (talus_instruction){.opcode = talus_is_deferred(form) ? TALUS_VM_CLOSURE : TALUS_VM_EXPAND,
                            .c = may_apply});
    e->pending.may_have_queued = true;
  }
}

// The effects at the end of a list that are evaluated only when they are applied need no closures.
// The last of the others can be applied at once too, unless a binding must be detached in between.
static void emit_block(talus_emitter *e, const talus_form *block, bool is_last) {
  uint32_t tail = block->count;
  while (tail > 0 && talus_is_deferred(&block->operands[tail - 1])) tail--;
  const bool detaches = tail < block->count && talus_needs_detaching(e);
  const uint32_t first_at_once = detaches || !tail ? tail : tail - 1;
  for (uint32_t i = 0; i < block->count; i++) {
    const talus_form *effect = &block->operands[i];
    if (is_last && i == tail) talus_emit_detaching(e, block);
    if (is_last && i >= first_at_once) {
      talus_emit_effects(e, effect, true);
    } else if (is_last && is_intent(effect) && talus_has_registers_to_spare(e)) {
      talus_emit_intent(e, effect);
    } else {
      talus_emit_queueing(e);
      talus_emit_effects(e, effect, false);
    }
  }
}

void talus_emit_effects(talus_emitter *e, const talus_form *form, bool is_last) {
  const talus_emitter_scope outer = e->scope;
  if (form->code == TALUS_FORM_CALL) {
    talus_emit_call_for_effects(e, form, is_last);
  } else if (is_intent(form)) {
    talus_emit_intent(e, form);
  } else {
    (form->code == TALUS_FORM_EFFECT ? emit_control : emit_block)(e, form, is_last);
  }
  if (is_last) {
    talus_emit_applying(e, form);
  } else {
    talus_emit_queueing(e);
  }
  e->scope = outer;
}
