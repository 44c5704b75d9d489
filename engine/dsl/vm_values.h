// The instructions that work out values and test them.
#ifndef TALUS_DSL_VM_VALUES_H
#define TALUS_DSL_VM_VALUES_H

#include "core/rounding.h"
#include "dsl/vm_frame.h"

// A gets the constant, whose kind is `c`. It is for those that the frame has no room for.
TALUS_INLINE TALUS_INSTRUCTION(load_constant) {
  *value_at(frame, ip->a) = (talus_value){.kind = ip->c, .number = ip->number};
  return ip + 1;
}

TALUS_INLINE TALUS_INSTRUCTION(move) {
  talus_assign(value_at(frame, ip->a), value_at(frame, ip->b));
  return ip + 1;
}

// A gets what the run's scope binds to the string, or nil.
TALUS_INLINE TALUS_INSTRUCTION(load_name) {
  const talus_value bound = talus_scope_find(&ev->scope, ip->string);
  talus_assign(value_at(frame, ip->a), &bound);
  return ip + 1;
}

// A gets the result of any arithmetic on B, and on C and the register `d` if the form needs them.
TALUS_NOINLINE static TALUS_INSTRUCTION(calculate) {
  talus_value operands[3];
  talus_assign(&operands[0], value_at(frame, ip->b));
  talus_assign(&operands[1], value_at(frame, ip->c));
  talus_assign(&operands[2], value_at(frame, ip->d));
  const bool ok = talus_dsl_calculate(ev, site_of(frame, ip)->form, ip->position, operands);
  talus_assign(value_at(frame, ip->a), operands);
  return go_on(ev, frame, ip, ok);
}

// A gets the result, if B and C were numbers. A whole result has no rounding error to remove.
TALUS_INLINE talus_instruction *end_fold(talus_evaluation *ev, talus_vm_frame *frame,
                                         talus_instruction *ip, double result) {
  if (!TALUS_LIKELY(value_at(frame, ip->b)->kind == TALUS_NUMBER &&
                    value_at(frame, ip->c)->kind == TALUS_NUMBER && talus_is_whole(result)))
    return calculate(ev, frame, ip);
  *value_at(frame, ip->a) = talus_number(result);
  return ip + 1;
}

TALUS_INLINE TALUS_INSTRUCTION(add) {
  return end_fold(ev, frame, ip, value_at(frame, ip->b)->number + value_at(frame, ip->c)->number);
}

TALUS_INLINE TALUS_INSTRUCTION(subtract) {
  return end_fold(ev, frame, ip, value_at(frame, ip->b)->number - value_at(frame, ip->c)->number);
}

TALUS_INLINE TALUS_INSTRUCTION(multiply) {
  return end_fold(ev, frame, ip, value_at(frame, ip->b)->number * value_at(frame, ip->c)->number);
}

// A gets an empty table with room for the form's operands.
TALUS_NOINLINE static TALUS_INSTRUCTION(make_table) {
  talus_table *table = talus_scratch_table_for(ev, ip->form->count);
  if (table) table->node.is_object = ip->form->code != TALUS_FORM_LIST;
  *value_at(frame, ip->a) = talus_table_value(table);
  return go_on(ev, frame, ip, table);
}

// The table in A gets B at the key. `c` says whether null is left out.
TALUS_NOINLINE static TALUS_INSTRUCTION(add_entry) {
  talus_value item;
  talus_assign(&item, value_at(frame, ip->b));
  return go_on(ev, frame, ip,
               (ip->c && talus_is_nothing(item)) ||
                   talus_scratch_add(ev, value_at(frame, ip->a)->table, ip->key, item));
}

// A gets a roll of the form's notation, which has no variables.
TALUS_INLINE TALUS_INSTRUCTION(roll) {
  return go_on(ev, frame, ip, talus_dsl_roll(ev, ip->form, value_at(frame, ip->a)));
}

// A gets the value of the form, which has no instruction of its own.
TALUS_NOINLINE static TALUS_INSTRUCTION(operate) {
  talus_vm_outer outer;
  const bool ok = expose_variables(ev, frame, site_of(frame, ip), &outer) &&
                  talus_budget_step(ev->budget, 0) &&
                  talus_dsl_operate(ev, ip->form, value_at(frame, ip->a));
  hide_variables(ev, &outer);
  return go_on(ev, frame, ip, ok);
}

