// Lua's strings as the core's.
//
// Rules use the same few keys over and over, so the runtime remembers them by address. It keeps
// each remembered Lua string alive, or another could come to have that address.
//
// A string may be in either slot of a pair. With one slot each, two strings that a rule uses could
// displace each other for ever, in just those processes where their addresses happened to collide.
#ifndef TALUS_BINDING_VALUES_STRINGS_H
#define TALUS_BINDING_VALUES_STRINGS_H

#include "binding/runtime/runtime.h"

static inline size_t talus_lua_string_slot(const void *address) {
  return (uint32_t)((uintptr_t)address / 16 * UINT32_C(0x9E3779B1)) >>
         (32 - TALUS_KNOWN_STRING_BITS);
}

// Borrowed until the next string is learned. NULL if the value is not a remembered string.
static inline talus_string *talus_lua_known_string(lua_State *L, const talus_runtime *runtime,
                                                   int index) {
  const void *address = lua_topointer(L, index);
  const size_t slot = talus_lua_string_slot(address);
  const talus_known_string *known = &runtime->known_strings[slot];
  if (!TALUS_LIKELY(known->address == address)) known = &runtime->known_strings[slot ^ 1];
  return known->address == address ? known->string : NULL;
}

// For talus_lua_intern.
talus_string *talus_lua_learn_string(lua_State *L, talus_runtime *runtime, int index);

// The value is a string. Gives a reference that the caller owns, or NULL with the heap's error set.
// It allocates nothing from Lua, and needs two free places on the stack.
static inline talus_string *talus_lua_intern(lua_State *L, talus_runtime *runtime, int index) {
  talus_string *string = talus_lua_known_string(L, runtime, index);
  if (!string) return talus_lua_learn_string(L, runtime, index);
  string->references++;
  return string;
}

void talus_lua_open_strings(lua_State *L);

#endif
