// The generator, and the three kinds of draw that all chance in Talus goes through.
//
// The sequences are frozen: stored games depend on them.
#ifndef TALUS_CORE_CHANCE_H
#define TALUS_CORE_CHANCE_H

#include "core/budget.h"
#include "core/notation.h"
#include "core/value.h"

// xoshiro256**, and the number of draws made from it.
typedef struct {
  uint64_t words[4];
  uint64_t draws;
} talus_generator;

// Seeded through SplitMix64.
talus_generator talus_generator_seeded(uint64_t seed);

// From 0 up to, but not including, the bound or 1. These are not counted as draws.
uint64_t talus_generator_below(talus_generator *generator, uint64_t bound);
double talus_generator_fraction(talus_generator *generator);

// The seed that a string stands for.
uint64_t talus_seed_of_text(const char *bytes, size_t length);

// A seed for each `part` (a stream, a trial), unrelated to the others and to `seed`.
uint64_t talus_seed_derive(uint64_t seed, uint64_t part);

// What decides draws in place of a generator. Each fails as a draw does.
typedef struct talus_oracle {
  bool (*face)(struct talus_oracle *oracle, int64_t low, int64_t high, int64_t *face);
  bool (*chance)(struct talus_oracle *oracle, double probability, bool *happened);
  bool (*weighted)(struct talus_oracle *oracle, const double *weights, size_t count,
                   int64_t *index);
  // A whole roll at once, if it can.
  bool (*total)(struct talus_oracle *oracle, const talus_notation *notation, int64_t *total,
                bool *is_known);
  // One of the outcomes that have those probabilities, which add up to 1 less the residual. They
  // are kept by `key`, so `p` may be NULL; `*index` is then -1 if they are not known yet.
  bool (*listed)(struct talus_oracle *oracle, uint64_t key, const double *p, size_t count,
                 double residual, int64_t *index);
  // The store's seed has just been set.
  bool (*reseed)(struct talus_oracle *oracle);
  // If not NULL, gives a number that is 0 at first, and that the caller may set. A later run gets
  // the same one for that key if its dice have fallen as this run's have. NULL on failure.
  double *(*memo)(struct talus_oracle *oracle, uint64_t key);
  uint64_t stream;      // A hash of the name of the one that is being drawn from.
  uint64_t exploration; // It and the oracles within it have this number, and no others do.
  uint64_t most_runs;   // For all the functions of random.define together.
} talus_oracle;

// The `stream` of a policy's draws. Those never come again after a rollback.
#define TALUS_POLICY_STREAM UINT64_MAX
// That of a function of random.define, which may draw from any.
#define TALUS_ANY_STREAM (UINT64_MAX - 1)

// Adds a result to the hash of a run's path (transcript.h). Only the empty path is 0.
static inline uint64_t talus_path_extend(uint64_t path, uint64_t result) {
  const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
  return ((path << 23 | path >> 41) + result + golden) * golden;
}

// Where draws come from and who pays. All borrowed, for the length of one roll.
typedef struct {
  talus_generator *generator;
  talus_oracle *oracle; // If not NULL, in place of the generator.
  talus_budget *budget;
  uint64_t *path; // If not NULL, each result is added to it.
  // Results that a test has fixed (numbers, or booleans for a chance) come first: those from
  // `*next_forced` up to `forced_end`. `next_forced` is NULL if there can be none.
  const talus_value *forced;
  uint32_t *next_forced, forced_end;
  struct talus_store *noting; // If not NULL, it takes a note of each draw.
} talus_source;

// Each draw is one step. These return false, with `heap->error` set, past the step limit or
// if a forced result is impossible.

// So many draws, each uniform from `low` to `high`. Those and the sum are within 2^53 of zero.
bool talus_draw_sum(const talus_source *source, int64_t count, int64_t low, int64_t high,
                    int64_t *sum);

static inline bool talus_draw_face(const talus_source *source, int64_t low, int64_t high,
                                   int64_t *face) {
  return talus_draw_sum(source, 1, low, high, face);
}

// Draws nothing if the probability is at or beyond 0 or 1.
bool talus_draw_chance(const talus_source *source, double probability, bool *happened);

// An index from 0. The weights are not negative, and their sum is finite and positive.
bool talus_draw_weighted(const talus_source *source, const double *weights, size_t count,
                         size_t *index);

#endif
