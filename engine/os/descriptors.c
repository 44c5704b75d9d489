#include "os/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

int talus_reserve_standard_descriptors(void) {
#ifndef _WIN32 // There, the C library reserves them itself, even in a program with no console.
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
    if (fcntl(descriptor, F_GETFD) >= 0) continue;
    // It is opened in the wrong direction, so that output which is lost is still an error. All
    // lower descriptors are taken by now, so it gets this one.
    const int direction = descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY;
    if (open("/dev/null", direction | O_CLOEXEC) < 0) return uv_translate_sys_error(errno);
  }
#endif
  return 0;
}
