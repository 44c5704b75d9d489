// The chain that a survey builds: its stops, and the ways between them.
#ifndef TALUS_ODDS_CHAIN_H
#define TALUS_ODDS_CHAIN_H

#include "odds/survey.h"

struct talus_stop {
  talus_edit edit; // From its parent.
  size_t parent, depth;
  uint64_t mark;
  size_t first_way, way_count;
  size_t last_way_in; // From 1: so that the runs of one state share a way.
  double leak;        // The chance that no explored run leaves it.
  double waiting;     // Or, at an ending, all that has arrived.
  bool is_ending, is_explored;
};

struct talus_way {
  size_t to;
  double p;
};

// Replaces ways back to explored states with where those lead in the end, so that probability stops
// going round. It does as many as the work allows, and the odds stay the same however many that is.
// Fails only for want of memory.
bool talus_survey_cut_cycles(talus_survey *s, uint64_t most_work);

#endif
