// Emitting expressions and predicates.
#include "dsl/emitter.h"

uint16_t talus_emit_operands(talus_emitter *e, const talus_form *form) {
  const uint16_t first = talus_take_registers(e, form->count);
  for (uint32_t i = 0; i < form->count; i++)
    talus_emit_value(e, &form->operands[i], talus_register_after(first, i));
  return first;
}

static void emit_fold(talus_emitter *e, const talus_form *form, uint16_t to) {
  const talus_vm_opcode opcode = form->code == TALUS_FORM_ADD   ? TALUS_VM_ADD
                                 : form->code == TALUS_FORM_SUB ? TALUS_VM_SUBTRACT
                                 : form->code == TALUS_FORM_MUL ? TALUS_VM_MULTIPLY
                                                                : TALUS_VM_CALCULATE;
  const uint16_t next = talus_take_registers(e, 1);
  talus_emit_value(e, form->operands, to);
  for (uint32_t i = 1; i < form->count; i++) {
    talus_emit_value(e, &form->operands[i], next);
    talus_emit(e, form, (talus_instruction){.opcode = opcode, .a = to, .b = next, .position = i});
  }
}

static void emit_arithmetic(talus_emitter *e, const talus_form *form, uint16_t to) {
  if (!form->count) {
    talus_emit_constant(e, talus_number(0), to);
  } else if (form->code <= TALUS_FORM_MOD && form->count > 1) {
    emit_fold(e, form, to);
  } else {
    talus_emit_value(e, form->operands, to);
    const uint16_t rest = talus_take_registers(e, form->count - 1);
    for (uint32_t i = 1; i < form->count; i++)
      talus_emit_value(e, &form->operands[i], talus_register_after(rest, i - 1));
    talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_CALCULATE, .a = to, .b = rest});
  }
}

static void emit_table(talus_emitter *e, const talus_form *form, uint16_t to) {
  const uint16_t item = talus_take_registers(e, 1);
  talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_TABLE, .a = to, .form = form});
  for (uint32_t i = 0; i < form->count; i++) {
    talus_emit_value(e, &form->operands[i], item);
    const talus_key key = form->code == TALUS_FORM_LIST ? talus_whole_key(i + 1)
                                                        : talus_string_key(form->keys[i]->key);
    talus_emit(e, form,
               (talus_instruction){.opcode = TALUS_VM_ENTRY,
                                   .a = to,
                                   .b = item,
                                   .c = form->code == TALUS_FORM_RECORD,
                                   .key = key});
  }
}

// The value of the one form if the predicate holds, and otherwise of the other.
static void emit_choice(talus_emitter *e, const talus_form *predicate, const talus_form *one,
                        const talus_form *other, uint16_t to) {
  const talus_label otherwise = talus_new_label(e), end = talus_new_label(e);
  talus_emit_guard(e, predicate, otherwise);
  talus_emit_value(e, one, to);
  talus_emit_jump(e, end);
  talus_place_label(e, otherwise);
  talus_emit_value(e, other, to);
  talus_place_label(e, end);
}

static void emit_verdict(talus_emitter *e, const talus_form *predicate, uint16_t to) {
  const talus_label yes = talus_new_label(e), no = talus_new_label(e);
  talus_emit_constant(e, talus_boolean(true), to);
  talus_emit_test(e, predicate, yes, no);
  talus_place_label(e, no);
  talus_emit_constant(e, talus_boolean(false), to);
  talus_place_label(e, yes);
}

// Whether it is a predicate that is made of jumps. Any other is a function that gives a boolean.
static bool is_jumps(talus_form_code code) {
  return (code >= TALUS_FORM_ALL && code <= TALUS_FORM_LTE) || code == TALUS_FORM_EXISTS ||
         code == TALUS_FORM_TEST;
}

static void emit_operator(talus_emitter *e, const talus_form *form, uint16_t to) {
  const talus_form *operands = form->operands;
  e->steps++;
  if (talus_is_constant(form)) {
    talus_emit_constant(e, form->constant, to);
  } else if (form->code >= TALUS_FORM_ADD && form->code <= TALUS_FORM_CLAMP) {
    emit_arithmetic(e, form, to);
  } else if (form->code == TALUS_FORM_COND) {
    emit_choice(e, operands, operands + 1, operands + 2, to);
  } else if (form->code == TALUS_FORM_LIST || form->code == TALUS_FORM_RECORD ||
             form->code == TALUS_FORM_OBJECT) {
    emit_table(e, form, to);
  } else if (form->code == TALUS_FORM_LOOKUP) {
    const uint16_t key = talus_take_registers(e, 1);
    talus_emit_value(e, &operands[TALUS_PUT_IN], to);
    talus_emit_value(e, &operands[TALUS_PUT_KEY], key);
    talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_LOOKUP, .a = to, .b = key});
  } else {
    talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_OPERATE, .a = to, .form = form});
  }
}

void talus_emit_value(talus_emitter *e, const talus_form *form, uint16_t to) {
  const talus_emitter_scope outer = e->scope;
  if (form->code == TALUS_FORM_REF) {
    talus_emit_ref(e, form, to, false);
  } else if (form->code == TALUS_FORM_CALL) {
    talus_emit_call_for_value(e, form, to);
  } else {
    (is_jumps(form->code) ? emit_verdict : emit_operator)(e, form, to);
  }
  e->scope = outer;
}

