# Formatting and static checks, of every file or of FILES. A warning is an error.

CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14

FILES ?= $(shell find $(wildcard .ci include src kernels samples tests bench python mk) -type f \
    -not -path '*/build/*')
LINT_C := $(filter %.c %.h %.cpp %.hpp %.cu %.cuh,$(FILES))
LINT_PYTHON := $(filter %.py,$(FILES))
LINT_TYPED := $(filter-out tests/% python/tests/%,$(LINT_PYTHON))
LINT_SHELL := $(filter %.sh %.bash .ci/run,$(FILES))
LINT_TIDY := $(filter $(addprefix %.,$(EXTENSIONS)),$(LINT_C))
TIDY_FLAGS = $(INCLUDES) -Ikernels -Itests $(CUDA_INCLUDES) $(CIMG_FLAGS) $(CPPFLAGS) $(WARNINGS) -Wno-psabi
TIDY_FLAGS.c := -std=c11
TIDY_FLAGS.cpp := -std=c++17
# Clang 14 wraps texture headers that CUDA has since dropped. Without them it parses CUDA 13.
TIDY_FLAGS.cu = -std=c++17 --cuda-host-only --cuda-path=$(CUDA_HOME) -nocudalib \
    -Xclang -fcuda-allow-variadic-functions -Wno-unknown-attributes \
    -Wno-unknown-cuda-version -D__CLANG_CUDA_TEXTURE_INTRINSICS_H__ -isystem $(BUILD)/tidy

.PHONY: lint lint-style lint-tidy format
lint: lint-style lint-tidy $(if $(filter samples/web/%,$(FILES)),web-lint)
format: $(if $(filter samples/web/%,$(FILES)),web-format)

lint-style: | $(BUILD)/have/lint
	$(if $(LINT_C),@$(CLANG_FORMAT) --dry-run --Werror $(LINT_C))
	$(if $(LINT_PYTHON),@$(VENV)/bin/ruff format --check --quiet $(LINT_PYTHON))
	$(if $(LINT_PYTHON),@$(VENV)/bin/ruff check --quiet $(LINT_PYTHON))
	$(if $(LINT_TYPED),@$(VENV)/bin/mypy $(LINT_TYPED))
	$(if $(LINT_SHELL),@shellcheck $(LINT_SHELL))

lint-tidy: $(LINT_TIDY:%=$(BUILD)/tidy/%.ok)

$(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.cu,$(LINT_TIDY))): | $(BUILD)/tidy/texture_fetch_functions.h
$(BUILD)/tidy/texture_fetch_functions.h:
	@mkdir -p $(@D) && touch $@

# A file that needs more flags sets its own CPPFLAGS on this target.
$(BUILD)/tidy/%.ok: % .clang-tidy $(filter %.h %.hpp %.cuh,$(LINT_C)) | $(BUILD)/have/lint
	@echo "clang-tidy $<"
	@$(CLANG_TIDY) --quiet $< -- $(TIDY_FLAGS$(suffix $<)) $(TIDY_FLAGS) -fno-caret-diagnostics
	$(if $(and $(X86_64),$(filter %_simd.c,$<)),@$(CLANG_TIDY) --quiet $< -- -std=c11 \
	    $(TIDY_FLAGS) $(AVX2_FLAGS) -fno-caret-diagnostics)
	$(if $(and $(X86_64),$(filter %_simd.c,$<)),@$(CLANG_TIDY) --quiet $< -- -std=c11 \
	    $(TIDY_FLAGS) $(AVX512_FLAGS) -fno-caret-diagnostics)
	@mkdir -p $(@D) && touch $@

format: | $(BUILD)/have/lint
	$(if $(LINT_C),@$(CLANG_FORMAT) -i $(LINT_C))
	$(if $(LINT_PYTHON),@$(VENV)/bin/ruff format --quiet $(LINT_PYTHON))

# The portable path must compile for Arm. The libraries' headers are the same there.
.PHONY: arm-check library-objects
library-objects: $(LIB_OBJECTS) $(CLI_OBJECTS)
arm-check: | $(BUILD)/have/arm
	$(MAKE) library-objects CUDA=0 BUILD=build/arm CC=aarch64-linux-gnu-gcc WERROR=1 \
	    CPPFLAGS='-idirafter /usr/include -idirafter /usr/include/$(shell $(CC) -print-multiarch)'
