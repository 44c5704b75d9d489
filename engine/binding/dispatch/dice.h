// Cups, and the sources that they and talus.random draw from.
#ifndef TALUS_BINDING_DISPATCH_DICE_H
#define TALUS_BINDING_DISPATCH_DICE_H

#include "binding/runtime/runtime.h"

void talus_lua_open_dice(lua_State *L);

#endif
