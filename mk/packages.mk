# Which groups of mk/packages.txt each goal needs, and where `make deps` puts what is not a system
# package. Several checkouts can share one TOOLS folder.

TOOLS ?= build/tools
VENV := $(abspath $(TOOLS))/venv
CIMG_INCLUDE ?= $(abspath $(TOOLS))/cimg
PACKAGES = CC='$(CC)' VENV='$(VENV)' CIMG_INCLUDE='$(CIMG_INCLUDE)' mk/packages.sh

GROUPS_test := test
GROUPS_gpu-test := test
GROUPS_bench := bench
GROUPS_bundle := test bench
GROUPS_samples := window sdl
GROUPS_demo-window := window
GROUPS_gallery := test
GROUPS_lint := lint test bench
GROUPS_format := lint
GROUPS_fuzz := fuzz
GROUPS_arm-check := arm
groups_of = $(sort build $(foreach goal,$(1),$(GROUPS_$(goal))))
