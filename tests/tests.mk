# Each tests/unit/*.c is a program, linked with tests/support. See tests/run.sh for the rest.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*.c)))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard tests/support/*.c)))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
GUEST_KERNELS := $(BUILD)/linux-6.1/vmlinuz $(BUILD)/linux-6.12/vmlinuz

.PHONY: unit-tests sanitized test-kernels
unit-tests: $(UNIT_TESTS)

$(UNIT_TESTS): %: %.o $(TEST_SUPPORT) $(LIBRARY)
	$(call show,LINK)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

# Where the kernel places programs widely, it may put one where ASan has its heap.
sanitized: | $(AFTER_DEPS)
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE='$(SANITIZERS)' LDFLAGS=-no-pie all unit-tests

$(GUEST_KERNELS): $(BUILD)/linux-%/vmlinuz: | $(AFTER_DEPS)
	$(call show,FETCH)tests/kernel/fetch.sh $(@D) $*
# They share their package lists.
$(BUILD)/linux-6.12/vmlinuz: | $(BUILD)/linux-6.1/vmlinuz

test: all unit-tests sanitized $(GUEST_KERNELS) | $(AFTER_DEPS)
	@BUILD=$(BUILD) tests/run.sh

test-kernels: all $(GUEST_KERNELS) | $(AFTER_DEPS)
	@BUILD=$(BUILD) tests/run.sh kernel

-include $(UNIT_TESTS:=.d) $(TEST_SUPPORT:.o=.d)
