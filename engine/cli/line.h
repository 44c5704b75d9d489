// `talus.cli.line`: reading a line with editing and history, and stopping Lua code with Ctrl-C.
#ifndef TALUS_CLI_LINE_H
#define TALUS_CLI_LINE_H

#include "include/talus.h"

int luaopen_talus_cli_line(struct lua_State *L);

#endif
