# Release 1.0 as a peer. It is built from git history, and without that its benchmark is skipped.
# It needs libinih, which is among the benchmarks' packages for that reason.
# Its own check of packages is passed over, since that asks for its command line's as well.

RELEASE_COMMIT := 6728c2dd55bcbf02721a4d1e32ea2e901a5f370e
RELEASE_TREE := build/release-1.0
RELEASE_LIBRARY := $(RELEASE_TREE)/build/libtrispawn.so

$(OBJ)/bench/bench_release.cpp.o $(BUILD)/tidy/bench/bench_release.cpp.ok: \
    private INCLUDES := -Itests/frozen/1.0/include -D_GNU_SOURCE
$(BUILD)/bench/bench_release: PROGRAM_LIBS = -lpng -ldl

$(RELEASE_LIBRARY): | $(BUILD)/have/bench
	$(call say,MAKE,$@)
	@mkdir -p $(RELEASE_TREE)
	git archive $(RELEASE_COMMIT) | tar -x -C $(RELEASE_TREE)
	mkdir -p $(@D)/have && touch $(@D)/have/build
	$(MAKE) -s -C $(RELEASE_TREE) CUDA=0 ARCH= SANITIZE= BUILD=build build/libtrispawn.so

ifneq ($(and $(filter bench,$(MAKECMDGOALS)),$(filter %/bench_release,$(or $(BENCHES),$(BENCH_PROGRAMS))), \
    $(shell git cat-file -t $(RELEASE_COMMIT) 2>/dev/null)),)
bench: $(RELEASE_LIBRARY)
bench: export TRISPAWN_RELEASE := $(abspath $(RELEASE_LIBRARY))
endif
