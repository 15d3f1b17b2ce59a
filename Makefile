# make            build build/bpfprof
# make deps GOAL  first install the packages that GOAL needs; with none, all (Debian 12, as root)
# make run        profile a compiler at work
# make install    install under PREFIX; also uninstall, and deb: see packaging/install.mk
# make test       run all tests, also under the sanitizers, and those of test-kernels
# make test-kernels  boot Debian's kernels in QEMU, and test in them
# make fuzz       fuzz each parser for ten minutes: see tests/fuzz/fuzz.mk
# make lint       check the format, and run the linters and clang's strict checks
# make bench      measure beside perf and bpftrace

BUILD ?= build
CLANG ?= clang
BPFTOOL ?= bpftool
CFLAGS ?= -O2 -g
# To build for another CPU, give these two and CC: see tests/kernel/arm64.mk.
MACHINE := $(shell uname -m)
SYSROOT :=
INCLUDES := -Iinclude -Iinclude/arch/$(MACHINE:aarch64=arm64)

# Debian keeps bpftool where an ordinary user's PATH does not look.
export PATH := $(PATH):/usr/sbin:/sbin
# Use every core, unless the caller says how many.
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc) --no-print-directory
endif
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
.DELETE_ON_ERROR:
.SECONDARY:

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef \
	-Wvla -Wno-missing-field-initializers $(WERROR)
LANGUAGE := -std=gnu17 -fsigned-char -D_GNU_SOURCE $(INCLUDES) -Isrc -isystem $(BUILD)/bpf
# The kernel's logs are words that hold records of several types.
ALL_CFLAGS = $(LANGUAGE) $(WARNINGS) -pthread -fno-strict-aliasing -fstack-protector-strong \
	$(SANITIZE) $(CFLAGS)
LDLIBS := -lm -lbpf -ldw -lelf -lz -ldeflate -llzma -lzstd -ljansson -liberty -ltraceevent -lncursesw -ltinfo -lcap -lZydis
BPF_CFLAGS = -target bpf -mcpu=v3 -std=gnu17 -O2 -g -fno-strict-aliasing -Wall $(WERROR) \
	-ffreestanding $(INCLUDES) -Ivmlinux -isystem $(SYSROOT)/usr/include/$(MACHINE)-linux-gnu

SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
LIBRARY := $(BUILD)/libbpfprof.a
SKELETON := $(BUILD)/bpf/profiler.skel.h

LIBRARY_PACKAGES := libc6-dev libbpf-dev libelf-dev libdw-dev zlib1g-dev libdeflate-dev \
	liblzma-dev libiberty-dev libjansson-dev libxxhash-dev libdebuginfod-dev libzstd-dev libpfm4-dev \
	libtraceevent-dev libncurses-dev libzydis-dev libcap-dev libcapstone-dev
BUILD_PACKAGES := gcc clang bpftool scdoc $(LIBRARY_PACKAGES)
TEST_PACKAGES := libcmocka-dev libclang-rt-14-dev bats jq tmux procps g++ lld mold rustc xz-utils \
	golang-go musl-tools dwz debuginfod openssl libc6-dbg qemu-system-x86 busybox-static cpio \
	linux-perf binutils runc nodejs openjdk-17-jdk-headless chromium-headless-shell
TEST_PACKAGES += git dpkg-dev man-db bash-completion zsh strace libcap2-bin
ifeq ($(MACHINE),x86_64)
TEST_PACKAGES += gcc-multilib binutils-aarch64-linux-gnu qemu-system-arm
endif
LINT_PACKAGES := clang-format clang-tidy shellcheck node-typescript
BENCH_PACKAGES := bpftrace elfutils python3 sqlite3 perl

ifneq ($(V),1)
show = @printf '  %-6s %s\n' '$(1)' '$@';
endif

.PHONY: all deps run test lint format bench clean
all: $(BUILD)/bpfprof

# In `make deps GOAL`, nothing starts before the packages are there.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))
PACKAGES := $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES) $(BENCH_PACKAGES)
# A user's goals need far fewer than a developer's.
GOALS := $(filter-out deps,$(MAKECMDGOALS))
ifeq ($(filter-out all run man install deb,$(or $(GOALS),test)),)
PACKAGES := $(BUILD_PACKAGES) $(if $(filter run,$(GOALS)),g++) $(if $(filter deb,$(GOALS)),dpkg-dev)
endif
deps:
	@if dpkg-query -W -f='$${db:Status-Status}\n' $(PACKAGES) 2>&1 | grep -qvx installed; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends $(PACKAGES); \
	fi

$(BUILD)/bpfprof: $(BUILD)/src/cli/main.o $(LIBRARY)
	$(call show,LINK)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(LIBRARY): $(filter-out %/main.o,$(OBJECTS))
	$(call show,AR)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.o: %.c Makefile | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call show,CC)$(CC) $(ALL_CFLAGS) $(CPPFLAGS) -MMD -MP -c -o $@ $<

# Linking the object drops its DWARF and keeps its BTF.
$(BUILD)/bpf/profiler.o: bpf/profiler.bpf.c Makefile | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call show,BPF)$(CLANG) $(BPF_CFLAGS) -MMD -MP -MT $@ -MF $(@:.o=.d) -c -o $@.full $< && \
		$(BPFTOOL) gen object $@ $@.full

$(SKELETON): $(BUILD)/bpf/profiler.o
	$(call show,SKEL){ echo '// NOLINTBEGIN' && $(BPFTOOL) gen skeleton $< && \
		echo '// NOLINTEND'; } > $@

$(BUILD)/src/capture/probe.o: $(SKELETON)
$(BUILD)/src/ui/web/html.o: $(wildcard $(addprefix src/ui/web/*.,html css js))

run: $(BUILD)/bpfprof
	$< --percent-limit 0.5 -- g++ -O2 -S -o /dev/null bench/inputs/templates.cc

include packaging/install.mk
include tests/tests.mk
include tests/fuzz/fuzz.mk
include tests/kernel/arm64.mk
include tests/soak/soak.mk

C_FILES = $(shell find bench bpf examples include src tests vmlinux -name '*.[ch]' -o -name '*.cc')
SHELL_FILES = .ci/run $(shell find bench packaging tests -name '*.sh' -o -name '*.bash' -o -name '*.bats')
TIDY := $(patsubst %,$(BUILD)/tidy/%.ok,$(SOURCES) $(wildcard bpf/*.c bench/*.c tests/*/*.c tests/*/*/*.c))

$(BUILD)/tidy/%.ok: % .clang-tidy $(SKELETON) $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	$(call show,TIDY)clang-tidy --quiet $< -- $(if $(filter bpf/%,$<),$(BPF_CFLAGS),$(LANGUAGE)) \
		> $@ 2>&1 || { cat $@; false; }
	$(if $(filter src/% tests/unit/% tests/support/%,$<), \
		@$(CLANG) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only $<)

lint: $(TIDY) | $(AFTER_DEPS)
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
	tsc -p src/ui/web
	tests/check-includes.sh

format:
	@clang-format -i $(C_FILES)

$(BUILD)/bench/%: bench/%.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call show,CC)$(CC) $(ALL_CFLAGS) -fno-omit-frame-pointer -o $@ $< -Wl,--as-needed -lbpf

bench: $(BUILD)/bpfprof $(patsubst %.c,$(BUILD)/%,$(wildcard bench/*.c))
	BUILD=$(BUILD) bench/run.sh $(PARTS)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(BUILD)/bpf/profiler.d
