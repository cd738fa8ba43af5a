# make              the library and build/trispawn
# make deps GOAL    install the packages that GOAL needs, then make it
# make demo         write a picture
# make demo-window  the spinning triangles, in a window
# make test         the tests; those that need a GPU are skipped without one
# make gpu-test     the tests, which must find a GPU
# make bench        every benchmark, beside its peers
# make bundle       the tests and benchmarks in one folder, to run on another machine
# make windows      a zip and a wheel for Windows; windows-test runs them under Wine
# make web          the WebAssembly module and its page; web-test runs them in Chromium
# make lint         formatting and static checks; make format mends the formatting
# make install      to PREFIX, under DESTDIR; also uninstall and dist
#
# CUDA=0 builds for the CPU only. GPU code is for the GPUs at hand, or for ARCH=90 or ARCH=all.
# V=1 shows the commands.
# SANITIZE=address,undefined or SANITIZE=thread builds with those checks.
# docs/building.md has the rest.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

# Every core, unless -j says otherwise, or a goal that must run alone has company.
GOALS := $(filter-out deps,$(MAKECMDGOALS))
ifeq ($(MAKELEVEL)$(filter -j%,$(shell echo "$$MAKEFLAGS"))$(and $(word 2,$(GOALS)),$(filter clean bench,$(GOALS))),0)
MAKEFLAGS += -j$(shell nproc)
endif

include mk/packages.mk

ifneq ($(filter deps,$(MAKECMDGOALS)),)

# The other goals run in a make of their own, which starts once the compiler is there to be asked.
.PHONY: deps $(GOALS)
deps:
	@$(PACKAGES) install $(call groups_of,$(GOALS))
ifneq ($(GOALS),)
	@$(MAKE) $(GOALS)
$(GOALS): deps
	@:
endif

else

# Naming /usr/include would move it ahead of the C++ headers, which then cannot find the C ones.
system_includes = $(addprefix -isystem ,$(filter-out /usr/include /usr/include/,$(1)))

FIRST := mk/cuda.mk mk/picture.mk mk/config.mk mk/library.mk mk/programs.mk
include $(FIRST) $(filter-out $(FIRST) mk/packages.mk,$(sort $(wildcard mk/*.mk)))
-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)

.PHONY: demo clean
demo: $(BUILD)/trispawn
	$(call say,RUN,$< render --preset sunset --size 1920x1080)
	$< render --preset sunset --size 1920x1080 -o $(BUILD)/demo.png
	@echo "Wrote $(BUILD)/demo.png"

clean:
	rm -rf $(filter-out $(TOOLS),$(wildcard build/*))

endif
