// `talus.cli.unicode`: how wide text is in a terminal, by utf8proc. Only the program links with
// that library, so that the module which games embed needs nothing but Lua.
#ifndef TALUS_CLI_UNICODE_H
#define TALUS_CLI_UNICODE_H

#include <lua.h>

int luaopen_talus_cli_unicode(lua_State *L);

#endif
