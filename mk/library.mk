# libtrispawn, static and shared, and the command line.

CLI_SOURCES := $(wildcard src/cli/*.c src/cli/*/*.c) src/core/os/console.c src/core/os/process.c
LIB_SOURCES := $(filter-out $(CLI_SOURCES) src/core/gpu_absent.c $(UNUSED_DECODERS), \
    $(wildcard src/*/*.c src/*/*/*.c))
ifneq ($(FOR_WINDOWS),)
on_windows = $(foreach file,$(1),$(or $(wildcard $(file:src/core/os/%=src/core/os/windows/%)),$(file)))
CLI_SOURCES := $(call on_windows,$(CLI_SOURCES))
LIB_SOURCES := $(call on_windows,$(LIB_SOURCES)) $(addprefix src/core/os/windows/,libc.c names.c)
endif
# The kernels take longest, so they start first.
LIB_SOURCES := $(if $(filter 1,$(CUDA)),$(wildcard kernels/*/*.cu),src/core/gpu_absent.c) $(LIB_SOURCES)
LIB_OBJECTS := $(LIB_SOURCES:%=$(OBJ)/%.o)
SIMD_SOURCES := $(if $(X86_64),$(filter %_simd.c,$(LIB_SOURCES)))
LIB_OBJECTS += $(SIMD_SOURCES:%=$(OBJ)/%.avx2.o) $(SIMD_SOURCES:%=$(OBJ)/%.avx512.o)
CODEC_LIBS := -ldeflate $(DECODER_LIBS)
LIB_LIBS := $(CODEC_LIBS) $(CUDA_LIBS) $(if $(ON_DEMAND),-ldl) -lm

CLI_OBJECTS := $(CLI_SOURCES:%=$(OBJ)/%.o)
CLI_LIBS := -lcsv -lgif -lwebpmux -lwebp

# How a program in a folder of $(BUILD) links to the shared library.
USE_SHARED = -L$(BUILD) -ltrispawn -Wl,-rpath,'$$ORIGIN/..' $(CUDA_LIBS) -lm
LINK_SHARED = $(CC) -shared $(ALL_LDFLAGS) -Wl,-soname,$(SONAME),--version-script=mk/exports.map \
    $(LIB_OBJECTS)

.PHONY: all libraries kernels
all: libraries $(BUILD)/trispawn
libraries: $(BUILD)/libtrispawn.a $(BUILD)/libtrispawn.so
kernels: $(filter %.cu.o,$(LIB_OBJECTS))

# Linked into one object first, so that the archive too shows no name but the public ones.
$(BUILD)/libtrispawn.a: $(LIB_OBJECTS)
	$(call say,AR,$@)
	$(CC) -r -nostdlib -Wl,--force-group-allocation $^ -o $(OBJ)/trispawn.o
	$(OBJCOPY) --wildcard --keep-global-symbol='trispawn_*' $(OBJ)/trispawn.o
	rm -f $@ && $(AR) rcs $@ $(OBJ)/trispawn.o

$(BUILD)/libtrispawn.so: $(LIB_OBJECTS) mk/exports.map
	$(call say,LD,$@)
	$(LINK_SHARED) $(LIB_LIBS) -o $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/trispawn: $(LIB_OBJECTS) $(CLI_OBJECTS)
	$(call say,LD,$@)
	$(CC) $(ALL_LDFLAGS) $^ $(CLI_LIBS) $(LIB_LIBS) -o $@

# What CMakeLists.txt and python/build_hook.py ask.
print-%:
	@echo $($*)
