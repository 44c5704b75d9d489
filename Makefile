# `make help` lists what there is to make.

BUILD ?= build
CFLAGS ?= -O2 -g
LUA ?= lua5.4
LUAJIT ?= luajit
PKG_CONFIG ?= pkg-config

# Debian's names. tools/deps.sh installs those that are missing.
PACKAGES := gcc libc6-dev pkg-config lua5.4 liblua5.4-dev libuv1-dev libxxhash-dev libutf8proc-dev libedit-dev lua-unit
LUAJIT_PACKAGES := luajit libluajit-5.1-dev
BENCH_PACKAGES := time lua-cjson git libtcod1
LOVE_PACKAGES := love fonts-dejavu-core
HOST_PACKAGES := lua-luv tmux xvfb xauth xdotool zip libgl1-mesa-dri
PAGE_PACKAGES := chromium fonts-dejavu-core python3-jsonschema
CLUSTER_PACKAGES := slurmctld slurmd slurm-client munge iproute2 util-linux hostname parallel rsync
FUZZ_PACKAGES := clang libclang-rt-dev llvm
LINT_PACKAGES := clang-format clang-tidy lua-check

# Looked up when a recipe runs, which may be after `make deps` has installed them.
LUA_CFLAGS = $(shell $(PKG_CONFIG) --cflags lua5.4 libuv)
LUA_LIBS = $(shell $(PKG_CONFIG) --libs lua5.4) -lm
UV_LIBS = $(shell $(PKG_CONFIG) --libs libuv)
# Only the program links with utf8proc. LuaRocks may build it where there is no pkg-config.
UTF8PROC_CFLAGS = $(shell $(PKG_CONFIG) --silence-errors --cflags libutf8proc)
UTF8PROC_LIBS = $(shell $(PKG_CONFIG) --silence-errors --libs libutf8proc || echo -lutf8proc)
# Without libedit the repl has no line editing.
EDIT_CFLAGS = $(shell $(PKG_CONFIG) --exists libedit && echo -DTALUS_HAS_LIBEDIT $$($(PKG_CONFIG) --cflags libedit))
EDIT_LIBS = $(shell $(PKG_CONFIG) --silence-errors --libs libedit)
LUAJIT_CFLAGS = $(shell $(PKG_CONFIG) --cflags luajit libuv)

# Fused multiply-add would round differently from one machine to the next.
LANGUAGE := -std=c11 -D_POSIX_C_SOURCE=200809L -Iengine -ffp-contract=off
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow $(if $(WERROR),-Werror)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fno-plt -fvisibility=hidden -MMD -MP $(CPPFLAGS) $(CFLAGS)

# As it closes, LuaJIT unloads a module and may then still run its finalizers, so ours stay loaded.
AS_MODULE := -shared -Wl,-z,nodelete

