// What the files that check and compile share. compile.c opens with how the compiler works.
//
//   pack.c             has a pack's entries indexed and merged (revisions.h), and then checked
//   check.c            checks data against its type, and keeps the checker's memory
//   compile.c          compiles expressions and predicates
//   compile_effects.c  compiles effects
//   compile_rule.c     compiles rules
//   compile_call.c     compiles calls, and checks them once all formulas are compiled
//   compile_query.c    compiles the operators that have fields, such as `select`
//   compile_linked.c   compiles the effects that only a linked program has
//   compile_path.c     parses a path, and checks what is known of it
//   lint.c             looks for literals that can't work
//   lint_comparisons.c does so in comparisons
//
// None of it returns a failure: see json/faults.h. A form with a fault stays ABSENT.
#ifndef TALUS_DSL_CHECKER_H
#define TALUS_DSL_CHECKER_H

#include "dsl/pack.h"

typedef struct {
  const talus_section *section;
  const talus_json *node;
} talus_unchecked;

// A call of a formula, which may not have been compiled yet.
typedef struct {
  talus_program *caller;
  talus_call *call;
  const talus_json *node;
} talus_call_site;

typedef struct {
  const talus_dialect *dialect;
  talus_pack *pack;         // NULL if it only checks data.
  const talus_parts *parts; // NULL unless the program is linked.
  talus_faults *faults;
  talus_arena *arena;           // For programs.
  talus_pack_section *sections; // NULL outside a pack.
  bool knows_every_id;          // False if a file could not be read, so that an id may be in there.
  const talus_json *entry;
  bool is_in_formula;                      // The cause of what a formula does is its caller.
  TALUS_VECTOR(talus_unchecked) unchecked; // Sections, until all have been indexed.
  // Content repeats a few paths and notations, so each is parsed once.
  talus_table *path_numbers, *notation_numbers;
  TALUS_VECTOR(const void *) parsed;
  talus_table *inner_ids; // Of the entry's lists: sets, by the list's name.
  TALUS_VECTOR(talus_call_site) calls;
} talus_checker;

// A name that a form or a rule has bound.
typedef struct talus_local {
  const struct talus_local *outer;
  const talus_string *name;
  talus_sort sort;
  bool may_have_fraction;   // See talus_lint_may_have_fraction.
  const talus_type *intent; // If it is one, the record of its fields.
} talus_local;

typedef struct {
  talus_checker *checker;
  talus_program *program;
  const talus_local *locals;
} talus_compiler;

// Zeroed; NULL once the faults are halted.
void *talus_checker_allocate(talus_checker *checker, size_t size);

// What has been parsed from that text before; or NULL.
const void *talus_checker_recall(const talus_checker *checker, const talus_table *numbers,
                                 const talus_string *text);
void talus_checker_remember(talus_checker *checker, talus_table *numbers, const talus_string *text,
                            const void *parsed);

void talus_check(talus_checker *checker, const talus_type *type, const talus_json *node);

// Says that the node is not of the type.
void talus_check_refuse(talus_checker *checker, const talus_type *type, const talus_json *node);

void talus_check_id(talus_checker *checker, const talus_type *type, talus_spot spot,
                    const talus_string *id);

// Whether the section has the id, or may have.
bool talus_check_knows(const talus_checker *checker, const talus_section *section,
                       const talus_string *id);
talus_hint talus_check_guess_id(talus_checker *checker, const talus_section *section,
                                const talus_string *id);

// Sets `found` to the member for each of the record's fields, or NULL, and reports those that are
// unknown or missing. A misspelt one stands in for the field that was meant. False if the node is
// no object.
bool talus_check_fields(talus_checker *checker, const talus_type *record, const talus_json *node,
                        const talus_json *found[TALUS_MOST_FIELDS]);

const talus_program *talus_compile(talus_checker *checker, const talus_type *type,
                                   const talus_json *node);

// Gives the form so many ABSENT operands. False if the faults are halted.
bool talus_compile_operands(talus_compiler *c, talus_form *form, uint32_t count);

