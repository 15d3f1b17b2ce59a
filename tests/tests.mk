# Each tests/unit/*.c is a program, linked with tests/support. See tests/run.sh for the rest.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*.c)))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard tests/support/*.c)))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
GUEST_KERNEL ?= $(BUILD)/linux-6.1

.PHONY: unit-tests sanitized
unit-tests: $(UNIT_TESTS)

$(UNIT_TESTS): %: %.o $(TEST_SUPPORT) $(LIBRARY)
	$(call show,LINK)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

sanitized: | $(AFTER_DEPS)
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE='$(SANITIZERS)' all unit-tests

$(GUEST_KERNEL)/vmlinuz: | $(AFTER_DEPS)
	$(call show,FETCH)tests/kernel/fetch.sh $(@D)

test: all unit-tests sanitized $(GUEST_KERNEL)/vmlinuz | $(AFTER_DEPS)
	@BUILD=$(BUILD) GUEST_KERNEL=$(GUEST_KERNEL) tests/run.sh

-include $(UNIT_TESTS:=.d) $(TEST_SUPPORT:.o=.d)
