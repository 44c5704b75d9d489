// A watcher: it notices that something has happened in some folders.
#ifndef TALUS_OS_WATCHER_H
#define TALUS_OS_WATCHER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct talus_watcher talus_watcher;

// These return 0, or an error of libuv's.
int talus_watcher_open(talus_watcher **opened);
int talus_watcher_add(talus_watcher *watcher, const char *folder);

// Whether anything has happened since the last call; it waits so long for that.
bool talus_watcher_wait(talus_watcher *watcher, uint64_t milliseconds);

void talus_watcher_close(talus_watcher *watcher);

#endif
