# Installing, and the archive. None of this installs a Debian package.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

VERSION := $(shell sed -n 's/^ *version = "\(.*\)",$$/\1/p' lua/talus/init.lua)

.PHONY: install install-luajit uninstall dist rock rock-install test-install

# The VM's build folder, and where its Lua and C modules go.
define install_module
for file in $(LIBRARY_FILES); do install -d "$(2)/$${file%/*}" && install -m 644 "$(BUILD)/$(1)/$$file" "$(2)/$$file" || exit; done
install -d "$(3)/talus"
install -m 755 $(BUILD)/$(1)/talus/native$(SO) $(BUILD)/$(1)/talus/os$(SO) "$(3)/talus"
endef

install: all ## Install the program, the Lua 5.4 module and the C library, under DESTDIR and PREFIX
	@$(call install_module,lua54,$(DESTDIR)$(DATADIR)/lua/5.4,$(DESTDIR)$(LIBDIR)/lua/5.4)
	@install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	@install -m 755 $(BUILD)/talus$(EXE) "$(DESTDIR)$(BINDIR)"
	@install -m 644 engine/include/talus.h "$(DESTDIR)$(INCLUDEDIR)"
	@install -m 644 $(BUILD)/libtalus.a "$(DESTDIR)$(LIBDIR)"
	@printf '%s\n' 'Name: talus' 'Description: A rules engine for turn-based games' 'Version: $(VERSION)' \
	  'Requires: lua5.4 libuv' 'Cflags: -I"$(INCLUDEDIR)"' 'Libs: -L"$(LIBDIR)" -ltalus -lm' \
	  > "$(DESTDIR)$(LIBDIR)/pkgconfig/talus.pc"
	@echo "Installed Talus $(VERSION) under $(DESTDIR)$(PREFIX)"

install-luajit: luajit ## Install the module for LuaJIT
	@$(call install_module,luajit,$(DESTDIR)$(DATADIR)/lua/5.1,$(DESTDIR)$(LIBDIR)/lua/5.1)

uninstall: ## Remove what those two installed
	@for vm in 5.4 5.1; do \
	  for file in $(LIBRARY_FILES); do rm -f "$(DESTDIR)$(DATADIR)/lua/$$vm/$$file"; done; \
	  rm -f "$(DESTDIR)$(LIBDIR)/lua/$$vm/talus/native$(SO)" "$(DESTDIR)$(LIBDIR)/lua/$$vm/talus/os$(SO)"; \
	  for folder in "$(DESTDIR)$(DATADIR)/lua/$$vm/talus" "$(DESTDIR)$(LIBDIR)/lua/$$vm/talus"; do \
	    if [ -d "$$folder" ]; then find "$$folder" -type d -empty -delete; fi; \
	  done; \
	done
	@rm -f "$(DESTDIR)$(BINDIR)/talus$(EXE)" "$(DESTDIR)$(INCLUDEDIR)/talus.h" "$(DESTDIR)$(LIBDIR)/libtalus.a" \
	  "$(DESTDIR)$(LIBDIR)/pkgconfig/talus.pc"

dist: ## Make build/talus-VERSION.tar.gz, of the last commit
	@mkdir -p $(BUILD)
	git archive --prefix=talus-$(VERSION)/ -o $(BUILD)/talus-$(VERSION).tar.gz HEAD

test-install: deps ## Install by make and by LuaRocks, from an archive and from git, and use what is installed
	@sh tools/deps.sh $(LUAJIT_PACKAGES) $(LUA51_PACKAGES) $(LUA53_PACKAGES) luarocks git
	@$(MAKE) $(QUIETLY) all
	$(LUA) spec/run.lua $(BUILD) spec/system/install

# For the rockspec, which gives LUA, its folders, and where LuaRocks wants the files.
ROCK_VM = $(filter $(VMS),$(shell $(LUA) -e 'io.write(jit and "luajit" or "lua" .. _VERSION:gsub("%D", ""))'))
ROCK_LUA_LIBS = $(shell CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' sh tools/lua_library.sh "$(LUA_DIR)/lib")
ROCK_MAKE = $(MAKE) $(QUIETLY) $(patsubst %,%_CFLAGS='-I"$(LUA_INCDIR)"',LUA LUAJIT LUA51 LUA53 LUA55) \
  XXHASH_CFLAGS='-I"$(XXHASH_INCDIR)"' UV_CFLAGS='-I"$(LIBUV_INCDIR)"' UV_LIBS='-L"$(LIBUV_LIBDIR)" -luv -lpthread'
NO_PROGRAM = Only the module is installed. The talus program needs the library of Lua 5.4: put liblua5.4 or liblua \
  in $(LUA_DIR)/lib, or name its folder in LIBRARY_PATH, and install again.
HAS_UTF8PROC = echo '\#include <utf8proc.h>' | $(CC) $(CPPFLAGS) $(UTF8PROC_CFLAGS) -E - >/dev/null 2>&1
NO_UTF8PROC = Only the module is installed. The talus program needs utf8proc, which Debian calls libutf8proc-dev: \
  install that, and install again.

# The module needs only Lua's headers, so it is installed even where the program can't be linked.
rock:
	$(if $(ROCK_VM),,$(error Talus needs Lua 5.1, 5.3, 5.4, 5.5 or LuaJIT, and $(LUA) is none of those; try luarocks --lua-version=5.4))
	@rm -f $(BUILD)/talus
	+@$(ROCK_MAKE) $(call folder,$(ROCK_VM))
	+@[ $(ROCK_VM) = lua54 ] || exit 0; libraries='$(ROCK_LUA_LIBS)'; \
	  if [ -z "$$libraries" ]; then echo "$(NO_PROGRAM)" >&2; \
	  elif ! $(HAS_UTF8PROC); then echo "$(NO_UTF8PROC)" >&2; \
	  else $(ROCK_MAKE) LUA_LIBS="$$libraries" $(BUILD)/talus; fi

rock-install:
	@$(call install_module,$(ROCK_VM),$(ROCK_LUADIR),$(ROCK_LIBDIR))
	@[ ! -f $(BUILD)/talus ] || { install -d "$(ROCK_BINDIR)" && install -m 755 $(BUILD)/talus "$(ROCK_BINDIR)"; }
