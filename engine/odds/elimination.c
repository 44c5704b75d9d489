// Gaussian elimination, a state at a time. Nothing is subtracted, so tiny chances keep their
// digits.
#include <string.h>

#include "odds/chain.h"

// The ways of one state, as they are being replaced.
typedef struct {
  TALUS_VECTOR(double) p;       // By stop number; 0 where there is no way.
  TALUS_VECTOR(size_t) reached; // Each stop is here once at most.
  size_t earliest;              // No explored state before this has a way to it.
  double leak;
} row;

static void add_ways(const talus_survey *s, row *r, const talus_stop *from, double p) {
  r->leak += p * from->leak;
  for (size_t i = 0; i < from->way_count; i++) {
    const talus_way way = s->ways.items[from->first_way + i];
    const double share = p * way.p;
    if (share == 0) continue;
    if (r->p.items[way.to] == 0) r->reached.items[r->reached.count++] = way.to;
    r->p.items[way.to] += share;
    if (way.to < r->earliest && s->stops.items[way.to - 1].is_explored) r->earliest = way.to;
  }
}

// Earlier states have been done, so they lead only to later ones, or to what is not explored.
static bool replace_ways(talus_survey *s, row *r, size_t number, uint64_t *work) {
  talus_stop *stop = &s->stops.items[number - 1];
  r->reached.count = 0;
  r->earliest = number;
  r->leak = 0;
  add_ways(s, r, stop, 1);
  for (size_t back = r->earliest; back < number; back++, ++*work) {
    const talus_stop *earlier = &s->stops.items[back - 1];
    if (!earlier->is_explored || r->p.items[back] == 0) continue;
    add_ways(s, r, earlier, r->p.items[back]);
    r->p.items[back] = 0;
    *work += earlier->way_count;
  }
  r->p.items[number] = 0; // A way to itself only scales the others.
  double leaving = r->leak;
  for (size_t i = 0; i < r->reached.count; i++) leaving += r->p.items[r->reached.items[i]];
  if (!talus_vector_reserve(s->explorer.store->heap, &s->ways, r->reached.count)) return false;
  stop->first_way = s->ways.count;
  for (size_t i = 0; i < r->reached.count; i++) {
    const size_t to = r->reached.items[i];
    if (r->p.items[to] > 0)
      s->ways.items[s->ways.count++] = (talus_way){to, r->p.items[to] / leaving};
    r->p.items[to] = 0;
  }
  stop->way_count = s->ways.count - stop->first_way;
  stop->leak = leaving > 0 ? r->leak / leaving : 1;
  return true;
}

bool talus_survey_cut_cycles(talus_survey *s, uint64_t most_work) {
  talus_heap *heap = s->explorer.store->heap;
  const size_t count = s->stops.count;
  const uint64_t most_ways = s->explorer.store->budget.limits.memory / 16 / sizeof(talus_way);
  row r = {0};
  bool ok = talus_vector_reserve(heap, &r.p, count + 1) &&
            talus_vector_reserve(heap, &r.reached, count) && r.p.items && r.reached.items;
  if (ok) memset(r.p.items, 0, (count + 1) * sizeof *r.p.items);
  uint64_t work = 0;
  for (size_t number = 1; ok && number <= count && work < most_work && s->ways.count < most_ways;
       number++) {
    if (s->stops.items[number - 1].is_explored) ok = replace_ways(s, &r, number, &work);
  }
  talus_vector_free(heap, &r.p);
  talus_vector_free(heap, &r.reached);
  return ok;
}
