# Each tests/fuzz/targets/*.c is a libFuzzer program. `make fuzz` gives each of FUZZ_TARGETS
# FUZZ_SECONDS, and keeps what it learns and what it finds in $(BUILD)/fuzz/.

FUZZ_TARGETS := $(sort $(basename $(notdir $(wildcard tests/fuzz/targets/*.c))))
FUZZ_SECONDS := 600
FUZZ_PROGRAMS := $(patsubst tests/fuzz/%.c,$(BUILD)/%,$(wildcard tests/fuzz/targets/*.c))

.PHONY: fuzz fuzzers fuzz-programs
fuzz: fuzzers
	@BUILD=$(BUILD) tests/fuzz/run.sh long $(FUZZ_SECONDS) $(FUZZ_TARGETS)

fuzzers: | $(AFTER_DEPS)
	@$(MAKE) BUILD=$(BUILD)/fuzz CC='$(CLANG)' CFLAGS='-O1 -gline-tables-only' LDFLAGS=-no-pie \
		SANITIZE='$(SANITIZERS) -fsanitize=fuzzer-no-link' fuzz-programs

# From here on, BUILD is that of the fuzzers.
fuzz-programs: $(FUZZ_PROGRAMS) $(BUILD)/mutate $(BUILD)/seeds/root/recording

$(FUZZ_PROGRAMS): $(BUILD)/%: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/fuzz.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call show,LINK)$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/mutate $(BUILD)/generate: $(BUILD)/%: $(BUILD)/tests/fuzz/%.o $(TEST_SUPPORT) $(LIBRARY)
	$(call show,LINK)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

$(BUILD)/seeds/root/recording: $(BUILD)/generate $(wildcard tests/fuzz/seed*.* tests/fuzz/seeds/*/*)
	$(call show,SEEDS)tests/fuzz/seeds.sh $< $(BUILD)/seeds

test: fuzzers

-include $(wildcard $(BUILD)/tests/fuzz/*.d $(BUILD)/tests/fuzz/targets/*.d)
