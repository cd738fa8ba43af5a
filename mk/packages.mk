# Which groups of packages each goal needs, and where `make deps` puts what is not a system package.
# A goal always has the group of its own name. Several checkouts can share one TOOLS folder.

TOOLS ?= build/tools
VENV := $(abspath $(TOOLS))/venv
CIMG_INCLUDE ?= $(abspath $(TOOLS))/cimg
PACKAGE_LISTS := mk/packages.txt $(wildcard mk/*.packages)
PACKAGES = CC='$(CC)' TOOLS='$(abspath $(TOOLS))' VENV='$(VENV)' CIMG_INCLUDE='$(CIMG_INCLUDE)' \
    PACKAGE_LISTS='$(PACKAGE_LISTS)' mk/packages.sh

GROUPS_gpu-test := test
GROUPS_bundle := test bench
GROUPS_samples := window sdl
GROUPS_demo-window := window
GROUPS_gallery := test
GROUPS_lint := test bench
GROUPS_format := lint
GROUPS_arm-check := arm
groups_of = $(sort build optional $(1) $(foreach goal,$(1),$(GROUPS_$(goal))))
