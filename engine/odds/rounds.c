// The mass is passed on one round at a time, along the transitions as they were found.
#include "odds/chain.h"

enum { MOST_ROUNDS = 100000, LEAST_WORK = 10000000, WORK_FOR_A_TRANSITION = 1000 };

// The states that have mass, with that mass.
typedef TALUS_VECTOR(talus_transition) spread;

// Moves it into the nodes that it leads to, and lists those. Returns how much has ended.
static double play_round(talus_chain *chain, const spread *from, spread *to, uint64_t *work) {
  double ended = 0;
  for (const talus_transition *at = from->items; at < from->items + from->count; at++) {
    const talus_round_transitions found = talus_chain_at(chain, at->to)->found;
    *work += 1 + found.transition_count;
    for (size_t i = 0; i < found.transition_count; i++) {
      const talus_transition next = chain->transitions.items[found.first_transition + i];
      talus_chain_node *node = talus_chain_at(chain, next.to);
      const double mass = at->p * next.p;
      if (!node->state) {
        ended += mass;
        continue;
      }
      if (node->mass == 0 && mass > 0) to->items[to->count++].to = next.to;
      node->mass += mass;
    }
  }
  return ended;
}

// Takes the mass back out of the nodes, leaving out what is negligible. Returns all that is kept.
static double gather(talus_chain *chain, spread *reached, spread *kept, double least) {
  double moving = 0;
  kept->count = 0;
  for (size_t i = 0; i < reached->count; i++) {
    talus_chain_node *node = talus_chain_at(chain, reached->items[i].to);
    if (node->mass >= least) {
      kept->items[kept->count++] = (talus_transition){reached->items[i].to, node->mass};
      moving += node->mass;
    }
    node->mass = 0;
  }
  reached->count = 0;
  return moving;
}

bool talus_chain_count_rounds(talus_heap *heap, talus_chain *chain, double tolerance,
                              talus_round_odds *odds) {
  const size_t count = chain->nodes.count;
  spread now = {0}, next = {0};
  bool ok = talus_vector_reserve(heap, &now, count) && talus_vector_reserve(heap, &next, count) &&
            now.items && next.items;
  uint64_t work = 0, most_work = LEAST_WORK;
  for (size_t number = 1; number <= count; number++) {
    talus_chain_at(chain, number)->mass = 0;
    most_work += WORK_FOR_A_TRANSITION * talus_chain_at(chain, number)->found.transition_count;
  }
  if (ok) now.items[now.count++] = (talus_transition){1, 1};
  for (double moving = 1; ok && moving > tolerance / 1000 && work < most_work &&
                          odds->count < MOST_ROUNDS &&
                          (ok = talus_vector_reserve(heap, odds, 1));) {
    const double ended = play_round(chain, &now, &next, &work);
    odds->items[odds->count++] = ended;
    moving = gather(chain, &next, &now, tolerance / 1e7);
  }
  talus_vector_free(heap, &now);
  talus_vector_free(heap, &next);
  return ok;
}