TALUS_INLINE bool ask_query(talus_evaluation *ev, talus_vm_frame *frame, talus_instruction *ip) {
  return ev->environment->query(ev, ip->query,
                                talus_string_in(talus_unpack(*value_at(frame, ip->b)).value),
                                talus_string_in(*value_at(frame, ip->c)), value_at(frame, ip->a));
}

TALUS_NOINLINE static TALUS_INSTRUCTION(query_in_scope) {
  talus_vm_outer outer;
  const bool ok =
      expose_variables(ev, frame, site_of(frame, ip), &outer) && ask_query(ev, frame, ip);
  hide_variables(ev, &outer);
  return go_on(ev, frame, ip, ok);
}

// A gets the value of the query, for the entity in B and the side in C.
TALUS_INLINE TALUS_INSTRUCTION(query) {
  return ip->query->needs_scope ? query_in_scope(ev, frame, ip)
                                : go_on(ev, frame, ip, ask_query(ev, frame, ip));
}

// A gets the value of the form's callee. Its arguments are the instruction's variables.
TALUS_NOINLINE static TALUS_INSTRUCTION(call) {
  const talus_program *callee = callee_of(ev, ip->form);
  talus_vm_outer outer;
  const talus_value value = expose_variables(ev, frame, site_of(frame, ip), &outer) && callee
                                ? talus_program_value(ev, callee)
                                : talus_failure();
  hide_variables(ev, &outer);
  *value_at(frame, ip->a) = value;
  return go_on(ev, frame, ip, value.kind != TALUS_FAILED);
}

// Fails unless the program, which has been inlined, may give A.
TALUS_INLINE TALUS_INSTRUCTION(check_result) {
  const talus_value *value = value_at(frame, ip->a);
  return go_on(ev, frame, ip,
               talus_is_plain_result(ip->program, *value) ||
                   talus_dsl_check_result(ev, ip->program, *value));
}

TALUS_INLINE TALUS_INSTRUCTION(jump) {
  return go(ip, ip->yes);
}

// Whether A is true. It must be a boolean.
TALUS_INLINE TALUS_INSTRUCTION(test_verdict) {
  return branch_on(ev, frame, ip,
                   talus_dsl_verdict(ev, site_of(frame, ip)->form, *value_at(frame, ip->a)));
}

// Whether the cursor in A counts as true.
TALUS_INLINE TALUS_INSTRUCTION(test_truth) {
  const talus_value *value = value_at(frame, ip->a);
  if (value->kind == TALUS_TRUE) return go(ip, ip->yes);
  if (value->kind <= TALUS_FALSE) return go(ip, ip->no);
  return branch_on(ev, frame, ip, talus_dsl_truth(ev, value));
}

// Whether the kind of A is from `b` to `c`.
TALUS_INLINE TALUS_INSTRUCTION(test_kind) {
  const int64_t kind = (int64_t)value_at(frame, ip->a)->kind;
  return branch(ip, kind >= ip->b && kind <= ip->c);
}

// Whether A equals B.
TALUS_INLINE TALUS_INSTRUCTION(test_equal) {
  const talus_value *a = value_at(frame, ip->a), *b = value_at(frame, ip->b);
  if (a->kind != b->kind) return go(ip, ip->no);
  if (a->kind == TALUS_STRING) return branch(ip, a->string == b->string);
  if (a->kind == TALUS_NUMBER && a->number == b->number) return go(ip, ip->yes);
  bool is_equal;
  return talus_dsl_equal(ev, *a, *b, &is_equal) ? branch(ip, is_equal) : fail(ev, frame, ip);
}

// Orders A and B. `c` has a bit for each of less, equal and greater that holds.
TALUS_INLINE TALUS_INSTRUCTION(compare) {
  const talus_value *a = value_at(frame, ip->a), *b = value_at(frame, ip->b);
  int order;
  if (TALUS_LIKELY(a->kind == TALUS_NUMBER && b->kind == TALUS_NUMBER)) {
    order = talus_compare_numbers(a->number, b->number);
  } else if (!talus_dsl_compare_texts(ev, site_of(frame, ip)->form, *a, *b, &order)) {
    return fail(ev, frame, ip);
  }
  return branch(ip, ip->c >> (order + 1) & 1);
}

#endif