void talus_emit_cursor(talus_emitter *e, const talus_form *form, uint16_t to) {
  if (form->code == TALUS_FORM_REF) {
    talus_emit_ref(e, form, to, true);
  } else {
    talus_emit_value(e, form, to);
  }
}

// `all` stops at the first operand that fails, and `any` at the first that holds.
static void emit_junction(talus_emitter *e, const talus_form *form, talus_label yes,
                          talus_label no) {
  const bool is_all = form->code == TALUS_FORM_ALL;
  for (uint32_t i = 0; i + 1 < form->count; i++) {
    const talus_label next = talus_new_label(e);
    talus_emit_test(e, &form->operands[i], is_all ? next : yes, is_all ? no : next);
    talus_place_label(e, next);
  }
  if (form->count) {
    talus_emit_test(e, &form->operands[form->count - 1], yes, no);
  } else {
    talus_emit_jump(e, is_all ? yes : no);
  }
}

// A bit for each of less, equal and greater for which it holds.
static uint16_t orders_of(talus_form_code code) {
  enum { LESS = 1, EQUAL = 2, GREATER = 4 };
  return code == TALUS_FORM_GT    ? GREATER
         : code == TALUS_FORM_GTE ? GREATER | EQUAL
         : code == TALUS_FORM_LT  ? LESS
                                  : LESS | EQUAL;
}

static void emit_comparison(talus_emitter *e, const talus_form *form, talus_label yes,
                            talus_label no) {
  const bool is_negated = form->code == TALUS_FORM_NE, orders = form->code >= TALUS_FORM_GT;
  const talus_form *second = &form->operands[1];
  talus_instruction test = {.yes = is_negated ? no : yes, .no = is_negated ? yes : no};
  if (!orders && talus_is_constant(second) && second->constant.kind < TALUS_NUMBER) {
    talus_emit_value(e, form->operands, test.a = talus_take_registers(e, 1));
    e->steps++;
    test.opcode = TALUS_VM_IS_KIND;
    test.c = (uint16_t)second->constant.kind;
  } else {
    test.opcode = orders ? TALUS_VM_COMPARE : TALUS_VM_EQUAL;
    test.a = talus_emit_operands(e, form);
    if (orders) test.c = orders_of(form->code);
  }
  talus_emit(e, form, test);
}

static void emit_truth(talus_emitter *e, const talus_form *form, talus_label yes, talus_label no) {
  const talus_form *operand = form->operands;
  const uint16_t value = talus_take_registers(e, 1);
  if (operand->code == TALUS_FORM_REF && operand->count && talus_is_constant(operand->operands) &&
      operand->operands->constant.kind <= TALUS_FALSE) {
    const talus_label found = talus_new_label(e);
    talus_emit_read(e, operand, value, true, found, no);
    talus_place_label(e, found);
  } else {
    talus_emit_cursor(e, operand, value);
  }
  talus_emit(e, form,
             (talus_instruction){.opcode = TALUS_VM_TEST, .a = value, .yes = yes, .no = no});
}

static void emit_jumps(talus_emitter *e, const talus_form *form, talus_label yes, talus_label no) {
  e->steps += form->code != TALUS_FORM_EXISTS;
  switch (form->code) {
  case TALUS_FORM_ALL:
  case TALUS_FORM_ANY: emit_junction(e, form, yes, no); break;
  case TALUS_FORM_NOT: talus_emit_test(e, form->operands, no, yes); break;
  case TALUS_FORM_EXISTS:
    talus_emit_read(e, form, talus_take_registers(e, 1), false, yes, no);
    break;
  case TALUS_FORM_TEST: emit_truth(e, form, yes, no); break;
  default: emit_comparison(e, form, yes, no);
  }
}

void talus_emit_branch(talus_emitter *e, const talus_form *predicate, uint16_t value,
                       talus_label yes, talus_label no) {
  talus_emit(e, predicate,
             (talus_instruction){.opcode = TALUS_VM_VERDICT, .a = value, .yes = yes, .no = no});
}

void talus_emit_test(talus_emitter *e, const talus_form *predicate, talus_label yes,
                     talus_label no) {
  const talus_emitter_scope outer = e->scope;
  if (talus_is_constant(predicate)) {
    e->steps += predicate->code == TALUS_FORM_CONSTANT;
    talus_emit_jump(e, predicate->constant.kind == TALUS_FALSE ? no : yes);
  } else if (is_jumps(predicate->code)) {
    emit_jumps(e, predicate, yes, no);
  } else if (predicate->code == TALUS_FORM_CALL) {
    talus_emit_call_for_test(e, predicate, yes, no);
  } else {
    const uint16_t value = talus_take_registers(e, 1);
    talus_emit_value(e, predicate, value);
    talus_emit_branch(e, predicate, value, yes, no);
  }
  e->scope = outer;
}

void talus_emit_guard(talus_emitter *e, const talus_form *predicate, talus_label otherwise) {
  if (predicate->code == TALUS_FORM_ABSENT) return;
  const talus_label holds = talus_new_label(e);
  talus_emit_test(e, predicate, holds, otherwise);
  talus_place_label(e, holds);
}
