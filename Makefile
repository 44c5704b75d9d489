# `make help` lists what there is to make.

BUILD ?= build
CFLAGS ?= -O2 -g
LUA ?= lua5.4
LUAJIT ?= luajit
PKG_CONFIG ?= pkg-config

# What Debian lacks, tools/conda.sh installs here.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/talus-tools
export PATH := $(PATH):$(TOOLS)/bin

# Debian's names. tools/deps.sh installs those that are missing.
PACKAGES := gcc libc6-dev pkg-config lua5.4 liblua5.4-dev libuv1-dev libxxhash-dev libutf8proc-dev libedit-dev lua-unit
LUAJIT_PACKAGES := luajit libluajit-5.1-dev
LUA51_PACKAGES := lua5.1 liblua5.1-0-dev
LUA53_PACKAGES := lua5.3 liblua5.3-dev
BENCH_PACKAGES := time valgrind lua-cjson git libtcod1
LOVE_PACKAGES := love fonts-dejavu-core
HOST_PACKAGES := lua-luv tmux xvfb xauth xdotool zip libgl1-mesa-dri
PAGE_PACKAGES := chromium fonts-dejavu-core python3-jsonschema
CLUSTER_PACKAGES := slurmctld slurmd slurm-client munge iproute2 util-linux hostname parallel rsync
FUZZ_PACKAGES := clang libclang-rt-dev llvm
LINT_PACKAGES := clang-format clang-tidy lua-check

# Looked up when a recipe runs, which may be after `make deps` has installed them.
LUA_CFLAGS = $(shell $(PKG_CONFIG) --cflags lua5.4)
LUAJIT_CFLAGS = $(shell $(PKG_CONFIG) --cflags luajit)
LUA51_CFLAGS = $(shell $(PKG_CONFIG) --cflags lua5.1)
LUA53_CFLAGS = $(shell $(PKG_CONFIG) --cflags lua5.3)
LUA55_CFLAGS = $(shell $(PKG_CONFIG) --silence-errors --cflags lua5.5 || echo -I$(TOOLS)-lua55/include)
LUA55 ?= $(shell command -v lua5.5 || echo $(TOOLS)-lua55/bin/lua)
# Lua runs about 5% faster from its archive than as a shared library. A C module then calls the program's copy.
LUA_ARCHIVE = $(if $(filter linux,$(SYSTEM)),$(wildcard $(shell $(PKG_CONFIG) --variable=libdir lua5.4)/liblua5.4.a))
LUA_LIBS = $(if $(LUA_ARCHIVE),$(LUA_ARCHIVE) -rdynamic -ldl,$(shell $(PKG_CONFIG) --libs lua5.4)) -lm
XXHASH_CFLAGS = $(shell $(PKG_CONFIG) --silence-errors --cflags libxxhash)
UV_CFLAGS = $(shell $(PKG_CONFIG) --silence-errors --cflags libuv)
UV_LIBS = $(shell $(PKG_CONFIG) --libs libuv)
# Only the program links with utf8proc. LuaRocks may build it where there is no pkg-config.
UTF8PROC_CFLAGS = $(shell $(PKG_CONFIG) --silence-errors --cflags libutf8proc)
UTF8PROC_LIBS = $(shell $(PKG_CONFIG) --silence-errors --libs libutf8proc || echo -lutf8proc)
# Without libedit the repl has no line editing.
EDIT_CFLAGS = $(shell $(PKG_CONFIG) --exists libedit && echo -DTALUS_HAS_LIBEDIT $$($(PKG_CONFIG) --cflags libedit))
EDIT_LIBS = $(shell $(PKG_CONFIG) --silence-errors --libs libedit)

include tools/system.mk

# Fused multiply-add would round differently from one machine to the next.
LANGUAGE := -std=c11 -D_POSIX_C_SOURCE=200809L -Iengine -ffp-contract=off
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow $(if $(WERROR),-Werror)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SYSTEM_CFLAGS) $(XXHASH_CFLAGS) -MMD -MP $(CPPFLAGS) $(CFLAGS)

MAKEFILES_OF_FLAGS := Makefile tools/system.mk
VMS := lua54 luajit lua51 lua53 lua55

