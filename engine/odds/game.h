// A game, as the host plays it for a survey, a solver or a search: one action, repeated in rounds
// until the game is over. If the store is paused, the first round goes on from its question.
#ifndef TALUS_ODDS_GAME_H
#define TALUS_ODDS_GAME_H

#include "odds/explorer.h"

typedef struct {
  const talus_savepoint *start; // The journal holds what the round has changed since.
  bool is_over;
  double outcome; // If it is over.
} talus_round;

typedef struct talus_game {
  // Plays a round on the store's oracle, and leaves it in the journal. `explorer` is that oracle,
  // or NULL. If it has skipped the run, only `round->start` is set. A failure that is not the
  // core's is the host's to report. Another round may follow before this one is taken back.
  bool (*play)(struct talus_game *game, talus_explorer *explorer, talus_round *round);
  // Rolls back the rounds that are open, even if one failed.
  void (*take_back)(struct talus_game *game);
  bool repeats;      // If not, every round is the last.
  bool is_cut_short; // If so, the next round is the last, and is scored as it stands.
  bool reseeds;      // If so, the dice of the next round start from `seed`. Playing it clears this.
  uint64_t seed;
} talus_game;

#endif
