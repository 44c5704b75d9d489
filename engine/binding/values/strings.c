#include "binding/values/strings.h"

// A longer one is seldom a key, and should not be kept alive.
enum { LONGEST_REMEMBERED = 128 };

talus_string *talus_lua_learn_string(lua_State *L, talus_runtime *runtime, int index) {
  size_t length;
  const char *bytes = lua_tolstring(L, index, &length);
  talus_string *string = talus_string_intern(&runtime->heap, bytes, length);
  const void *address = lua_topointer(L, index);
  if (!string || !address || length > LONGEST_REMEMBERED) return string;

  size_t slot = talus_lua_string_slot(address);
  const talus_known_string *slots = runtime->known_strings;
  // If both slots of the pair are full, the older of their strings is replaced.
  if (slots[slot].string &&
      (!slots[slot ^ 1].string || runtime->is_odd_newer[slot / 2] == slot % 2))
    slot ^= 1;
  runtime->is_odd_newer[slot / 2] = slot % 2;
  index = lua_absindex(L, index);
  talus_lua_push_shared(L, TALUS_SHARED_KNOWN_STRINGS);
  lua_pushvalue(L, index);
  lua_rawseti(L, -2, (lua_Integer)slot + 1);
  lua_pop(L, 1);
  talus_known_string *known = &runtime->known_strings[slot];
  string->references++;
  if (known->string) talus_string_release(&runtime->heap, known->string);
  *known = (talus_known_string){address, string};
  return string;
}

void talus_lua_open_strings(lua_State *L) {
  lua_createtable(L, 1 << TALUS_KNOWN_STRING_BITS, 0); // At full size, so that it never grows.
  talus_lua_set_shared(L, TALUS_SHARED_KNOWN_STRINGS);
}
