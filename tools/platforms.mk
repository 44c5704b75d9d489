# Building for other platforms, each into a folder of its own under build/; and the release's archives.

SOURCES ?= $(BUILD)/sources
# By the names of Debian's source packages.
BUNDLED_LIBRARIES := lua5.4 lua5.1 luajit libuv1 utf8proc xxhash

BUNDLING_PACKAGES := cmake dpkg-dev
WINDOWS_PACKAGES := gcc-mingw-w64-x86-64-win32 $(BUNDLING_PACKAGES)
# Without its preloader, Wine fails to start once in thousands of times: the heap has landed on a page that it needs.
WINE_PACKAGES := wine wine64 wine64-preloader
WASM_PACKAGES := emscripten nodejs
ARM_PACKAGES := qemu-user libc6-arm64-cross

MINGW := x86_64-w64-mingw32
ZIG ?= $(shell command -v zig || echo $(TOOLS)-zig/bin/zig)

# Zig's C compiler carries the headers of macOS and of old versions of glibc. CentOS 7 has 2.17.
ZIG_PLATFORMS := linux-x86_64 linux-arm64 macos-x86_64 macos-arm64
TARGET_linux-x86_64 := x86_64-linux-gnu.2.17
TARGET_linux-arm64 := aarch64-linux-gnu.2.17
TARGET_macos-x86_64 := x86_64-macos.10.15
TARGET_macos-arm64 := aarch64-macos.11.0

.PHONY: windows wasm macos $(ZIG_PLATFORMS) sources release package test-windows test-platforms

sources: deps
	@sh tools/deps.sh $(BUNDLING_PACKAGES)
	@sh tools/sources.sh $(SOURCES) $(BUNDLED_LIBRARIES)

# Runs make for a platform.
bundled = $(MAKE) $(QUIETLY) BUILD=$(BUILD)/$(1) BUNDLED=1 SOURCES=$(SOURCES) CFLAGS=-O2
for_windows = $(call bundled,windows) SYSTEM=windows TRIPLE=$(MINGW) CC=$(MINGW)-gcc AR=$(MINGW)-ar WINDRES=$(MINGW)-windres LDFLAGS=-s
for_wasm = $(call bundled,wasm) SYSTEM=wasm TRIPLE=wasm32 CC=emcc AR=emar
by_zig = $(call bundled,$(1)) SYSTEM=$(firstword $(subst -, ,$(1))) TRIPLE=$(firstword $(subst ., ,$(TARGET_$(1)))) \
  CC=$(abspath $(BUILD))/$(1)/zig/cc AR=$(abspath $(BUILD))/$(1)/zig/ar LDFLAGS=-s

windows: sources ## Build build/windows/: talus.exe, and the module for LuaJIT and for Lua 5.4
	@sh tools/deps.sh $(WINDOWS_PACKAGES)
	+@$(for_windows) libraries
	+@$(for_windows) all luajit

macos: macos-arm64 macos-x86_64 ## The same for macOS, in build/macos-arm64/ and build/macos-x86_64/

linux-arm64: ## The same for Linux on ARM
linux-x86_64: ## The same for any Linux on x86-64, with its libraries linked in

# CMake takes a compiler as one word, so each of Zig's tools gets a script.
$(ZIG_PLATFORMS): sources
	@sh tools/conda.sh $(ZIG) $(TOOLS)-zig zig=0.15.2
	@mkdir -p $(BUILD)/$@/zig
	@printf '#!/bin/sh\nexec "%s" %s "$$@"\n' $(ZIG) 'cc -target $(TARGET_$@) -g0' > $(BUILD)/$@/zig/cc
	@printf '#!/bin/sh\nexec "%s" %s "$$@"\n' $(ZIG) ar > $(BUILD)/$@/zig/ar
	@chmod +x $(BUILD)/$@/zig/*
	+@$(call by_zig,$@) libraries
	+@$(call by_zig,$@) all luajit

wasm: sources ## Build build/wasm/: libtalus.a for WebAssembly, and a page that uses it
	@sh tools/deps.sh $(WASM_PACKAGES)
	+@$(for_wasm) libraries
	+@$(for_wasm) $(addprefix $(BUILD)/wasm/,libtalus.a libtalus-lua51.a page/index.html page/page.js page/talus.js)

PLATFORMS := windows $(ZIG_PLATFORMS) wasm

release: $(PLATFORMS) ## Make an archive for each platform in build/release/, with checksums
	@sh tools/deps.sh zip
	@sh tools/release.sh $(BUILD) $(SOURCES) $(VERSION) $(PLATFORMS)

package: windows linux-x86_64 ## Pack the LÖVE game in the folder GAME for Linux and Windows, in build/packages/
	@sh tools/deps.sh zip
	@sh tools/package_love.sh $(BUILD) $(SOURCES) "$(GAME)" "$(LOVE_WINDOWS)"

# build/wine/ is laid out as a build is, with scripts that start each program under Wine.
WINE := $(BUILD)/wine

$(WINE): spec/wine.sh
	@mkdir -p $@
	@ln -sfn ../windows/lua54 $@/lua54 && ln -sfn ../windows/luajit $@/luajit
	@for pair in talus=talus lua=libraries/lua jit=libraries/luajit/luajit; do \
	  printf '#!/bin/sh\nexec sh "%s" "%s" "$$@"\n' $(abspath $< $(BUILD))/windows/$${pair#*=}.exe > $@/$${pair%=*}; \
	  chmod +x $@/$${pair%=*}; \
	done
	@touch $@

.PHONY: wine
wine: windows $(WINE)
	@sh tools/deps.sh $(WINE_PACKAGES)
	+@$(for_windows) $(BUILD)/windows/libraries/lua.exe

# Wine's server takes seconds to start, so one serves the whole of a command, and is then stopped.
UNDER_WINE = $(WITH_LUAUNIT) WINEPREFIX=$(abspath $(WINE))/prefix sh spec/wine.sh --serve

test-windows: wine ## Run the specs under Wine, on Lua 5.4 and on LuaJIT
	TALUS_LUA=$(WINE)/lua $(UNDER_WINE) $(IN_PARALLEL) sh spec/with_shell.sh $(WINE)/lua spec/run.lua $(WINE) $(SPEC)
	TALUS_LUA=$(WINE)/jit $(UNDER_WINE) $(IN_PARALLEL) sh spec/with_shell.sh $(WINE)/jit spec/run.lua $(WINE) $(SPEC)

test-platforms: release wine lua51 lua53 lua55 ## Try ARM, WebAssembly, the archives, and one platform's saves on another
	@sh tools/deps.sh $(ARM_PACKAGES) $(LUAJIT_PACKAGES) $(LOVE_PACKAGES) $(HOST_PACKAGES) $(PAGE_PACKAGES) unzip binutils file
	@$(MAKE) $(QUIETLY) all luajit
	+@$(call by_zig,linux-arm64) $(BUILD)/linux-arm64/libraries/lua
	+@$(for_wasm) $(BUILD)/wasm/libraries/lua54.js $(BUILD)/wasm/libraries/lua51.js
	LUA55=$(LUA55) $(UNDER_WINE) $(IN_PARALLEL) $(LUA) spec/run.lua $(BUILD) spec/system/platforms$(SPEC:%=/%)
