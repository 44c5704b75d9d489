// The values of a component's positions, if every choice stays as it is.
//
// That is a system of linear equations. Elimination solves it exactly, and is quick where few
// cycles cross, but fills memory where many do. Iteration is quick there, but slow where play stays
// in the component for long. So the two are tried in turn, with more work allowed each time.
#ifndef TALUS_SOLVER_EVALUATION_H
#define TALUS_SOLVER_EVALUATION_H

#include "core/budget.h"
#include "solver/graph.h"

typedef struct {
  double leaving;  // The chance of going to no member.
  double constant; // What that adds to the value.
  size_t first_term, term_count;
} talus_equation;

// The terms are arcs to other members, by their index. A member's arc to itself is left out, since
// it only scales the rest.
typedef struct {
  TALUS_VECTOR(talus_equation) equations;
  TALUS_VECTOR(talus_arc) terms;
} talus_equations;

typedef struct {
  double value;
  double staying; // In iteration: the chance that `value` does not cover yet.
  double weight;  // In elimination: its share in the equation that is being reduced.
} talus_unknown;

// Memory that evaluations share. All zeros is empty.
typedef struct {
  talus_equations given, reduced;
  TALUS_VECTOR(talus_unknown) unknowns;
  TALUS_VECTOR(uint32_t) pending;
} talus_evaluator;

// Play that never leaves is worth 0. On failure, sets `heap->error`.
bool talus_evaluate_component(talus_evaluator *evaluator, const talus_budget *budget,
                              const talus_component *component);

void talus_evaluator_free(talus_heap *heap, talus_evaluator *evaluator);

// For a component that would take too long. Always false.
bool talus_refuse_cycles(talus_heap *heap, size_t count);

#endif
