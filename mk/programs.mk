# Test and benchmark programs: one for each tests/test_* and bench/bench_*, linked with all of that
# folder's support/. Those in CUDA are built only where there is a toolkit.

EXTENSIONS := c cpp $(if $(filter 1,$(CUDA)),cu)
sources = $(foreach extension,$(EXTENSIONS),$(wildcard $(1).$(extension)))

TEST_SOURCES := $(call sources,tests/test_*)
TEST_PROGRAMS := $(addprefix $(BUILD)/,$(basename $(TEST_SOURCES)))
BENCH_SOURCES := $(call sources,bench/bench_*)
BENCH_PROGRAMS := $(addprefix $(BUILD)/,$(basename $(BENCH_SOURCES)))

$(BUILD)/tests/support.a: $(patsubst %,$(OBJ)/%.o,$(call sources,tests/support/*))
$(BUILD)/bench/support.a: $(patsubst %,$(OBJ)/%.o,$(call sources,bench/support/*))
$(BUILD)/%/support.a:
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

# A program that needs more sets its own PROGRAM_LIBS.
define program
$(BUILD)/$(basename $(1)): $(OBJ)/$(1).o $(BUILD)/$(dir $(1))support.a $(BUILD)/libtrispawn.so
	$$(CXX) $$(ALL_LDFLAGS) $$(filter %.o,$$^) $$(filter %.a,$$^) $$(PROGRAM_LIBS) $(2) $$(USE_SHARED) -o $$@
endef
$(foreach source,$(TEST_SOURCES),$(eval $(call program,$(source),-lcmocka)))
$(foreach source,$(BENCH_SOURCES),$(eval $(call program,$(source))))