void talus_compile_expression(talus_compiler *c, const talus_json *node, talus_form *form);
void talus_compile_predicate(talus_compiler *c, const talus_json *node, talus_form *form);

// An expression where a list is expected, so a bare list will do too.
void talus_compile_list(talus_compiler *c, const talus_json *node, talus_form *form);

// A field of an effect or an operator. With no node, the form stays ABSENT.
void talus_compile_field(talus_compiler *c, const talus_type *type, const talus_json *node,
                         talus_form *form);
void talus_compile_block(talus_compiler *c, const talus_json *node, talus_form *form);

// Starts a form with an operand for each of the effect's fields, and finds their nodes. False if
// there is nothing to compile.
bool talus_compile_start(talus_compiler *c, const talus_effect *effect, const talus_json *node,
                         const talus_json *found[TALUS_MOST_FIELDS], talus_form *form);

// The same, and then it compiles each.
void talus_compile_fields(talus_compiler *c, const talus_effect *effect, const talus_json *node,
                          talus_form *form);

// The members of an object, in key order. NULL once the faults are halted.
const talus_json **talus_compile_sorted(talus_compiler *c, const talus_json *object);

// NULL if the form is not a name that a path could start with.
const talus_string *talus_compile_name(talus_compiler *c, const talus_form *form);

// Gives the form, and all within it, their pack, and counts them in the program's size and depth.
void talus_compile_finish(talus_program *program, talus_form *form);

// The form rolls or asks.
void talus_compile_note_chance(talus_compiler *c, const talus_json *node, const char *name);

// The intent that a string names; or NULL, with the fault added.
const talus_effect *talus_compile_intent_name(talus_compiler *c, const talus_json *node);

void talus_compile_rule(talus_compiler *c, const talus_json *node);
void talus_compile_linked_effect(talus_compiler *c, const talus_effect *effect,
                                 const talus_json *node, talus_form *form);
void talus_compile_select(talus_compiler *c, const talus_json *object, talus_form *form);
void talus_compile_declared_operator(talus_compiler *c, const talus_effect *declared,
                                     const talus_json *member, talus_form *form);

// `wanted` is the kind of program that may stand there.
void talus_compile_call(talus_compiler *c, const talus_json *object, talus_type_kind wanted,
                        talus_form *form);
void talus_check_calls(talus_checker *checker);

// The innermost local of that name; or NULL.
const talus_local *talus_compile_find_local(const talus_compiler *c, const talus_string *name);

// The field that the form reads, if it is a `ref` to one of an intent's; or NULL.
const talus_type *talus_compile_intent_field(const talus_compiler *c, const talus_form *form);

// Whether the program can count on that name.
bool talus_compile_is_bound(const talus_compiler *c, const talus_string *name);

// For forms that have been compiled: an operator, and an expression that must give that type.
void talus_lint_operator(talus_compiler *c, const talus_form *form);
void talus_lint_effect(talus_compiler *c, const talus_form *form);

// What lint.c and lint_comparisons.c share.
void talus_lint_comparison(talus_compiler *c, const talus_form *form);
void talus_lint_warn(talus_compiler *c, const talus_form *form, const char *hint,
                     const char *message);
void talus_lint_need_number(talus_compiler *c, const talus_form *form, const talus_form *operand,
                            const char *wanted, bool is_warning);

// Whether a division or a fractional literal reaches the form's value with no rounding between.
bool talus_lint_may_have_fraction(const talus_compiler *c, const talus_form *form);

void talus_lint_result(talus_compiler *c, const talus_type *type, const talus_form *form);

// The path is the text; or if that is NULL, the node: a linked program's list of steps. Sets the
// form's path and sort; false if it is no path.
bool talus_compile_path(talus_compiler *c, const talus_json *node, talus_string *text,
                        talus_form *form);

// compile_roll.c: for notation that is written out.
void talus_compile_notation(talus_compiler *c, talus_form *form);

#endif
