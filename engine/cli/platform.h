// What the program does differently on each family of systems: see posix/ and windows/.
#ifndef TALUS_CLI_PLATFORM_H
#define TALUS_CLI_PLATFORM_H

#include "binding/runtime/compat.h"

// Readies the standard streams, before anything is written: bytes go out as they are, and a console
// shows them as UTF-8. Returns 0, or an error of libuv's.
int talus_platform_start(void);

// Replaces those of Lua's standard functions that don't work on this system. It may raise.
void talus_platform_open(lua_State *L);

typedef void (*talus_interrupt_handler)(int number);

// Has the next Ctrl-C call `handler`, and end any wait for a key. A second Ctrl-C ends the process,
// in case the code is stuck in C. Returns the handler that it replaces.
talus_interrupt_handler talus_platform_on_interrupt(talus_interrupt_handler handler);

// Pushes edit(prompt, historyFile, completer), which reads from a terminal and gives a line, false
// after Ctrl-C, or nil at the end. Pushes nil if there is no editor.
void talus_platform_push_line_editor(lua_State *L);

#endif
