// The explorer runs a rule once for each way that its dice can fall.
//
// A rule is ordinary code, so the only way to learn what it does is to run it. The explorer takes
// the place of the store's dice (it is their oracle, in core/chance.h), and treats each draw as a
// branch point in a tree. The first run takes the likeliest branch of every draw, and leaves the
// others in a frontier. Each later run replays the path to the likeliest branch in the frontier,
// and goes on from there in the same way. Since the likeliest come first, exploring can stop at any
// time, and what is left over is known: that is the residual.
//
// Replaying works only if the rule does the same on the same dice. So each branch point keeps a
// signature of the draw and of how much the rule had written, and a run that differs fails.
//
// A rollback rewinds real dice, so a rule that rolls, rolls back and rolls again gets the same
// result twice. The explorer keeps the rolled-back draws of a run, and repeats them too. If the
// next draw is of another kind, the rule has learnt something of the dice to come, and has no odds.
//
// Calls that return false have set `heap->error`, unless a visitor failed in a way of its own.
#ifndef TALUS_ODDS_EXPLORER_H
#define TALUS_ODDS_EXPLORER_H

#include "core/store.h"
#include "odds/totals.h"

// A draw that some run has come to. Its branches count from 0, likeliest first.
typedef struct {
  size_t parent; // The branch point before it, from 1; or 0.
  uint64_t parent_branch, branch_count;
  uint64_t signature;
  size_t distribution; // From 1; or 0 if the branches are equally likely.
  bool is_decision;    // Somebody chooses the branch, so each has all of `p`.
  uint32_t label;      // For the visitor; 0 at first.
  double p;            // That a run comes here.
} talus_branch_point;

typedef struct {
  double p;     // That a run takes it.
  size_t point; // From 1; or 0 at the start of a run.
  uint64_t index;
} talus_branch;

typedef struct talus_draw talus_draw;

typedef struct {
  talus_oracle oracle;
  talus_oracle *outer_oracle;
  talus_store *store;
  double least_p; // No path that is less likely is followed.

  TALUS_VECTOR(talus_branch_point) points;
  // A binary heap, with the likeliest first. Each branch stands for its point's later ones too.
  TALUS_VECTOR(talus_branch) frontier;
  double explored, skipped; // The probability that runs have covered, and that none ever will.

  // Of the uneven draws, likeliest first. One is empty if it could not be worked out.
  TALUS_VECTOR(talus_totals_odds) distributions;
  talus_table *distribution_numbers; // By the hash of their draw.
  uint64_t distributions_weight;

  talus_table *memos; // See talus_oracle. They are of the present tree.

  uint64_t runs, overruns; // Since the explorer was made; and those that passed a limit,
  double overrun_p;        // with their probability.

  bool has_been_full;          // It has stopped a tree for want of memory.
  double most_listed_residual; // See `listed` in talus_oracle.

  // The rest is about the current run.
  TALUS_VECTOR(talus_branch) path; // What is left to replay, last first.
  talus_branch taken;              // The latest branch. Its `p` is 0 once the run is skipped.
  talus_generator fallback_dice;   // A skipped run is played to its end on these.
  TALUS_VECTOR(talus_draw) draws;  // Those that stand, and then those that were rolled back.
  uint32_t first_draw;             // The store's `oracle_draws` at the start.
  bool is_running, has_reseeded;
  bool has_diverged, has_foreseen, has_reused_seed; // These last, since a rule may catch an error.
} talus_explorer;

// What runs the rule for an explorer. Exploring ends if either function fails.
typedef struct talus_visitor {
  // Runs the rule once. It sets `*rolls_on` if later rules would go on with the same dice.
  bool (*run)(struct talus_visitor *visitor, bool *rolls_on);
  // Counts that run, whose probability is `p`, or 0 if it was skipped; then puts the store back.
  // It clears `*wants_more` to stop early.
  bool (*count)(struct talus_visitor *visitor, double p, bool *wants_more);
} talus_visitor;

// It stands in for the store's dice until it is freed. Free it even if this fails.
bool talus_explorer_init(talus_explorer *e, talus_store *store, double least_p);
void talus_explorer_free(talus_explorer *e);

// Explores a new tree from the store's present state, until less than `tolerance` is left.
bool talus_explore(talus_explorer *e, talus_visitor *visitor, double tolerance);

// Within a run: makes a branch point of a question, so that every option is tried. `*point` is
// valid until the next draw, and is NULL if the run has been skipped.
bool talus_explorer_decide(talus_explorer *e, const talus_question *question, size_t *index,
                           talus_branch_point **point);

// Whether the tree has been explored, but for paths less likely than `least_p`.
bool talus_explorer_is_done(const talus_explorer *e);

// The probability of all in that tree that no run has counted.
double talus_explorer_residual(const talus_explorer *e);

// For a run that has failed. If it passed a limit on a path too unlikely to matter at that
// tolerance, this skips it and returns true.
bool talus_explorer_skip_overrun(talus_explorer *e, double tolerance);

// Always false.
bool talus_explorer_refuse_reseed(talus_explorer *e);

#endif
