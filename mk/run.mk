# Running the tests and benchmarks, here or, as a bundle, on another machine.

# A sanitized library cannot be loaded into Python or linked into a plain program.
PYTEST_SUITES := $(wildcard tests/cli $(if $(SANITIZE),,tests/demo tests/package python/tests))
TESTS ?= $(PYTEST_SUITES) $(TEST_PROGRAMS)
BENCHES ?= $(BENCH_PROGRAMS) $(wildcard bench/bench_*.py)

RUN_ENVIRONMENT = TRISPAWN=$(abspath $(BUILD))/trispawn TRISPAWN_BUILD=$(abspath $(BUILD)) \
    TRISPAWN_LIBRARY=$(abspath $(BUILD))/$(SONAME) TRISPAWN_SANITIZE=$(SANITIZE) TRISPAWN_CUDA=$(CUDA) \
    CIMG_INCLUDE=$(CIMG_INCLUDE) PYTHONPATH=$(CURDIR)/python PYTHON=$(VENV)/bin/python

.PHONY: test gpu-test bench bundle
test gpu-test: all $(filter $(BUILD)/%,$(TESTS)) | $(BUILD)/have/test
	@$(RUN_ENVIRONMENT) $(if $(filter gpu-test,$@),TRISPAWN_REQUIRE_GPU=1) tests/run.sh $(TESTS)

test gpu-test: $(if $(filter tests/demo%,$(TESTS)),$(SAMPLE_PROGRAMS))
test gpu-test: $(if $(filter tests/cli%,$(TESTS)),$(BUILD)/tests/trispawn-mocked)

bench: all $(filter $(BUILD)/%,$(BENCHES)) | $(BUILD)/have/bench
	@$(RUN_ENVIRONMENT) bench/run.sh $(BENCHES)

bundle: all $(filter $(BUILD)/%,$(TESTS) $(BENCHES))
	mk/bundle.sh $(BUILD) $(SONAME) $(filter $(BUILD)/%,$(TESTS)) $(BENCHES)
