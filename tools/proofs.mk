# Checks that each need a build of their own.

FUZZED := $(BUILD)/fuzz
FUZZ_TARGETS := $(basename $(notdir $(wildcard spec/fuzz/targets/*.lua)))
FUZZ_FLAGS ?= -max_total_time=$(or $(FOR),600)
CORPUS ?= $(FUZZED)/corpus

.PHONY: fuzz fuzz-briefly $(addprefix fuzz-,$(FUZZ_TARGETS))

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

$(BUILD)/fuzzer: $(call objects,lua54,spec/fuzz/harness.c $(SIM_C) embedded_sim.c embedded_cli.c) $(BUILD)/libtalus.a
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LUA_LIBS) $(UV_LIBS)
