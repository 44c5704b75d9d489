# What differs between the systems that a compiler may build for.

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
SYSTEM ?= $(if $(findstring mingw,$(MACHINE))$(findstring windows,$(MACHINE)),windows,$(if $(findstring darwin,$(MACHINE)),macos,linux))

FAMILY := posix
HAS_LIBUV := yes
SO := .so
EXE :=
SYSTEM_CFLAGS := -fPIC -fvisibility=hidden

ifeq ($(SYSTEM),linux)
SYSTEM_CFLAGS += -fno-plt
# engine/binding/stay_loaded.c says why.
AS_MODULE := -shared -Wl,-z,nodelete
endif

ifeq ($(SYSTEM),macos)
SYSTEM_CFLAGS += -D_DARWIN_C_SOURCE
# The host has Lua's functions.
AS_MODULE := -shared -undefined dynamic_lookup
STAY_LOADED_C := engine/binding/stay_loaded.c
endif

ifeq ($(SYSTEM),windows)
FAMILY := windows
SO := .dll
EXE := .exe
# Microsoft's old C library writes 1e+020, and has no %zu.
SYSTEM_CFLAGS := -D__USE_MINGW_ANSI_STDIO=1
AS_MODULE := -shared -static-libgcc
# As much stack as Linux gives each thread.
AS_PROGRAM := -static-libgcc -Wl,--stack,8388608
STAY_LOADED_C := engine/binding/stay_loaded.c
WINDRES ?= windres
RESOURCES := $(BUILD)/objects/resources.o
EDIT_LIBS :=
# Here a module must name the library that has Lua's functions.
LUA_DLL = $(shell $(PKG_CONFIG) --libs lua5.4)
LUAJIT_DLL = $(shell $(PKG_CONFIG) --libs luajit)
LUA51_DLL = $(shell $(PKG_CONFIG) --libs lua5.1)
LUA53_DLL = $(shell $(PKG_CONFIG) --libs lua5.3)
LUA55_DLL = $(shell $(PKG_CONFIG) --libs lua5.5)
endif

ifeq ($(SYSTEM),wasm)
HAS_LIBUV :=
SYSTEM_CFLAGS :=
endif
