// Previews and odds: an action is run, measured and rolled back.
#ifndef TALUS_BINDING_ODDS_PREVIEW_H
#define TALUS_BINDING_ODDS_PREVIEW_H

#include "binding/runtime/runtime.h"

void talus_lua_open_previews(lua_State *L);

#endif
