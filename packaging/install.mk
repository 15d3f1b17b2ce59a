# make install    the program, its man pages, completion, docs and systemd unit; also uninstall
# make man        only build the man pages, in build/man
# make deb        build build/bpfprof_VERSION_ARCH.deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/bpfprof
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions
UNITDIR ?= $(PREFIX)/lib/systemd/system
# The man pages are made from its help. A cross build names a bpfprof that runs here.
NATIVE_BPFPROF ?= $(BUILD)/bpfprof

MAN_PAGES := $(patsubst %.scd,$(BUILD)/%,$(wildcard man/*.1.scd))
DOCUMENTS := README.md CHANGELOG.md $(wildcard docs/* examples/*.c)

.PHONY: man install uninstall deb
man: $(MAN_PAGES)

$(BUILD)/man/%.1: man/%.1.scd man/page.awk $(NATIVE_BPFPROF) $(wildcard docs/*.md)
	@mkdir -p $(@D)
	$(call show,MAN)awk -v program=$(NATIVE_BPFPROF) -v page=$* -f man/page.awk $< > $@.scd && \
		scdoc < $@.scd > $@

define install_files
install -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(BUILD)/bpfprof
install -D -m 644 -t '$(DESTDIR)$(MANDIR)/man1' $(MAN_PAGES)
install -D -m 644 packaging/completion.bash '$(DESTDIR)$(BASHDIR)/bpfprof'
install -D -m 644 packaging/completion.zsh '$(DESTDIR)$(ZSHDIR)/_bpfprof'
install -D -m 644 -t '$(DESTDIR)$(UNITDIR)' systemd/bpfprof.service
sed -i 's|^ExecStart=[^ ]*|ExecStart="$(BINDIR)/bpfprof"|' '$(DESTDIR)$(UNITDIR)/bpfprof.service'
for file in $(DOCUMENTS); do install -D -m 644 $$file '$(DESTDIR)$(DOCDIR)'/$$file || exit; done
endef

install: $(BUILD)/bpfprof $(MAN_PAGES)
	@$(install_files)
	@echo 'installed $(DESTDIR)$(BINDIR)/bpfprof; see man bpfprof'

# By name, since the folders may hold what is not ours.
uninstall:
	@rm -f '$(DESTDIR)$(BINDIR)/bpfprof' '$(DESTDIR)$(UNITDIR)/bpfprof.service' \
		'$(DESTDIR)$(BASHDIR)/bpfprof' '$(DESTDIR)$(ZSHDIR)/_bpfprof'
	@for file in $(notdir $(MAN_PAGES)); do rm -f '$(DESTDIR)$(MANDIR)/man1'/$$file || exit; done
	@for file in $(DOCUMENTS); do rm -f '$(DESTDIR)$(DOCDIR)'/$$file || exit; done
	@for folder in '$(DESTDIR)$(DOCDIR)'/docs '$(DESTDIR)$(DOCDIR)'/examples '$(DESTDIR)$(DOCDIR)'; do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder" || exit; done

deb: override DESTDIR = $(BUILD)/deb/debian/bpfprof
deb: override PREFIX = /usr
deb: override ZSHDIR = /usr/share/zsh/vendor-completions
deb: override UNITDIR = /lib/systemd/system
deb: $(BUILD)/bpfprof $(MAN_PAGES)
	@rm -rf $(BUILD)/deb
	@$(install_files)
	@packaging/deb.sh $(BUILD)/deb $(BUILD)
