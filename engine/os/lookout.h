// A lookout: it notices that something has happened in some folders.
#ifndef TALUS_LOOKOUT_H
#define TALUS_LOOKOUT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct talus_lookout talus_lookout;

// These return 0, or an error of libuv's.
int talus_lookout_open(talus_lookout **opened);
int talus_lookout_add(talus_lookout *lookout, const char *folder);

// Whether anything has happened since the last call; it waits so long for that.
bool talus_lookout_wait(talus_lookout *lookout, uint64_t milliseconds);

void talus_lookout_close(talus_lookout *lookout);

#endif
