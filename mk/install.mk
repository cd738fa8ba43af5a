# Installing, and the source tarball.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
# The loader finds a library in a system folder only through its cache.
LDCONFIG ?= $(if $(DESTDIR),,$(if $(filter /usr/%,$(LIBDIR)),ldconfig))

HEADERS := $(patsubst include/%,%,$(shell find include -type f))
LIBRARY_FILE := libtrispawn.so.$(VERSION)
CMAKE_FILES := trispawn-config.cmake trispawn-config-version.cmake

fill_in = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|' -e 's|@PREFIX@|$(PREFIX)|' \
    -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' \
    -e 's|@LIBS@|$(strip $(LIB_LIBS) -pthread)|' mk/$(1).in \
    | install -D -m 644 /dev/stdin "$(DESTDIR)$(2)/$(1)"

.PHONY: install uninstall dist
install: all $(BUILD)/trispawn.1 $(BUILD)/trispawn.bash
	install -D $(BUILD)/trispawn "$(DESTDIR)$(BINDIR)/trispawn"
	install -D -m 644 $(BUILD)/libtrispawn.a "$(DESTDIR)$(LIBDIR)/libtrispawn.a"
	install $(BUILD)/$(SONAME) "$(DESTDIR)$(LIBDIR)/$(LIBRARY_FILE)"
	ln -sf $(LIBRARY_FILE) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libtrispawn.so"
	for header in $(HEADERS); do \
	    install -D -m 644 include/$$header "$(DESTDIR)$(INCLUDEDIR)/$$header" || exit; done
	$(call fill_in,trispawn.pc,$(LIBDIR)/pkgconfig)
	$(call fill_in,trispawn-config.cmake,$(LIBDIR)/cmake/trispawn)
	$(call fill_in,trispawn-config-version.cmake,$(LIBDIR)/cmake/trispawn)
	install -D -m 644 $(BUILD)/trispawn.1 "$(DESTDIR)$(DATADIR)/man/man1/trispawn.1"
	install -D -m 644 $(BUILD)/trispawn.bash \
	    "$(DESTDIR)$(DATADIR)/bash-completion/completions/trispawn"
	install -D -m 644 LICENSE "$(DESTDIR)$(DATADIR)/doc/trispawn/LICENSE"
	install -m 644 $(BUILD)/NOTICES "$(DESTDIR)$(DATADIR)/doc/trispawn/NOTICES"
	-$(LDCONFIG)

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/trispawn" $(HEADERS:%="$(DESTDIR)$(INCLUDEDIR)/%") \
	    $(patsubst %,"$(DESTDIR)$(LIBDIR)/%",libtrispawn.a libtrispawn.so $(SONAME) \
	        $(LIBRARY_FILE) pkgconfig/trispawn.pc $(CMAKE_FILES:%=cmake/trispawn/%)) \
	    $(patsubst %,"$(DESTDIR)$(DATADIR)/%",man/man1/trispawn.1 \
	        bash-completion/completions/trispawn doc/trispawn/LICENSE doc/trispawn/NOTICES)
	for folder in "$(INCLUDEDIR)" "$(LIBDIR)/cmake" "$(DATADIR)/doc"; do \
	    find "$(DESTDIR)$$folder/trispawn" -type d -empty -delete 2>/dev/null || :; done
	-$(LDCONFIG)

DIST_FILES := $(wildcard Makefile CMakeLists.txt LICENSE *.md *.toml *.ini .ci .clang-* .gitignore) \
    $(wildcard assets bench docs include kernels mk python samples src tests)

dist:
	@mkdir -p build
	tar -czf build/trispawn-$(VERSION).tar.gz --transform 's,^,trispawn-$(VERSION)/,S' --sort=name \
	    --owner=0 --group=0 --numeric-owner --exclude=build --exclude=__pycache__ \
	    --exclude='*.egg-info' $(DIST_FILES)
