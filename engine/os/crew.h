// A crew: threads that do the same work, watched by the thread that started them.
#ifndef TALUS_CREW_H
#define TALUS_CREW_H

#include <stdbool.h>
#include <stddef.h>

// It hears the first Ctrl-C for as long as it is open, so none is lost between crews. A second one
// ends the process.
typedef struct talus_watch talus_watch;

// Gives NULL, or why it could not open.
const char *talus_watch_open(talus_watch **opened);
void talus_watch_close(talus_watch *w);
bool talus_watch_is_interrupted(talus_watch *w);

typedef struct {
  size_t size;
  void *context;
  void (*work)(void *context, size_t member); // On each thread; members count from 0.
  // On the caller's thread:
  void (*tick)(void *context);      // About ten times a second.
  void (*interrupt)(void *context); // On Ctrl-C, or at once if that has come already.
} talus_crew;

// Returns when all the work has. Gives NULL, or why a thread could not start; `interrupt` has then
// been called to stop the others.
const char *talus_crew_run(talus_watch *w, const talus_crew *crew);

#endif
