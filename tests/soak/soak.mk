# make soak       storms, the highest rate, small buffers, stops and deaths, for SOAK_SECONDS

SOAK_SECONDS ?= 240

.PHONY: soak
soak: $(BUILD)/bpfprof $(BUILD)/cramped/bpfprof
	@BPFPROF=$(BUILD)/bpfprof CRAMPED=$(abspath $(BUILD)/cramped/bpfprof) \
		SOAK_SECONDS=$(SOAK_SECONDS) bats tests/soak

# The same program, with the smallest buffers in the kernel.
$(BUILD)/cramped/bpfprof: src/capture/probe_options.c $(BUILD)/src/cli/main.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call show,LINK)$(CC) $(ALL_CFLAGS) $(CPPFLAGS) -DCRAMPED=1 $(LDFLAGS) -o $@ $^ $(LDLIBS)
