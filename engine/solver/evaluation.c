#include "solver/evaluation.h"

#include <float.h>

// Work is counted in terms. The most takes some tens of seconds.
static const uint64_t MOST_WORK = UINT64_C(1) << 32;
enum { FIRST_WORK_FOR_A_TERM = 16, ITERATION_SHARE = 2 };

typedef enum { FAILED, UNFINISHED, FINISHED } progress;

// Scales the equation so that its chances make 1. One that leads nowhere never ends, which to those
// that lead to it is the same as leaving with a value of 0.
static void add_equation(talus_equations *to, talus_equation equation) {
  talus_arc *terms = to->terms.items + equation.first_term;
  equation.term_count = to->terms.count - equation.first_term;
  double total = equation.leaving;
  for (size_t i = 0; i < equation.term_count; i++) total += terms[i].p;
  for (size_t i = 0; i < equation.term_count; i++) terms[i].p /= total;
  equation.constant = total > 0 ? equation.constant / total : 0;
  equation.leaving = total > 0 ? equation.leaving / total : 1;
  to->equations.items[to->equations.count++] = equation;
}

static bool write_equations(talus_heap *heap, talus_equations *to, const talus_component *c) {
  const talus_position *positions = c->graph->positions.items;
  to->equations.count = to->terms.count = 0;
  if (!talus_vector_reserve(heap, &to->equations, c->count)) return false;
  for (size_t i = 0; i < c->count; i++) {
    const talus_position *from = &positions[c->members[i]];
    const talus_row *row = talus_row_of(c->graph, from, from->choice);
    if (!talus_vector_reserve(heap, &to->terms, row->arc_count + 1)) return false;
    talus_equation equation = {row->ending, row->score, to->terms.count, 0};
    for (uint32_t k = 0; k < row->arc_count; k++) {
      const talus_arc *arc = talus_arc_of(c->graph, row, k);
      const talus_position *next = &positions[arc->to];
      if (!next->slot) {
        equation.leaving += arc->p;
        equation.constant += arc->p * next->value;
      } else if (next != from) {
        to->terms.items[to->terms.count++] = (talus_arc){arc->p, next->slot - 1};
      }
    }
    add_equation(to, equation);
  }
  return true;
}

