#include "cli/platform.h"

#include <signal.h>

#include "os/descriptors.h"

int talus_platform_start(void) {
  return talus_reserve_standard_descriptors();
}

void talus_platform_open(lua_State *L) {
  (void)L;
}

talus_interrupt_handler talus_platform_on_interrupt(talus_interrupt_handler handler) {
  // Without SA_RESTART, a read that is waiting fails.
  struct sigaction action = {.sa_handler = handler, .sa_flags = (int)SA_RESETHAND}, before;
  sigemptyset(&action.sa_mask);
  sigaction(SIGINT, &action, &before);
  return before.sa_handler;
}
