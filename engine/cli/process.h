// `talus.cli.process`: running this program again, as a child that shares its terminal.
#ifndef TALUS_CLI_PROCESS_H
#define TALUS_CLI_PROCESS_H

#include "include/talus.h"

int luaopen_talus_cli_process(struct lua_State *L);

#endif
