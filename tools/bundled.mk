# With BUNDLED=1, the libraries are built from SOURCES and linked in, so that the result needs none of
# them installed. tools/platforms.mk builds each platform in this way.

LIBS := $(BUILD)/libraries
# Their warnings are not ours to mend.
COMPILE_LIBRARY = $(CC) -w -O2 $(SYSTEM_CFLAGS) -I$(LIBS)

XXHASH_CFLAGS := -isystem $(SOURCES)/xxhash
LUA_CFLAGS := -isystem $(SOURCES)/lua5.4/src -I$(LIBS)
LUA51_CFLAGS := -isystem $(SOURCES)/lua5.1/src -I$(LIBS)
LUAJIT_CFLAGS := -isystem $(SOURCES)/luajit/src
UV_CFLAGS := -isystem $(SOURCES)/libuv1/include
UTF8PROC_CFLAGS := -isystem $(SOURCES)/utf8proc -DUTF8PROC_STATIC
UTF8PROC_LIBS := $(LIBS)/utf8proc.o
EDIT_CFLAGS :=
EDIT_LIBS :=

LUA_FLAGS_linux := -DLUA_USE_LINUX -fvisibility=default
LUA_FLAGS_macos := -DLUA_USE_MACOSX -fvisibility=default
UV_LIBS_linux := -lpthread -ldl -lrt
UV_LIBS_windows := -lws2_32 -liphlpapi -luserenv -lpsapi
CMAKE_SYSTEM_linux := Linux
CMAKE_SYSTEM_macos := Darwin
CMAKE_SYSTEM_windows := Windows

