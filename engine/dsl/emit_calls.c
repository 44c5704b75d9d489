// Emitting calls. Whether one is inlined follows from the programs alone, and changes no result and
// no count of steps.
#include "dsl/emitter.h"

// A pack may use one of its programs in any number of places, so that is inlined only if its code
// takes about as much memory as a call's form does. Linked programs are a rule system's own, and
// only share a budget. The last two bound the emitter's use of the C stack, and the registers.
enum {
  LARGEST_INLINED_UNLINKED = 24,
  MOST_INLINED = 16384,
  DEEPEST_INLINED = TALUS_MAX_DEPTH,
  MOST_REGISTERS_TO_INLINE = 256,
};

static bool can_inline(const talus_emitter *e, const talus_program *callee) {
  return callee &&
         (callee->is_linked || (!callee->call_depth && callee->size <= LARGEST_INLINED_UNLINKED)) &&
         callee->size <= MOST_INLINED - e->inlined &&
         e->scope.depth + callee->depth <= DEEPEST_INLINED &&
         e->scope.free_register <= talus_register_after(0, MOST_REGISTERS_TO_INLINE);
}

void talus_emit_bind(talus_emitter *e, const talus_string *name, uint16_t to, uint16_t from,
                     bool is_argument) {
  const uint16_t changes = (talus_name_is_creature(talus_name_of(name)) ? TALUS_BIND_CREATURE : 0) |
                           (is_argument ? TALUS_BIND_ARGUMENT : 0);
  if (changes)
    talus_emit(e, NULL,
               (talus_instruction){.opcode = TALUS_VM_BIND, .a = to, .b = from, .c = changes});
}

// Whether the argument is the caller's `actor` or `target` under the same name, or else nothing.
// Any other name might be a root of the world's, which must be read now.
static bool is_passed_on(const talus_form *argument, const talus_string *name) {
  if (argument->code != TALUS_FORM_REF || argument->path->count != 1) return false;
  const talus_path_step *root = argument->path->steps;
  return root->text == name && talus_name_is_creature(root->name) && !root->sees_every_slice &&
         argument->count && talus_is_constant(argument->operands) &&
         talus_is_nothing(argument->operands->constant);
}

// Returns the register that has it.
static uint16_t emit_argument(talus_emitter *e, const talus_form *argument,
                              const talus_string *name) {
  const bool passes_on = is_passed_on(argument, name);
  const talus_vm_variable *variable = passes_on ? talus_find_variable(e, name) : NULL;
  e->steps += passes_on;
  if (variable && variable->is_argument) return variable->place;
  if (passes_on && !variable && e->scope.hides_scope) return TALUS_NIL_REGISTER;
  const uint16_t to = talus_take_registers(e, 1);
  if (!passes_on) talus_emit_cursor(e, argument, to);
  talus_emit_bind(e, name, to, passes_on ? talus_emit_root(e, argument->path->steps, to) : to,
                  true);
  return to;
}

// Leaves the emitter in the callee's scope. Returns the callee if it is to be inlined; or NULL.
static const talus_program *begin_call(talus_emitter *e, const talus_form *form) {
  const talus_call *call = form->call;
  uint16_t places[TALUS_MOST_ARGUMENTS];
  e->steps++;
  for (uint32_t i = 0; i < form->count; i++)
    places[i] = emit_argument(e, &form->operands[i], call->parameters[i]);
  // A formula that is found only as it runs has had no parameters passed on, so it sees all that
  // its caller does.
  if (call->callee) {
    e->scope.variables = NULL;
    e->scope.hides_scope = true;
  }
  for (uint32_t i = 0; i < form->count; i++)
    talus_declare_variable(e, call->parameters[i], places[i], true);
  if (!can_inline(e, call->callee)) return NULL;
  e->inlined += call->callee->size;
  e->scope.depth += call->callee->depth;
  return call->callee;
}

static void emit_call(talus_emitter *e, const talus_form *form, uint16_t to) {
  talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_CALL, .a = to, .form = form});
}

void talus_emit_call_for_value(talus_emitter *e, const talus_form *form, uint16_t to) {
  const talus_program *callee = begin_call(e, form);
  if (!callee) {
    emit_call(e, form, to);
    return;
  }
  const talus_form *body = &callee->body;
  talus_emit_value(e, body, to);
  if (callee->type->kind == TALUS_TYPE_EXPRESSION && callee->type->of &&
      !(talus_is_constant(body) && talus_is_plain_result(callee, body->constant)))
    talus_emit(e, body, (talus_instruction){.opcode = TALUS_VM_RESULT, .a = to, .program = callee});
}

void talus_emit_call_for_test(talus_emitter *e, const talus_form *form, talus_label yes,
                              talus_label no) {
  const talus_program *callee = begin_call(e, form);
  if (callee) {
    talus_emit_test(e, &callee->body, yes, no);
    return;
  }
  const uint16_t value = talus_take_registers(e, 1);
  emit_call(e, form, value);
  talus_emit_branch(e, form, value, yes, no);
}

static void inline_effects(talus_emitter *e, const talus_program *callee, bool is_last) {
  const talus_label end = talus_new_label(e);
  const talus_instruction swap = {.opcode = TALUS_VM_SWAP_CAUSE,
                                  .a = talus_take_registers(e, callee->cause != NULL)};
  if (callee->cause) {
    talus_emit_constant(e, talus_string_value(callee->cause), swap.a);
    talus_emit(e, NULL, swap);
  }
  talus_emit_guard(e, &callee->when, end);
  talus_emit_effects(e, &callee->body, is_last);
  talus_place_label(e, end);
  if (callee->cause) talus_emit(e, NULL, swap);
}

void talus_emit_call_for_effects(talus_emitter *e, const talus_form *form, bool is_last) {
  const talus_program *callee = begin_call(e, form);
  if (callee) {
    inline_effects(e, callee, is_last);
    return;
  }
  talus_emit(e, form,
             (talus_instruction){.opcode = TALUS_VM_RUN,
                                 .a = e->scope.free_register,
                                 .b = e->scope.list_start,
                                 .c = is_last,
                                 .form = form});
}
