# The slower checks, most of which need a build of their own.

FUZZED := $(BUILD)/fuzz
FUZZ_TARGETS := $(basename $(notdir $(wildcard spec/fuzz/targets/*.lua)))
FUZZ_FLAGS ?= -max_total_time=$(or $(FOR),600)
CORPUS ?= $(FUZZED)/corpus

.PHONY: test-released coverage-lua test-limits test-threads test-portable modules coverage fuzz fuzz-briefly $(addprefix fuzz-,$(FUZZ_TARGETS))

test-released: deps ## Run what was written and stored for each release on today's build
	@sh tools/deps.sh $(LUAJIT_PACKAGES) git
	@$(MAKE) $(QUIETLY) all luajit
	$(LUA) spec/run.lua $(BUILD) spec/system/released $(if $(SPEC),--pattern '$(SPEC)')

fuzz: deps ## Fuzz each parser for ten minutes, or FOR=30 seconds; TARGET=pack picks one
	@sh tools/deps.sh $(FUZZ_PACKAGES)
	@$(MAKE) $(QUIETLY) BUILD=$(FUZZED) CC=clang CPPFLAGS=-DTALUS_NO_SPARES \
	  CFLAGS="-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link" $(FUZZED)/fuzzer
	@$(MAKE) $(QUIETLY) $(addprefix fuzz-,$(or $(TARGET),$(FUZZ_TARGETS)))

fuzz-briefly: ## The same for a fixed number of runs, from a fixed seed
	@rm -rf $(FUZZED)/brief
	@$(MAKE) --no-print-directory fuzz CORPUS=$(FUZZED)/brief FUZZ_FLAGS="-seed=1 -runs=2000"

# Leaks are looked for at the end: between runs, Lua's garbage would look like one.
$(addprefix fuzz-,$(FUZZ_TARGETS)): fuzz-%:
	@mkdir -p $(CORPUS)/$*
	@TALUS_FUZZ_TARGET=$* $(FUZZED)/fuzzer $(FUZZ_FLAGS) -timeout=20 -max_len=12000 -len_control=0 -detect_leaks=0 \
	  -artifact_prefix=$(FUZZED)/$*- $(CORPUS)/$* > $(FUZZED)/$*.log 2>&1 || { tail -n 40 $(FUZZED)/$*.log; exit 1; }
	@echo "$*: $$(grep '^Done' $(FUZZED)/$*.log)"

$(BUILD)/fuzzer: $(call objects,lua54,spec/fuzz/harness.c engine/cli/unicode.c $(SIM_C) embedded_sim.c embedded_cli.c) $(BUILD)/libtalus.a
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LUA_LIBS) $(UV_LIBS) $(UTF8PROC_LIBS)

THREADED := $(BUILD)/threaded

# ThreadSanitizer can't map its memory where addresses are very random.
test-threads: deps ## Run the simulations' specs under ThreadSanitizer
	@sh tools/deps.sh util-linux
	@$(MAKE) $(QUIETLY) all
	@$(MAKE) $(QUIETLY) BUILD=$(THREADED) CFLAGS="-O1 -g -fsanitize=thread" $(THREADED)/talus
	@ln -sfn ../lua54 $(THREADED)/lua54
	TSAN_OPTIONS=halt_on_error=1 setarch -R $(IN_PARALLEL) $(LUA) spec/run.lua $(THREADED) spec/cli/s
	TSAN_OPTIONS=halt_on_error=1 setarch -R $(IN_PARALLEL) $(LUA) spec/run.lua $(THREADED) spec/cli/parts

LOCALES := $(abspath $(BUILD))/locales
IN_GERMAN := LOCPATH=$(LOCALES) TALUS_LOCALE=de_DE.UTF-8

test-portable: lua51 lua53 lua55 ## Run the golden hashes by gcc and clang, at -O0 and -O2, on both VMs; and all specs with a decimal comma
	@sh tools/deps.sh $(LUAJIT_PACKAGES) clang locales lua5.2
	@mkdir -p $(LOCALES) && localedef -i de_DE -f UTF-8 $(LOCALES)/de_DE.UTF-8
	@for cc in gcc clang; do for level in O0 O2; do \
	  echo "$$cc -$$level"; folder=$(BUILD)/$$cc-$$level; \
	  $(MAKE) $(QUIETLY) BUILD=$$folder CC=$$cc CFLAGS=-$$level modules >/dev/null || exit; \
	  for vm in $(LUA) $(LUAJIT); do $(IN_GERMAN) $$vm spec/run.lua $$folder determinism_spec || exit; done; \
	done; done
	@$(MAKE) $(QUIETLY) all luajit
	LUA55=$(LUA55) $(LUA) spec/run.lua $(BUILD) spec/system/portable
	$(IN_GERMAN) $(IN_PARALLEL) $(LUA) spec/run.lua $(BUILD)

modules: $(call folder,lua54) $(call folder,luajit)

COVERED := $(BUILD)/covered

coverage: deps ## Measure the lines that the specs run; of the C in engine/, fewer than 90% fails
	@sh tools/deps.sh gcovr
	@$(MAKE) $(QUIETLY) BUILD=$(COVERED) CFLAGS="-O0 --coverage -fprofile-update=atomic" all $(COVERED)/starve
	@find $(COVERED) -name '*.gcda' -delete
	$(COVERED)/starve
	$(IN_PARALLEL) $(LUA) spec/run.lua $(COVERED)
	gcovr --root . --filter engine/ --fail-under-line 90 --print-summary --output $(COVERED)/engine.txt $(COVERED)

test-limits: deps ## Try each limit at its value and past it, under caps on time and memory
	@sh tools/deps.sh $(LUAJIT_PACKAGES)
	@$(MAKE) $(QUIETLY) all luajit
	$(LUA) spec/run.lua $(BUILD) spec/system/limits
	$(LUAJIT) spec/run.lua $(BUILD) spec/system/limits

LINED := $(abspath $(BUILD))/lined
COMMA := ,

coverage-lua: deps ## Measure the lines of Lua that the specs run
	@$(MAKE) $(QUIETLY) all
	@rm -rf $(LINED) && mkdir -p $(LINED) && ln -s ../lua54 $(LINED)/lua54
	@printf '#!/bin/sh\nexec "%s" run "%s" "%s" "$$0" "$$@"\n' $(abspath $(BUILD)/talus tools/lines.lua) $(LINED)/log > $(LINED)/talus
	@chmod +x $(LINED)/talus
	$(LUA) -e 'dofile("tools/lines.lua").start "$(LINED)/log"' spec/run.lua $(BUILD)/lined
	@$(LUA) -e 'dofile("tools/lines.lua").report("$(LINED)/log", { $(patsubst %,"%"$(COMMA),$(LIBRARY_LUA) $(SIM_LUA) $(CLI_LUA)) })'
