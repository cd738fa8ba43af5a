# make fuzz                                    a short run from a fixed seed, as in CI
# make fuzz FUZZ_FLAGS=-max_total_time=600     ten minutes for each of FUZZERS

FUZZERS ?= options recipe csv png picture
FUZZ_FLAGS ?= -seed=1 -runs=30000

.PHONY: fuzz $(FUZZERS:%=fuzz-%)
fuzz: | $(BUILD)/have/fuzz
	$(MAKE) $(FUZZERS:%=fuzz-%) CUDA=0 BUILD=build/fuzz CC=clang SANITIZE=address,undefined \
	    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link'

$(FUZZERS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz_% $(BUILD)/trispawn
	@PYTHON=$(VENV)/bin/python tests/fuzz/run.sh $(BUILD) $* $(FUZZ_FLAGS)

$(FUZZERS:%=$(BUILD)/fuzz_%): $(BUILD)/fuzz_%: $(OBJ)/tests/fuzz/fuzz_%.c.o \
    $(OBJ)/tests/fuzz/fuzz.c.o $(filter-out %/main.c.o,$(CLI_OBJECTS)) $(LIB_OBJECTS)
	$(CC) $(ALL_LDFLAGS) -fsanitize=fuzzer -Wl,--wrap=stat $^ $(CLI_LIBS) $(LIB_LIBS) -o $@
