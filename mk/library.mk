# libtrispawn, static and shared, and the command line.

LIB_SOURCES := $(filter-out src/cli/% src/core/gpu_absent.c,$(wildcard src/*/*.c))
LIB_SOURCES += $(if $(filter 1,$(CUDA)),$(wildcard kernels/*.c kernels/*.cu),src/core/gpu_absent.c)
LIB_OBJECTS := $(LIB_SOURCES:%=$(OBJ)/%.o)
LIB_OBJECTS += $(if $(X86_64),$(patsubst %,$(OBJ)/%.avx2.o,$(filter %_simd.c,$(LIB_SOURCES))))
LIB_LIBS := -ldeflate -linih $(CUDA_LIBS) -lm

CLI_OBJECTS := $(patsubst %,$(OBJ)/%.o,$(wildcard src/cli/*.c))
CLI_LIBS := -lcsv -lresolv

# How a program in a folder of $(BUILD) links to the shared library.
USE_SHARED = -L$(BUILD) -ltrispawn -Wl,-rpath,'$$ORIGIN/..' $(CUDA_LIBS) -lm

.PHONY: all
all: $(BUILD)/libtrispawn.a $(BUILD)/libtrispawn.so $(if $(CLI_OBJECTS),$(BUILD)/trispawn)

# Linked into one object first, so that the archive too shows no name but the public ones.
$(BUILD)/libtrispawn.a: $(LIB_OBJECTS)
	$(CC) -r -nostdlib -Wl,--force-group-allocation $^ -o $(OBJ)/trispawn.o
	$(OBJCOPY) --wildcard --keep-global-symbol='trispawn_*' $(OBJ)/trispawn.o
	rm -f $@ && $(AR) rcs $@ $(OBJ)/trispawn.o

$(BUILD)/libtrispawn.so: $(LIB_OBJECTS) mk/exports.map
	$(CC) -shared $(ALL_LDFLAGS) -Wl,-soname,$(SONAME),--version-script=mk/exports.map \
	    $(LIB_OBJECTS) $(LIB_LIBS) -o $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/trispawn: $(CLI_OBJECTS) $(BUILD)/libtrispawn.a
	$(CC) $(ALL_LDFLAGS) $^ $(CLI_LIBS) $(LIB_LIBS) -o $@
