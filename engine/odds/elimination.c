// Gaussian elimination, a state at a time. Nothing is subtracted, so tiny chances keep their
// digits.
#include <string.h>

#include "odds/chain.h"

// The transitions of one state, as they are being replaced.
typedef struct {
  TALUS_VECTOR(double) p;       // By node number; 0 where there is no transition.
  TALUS_VECTOR(size_t) reached; // Each node is here once at most.
  size_t earliest;              // It has no transition to an explored state before this one.
  double residual, rounds;
} row;

static void add_transitions(const talus_chain *chain, row *r, const talus_chain_node *from,
                            double p) {
  r->residual += p * from->residual;
  r->rounds += p * from->rounds;
  for (size_t i = 0; i < from->transition_count; i++) {
    const talus_transition next = chain->transitions.items[from->first_transition + i];
    const double share = p * next.p;
    if (share == 0) continue;
    if (r->p.items[next.to] == 0) r->reached.items[r->reached.count++] = next.to;
    r->p.items[next.to] += share;
    if (next.to < r->earliest && talus_chain_at(chain, next.to)->is_explored) r->earliest = next.to;
  }
}

// Earlier states have been done, so they lead only to later ones, or to what is not explored.
static bool replace_transitions(talus_heap *heap, talus_chain *chain, row *r, size_t number,
                                uint64_t *work) {
  talus_chain_node *node = talus_chain_at(chain, number);
  r->reached.count = 0;
  r->earliest = number;
  r->residual = r->rounds = 0;
  add_transitions(chain, r, node, 1);
  for (size_t back = r->earliest; back < number; back++, ++*work) {
    const talus_chain_node *earlier = talus_chain_at(chain, back);
    if (!earlier->is_explored || r->p.items[back] == 0) continue;
    add_transitions(chain, r, earlier, r->p.items[back]);
    r->p.items[back] = 0;
    *work += earlier->transition_count;
  }
  r->p.items[number] = 0; // A transition to itself only scales the others.
  double leaving = r->residual;
  for (size_t i = 0; i < r->reached.count; i++) leaving += r->p.items[r->reached.items[i]];
  if (!talus_vector_reserve(heap, &chain->transitions, r->reached.count)) return false;
  node->first_transition = chain->transitions.count;
  for (size_t i = 0; i < r->reached.count; i++) {
    const size_t to = r->reached.items[i];
    if (r->p.items[to] > 0)
      chain->transitions.items[chain->transitions.count++] =
          (talus_transition){to, r->p.items[to] / leaving};
    r->p.items[to] = 0;
  }
  node->transition_count = chain->transitions.count - node->first_transition;
  node->rounds = leaving > 0 ? r->rounds / leaving : 0;
  node->residual = leaving > 0 ? r->residual / leaving : 1;
  return true;
}

bool talus_chain_eliminate_cycles(talus_chain *chain, const talus_budget *budget,
                                  uint64_t most_work) {
  talus_heap *heap = budget->heap;
  const size_t count = chain->nodes.count;
  const uint64_t most_transitions = budget->limits.memory / 16 / sizeof(talus_transition);
  row r = {0};
  bool ok = talus_vector_reserve(heap, &r.p, count + 1) &&
            talus_vector_reserve(heap, &r.reached, count) && r.p.items && r.reached.items;
  if (ok) memset(r.p.items, 0, (count + 1) * sizeof *r.p.items);
  uint64_t work = 0;
  for (size_t number = 1;
       ok && number <= count && work < most_work && chain->transitions.count < most_transitions;
       number++) {
    if (talus_chain_at(chain, number)->is_explored)
      ok = replace_transitions(heap, chain, &r, number, &work);
  }
  talus_vector_free(heap, &r.p);
  talus_vector_free(heap, &r.reached);
  return ok;
}
