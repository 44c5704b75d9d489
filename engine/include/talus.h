// Talus, for a C program that hosts Lua 5.4. The rest of the API is Lua's: see the manual.
//
//   lua_State *L = luaL_newstate();
//   luaL_openlibs(L);
//   talus_preload(L);
//   luaL_dostring(L, "local talus = require 'talus'");
//
// Link with libtalus.a, Lua, libuv and the maths library: `pkg-config --libs talus`.
#ifndef TALUS_H
#define TALUS_H

#if defined(_WIN32)
#define TALUS_API __declspec(dllexport)
#elif defined(__GNUC__)
#define TALUS_API __attribute__((visibility("default")))
#else
#define TALUS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

// Adds `talus`, `talus.testing` and `talus.rules.*` to `package.preload`, so that `require` finds
// them with no files on disk. Call it after the standard libraries are open.
//
// All of Talus's memory comes from the state's allocator and is freed by lua_close. States share
// nothing, so each may be on a thread of its own. The stack is left as it was. Like any Lua API
// call, it raises a Lua error if memory runs out.
TALUS_API void talus_preload(struct lua_State *L);

#ifdef __cplusplus
}
#endif

#endif
