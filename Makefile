# make              the library and build/trispawn
# make deps         install the packages that the other goals on the command line need
# make demo         write a picture
# make test         the tests; those that need a GPU are skipped without one
# make gpu-test     the tests, which must find a GPU
# make bench        every benchmark, beside its peers
# make lint         formatting and static checks
# make install      to PREFIX, under DESTDIR
#
# CUDA=0 builds for the CPU only. ARCH=90 builds GPU code for that architecture only.
# SANITIZE=address,undefined or SANITIZE=thread builds with those checks.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

include mk/config.mk
include mk/library.mk
include $(filter-out mk/config.mk mk/library.mk,$(sort $(wildcard mk/*.mk)))

.PHONY: clean
clean:
	rm -rf build

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
