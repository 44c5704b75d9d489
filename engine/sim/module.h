// `talus.sim.runner`: the private module through which the command line runs scenarios.
#ifndef TALUS_SIM_MODULE_H
#define TALUS_SIM_MODULE_H

#include "include/talus.h"

// `talus` has been required.
int luaopen_talus_sim_runner(struct lua_State *L);

#endif