MODULE_C := $(filter-out engine/binding/preload.c,$(wildcard $(patsubst %,engine/%/*.c,core json odds solver space dsl world binding binding/*)))
OS_C := $(filter-out engine/os/thread_pool.c,$(wildcard engine/os/*.c))
LIBRARY_C := $(MODULE_C) $(OS_C) engine/binding/preload.c
SIM_C := engine/os/thread_pool.c $(wildcard engine/sim/*.c)
PROGRAM_C := $(SIM_C) $(wildcard engine/cli/*.c)

SIM_LUA := $(wildcard lua/talus/sim/*.lua)
CLI_LUA := $(wildcard lua/talus/cli/*.lua lua/talus/cli/*/*.lua lua/talus/report/*.lua)
LIBRARY_LUA := $(filter-out $(SIM_LUA) $(CLI_LUA),$(wildcard lua/talus/*.lua lua/talus/*/*.lua lua/talus/*/*/*.lua rules/*/*.lua rules/*/*/*.lua))

# Files that the program writes out. A new game starts with the starter pack, and the types are for editors.
ASSETS := $(sort $(shell find assets -type f) $(wildcard content/starter/*.json) $(shell find examples/roguelike -type f)) lua/talus/types.lua lua/meta/native.lua lua/meta/os.lua

# Where `require` finds a Lua source.
installed = $(patsubst lua/%,%,$(patsubst rules/%,talus/rules/%,$(subst $(BUILD)/assets,talus/cli/assets,$(1))))
# One build's objects can't serve the other VM.
objects = $(patsubst %.c,$(BUILD)/objects/$(1)/%.o,$(2))
folder = $(addprefix $(BUILD)/$(1)/,talus/native.so talus/os.so $(call installed,$(LIBRARY_LUA)))

# For the targets that build only after `deps`.
QUIETLY = --no-print-directory --silent $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))

.PHONY: all luajit sim play love roguelike table balance test-hosts test test-luajit test-sanitized test-pages test-cluster bench lint format deps clean help
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/talus $(BUILD)/libtalus.a $(call folder,lua54) ## Build build/talus, build/libtalus.a and build/lua54/

luajit: $(call folder,luajit) ## Build build/luajit/, for LuaJIT and LÖVE

sim: deps ## Build, then simulate a party against monsters, on all cores
	@$(MAKE) $(QUIETLY) all
	$(BUILD)/talus sim content/starter --encounter skirmish --trials 10000

ON_STOCK_LUA = LUA_PATH='$(BUILD)/lua54/?.lua;$(BUILD)/lua54/?/init.lua;./?.lua;./?/init.lua;;' \
  LUA_CPATH='$(BUILD)/lua54/?.so;;' $(LUA)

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

test: deps ## Build, then run the specs
	@$(MAKE) $(QUIETLY) all $(BUILD)/starve
	$(if $(SPEC),,$(BUILD)/starve)
	TALUS_SPECS=split $(LUA) spec/run.lua $(BUILD) $(SPEC)

test-luajit: deps ## Run the specs on LuaJIT
	@sh tools/deps.sh $(LUAJIT_PACKAGES)
	@$(MAKE) $(QUIETLY) all luajit
	TALUS_SPECS=split $(LUAJIT) spec/run.lua $(BUILD) $(SPEC)

SANITIZED := $(BUILD)/sanitized
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

# The program has Talus built in. Stock Lua can't load a sanitized module, so the one example that
# runs in stock Lua gets the plain one.
test-sanitized: deps ## Run the specs under AddressSanitizer and UndefinedBehaviorSanitizer
	@$(MAKE) $(QUIETLY) all
	@$(MAKE) $(QUIETLY) BUILD=$(SANITIZED) CFLAGS="-O1 -g $(SANITIZERS)" $(SANITIZED)/talus $(SANITIZED)/starve
	@ln -sfn ../lua54 $(SANITIZED)/lua54
	$(if $(SPEC),,$(SANITIZED)/starve)
	$(SANITIZED)/talus run spec/run.lua $(SANITIZED) $(SPEC)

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

ALL_C := $(wildcard engine/*/*.c engine/*/*/*.c spec/*/*.c examples/*.c)
ALL_H := $(wildcard engine/*/*.h engine/*/*/*.h)
ALL_LUA := lua rules game examples assets content spec tools

lint: deps ## Run the linters, the formatters' checks and the type checker
	@sh tools/deps.sh $(LINT_PACKAGES)
	clang-format --dry-run --Werror $(ALL_C) $(ALL_H)
	stylua --check $(ALL_LUA)
	luacheck --quiet $(ALL_LUA)
	lua-language-server --check=. --checklevel=Warning --trust_all_plugins \
	  --logpath=$(abspath $(BUILD))/types --metapath=$(abspath $(BUILD))/types
	printf '%s\n' $(ALL_C) | xargs -P "$$(nproc)" -I FILE clang-tidy --quiet FILE -- \
	  $(LANGUAGE) $(WARNINGS) -Iengine/include $$($(PKG_CONFIG) --cflags lua5.4 libuv) $(UTF8PROC_CFLAGS) $(EDIT_CFLAGS)

format: ## Format the C and the Lua
	clang-format -i $(ALL_C) $(ALL_H)
	stylua $(ALL_LUA)

deps: ## Install the Debian packages that are missing; NO_INSTALL=1 only names them
	@sh tools/deps.sh $(PACKAGES)

clean: ## Remove build/
	rm -rf $(BUILD)

help: ## Show this
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | awk -F '|' '{ printf "make %-16s%s\n", $$1, $$2 }'

$(BUILD)/talus: $(call objects,lua54,$(PROGRAM_C) embedded_sim.c embedded_cli.c) $(BUILD)/libtalus.a
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LUA_LIBS) $(UV_LIBS) $(UTF8PROC_LIBS) $(EDIT_LIBS)

$(call objects,lua54,engine/cli/line.c): COMPILE += $(EDIT_CFLAGS)
$(call objects,lua54,engine/cli/unicode.c): COMPILE += $(UTF8PROC_CFLAGS)

# Links, so that an edit to the pack reaches a game that is running.
$(BUILD)/love:
	@mkdir -p $@
	@ln -s $(abspath game/love/main.lua game/love/conf.lua game content $(BUILD)/luajit/talus) $@

$(BUILD)/roguelike:
	@mkdir -p $@
	@ln -s $(abspath $(wildcard examples/roguelike/*) $(BUILD)/luajit/talus) $@

$(BUILD)/starve: $(call objects,lua54,spec/engine/starve.c) $(BUILD)/libtalus.a
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LUA_LIBS) $(UV_LIBS)

$(BUILD)/libtalus.a: $(call objects,lua54,$(LIBRARY_C) embedded_library.c)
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

$(BUILD)/objects/lua54/embedded_%.o: $(BUILD)/embedded_%.c
	@mkdir -p $(@D)
	@$(COMPILE) $(LUA_CFLAGS) -c -o $@ $<

# The rules for one VM: its name, and the variable with its compiler flags.
define vm
$(BUILD)/objects/$(1)/%.o: %.c Makefile
	@mkdir -p $$(@D)
	@echo "CC $(1) $$<"
	@$$(COMPILE) $$($(2)) -c -o $$@ $$<

$(BUILD)/$(1)/talus/native.so: $(call objects,$(1),$(MODULE_C))
	@mkdir -p $$(@D)
	@echo "LD $$@"
	@$$(CC) $$(CFLAGS) $$(LDFLAGS) $$(AS_MODULE) -o $$@ $$^ -lm

$(BUILD)/$(1)/talus/os.so: $(call objects,$(1),$(OS_C))
	@mkdir -p $$(@D)
	@echo "LD $$@"
	@$$(CC) $$(CFLAGS) $$(LDFLAGS) $$(AS_MODULE) -o $$@ $$^ $$(UV_LIBS)

$(BUILD)/$(1)/talus/rules/%.lua: rules/%.lua
	@mkdir -p $$(@D)
	@cp $$< $$@

$(BUILD)/$(1)/talus/%.lua: lua/talus/%.lua
	@mkdir -p $$(@D)
	@cp $$< $$@
endef

$(eval $(call vm,lua54,LUA_CFLAGS))
$(eval $(call vm,luajit,LUAJIT_CFLAGS))

include tools/package.mk tools/proofs.mk

# The compiler writes these, so make must not look for a rule that does.
%.d: ;
-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*/*.d $(BUILD)/objects/*/*/*/*/*.d)
