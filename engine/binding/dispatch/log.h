// The log as Lua writes and reads it. lua/talus/log.lua filters, translates and folds.
#ifndef TALUS_BINDING_DISPATCH_LOG_H
#define TALUS_BINDING_DISPATCH_LOG_H

#include "binding/dispatch/store.h"
#include "core/log.h"

// They are within the stack that any C function is given, so those not passed can be read as nil.
enum { TALUS_MOST_WRITER_VALUES = 16 };

// Imports, checks and holds the template, data and options that are on the stack from `first` up.
// If `data` is NULL, there is a list of names in its place. The caller owns the result. It may
// raise.
talus_wording *talus_lua_import_wording(lua_State *L, talus_runtime *runtime, talus_budget *budget,
                                        int first, talus_value *data);

void talus_lua_open_log(lua_State *L);
void talus_lua_open_writers(lua_State *L);

#endif
