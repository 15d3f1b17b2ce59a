# make arm64      cross-build build/arm64/bpfprof, and fetch what arm64.bats boots

ARM64_ROOT := $(BUILD)/sysroot-arm64
ARM64_KERNEL := $(BUILD)/linux-6.1-arm64
# The guest only has to be right, and -O2 -g takes twice as long to build.
ARM64_CFLAGS ?= -O1

.PHONY: arm64
arm64: $(ARM64_ROOT)/gcc $(ARM64_KERNEL)/vmlinuz
	@$(MAKE) BUILD=$(BUILD)/arm64 MACHINE=aarch64 SYSROOT=$(ARM64_ROOT) CC=$(ARM64_ROOT)/gcc \
		AR=aarch64-linux-gnu-ar CFLAGS='$(ARM64_CFLAGS)' WERROR=-Werror all

# One fetch after the other, since they share their package lists.
$(ARM64_ROOT)/gcc: tests/kernel/sysroot.sh | $(BUILD)/linux-6.1/vmlinuz
	$(call show,FETCH)$< $(@D) $(LIBRARY_PACKAGES) busybox-static linux-perf musl-dev

$(ARM64_KERNEL)/vmlinuz: | $(ARM64_ROOT)/gcc
	$(call show,FETCH)tests/kernel/fetch.sh $(@D) 6.1 arm64

ifeq ($(MACHINE),x86_64)
test test-kernels: arm64
endif
