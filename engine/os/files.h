// Whole files, and writing one all or nothing. Paths are UTF-8.
#ifndef TALUS_OS_FILES_H
#define TALUS_OS_FILES_H

#include <stdbool.h>
#include <stddef.h>

enum { TALUS_LONGEST_PATH = 4096 };

// Writes a temporary file beside it, syncs that, and renames it. Whatever happens, the path holds
// all of its old bytes or all of the new. Returns 0, or an error of libuv's.
int talus_file_replace(const char *path, const char *bytes, size_t length);

// Reads the start of a file, as much as there is room for.
int talus_file_read(const char *path, char *bytes, size_t room, size_t *length);

// In one step, replacing any file that has the new name.
int talus_file_rename(const char *from, const char *to);

// What would stop talus_file_replace, as far as can be told beforehand; or 0.
int talus_file_check(const char *path);

// A new file, with any folders that it needs. It fails if something has that name.
int talus_file_create(const char *path, const char *bytes, size_t length);

// A link does, even if it leads nowhere.
bool talus_file_exists(const char *path);

#endif
