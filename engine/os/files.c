#include "os/files.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "os/descriptors.h"

enum { LONGEST_STEM = 200, LONGEST_TRANSFER = 1 << 30, PERMISSIONS = 0777 };

#ifdef _WIN32
#define SEPARATORS "/\\"
// A virus scanner or an indexer opens a new file for a moment, and no rename works meanwhile.
enum { RENAME_TRIES = 10 };
#else
#define SEPARATORS "/"
enum { RENAME_TRIES = 1 };
#endif

static int finish(uv_fs_t *request) {
  int result = (int)request->result;
  uv_fs_req_cleanup(request);
  return result;
}

// A call of libuv's that waits for its result.
#define NOW(call, ...) (uv_fs_##call(NULL, &request, __VA_ARGS__, NULL), finish(&request))

// Opens a file that must not exist yet. A result below 0 is an error of libuv's.
static uv_file open_new(const char *path, int mode) {
  uv_fs_t request;
  const int status = talus_reserve_standard_descriptors();
  return status ? status : NOW(open, path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, mode);
}

static uv_buf_t first_part(const char *bytes, size_t length) {
  return uv_buf_init((char *)bytes,
                     length < LONGEST_TRANSFER ? (unsigned)length : LONGEST_TRANSFER);
}

static int fill(uv_file file, const char *bytes, size_t length) {
  uv_fs_t request;
  while (length) {
    uv_buf_t part = first_part(bytes, length);
    int written = NOW(write, file, &part, 1, -1);
    if (written <= 0) return written ? written : UV_EIO;
    bytes += written;
    length -= (size_t)written;
  }
  return 0;
}

// Up to and with the last separator; 0 if there is none.
static size_t folder_length(const char *path) {
  size_t length = strlen(path);
  while (length && !strchr(SEPARATORS, path[length - 1])) length--;
  return length;
}

// Cuts the path short.
static const char *folder_of(char *path) {
  path[folder_length(path)] = '\0';
  return path[0] ? path : ".";
}

// So that the new name outlasts a power cut too. Not every system can, and the file is whole
// anyway.
static void sync_folder(char *path) {
  uv_fs_t request;
  uv_file folder = NOW(open, folder_of(path), UV_FS_O_RDONLY, 0);
  if (folder < 0) return;
  (void)NOW(fsync, folder);
  (void)NOW(close, folder);
}

// Follows a link, so that it stays one. `*mode` is left alone if there is no file yet.
static int find_target(const char *path, char target[TALUS_LONGEST_PATH], int *mode) {
  uv_fs_t request;
  bool exists = !uv_fs_realpath(NULL, &request, path, NULL);
  bool fits = snprintf(target, TALUS_LONGEST_PATH, "%s",
                       exists ? (const char *)request.ptr : path) < TALUS_LONGEST_PATH;
  uv_fs_req_cleanup(&request);
  if (!fits) return UV_ENAMETOOLONG;
  if (!exists) return NOW(lstat, path) ? 0 : UV_ENOENT; // A link to nothing.
  int status = uv_fs_stat(NULL, &request, target, NULL);
  const uint64_t found = request.statbuf.st_mode;
  uv_fs_req_cleanup(&request);
  *mode = (int)(found & PERMISSIONS);
  return status || S_ISREG(found) ? status : S_ISDIR(found) ? UV_EISDIR : UV_EFTYPE;
}

int talus_file_create(const char *path, const char *bytes, size_t length) {
  uv_fs_t request;
  char folder[TALUS_LONGEST_PATH];
  for (const char *slash = path; *slash && (slash = strpbrk(slash + 1, SEPARATORS));) {
    snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
    (void)NOW(mkdir, folder, PERMISSIONS);
  }
  uv_file file = open_new(path, 0666);
  if (file < 0) return file;
  int status = fill(file, bytes, length), closed = NOW(close, file);
  if (status || closed) (void)NOW(unlink, path);
  return status ? status : closed;
}

bool talus_file_exists(const char *path) {
  uv_fs_t request;
  return !NOW(lstat, path);
}

int talus_file_check(const char *path) {
  uv_fs_t request;
  char target[TALUS_LONGEST_PATH];
  int mode;
  int status = find_target(path, target, &mode);
  return status ? status : NOW(access, folder_of(target), W_OK | X_OK);
}

int talus_file_read(const char *path, char *bytes, size_t room, size_t *length) {
  uv_fs_t request;
  const uv_file file = NOW(open, path, UV_FS_O_RDONLY, 0);
  if (file < 0) return file;
  int count = 1;
  for (*length = 0; *length < room && count > 0; *length += count > 0 ? (size_t)count : 0) {
    uv_buf_t part = first_part(bytes + *length, room - *length);
    count = NOW(read, file, &part, 1, -1);
  }
  (void)NOW(close, file);
  return count < 0 ? count : 0;
}

int talus_file_rename(const char *from, const char *to) {
  uv_fs_t request;
  for (unsigned tries = 1;; tries++) {
    const int status = NOW(rename, from, to);
    if (tries == RENAME_TRIES || (status != UV_EPERM && status != UV_EBUSY)) return status;
    uv_sleep(10 * tries);
  }
}

int talus_file_replace(const char *path, const char *bytes, size_t length) {
  uv_fs_t request;
  char target[TALUS_LONGEST_PATH], temporary[TALUS_LONGEST_PATH + 32];
  int mode = -1;
  uint32_t unique;
  int status = find_target(path, target, &mode);
  if (!status) status = uv_random(NULL, NULL, &unique, sizeof unique, 0, NULL);
  if (status) return status;
  const int kept = (int)folder_length(target) + LONGEST_STEM;
  snprintf(temporary, sizeof temporary, "%.*s.%08" PRIx32 ".tmp", kept, target, unique);
  uv_file file = open_new(temporary, mode < 0 ? 0666 : mode);
  if (file < 0) return file;
  if (mode >= 0) (void)NOW(fchmod, file, mode);
  status = fill(file, bytes, length);
  if (!status) status = NOW(fsync, file);
  int closed = NOW(close, file);
  if (!status) status = closed ? closed : talus_file_rename(temporary, target);
  if (status) {
    (void)NOW(unlink, temporary);
  } else {
    sync_folder(target);
  }
  return status;
}
