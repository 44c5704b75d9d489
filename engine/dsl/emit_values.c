// Emitting expressions and predicates.
#include "dsl/emitter.h"

// The same as talus_emit_value, with a register that it takes.
static talus_operand emit_operand(talus_emitter *e, const talus_form *form) {
  return talus_emit_value(e, form, talus_take_registers(e, 1));
}

static void emit_fold(talus_emitter *e, const talus_form *form, talus_register to) {
  talus_instruction fold = {.opcode = form->code == TALUS_FORM_ADD   ? TALUS_VM_ADD
                                      : form->code == TALUS_FORM_SUB ? TALUS_VM_SUBTRACT
                                      : form->code == TALUS_FORM_MUL ? TALUS_VM_MULTIPLY
                                                                     : TALUS_VM_CALCULATE,
                            .a = to,
                            .b = talus_emit_value(e, form->operands, to).at};
  const talus_register next = talus_take_registers(e, 1);
  for (fold.position = 1; fold.position < form->count; fold.position++, fold.b = to) {
    fold.c = talus_emit_value(e, &form->operands[fold.position], next).at;
    talus_emit(e, form, fold);
  }
}

static talus_operand emit_arithmetic(talus_emitter *e, const talus_form *form, talus_register to) {
  if (!form->count) return talus_emit_constant(e, talus_number(0), to);
  if (form->code <= TALUS_FORM_MOD && form->count > 1) {
    emit_fold(e, form, to);
  } else {
    talus_instruction calculate = {
        .opcode = TALUS_VM_CALCULATE, .a = to, .b = talus_emit_value(e, form->operands, to).at};
    if (form->count > 1) calculate.c = emit_operand(e, &form->operands[1]).at;
    if (form->count > 2) calculate.d = emit_operand(e, &form->operands[2]).at;
    talus_emit(e, form, calculate);
  }
  return (talus_operand){to, TALUS_MAY_BE_ANY_NUMBER};
}

static talus_operand emit_table(talus_emitter *e, const talus_form *form, talus_register to) {
  const talus_register spare = talus_take_registers(e, 1);
  talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_TABLE, .a = to, .form = form});
  for (uint32_t i = 0; i < form->count; i++) {
    const talus_register item = talus_emit_value(e, &form->operands[i], spare).at;
    const talus_key key = form->code == TALUS_FORM_LIST ? talus_whole_key(i + 1)
                                                        : talus_string_key(form->keys[i]->key);
    talus_emit(e, form,
               (talus_instruction){.opcode = TALUS_VM_ENTRY,
                                   .a = to,
                                   .b = item,
                                   .c = (talus_register)(form->code == TALUS_FORM_RECORD),
                                   .key = key});
  }
  return (talus_operand){to, TALUS_MAY_BE(TALUS_TABLE)};
}

static talus_operand emit_cond(talus_emitter *e, const talus_form *operands, talus_register to) {
  const talus_label otherwise = talus_new_label(e), end = talus_new_label(e);
  talus_emit_guard(e, operands, otherwise);
  talus_operand value = talus_emit_move(e, to, talus_emit_value(e, &operands[1], to));
  talus_emit_jump(e, end);
  talus_place_label(e, otherwise);
  value.kinds |= talus_emit_move(e, to, talus_emit_value(e, &operands[2], to)).kinds;
  talus_place_label(e, end);
  return value;
}

static talus_operand emit_verdict(talus_emitter *e, const talus_form *predicate,
                                  talus_register to) {
  const talus_label yes = talus_new_label(e), no = talus_new_label(e);
  talus_emit_move(e, to, talus_emit_constant(e, talus_boolean(true), to));
  talus_emit_test(e, predicate, yes, no);
  talus_place_label(e, no);
  talus_emit_move(e, to, talus_emit_constant(e, talus_boolean(false), to));
  talus_place_label(e, yes);
  return (talus_operand){to, TALUS_MAY_BE_BOOLEAN};
}

// Whether it is a predicate that is made of jumps. Any other is a function that gives a boolean.
static bool is_jumps(talus_form_code code) {
  return (code >= TALUS_FORM_ALL && code <= TALUS_FORM_LTE) || code == TALUS_FORM_EXISTS ||
         code == TALUS_FORM_TEST;
}

static talus_kinds kinds_given(const talus_form *form) {
  if (form->code == TALUS_FORM_ROLL) return TALUS_MAY_BE(TALUS_NUMBER);
  if (form->sort == TALUS_SORT_ID) return TALUS_MAY_BE(TALUS_STRING) | TALUS_MAY_BE(TALUS_NULL);
  return form->sort == TALUS_SORT_NUMBER ? TALUS_MAY_BE_ANY_NUMBER : TALUS_MAY_BE_ANY_VALUE;
}

