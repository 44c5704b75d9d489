// A crew: threads that do the same work, watched by the thread that started them.
#ifndef TALUS_CREW_H
#define TALUS_CREW_H

#include <stddef.h>

typedef struct {
  size_t size;
  void *context;
  void (*work)(void *context, size_t member); // On each thread; members count from 0.
  // On the caller's thread:
  void (*tick)(void *context, double seconds); // About ten times a second, and once at the end.
  void (*interrupt)(void *context);            // On Ctrl-C. A second one ends the process.
} talus_crew;

// Returns when all the work has. Gives NULL, or why a thread could not start; `interrupt` has then
// been called to stop the others.
const char *talus_crew_run(const talus_crew *crew);

#endif
