// A game, as the host plays it for a survey: one action, repeated in rounds until the game is over.
#ifndef TALUS_ODDS_GAME_H
#define TALUS_ODDS_GAME_H

#include "odds/explorer.h"

typedef struct {
  const talus_savepoint *start; // The journal holds what the round has changed since.
  bool is_over;
  double outcome; // If it is over.
} talus_round;

typedef struct talus_game {
  // Plays a round on the explorer's dice, and leaves it in the journal. If the explorer has skipped
  // the run, only `round->start` is set. A failure that is not the core's is the host's to report.
  bool (*play)(struct talus_game *game, talus_explorer *explorer, talus_round *round);
  // Rolls that round back, even if it failed. It does nothing if none is open.
  void (*take_back)(struct talus_game *game);
  bool repeats; // If not, every round is the last.
} talus_game;

#endif
