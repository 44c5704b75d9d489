// Best play within one component, by strategy iteration (Hoffman and Karp).
//
// The maximiser's choices are held while the minimiser's are improved, until none can be. Then the
// maximiser's are improved once, and it all starts again. Every set of choices is evaluated exactly
// (evaluation.h), so this ends at the true values, and does not merely come close.
//
// Play that never ends scores 0, which needs two more steps. A side that is behind gains by going
// round for ever, although no single change looks better; so such cycles are looked for. And a side
// that is ahead must not go round for ever, although each step keeps its value; so among equal
// options it takes the one nearest to an end. One measure of distance serves both.
#ifndef TALUS_SOLVER_STRATEGY_H
#define TALUS_SOLVER_STRATEGY_H

#include "solver/evaluation.h"

// Sets each member's value, choice and distance. Their slots are set. On failure, sets
// `heap->error`.
bool talus_solve_component(talus_evaluator *evaluator, const talus_budget *budget,
                           const talus_component *component);

#endif