lua_objects = $(patsubst $(SOURCES)/%.c,$(LIBS)/%.o,$(filter-out %/lua.c %/luac.c %/print.c,$(wildcard $(SOURCES)/$(1)/src/*.c)))
LUA_OBJECTS := $(call lua_objects,lua5.4)
LUA51_OBJECTS := $(call lua_objects,lua5.1)
# A C module that a script loads calls the program's copy of Lua.
LUA_LIBS := $(LUA_OBJECTS) -lm $(if $(filter posix,$(FAMILY)),-rdynamic)
UV_ARCHIVE := $(LIBS)/libuv/libuv_a.a
UV_LIBS := $(UV_ARCHIVE) $(UV_LIBS_$(SYSTEM))

.PHONY: libraries
libraries: $(LUA_OBJECTS) $(if $(HAS_LIBUV),$(UV_ARCHIVE) $(UTF8PROC_LIBS),$(LUA51_OBJECTS))

# Debian's Lua takes one of its default folders from this header, which Debian's own build writes.
$(LIBS)/%-deb-multiarch.h:
	@mkdir -p $(@D)
	@echo '#define DEB_HOST_MULTIARCH "$(TRIPLE)"' > $@

$(LIBS)/%.o: $(SOURCES)/%.c | $(LIBS)/lua5.4-deb-multiarch.h $(LIBS)/lua5.1-deb-multiarch.h
	@mkdir -p $(@D)
	@$(COMPILE_LIBRARY) $(LUA_FLAGS_$(SYSTEM)) -DLUA_COMPAT_5_3 -c -o $@ $<

$(UTF8PROC_LIBS): $(SOURCES)/utf8proc/utf8proc.c
	@mkdir -p $(@D)
	@$(COMPILE_LIBRARY) -DUTF8PROC_STATIC -c -o $@ $<

# Its symbols are hidden, so that a host's own libuv is not mixed with this one.
$(UV_ARCHIVE):
	@echo "CMAKE $@"
	@mkdir -p $(@D)
	@cmake -S $(SOURCES)/libuv1 -B $(@D) -DCMAKE_SYSTEM_NAME=$(CMAKE_SYSTEM_$(SYSTEM)) -DLIBUV_BUILD_TESTS=OFF \
	  -DCMAKE_C_COMPILER="$$(command -v $(CC))" -DCMAKE_AR="$$(command -v $(AR))" -DCMAKE_RANLIB=/usr/bin/true \
	  -DCMAKE_INSTALL_NAME_TOOL=/usr/bin/true -DCMAKE_C_FLAGS='-w -O2 $(SYSTEM_CFLAGS)' > $(@D)/log 2>&1 || { cat $(@D)/log; exit 1; }
	+@cmake --build $(@D) --target uv_a >> $(@D)/log 2>&1 || { cat $(@D)/log; exit 1; }

# The interpreters, which run the specs.
ifeq ($(SYSTEM),windows)
LUA_DLL := $(LIBS)/lua54.dll
LUAJIT_DLL := $(LIBS)/luajit/lua51.dll
libraries: $(LUA_DLL) $(LUAJIT_DLL)

$(LUA_DLL): $(LUA_OBJECTS)
	@$(CC) -shared -static-libgcc -o $@ $^

# It has the 1 MB of stack that Microsoft's linker gives a program, so the specs show that this is enough.
# It also has the program's manifest, by which the specs can write files with any name; luajit.exe has not.
$(LIBS)/lua.exe: $(LIBS)/lua5.4/src/lua.o $(RESOURCES) $(LUA_DLL)
	@$(CC) -Wl,--stack,1048576 -o $@ $^

# LuaJIT builds only in its own tree. This makes luajit.exe too.
$(LUAJIT_DLL):
	@echo "MAKE $@"
	@mkdir -p $(LIBS)/luajit-build $(@D)
	@cp -R $(SOURCES)/luajit/src $(SOURCES)/luajit/dynasm $(LIBS)/luajit-build
	+@env -u CFLAGS -u LDFLAGS MAKEFLAGS='$(filter -j% --jobserver%,$(MAKEFLAGS))' make -C $(LIBS)/luajit-build/src \
	  HOST_CC=gcc CROSS=$(TRIPLE)- TARGET_SYS=Windows > $(@D)/log 2>&1 || { cat $(@D)/log; exit 1; }
	@cp $(LIBS)/luajit-build/src/luajit.exe $(LIBS)/luajit-build/src/lua51.dll $(@D)
else ifeq ($(SYSTEM),wasm)
# Lua's C calls nest deeply, and later versions of Emscripten give only 64 kB.
LINK_WASM = $(CC) -O1 -sALLOW_MEMORY_GROWTH=1 -sTOTAL_STACK=2MB -sSINGLE_FILE=1

$(BUILD)/page/talus.js: examples/web/host.c $(BUILD)/libtalus.a
	@echo "LD $@"
	@mkdir -p $(@D)
	@$(LINK_WASM) $(WARNINGS) -Iengine/include $(LUA_CFLAGS) -sMODULARIZE=1 -sEXPORT_NAME=loadTalus \
	  -sEXPORTED_FUNCTIONS=_run -sEXPORTED_RUNTIME_METHODS=cwrap -o $@ $^ $(LUA_OBJECTS)

$(BUILD)/page/%: examples/web/%
	@mkdir -p $(@D)
	@cp $< $@

for_node = $(LINK_WASM) -w -sNODERAWFS=1 -sEXIT_RUNTIME=1 -Iengine $(2) -o $@ $^ $(3) $(LIBS)/$(1)/interpreter.o

$(LIBS)/%/interpreter.o: $(SOURCES)/%/src/lua.c
	@$(COMPILE_LIBRARY) -DluaL_openlibs=open_with_talus -c -o $@ $<

$(LIBS)/lua54.js: spec/system/platforms/open.c $(BUILD)/libtalus.a | $(LIBS)/lua5.4/interpreter.o
	@$(call for_node,lua5.4,$(LUA_CFLAGS),$(LUA_OBJECTS))

$(LIBS)/lua51.js: spec/system/platforms/open.c $(BUILD)/libtalus-lua51.a | $(LIBS)/lua5.1/interpreter.o
	@$(call for_node,lua5.1,$(LUA51_CFLAGS),$(LUA51_OBJECTS))
else
$(LIBS)/lua: $(LIBS)/lua5.4/src/lua.o $(LUA_OBJECTS)
	@$(CC) -o $@ $< $(LUA_LIBS)
endif
