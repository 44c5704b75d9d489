// Moving a store through time. undo.c has undo, redo and forks; saves.c writes and decodes a save;
// recording.c has the hooks of a recording; restore.c restores a save and changes the pack; and
// reopen.c brings a restored store back to its question.
#ifndef TALUS_BINDING_TIME_TIME_H
#define TALUS_BINDING_TIME_TIME_H

#include "binding/dispatch/dispatch.h"

// The first argument, which must not be in a dispatch. What only looks may be called by a
// subscriber. `name` is the method's.
talus_lua_store *talus_lua_check_at_rest(lua_State *L, const char *name, bool only_looks);

// A save that decodeTagged gave, or a part of one.
talus_table *talus_lua_check_decoded(lua_State *L, int index);

void talus_lua_open_undo(lua_State *L);
void talus_lua_open_saves(lua_State *L);
void talus_lua_open_recording(lua_State *L);
void talus_lua_open_restoring(lua_State *L);
void talus_lua_open_reopening(lua_State *L);

#endif