// `pending` is a binary heap of the unknowns that have weight, with the first on top.
static void push_pending(talus_evaluator *e, uint32_t unknown) {
  uint32_t *heap = e->pending.items;
  size_t at = e->pending.count++;
  for (; at && heap[(at - 1) / 2] > unknown; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = unknown;
}

static uint32_t pop_pending(talus_evaluator *e) {
  uint32_t *heap = e->pending.items;
  const uint32_t first = heap[0], last = heap[--e->pending.count];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < e->pending.count; at = child) {
    child += child + 1 < e->pending.count && heap[child + 1] < heap[child];
    if (heap[child] >= last) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return first;
}

// Adds a multiple of an equation to the one that is being reduced. Returns the work.
static size_t substitute(talus_evaluator *e, talus_equation *into, const talus_equations *from,
                         size_t index, double p) {
  const talus_equation *equation = &from->equations.items[index];
  into->leaving += p * equation->leaving;
  into->constant += p * equation->constant;
  for (size_t i = 0; i < equation->term_count; i++) {
    const talus_arc term = from->terms.items[equation->first_term + i];
    double *weight = &e->unknowns.items[term.to].weight;
    if (*weight == 0 && p * term.p > 0) push_pending(e, term.to);
    *weight += p * term.p;
  }
  return 1 + equation->term_count;
}

// Each equation is reduced until it has only later unknowns. Nothing is subtracted, so tiny chances
// keep their digits.
static progress eliminate(talus_evaluator *e, const talus_budget *budget, uint64_t most_work) {
  const size_t count = e->given.equations.count;
  const uint64_t most_terms = budget->limits.memory / 8 / sizeof(talus_arc);
  talus_equations *reduced = &e->reduced;
  reduced->equations.count = reduced->terms.count = 0;
  uint64_t work = 0;
  for (size_t i = 0; i < count; i++) {
    if (work > most_work || reduced->terms.count > most_terms) return UNFINISHED;
    if (!talus_vector_reserve(budget->heap, &reduced->terms, count - i)) return FAILED;
    talus_equation equation = {.first_term = reduced->terms.count};
    work += substitute(e, &equation, &e->given, i, 1);
    while (e->pending.count) {
      const uint32_t other = pop_pending(e);
      const double p = e->unknowns.items[other].weight;
      e->unknowns.items[other].weight = 0;
      if (other < i) work += substitute(e, &equation, reduced, other, p);
      if (other > i) reduced->terms.items[reduced->terms.count++] = (talus_arc){p, other};
    }
    add_equation(reduced, equation);
  }
  for (size_t i = count; i--;) {
    const talus_equation *equation = &reduced->equations.items[i];
    double value = equation->constant;
    for (size_t k = 0; k < equation->term_count; k++) {
      const talus_arc term = reduced->terms.items[equation->first_term + k];
      value += term.p * e->unknowns.items[term.to].value;
    }
    e->unknowns.items[i].value = value;
  }
  return FINISHED;
}

// Those that can never leave are known already, so only the others start with a chance of staying.
static void start_iteration(talus_evaluator *e) {
  const size_t count = e->given.equations.count;
  bool has_changed = true;
  for (unsigned pass = 0; has_changed; pass++) {
    has_changed = false;
    for (size_t step = 0; step < count; step++) {
      const size_t i = talus_sweep_index(count, pass, step);
      const talus_equation *equation = &e->given.equations.items[i];
      if (e->unknowns.items[i].staying > 0) continue;
      bool can_leave = equation->leaving > 0;
      for (size_t k = 0; !can_leave && k < equation->term_count; k++)
        can_leave =
            e->unknowns.items[e->given.terms.items[equation->first_term + k].to].staying > 0;
      e->unknowns.items[i].staying = can_leave;
      has_changed |= can_leave;
    }
  }
}

// Gauss-Seidel iteration. It ends when what is not covered could not change a digit, so it never
// mistakes slow progress for having arrived.
static progress iterate(talus_evaluator *e, uint64_t most_work) {
  const size_t count = e->given.equations.count;
  for (uint64_t work = 0; work < most_work; work += count + e->given.terms.count) {
    double most_staying = 0;
    for (size_t i = 0; i < count; i++) {
      const talus_equation *equation = &e->given.equations.items[i];
      talus_unknown sum = {.value = equation->constant};
      for (size_t k = 0; k < equation->term_count; k++) {
        const talus_arc term = e->given.terms.items[equation->first_term + k];
        sum.value += term.p * e->unknowns.items[term.to].value;
        sum.staying += term.p * e->unknowns.items[term.to].staying;
      }
      e->unknowns.items[i] = sum;
      if (sum.staying > most_staying) most_staying = sum.staying;
    }
    if (most_staying < DBL_EPSILON) return FINISHED;
  }
  return UNFINISHED;
}

bool talus_refuse_cycles(talus_heap *heap, size_t count) {
  return talus_fail(&heap->error, TALUS_LIMIT_EXCEEDED,
                    "the game is too large to solve: play goes round among %zu positions for too "
                    "long; use talus.policies.search in its place",
                    count);
}

static bool solve_equations(talus_evaluator *e, const talus_budget *budget) {
  const size_t count = e->given.equations.count;
  const uint64_t first_work = FIRST_WORK_FOR_A_TERM * (count + e->given.terms.count);
  for (uint64_t work = first_work; work == first_work || work <= MOST_WORK; work *= 2) {
    progress made = eliminate(e, budget, work);
    if (made == UNFINISHED && work == first_work) start_iteration(e);
    if (made == UNFINISHED) made = iterate(e, work * ITERATION_SHARE);
    if (made != UNFINISHED) return made == FINISHED;
  }
  return talus_refuse_cycles(budget->heap, count);
}

bool talus_evaluate_component(talus_evaluator *e, const talus_budget *budget,
                              const talus_component *c) {
  talus_heap *heap = budget->heap;
  if (!write_equations(heap, &e->given, c) || !talus_vector_reserve(heap, &e->unknowns, c->count) ||
      !talus_vector_reserve(heap, &e->pending, c->count))
    return false;
  e->reduced.equations.count = 0;
  if (!talus_vector_reserve(heap, &e->reduced.equations, c->count)) return false;
  for (size_t i = 0; i < c->count; i++) e->unknowns.items[i] = (talus_unknown){0};
  if (!solve_equations(e, budget)) return false;
  for (size_t i = 0; i < c->count; i++)
    c->graph->positions.items[c->members[i]].value = e->unknowns.items[i].value;
  return true;
}

void talus_evaluator_free(talus_heap *heap, talus_evaluator *e) {
  talus_vector_free(heap, &e->given.equations);
  talus_vector_free(heap, &e->given.terms);
  talus_vector_free(heap, &e->reduced.equations);
  talus_vector_free(heap, &e->reduced.terms);
  talus_vector_free(heap, &e->unknowns);
  talus_vector_free(heap, &e->pending);
}
