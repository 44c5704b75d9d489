// The log as Lua writes and reads it. lua/talus/log.lua filters, translates and folds.
#ifndef TALUS_LUA_LOG_H
#define TALUS_LUA_LOG_H

#include "core/log.h"
#include "lua/store.h"

// Their places on the stack can be read whether or not the caller passed so many.
enum { TALUS_MOST_WRITER_VALUES = 16 };

// Imports, checks and holds the template, data and options that are on the stack from `first` up.
// If `data` is NULL, there is a list of names in its place. The caller owns the result. It may
// raise.
talus_wording *talus_lua_import_wording(lua_State *L, talus_runtime *runtime, talus_budget *budget,
                                        int first, talus_value *data);

void talus_lua_open_log(lua_State *L);
void talus_lua_open_writers(lua_State *L);

#endif