static talus_operand emit_operator(talus_emitter *e, const talus_form *form, talus_register to) {
  e->steps++;
  if (talus_is_constant(form)) return talus_emit_constant(e, form->constant, to);
  if (form->code >= TALUS_FORM_ADD && form->code <= TALUS_FORM_CLAMP)
    return emit_arithmetic(e, form, to);
  if (form->code == TALUS_FORM_COND) return emit_cond(e, form->operands, to);
  if (form->code == TALUS_FORM_LIST || form->code == TALUS_FORM_RECORD ||
      form->code == TALUS_FORM_OBJECT)
    return emit_table(e, form, to);
  if (form->code == TALUS_FORM_SELECT || form->code == TALUS_FORM_SUM_OVER) {
    talus_emit_query(e, form, to, false);
    return (talus_operand){to, kinds_given(form)};
  }
  const bool is_plain_roll = form->code == TALUS_FORM_ROLL && !form->count;
  talus_emit(e, form,
             (talus_instruction){.opcode = is_plain_roll ? TALUS_VM_ROLL : TALUS_VM_OPERATE,
                                 .a = to,
                                 .form = form});
  return (talus_operand){to, kinds_given(form)};
}

talus_operand talus_emit_value(talus_emitter *e, const talus_form *form, talus_register spare) {
  const talus_emitter_scope outer = e->scope;
  const talus_operand value = form->code == TALUS_FORM_REF ? talus_emit_ref(e, form, spare, false)
                              : form->code == TALUS_FORM_CALL
                                  ? talus_emit_call_for_value(e, form, spare)
                              : is_jumps(form->code) ? emit_verdict(e, form, spare)
                                                     : emit_operator(e, form, spare);
  e->scope = outer;
  // A callee may give one of its arguments, whose register is free again.
  return value.at >= outer.free_register ? talus_emit_move(e, spare, value) : value;
}

talus_operand talus_emit_cursor(talus_emitter *e, const talus_form *form, talus_register spare) {
  return form->code == TALUS_FORM_REF ? talus_emit_ref(e, form, spare, true)
                                      : talus_emit_value(e, form, spare);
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
static int orders_of(talus_form_code code) {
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
  talus_instruction test = {.a = emit_operand(e, form->operands).at,
                            .yes = is_negated ? no : yes,
                            .no = is_negated ? yes : no};
  if (!orders && talus_is_constant(second) && second->constant.kind < TALUS_NUMBER) {
    e->steps++;
    test.opcode = TALUS_VM_IS_KIND;
    test.b = test.c = (talus_register)second->constant.kind;
  } else {
    test.opcode = orders ? TALUS_VM_COMPARE : TALUS_VM_EQUAL;
    test.b = emit_operand(e, second).at;
    if (orders) test.c = (talus_register)orders_of(form->code);
  }
  talus_emit(e, form, test);
}

// A `ref` whose `else` is a plain yes or no goes straight there if it finds nothing.
static talus_register emit_tested(talus_emitter *e, const talus_form *form, talus_label yes,
                                  talus_label no) {
  const talus_register spare = talus_take_registers(e, 1);
  if (form->code == TALUS_FORM_SELECT) {
    e->steps++;
    talus_emit_query(e, form, spare, true);
    return spare;
  }
  const bool has_verdict = form->code == TALUS_FORM_REF && form->count &&
                           talus_is_constant(form->operands) &&
                           form->operands->constant.kind <= TALUS_TRUE;
  const talus_operand value =
      has_verdict ? talus_emit_read(e, form, spare, true,
                                    form->operands->constant.kind == TALUS_TRUE ? yes : no)
                  : talus_emit_cursor(e, form, spare);
  return value.at;
}

static void emit_truth(talus_emitter *e, const talus_form *form, talus_label yes, talus_label no) {
  const talus_register value = emit_tested(e, form->operands, yes, no);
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
    talus_emit_read(e, form, talus_take_registers(e, 1), false, no);
    talus_emit_jump(e, yes);
    break;
  case TALUS_FORM_TEST: emit_truth(e, form, yes, no); break;
  default: emit_comparison(e, form, yes, no);
  }
}

void talus_emit_branch(talus_emitter *e, const talus_form *predicate, talus_register value,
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
    talus_emit_branch(e, predicate, emit_operand(e, predicate).at, yes, no);
  }
  e->scope = outer;
}

void talus_emit_guard(talus_emitter *e, const talus_form *predicate, talus_label otherwise) {
  if (predicate->code == TALUS_FORM_ABSENT) return;
  const talus_label holds = talus_new_label(e);
  talus_emit_test(e, predicate, holds, otherwise);
  talus_place_label(e, holds);
}