# The core includes none of Lua's headers, so its objects serve every VM.
CORE_C := $(wildcard $(patsubst %,engine/%/*.c,core json odds solver space dsl world))
MODULE_C := $(CORE_C) engine/binding/native.c $(wildcard engine/binding/*/*.c)
OS_C := $(if $(HAS_LIBUV),$(filter-out engine/os/thread_pool.c,$(wildcard engine/os/*.c)))
LIBRARY_C := $(MODULE_C) $(OS_C) engine/binding/preload.c
SIM_C := engine/os/thread_pool.c $(wildcard engine/sim/*.c)
PROGRAM_C := $(SIM_C) $(wildcard engine/cli/*.c engine/cli/$(FAMILY)/*.c)

SIM_LUA := $(wildcard lua/talus/sim/*.lua)
CLI_LUA := $(wildcard lua/talus/cli/*.lua lua/talus/cli/*/*.lua lua/talus/report/*.lua)
LIBRARY_LUA := $(filter-out $(SIM_LUA) $(CLI_LUA),$(wildcard lua/talus/*.lua lua/talus/*/*.lua lua/talus/*/*/*.lua rules/*/*.lua rules/*/*/*.lua))

# Files that the program writes out. A new game starts with the starter pack, and the types are for editors.
ASSETS := $(sort $(shell find assets -type f) $(wildcard content/starter/*.json) $(shell find examples/roguelike -type f)) lua/talus/types.lua lua/meta/native.lua lua/meta/os.lua

# Where `require` finds a Lua source.
installed = $(patsubst lua/%,%,$(patsubst rules/%,talus/rules/%,$(subst $(BUILD)/assets,talus/cli/assets,$(1))))
# The objects of some C files, for a VM.
objects = $(foreach file,$(2),$(BUILD)/objects/$(if $(filter $(file),$(CORE_C)),core,$(1))/$(file:.c=.o))
LIBRARY_FILES := $(call installed,$(LIBRARY_LUA)) talus/built_for.lua
folder = $(addprefix $(BUILD)/$(1)/,talus/native$(SO) talus/os$(SO) $(LIBRARY_FILES))

# For the targets that build only after `deps`.
QUIETLY = --no-print-directory --silent $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))

.PHONY: all $(VMS) sim play love roguelike table balance test-hosts test test-luajit test-luas test-sanitized test-pages test-cluster bench lint format deps clean help
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/talus$(EXE) $(BUILD)/libtalus.a lua54 ## Build build/talus, build/libtalus.a and build/lua54/

lua54: $(call folder,lua54)

luajit: $(call folder,luajit) ## Build build/luajit/, for LuaJIT and LÖVE

lua51: deps ## Build build/lua51/, for stock Lua 5.1
	@sh tools/deps.sh $(LUA51_PACKAGES)
	@$(MAKE) $(QUIETLY) $(call folder,$@)

lua53: deps ## Build build/lua53/
	@sh tools/deps.sh $(LUA53_PACKAGES)
	@$(MAKE) $(QUIETLY) $(call folder,$@)

lua55: deps ## Build build/lua55/
	@sh tools/conda.sh $(LUA55) $(TOOLS)-lua55 lua=5.5.0
	@$(MAKE) $(QUIETLY) $(call folder,$@)

sim: deps ## Build, then simulate a party against monsters, on all cores
	@$(MAKE) $(QUIETLY) all
	$(BUILD)/talus sim content/starter --encounter skirmish --trials 10000

ON_STOCK_LUA = LUA_PATH='$(BUILD)/lua54/?.lua;$(BUILD)/lua54/?/init.lua;./?.lua;./?/init.lua;;' \
  LUA_CPATH='$(BUILD)/lua54/?$(SO);;' $(LUA)

play: deps ## Play Undersalt in this terminal; flags go in ARGS
	@sh tools/deps.sh lua-luv
	@$(MAKE) $(QUIETLY) all
	@$(ON_STOCK_LUA) game/main.lua $(ARGS)

table: deps ## Open the Rolemaster dice table in this terminal
	@sh tools/deps.sh lua-luv
	@$(MAKE) $(QUIETLY) all
	@$(ON_STOCK_LUA) game/table/main.lua $(ARGS)

love: deps ## Play Undersalt in LÖVE
	@sh tools/deps.sh $(LUAJIT_PACKAGES) $(LOVE_PACKAGES)
	@$(MAKE) $(QUIETLY) luajit $(BUILD)/love
	love $(BUILD)/love $(ARGS)

roguelike: deps ## Play the tutorial's roguelike in LÖVE
	@sh tools/deps.sh $(LUAJIT_PACKAGES) $(LOVE_PACKAGES)
	@$(MAKE) $(QUIETLY) luajit $(BUILD)/roguelike
	love $(BUILD)/roguelike

balance: deps ## Check that the bot wins between 20% and 60% of games of Undersalt
	@$(MAKE) $(QUIETLY) all
	$(BUILD)/talus sim game/scenario.lua --trials 150 --expect won=20%..60% --expect stuck=0..0

IN_PARALLEL := sh spec/parallel.sh
# For a Lua that does not look in Debian's folders.
WITH_LUAUNIT = LUA_PATH='$(dir $(shell $(LUA) -e 'io.write(package.searchpath("luaunit", package.path))'))?.lua;;'

test: deps ## Build, then run the specs
	@$(MAKE) $(QUIETLY) all $(BUILD)/starve$(EXE)
	$(if $(SPEC),,$(BUILD)/starve)
	$(IN_PARALLEL) $(LUA) spec/run.lua $(BUILD) $(SPEC)

test-luajit: deps ## Run the specs on LuaJIT
	@sh tools/deps.sh $(LUAJIT_PACKAGES)
	@$(MAKE) $(QUIETLY) all luajit
	$(IN_PARALLEL) $(LUAJIT) spec/run.lua $(BUILD) $(SPEC)

test-luas: lua51 lua53 lua55 ## Run the specs on Lua 5.1, 5.3 and 5.5
	@$(MAKE) $(QUIETLY) all
	$(IN_PARALLEL) lua5.1 spec/run.lua $(BUILD) $(SPEC)
	$(IN_PARALLEL) lua5.3 spec/run.lua $(BUILD) $(SPEC)
	$(WITH_LUAUNIT) $(IN_PARALLEL) $(LUA55) spec/run.lua $(BUILD) $(SPEC)

SANITIZED := $(BUILD)/sanitized
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

# The program has Talus built in. Stock Lua can't load a sanitized module, so the one example that
# runs in stock Lua gets the plain one.
test-sanitized: deps ## Run the specs under AddressSanitizer and UndefinedBehaviorSanitizer
	@$(MAKE) $(QUIETLY) all
	@$(MAKE) $(QUIETLY) BUILD=$(SANITIZED) CFLAGS="-O1 -g $(SANITIZERS)" $(SANITIZED)/talus $(SANITIZED)/starve
	@ln -sfn ../lua54 $(SANITIZED)/lua54
	$(if $(SPEC),,$(SANITIZED)/starve)
	$(IN_PARALLEL) $(SANITIZED)/talus run spec/run.lua $(SANITIZED) $(SPEC)

test-pages: deps ## Open the HTML pages in headless Chromium, and try the schema on a validator
	@sh tools/deps.sh $(PAGE_PACKAGES)
	@$(MAKE) $(QUIETLY) all
	$(LUA) spec/run.lua $(BUILD) spec/system/pages

test-hosts: deps ## Try the games, the repl and --watch under tmux, and in LÖVE under Xvfb
	@sh tools/deps.sh $(LUAJIT_PACKAGES) $(LOVE_PACKAGES) $(HOST_PACKAGES)
	@$(MAKE) $(QUIETLY) all luajit $(BUILD)/love
	$(LUA) spec/run.lua $(BUILD) spec/system/hosts

test-cluster: deps ## Run shards under a one-node Slurm, and under GNU Parallel
	@sh tools/deps.sh $(CLUSTER_PACKAGES)
	@$(MAKE) $(QUIETLY) all
	sh spec/system/cluster/with_slurm.sh $(LUA) spec/run.lua $(BUILD) spec/system/cluster

bench: deps ## Measure speed and memory against their targets
	@sh tools/deps.sh $(LUAJIT_PACKAGES) $(BENCH_PACKAGES)
	@$(MAKE) $(QUIETLY) all luajit
	$(LUA) spec/bench/run.lua $(BUILD) $(LUA) $(LUAJIT) $(FIGURE)

ALL_C := $(wildcard engine/*/*.c engine/*/*/*.c spec/*/*.c spec/*/*/*.c examples/*.c examples/*/*.c)
# These are checked as MinGW would see them.
WINDOWS_C := $(shell grep -l '_WIN32\|<windows.h>' $(ALL_C))
ONLY_WINDOWS_C := engine/binding/stay_loaded.c $(wildcard engine/cli/windows/*.c)
ALL_H := $(wildcard engine/*/*.h engine/*/*/*.h)
ALL_LUA := lua rules game examples assets content spec tools

lint: deps ## Run the linters, the formatters' checks and the type checker
	@sh tools/deps.sh $(LINT_PACKAGES) $(WINDOWS_PACKAGES)
	@sh tools/conda.sh lua-language-server $(TOOLS) lua-language-server=3.17.1 stylua=2.5.2
	@sh tools/sources.sh $(SOURCES) $(BUNDLED_LIBRARIES)
	clang-format --dry-run --Werror $(ALL_C) $(ALL_H)
	stylua --check $(ALL_LUA)
	luacheck --quiet $(ALL_LUA)
	lua-language-server --check=. --checklevel=Warning --trust_all_plugins \
	  --logpath=$(abspath $(BUILD))/types --metapath=$(abspath $(BUILD))/types
	printf '%s\n' $(filter-out $(ONLY_WINDOWS_C),$(ALL_C)) | xargs -P "$$(nproc)" -I FILE clang-tidy --quiet FILE -- \
	  $(LANGUAGE) $(WARNINGS) -Iengine/include $(LUA_CFLAGS) $(UV_CFLAGS) $(UTF8PROC_CFLAGS) $(EDIT_CFLAGS)
	printf '%s\n' $(WINDOWS_C) | xargs -P "$$(nproc)" -I FILE clang-tidy --quiet FILE -- --target=$(MINGW) \
	  $(LANGUAGE) $(WARNINGS) $(patsubst %,-isystem $(SOURCES)/%,lua5.4/src libuv1/include xxhash)

format: ## Format the C and the Lua
	clang-format -i $(ALL_C) $(ALL_H)
	stylua $(ALL_LUA)

deps: ## Install the Debian packages that are missing; NO_INSTALL=1 only names them
	@sh tools/deps.sh $(PACKAGES)

clean: ## Remove build/
	rm -rf $(BUILD)

help: ## Show this
	@sed -n 's/^\([a-z0-9_-]*\):.*## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | awk -F '|' '{ printf "make %-16s%s\n", $$1, $$2 }'

$(BUILD)/talus$(EXE): $(call objects,lua54,$(PROGRAM_C) embedded_sim.c embedded_cli.c) $(RESOURCES) $(BUILD)/libtalus.a
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $(AS_PROGRAM) -o $@ $^ $(LUA_LIBS) $(UV_LIBS) $(UTF8PROC_LIBS) $(EDIT_LIBS)

$(BUILD)/objects/resources.o: engine/cli/windows/talus.rc engine/cli/windows/talus.manifest
	@mkdir -p $(@D)
	@$(WINDRES) --include-dir $(<D) $< $@

$(call objects,lua54,engine/cli/posix/editor.c): COMPILE += $(EDIT_CFLAGS)
$(call objects,lua54,engine/cli/unicode.c): COMPILE += $(UTF8PROC_CFLAGS)

# Links, so that an edit to the pack reaches a game that is running.
$(BUILD)/love:
	@mkdir -p $@
	@ln -s $(abspath game/love/main.lua game/love/conf.lua game content $(BUILD)/luajit/talus) $@

$(BUILD)/roguelike:
	@mkdir -p $@
	@ln -s $(abspath $(wildcard examples/roguelike/*) $(BUILD)/luajit/talus) $@

$(BUILD)/starve$(EXE): $(call objects,lua54,spec/engine/starve.c) $(BUILD)/libtalus.a
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LUA_LIBS) $(UV_LIBS)

$(BUILD)/libtalus.a: $(call objects,lua54,$(LIBRARY_C) embedded_library.c)
$(BUILD)/libtalus-lua51.a: $(call objects,lua51,$(LIBRARY_C) embedded_library.c)
$(BUILD)/libtalus.a $(BUILD)/libtalus-lua51.a:
	@echo "AR $@"
	@rm -f $@
	@$(AR) rcs $@ $^

# A folder changes when a file is renamed or removed.
with_folders = $(1) $(sort $(dir $(1)))
$(BUILD)/embedded_library.c: $(call with_folders,$(LIBRARY_LUA))
$(BUILD)/embedded_sim.c: $(call with_folders,$(SIM_LUA))
$(BUILD)/embedded_cli.c: $(call with_folders,$(CLI_LUA)) $(BUILD)/assets.lua
$(BUILD)/embedded_%.c: tools/embed.lua
	@mkdir -p $(@D)
	@$(LUA) $< talus_embedded_$* $(foreach file,$(filter-out $< %/ %talus/types.lua %report/types.lua,$^),$(call installed,$(file))=$(file)) > $@

$(BUILD)/assets.lua: tools/bundle.lua $(ASSETS)
	@mkdir -p $(@D)
	@$(LUA) $< $(foreach file,$(ASSETS),$(patsubst assets/%,%,$(patsubst lua/%,%,$(patsubst lua/meta/%,talus/meta/%,$(patsubst content/starter/%,starter/content/%,$(file:examples/%=%)))))=$(file)) > $@

$(BUILD)/objects/core/%.o: %.c $(MAKEFILES_OF_FLAGS)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -c -o $@ $<

# The rules for one VM: its name, the start of its variables' names, and its `_VERSION`.
define vm
$(BUILD)/objects/$(1)/embedded_%.o: $(BUILD)/embedded_%.c
	@mkdir -p $$(@D)
	@$$(COMPILE) $$($(2)_CFLAGS) -c -o $$@ $$<

$(BUILD)/objects/$(1)/%.o: %.c $(MAKEFILES_OF_FLAGS)
	@mkdir -p $$(@D)
	@echo "CC $(1) $$<"
	@$$(COMPILE) $$($(2)_CFLAGS) $$(UV_CFLAGS) -c -o $$@ $$<

$(BUILD)/$(1)/talus/native$(SO): $(call objects,$(1),$(MODULE_C) $(STAY_LOADED_C))
	@mkdir -p $$(@D)
	@echo "LD $$@"
	@$$(CC) $$(CFLAGS) $$(LDFLAGS) $$(AS_MODULE) -o $$@ $$^ $$($(2)_DLL) -lm

$(BUILD)/$(1)/talus/os$(SO): $(call objects,$(1),$(OS_C) $(STAY_LOADED_C))
	@mkdir -p $$(@D)
	@echo "LD $$@"
	@$$(CC) $$(CFLAGS) $$(LDFLAGS) $$(AS_MODULE) -o $$@ $$^ $$($(2)_DLL) $$(UV_LIBS)

$(BUILD)/$(1)/talus/built_for.lua:
	@mkdir -p $$(@D)
	@echo 'return "$(3)"' > $$@

$(BUILD)/$(1)/talus/rules/%.lua: rules/%.lua
	@mkdir -p $$(@D)
	@cp $$< $$@

$(BUILD)/$(1)/talus/%.lua: lua/talus/%.lua
	@mkdir -p $$(@D)
	@cp $$< $$@
endef

$(eval $(call vm,lua54,LUA,Lua 5.4))
$(eval $(call vm,luajit,LUAJIT,Lua 5.1))
$(eval $(call vm,lua51,LUA51,Lua 5.1))
$(eval $(call vm,lua53,LUA53,Lua 5.3))
$(eval $(call vm,lua55,LUA55,Lua 5.5))

include tools/package.mk tools/proofs.mk tools/platforms.mk $(if $(BUNDLED),tools/bundled.mk)

# The compiler writes these, so make must not look for a rule that does.
%.d: ;
-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*/*.d $(BUILD)/objects/*/*/*/*/*.d)
