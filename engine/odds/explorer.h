// The explorer: it stands in for the dice, and leads a rule down every way that they can fall.
//
// Each run follows a known path to a branch that has not been taken, the likeliest of them, and
// from there takes the likeliest turn at each draw. Calls that return false have set `heap->error`.
#ifndef TALUS_ODDS_EXPLORER_H
#define TALUS_ODDS_EXPLORER_H

#include "core/store.h"
#include "odds/totals.h"

typedef struct talus_fork talus_fork;
typedef struct talus_branch talus_branch;
typedef struct talus_menu talus_menu;
typedef struct talus_draw talus_draw;

typedef struct {
  talus_oracle oracle; // For the store, while a run lasts.
  talus_store *store;
  double least; // No path that is less likely is followed.

  TALUS_VECTOR(talus_fork) forks;
  TALUS_VECTOR(talus_branch) frontier; // A heap, with the likeliest first.
  TALUS_VECTOR(talus_branch) path;     // What is left of it to follow, backwards.
  TALUS_VECTOR(talus_menu) menus;      // Of uneven draws, which recur.
  talus_table *menu_numbers;
  uint64_t weight; // Of the menus.

  double explored, lost; // What runs have reached, and what none ever will.
  size_t fork;           // The last of this run, from 1;
  uint64_t turn;         // which way it went there;
  double reach;          // and how likely the run is so far, or 0 if it no longer counts.
  talus_generator stray; // Ends a run that no longer counts, as real dice would.

  // This run's draws: those that stand, and then those that were rolled back, which will come
  // again.
  TALUS_VECTOR(talus_draw) draws;
  uint64_t first_draw; // The store's count at its start.
  bool has_reseeded;   // In this run.
  bool has_run, has_strayed, has_foreseen, has_reused_seed;
} talus_explorer;

bool talus_explorer_init(talus_explorer *e, talus_store *store, double least);
void talus_explorer_free(talus_explorer *e);

// Starts again with nothing explored.
void talus_explorer_restart(talus_explorer *e);

// Whether there is more to explore than `tolerance`, and room to.
bool talus_explorer_has_more(const talus_explorer *e, double tolerance);

bool talus_explorer_start_run(talus_explorer *e);

// Gives how likely the run was; 0 if it doesn't count. Fails if the rule left the path, or knew
// something of a draw beforehand; which it would if it `goes_on` with one still rolled back.
bool talus_explorer_end_run(talus_explorer *e, bool goes_on, double *p);

// Always false.
bool talus_explorer_refuse_reseed(talus_explorer *e);
// Leaves the run out.
static inline void talus_explorer_abandon_run(talus_explorer *e) {
  e->lost += e->reach;
  e->reach = 0;
  e->path.count = 0;
}

// The probability of all that no run has counted.
double talus_explorer_residual(const talus_explorer *e);

#endif
