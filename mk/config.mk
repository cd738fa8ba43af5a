# Tools, flags, and the build folder that belongs to them.

VERSION := $(shell sed -n 's/^.define TRISPAWN_VERSION "\(.*\)"/\1/p' include/trispawn/context.h)
SONAME := libtrispawn.so.$(firstword $(subst ., ,$(VERSION)))

OBJCOPY ?= objcopy

# One short line a step, or with V=1 the commands.
ifeq ($(V),)
.SILENT:
say = printf '%-5s %s\n' $(1) "$(2)"
endif

comma := ,
# The default configuration builds in build/, and every other in a folder of its own below it.
VARIANT := $(if $(filter 01,$(CUDA)$(HAVE_NVCC)),-cpu)$(if $(ARCH),-$(if $(filter all,$(ARCH)),,sm)$(ARCH))
VARIANT := $(VARIANT)$(if $(SANITIZE),-$(subst $(comma),-,$(SANITIZE)))
BUILD ?= build$(patsubst -%,/%,$(VARIANT))
OBJ := $(BUILD)/obj

CFLAGS ?= -O2 -g1
CXXFLAGS ?= -O2 -g1
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wvla $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
INCLUDES := -Iinclude -Isrc -D_GNU_SOURCE $(DECODER_FLAGS)

CIMG_FLAGS = $(call system_includes,$(CIMG_INCLUDE))

# Equal bits on every device need every a*b + c rounded twice, unless the code calls fmaf.
ALL_CFLAGS = -std=c11 $(INCLUDES) $(CPPFLAGS) $(WARNINGS) -Wstrict-prototypes -Wno-psabi $(CFLAGS) \
    $(SANITIZERS) -ffp-contract=off -fno-math-errno -fPIC -fvisibility=hidden -pthread -MMD -MP
ALL_CXXFLAGS = -std=c++17 $(INCLUDES) $(CIMG_FLAGS) $(CPPFLAGS) $(WARNINGS) $(CXXFLAGS) \
    $(SANITIZERS) -ffp-contract=off -pthread -MMD -MP
ALL_LDFLAGS = $(LDFLAGS) $(SANITIZERS) -pthread
AVX2_FLAGS := -DTS_AVX2 -mavx2 -mfma -mbmi -mbmi2 -mf16c -mpopcnt
AVX512_FLAGS := $(AVX2_FLAGS) -DTS_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi \
    -mavx512vbmi2
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
X86_64 := $(filter x86_64-%,$(MACHINE))
FOR_WINDOWS := $(filter %-mingw32,$(MACHINE))

ifeq ($(CUDA),1)
INCLUDES += -DTS_CUDA
# A unique symbol, such as cuRAND's table of MTGP32 parameters, could not be hidden in the archive.
ALL_NVCCFLAGS = -std=c++17 -O3 $(INCLUDES) -Ikernels $(NVCCFLAGS) $(GENCODE) \
    --fmad=$(or $(FUSE),false) -Xcompiler -fPIC,-fvisibility=hidden,-fno-gnu-unique,-ffp-contract=off,-Wall,-Wextra \
    $(if $(WERROR),-Werror all-warnings -Xcompiler -Werror) -MMD -MP
endif

# Rewritten when the tools or the caller's flags change, so that no stale object is linked.
SETTINGS := $(CC) $(CXX) $(CPPFLAGS) $(CFLAGS) $(CXXFLAGS) $(NVCCFLAGS) CUDA=$(CUDA) $(NVCC) $(GENCODE) \
    $(PICTURE_PARTS)
ifneq ($(SETTINGS),$(file <$(BUILD)/settings))
.PHONY: $(BUILD)/settings
endif
$(BUILD)/settings:
	@mkdir -p $(@D) && printf '%s\n' '$(subst ','\'',$(SETTINGS))' >$@

# Whatever needs a group of packages has this as an order-only prerequisite.
$(BUILD)/have/%: $(PACKAGE_LISTS)
	@$(PACKAGES) check $*
	@mkdir -p $(@D) && touch $@

$(OBJ)/%.c.o: %.c $(BUILD)/settings | $(BUILD)/have/build
	@mkdir -p $(@D)
	$(call say,CC,$<)
	$(CC) $(ALL_CFLAGS) -c $< -o $@

$(OBJ)/%.c.avx2.o: %.c $(BUILD)/settings | $(BUILD)/have/build
	@mkdir -p $(@D)
	$(call say,CC,$< for AVX2)
	$(CC) $(ALL_CFLAGS) $(AVX2_FLAGS) -c $< -o $@

$(OBJ)/%.c.avx512.o: %.c $(BUILD)/settings | $(BUILD)/have/build
	@mkdir -p $(@D)
	$(call say,CC,$< for AVX-512)
	$(CC) $(ALL_CFLAGS) $(AVX512_FLAGS) -c $< -o $@

$(OBJ)/%.cpp.o: %.cpp $(BUILD)/settings | $(BUILD)/have/build
	@mkdir -p $(@D)
	$(call say,CXX,$<)
	$(CXX) $(ALL_CXXFLAGS) -c $< -o $@

$(OBJ)/%.cu.o: %.cu $(BUILD)/settings | $(BUILD)/have/build
	@mkdir -p $(@D)
	$(call say,NVCC,$<)
	$(NVCC) $(ALL_NVCCFLAGS) -c $< -o $@
