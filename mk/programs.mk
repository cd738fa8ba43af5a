# One program for each tests/STAGE/test_*, bench/bench_* and file of samples/. Tests and benchmarks are
# linked with their folder's support/. Those in CUDA are built only where there is a toolkit.

EXTENSIONS := c cpp $(if $(filter 1,$(CUDA)),cu)
sources = $(foreach extension,$(EXTENSIONS),$(wildcard $(1).$(extension)))
objects = $(patsubst %,$(OBJ)/%.o,$(call sources,$(1)))
program_of = $(BUILD)/$(firstword $(subst /, ,$(1)))/$(basename $(notdir $(1)))
programs = $(sort $(foreach file,$(call sources,$(1)),$(call program_of,$(file))))

TEST_PROGRAMS := $(call programs,tests/*/test_*)
BENCH_PROGRAMS := $(call programs,bench/bench_*)
SAMPLE_PROGRAMS := $(call programs,samples/*)

$(call objects,tests/*/test_*) $(call objects,tests/support/*): | $(BUILD)/have/test
$(OBJ)/tests/%.o: private INCLUDES += -Itests
# Some tests list a request's first fields in order, and leave the rest zero.
$(OBJ)/tests/%.o $(BUILD)/tidy/tests/%.ok: private WARNINGS += -Wno-missing-field-initializers
$(OBJ)/tests/%.o: private NVCCFLAGS += -Xcompiler -Wno-missing-field-initializers
$(call objects,bench/*) $(call objects,bench/support/*): | $(BUILD)/have/bench
$(filter %.cpp.o,$(call objects,samples/*)): | $(BUILD)/have/window

$(BUILD)/tests/support.a: $(call objects,tests/support/*)
$(BUILD)/bench/support.a: $(call objects,bench/support/*)
$(BUILD)/%/support.a:
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

# A program that needs more libraries sets its own PROGRAM_LIBS.
define program
$(call program_of,$(1)): $(OBJ)/$(1).o $(2) $(BUILD)/libtrispawn.so
	@mkdir -p $$(@D)
	$$(call say,LD,$$@)
	$$(CXX) $$(ALL_LDFLAGS) $$(filter %.o,$$^) $$(filter %.a,$$^) $$(PROGRAM_LIBS) $(3) $$(USE_SHARED) -o $$@
endef
$(foreach file,$(call sources,tests/*/test_*),$(eval $(call program,$(file),$(BUILD)/tests/support.a,-lcmocka)))
$(foreach file,$(call sources,bench/bench_*),$(eval $(call program,$(file),$(BUILD)/bench/support.a)))
$(foreach file,$(call sources,samples/*),$(eval $(call program,$(file))))

.PHONY: samples
samples: $(SAMPLE_PROGRAMS)
