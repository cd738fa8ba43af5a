# The CUDA toolkit, if there is one that will do, and the GPUs to build for.

LEAST_CUDA := 12
LEAST_ARCH := 75

NVCC ?= $(or $(shell command -v nvcc),$(wildcard /usr/local/cuda/bin/nvcc))
CUDA_RELEASE := $(if $(NVCC),$(shell $(NVCC) --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p'))
HAVE_NVCC := $(shell echo $$(($(firstword $(subst ., ,$(CUDA_RELEASE)) 0) >= $(LEAST_CUDA))))
TOO_OLD := $(if $(CUDA_RELEASE),$(NVCC) is CUDA $(CUDA_RELEASE); GPU code needs $(LEAST_CUDA).0 or later)

ifeq ($(HAVE_NVCC)$(CUDA),01)
$(error CUDA=1: $(or $(TOO_OLD),there is no nvcc; install the CUDA toolkit or set NVCC))
else ifeq ($(HAVE_NVCC)$(CUDA)$(if $(TOO_OLD),old),0old)
$(shell echo "Building for the CPU only: $(TOO_OLD)." >&2)
endif
CUDA ?= $(HAVE_NVCC)

ifeq ($(CUDA),1)

# nvcc says where its own files are, which differs between NVIDIA's, Debian's and conda's layouts.
CUDA_PATHS := $(shell $(NVCC) --dryrun -c probe.cu 2>&1 | \
    sed -n 's/"//g; s/-isystem /-I/g; s/^.\$$ [A-Z_]*\(INCLUDES\|LIBRARIES\)=//p')
cuda_folders = $(realpath $(patsubst $(1)%,%,$(filter $(1)%,$(CUDA_PATHS))))
CUDA_INCLUDES := $(call system_includes,$(call cuda_folders,-I))
CUDA_LIBDIRS := $(filter-out %/stubs,$(call cuda_folders,-L))
CUDA_LIBS := $(CUDA_LIBDIRS:%=-L%) -lcudart_static -lstdc++ -ldl -lrt
CUDA_HOME ?= $(abspath $(dir $(realpath $(NVCC)))..)

KNOWN_ARCHS := $(shell $(NVCC) --list-gpu-arch | tr -dc '0-9\n' | sort -n | awk '$$1 >= $(LEAST_ARCH)')
code_for = $(foreach arch,$(1),-gencode arch=compute_$(arch),code=sm_$(arch))
ptx_for = -gencode arch=compute_$(1),code=compute_$(1)

ifeq ($(ARCH),all)
# Code for x.0 runs on every desktop x.y. Tegra, such as a Jetson Orin's 8.7, has no such promise, and
# takes the oldest PTX; GPUs newer than the toolkit take the newest.
MAJOR_ARCHS := $(LEAST_ARCH) $(filter %0,$(KNOWN_ARCHS))
GENCODE := $(call code_for,$(MAJOR_ARCHS)) $(call ptx_for,$(LEAST_ARCH)) \
    $(call ptx_for,$(lastword $(MAJOR_ARCHS)))
else ifneq ($(ARCH),)
GENCODE := $(call code_for,$(ARCH)) $(call ptx_for,$(ARCH))
else
GPUS_AT_HAND := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d .)
GENCODE := $(call code_for,$(filter $(GPUS_AT_HAND),$(KNOWN_ARCHS))) $(call ptx_for,$(LEAST_ARCH))
endif

endif
