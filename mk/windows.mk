# make windows       cross-builds build/windows/trispawn-VERSION-windows-x64.zip, and a wheel beside it
# make windows-test  tests them under Wine; WINE_TESTS names other files of tests/cli or tests/windows

MINGW := x86_64-w64-mingw32
WINDOWS_NAME := trispawn-$(VERSION)-windows-x64

ifeq ($(FOR_WINDOWS),)

# A make of its own, with the library's usual rules. conda-forge's libheif brings x265, which is GPL.
WINDOWS_MAKE = $(MAKE) BUILD=build/windows CC=$(MINGW)-gcc-posix CXX=$(MINGW)-g++-posix CUDA=0 \
    SANITIZE= DECODERS='$(filter-out heif,$(ALL_DECODERS))'

.PHONY: windows windows-test
windows: | $(BUILD)/have/windows
	+$(WINDOWS_MAKE) windows-files
	@echo "Wrote build/windows/$(WINDOWS_NAME).zip, and a wheel beside it"

WINE_TESTS ?= tests/windows $(patsubst %,tests/cli/test_%.py,frozen_files tables)
windows-test: windows all | $(BUILD)/have/windows-test
	+$(WINDOWS_MAKE) windows-programs
	@$(RUN_ENVIRONMENT) TOOLS=$(abspath $(TOOLS)) tests/windows/run.sh build/windows/$(WINDOWS_NAME).zip \
	    $(WINE_TESTS)

$(BUILD)/tidy/src/core/os/windows/%: CPPFLAGS += --target=$(MINGW) \
    -isystem /usr/$(MINGW)/include -include core/os/windows/libc.h

else

CONDA := $(abspath $(TOOLS))/win-64/Library
ZIPPED := $(BUILD)/$(WINDOWS_NAME)

# MinGW's own printf and strtod round as glibc's do, and the system's do not. GCC cannot align its
# stack for AVX here. Without SSE4.1, each floorf would be a call to x87 code. GCC checks formats
# against the system's printf, and this format has no hidden symbols.
ALL_CFLAGS += -D__USE_MINGW_ANSI_STDIO -Wa,-muse-unaligned-vector-move -march=x86-64-v2 \
    -Wno-format -Wno-attributes
INCLUDES += -include core/os/windows/libc.h -idirafter src/core/os/windows -isystem $(BUILD)/include \
    $(addprefix -isystem ,$(CONDA)/include $(TOOLS)/giflib $(TOOLS)/libcsv)

# Of this system's headers, only stb's are used.
$(LIB_OBJECTS) $(CLI_OBJECTS): | $(BUILD)/include/stb
$(BUILD)/include/stb: | $(BUILD)/have/build
	@mkdir -p $(@D)
	ln -s /usr/include/stb $@

# ---- others' libraries ----

LINKED_DLLS := $(patsubst %,$(CONDA)/bin/%.dll,deflate libpng16 jpeg8 libwebp libwebpdemux libwebpmux lcms2)
OTHER_DLLS := $(patsubst %,$(CONDA)/bin/%.dll,zlib libsharpyuv tiff Lerc liblzma zstd)
CONDA_PACKAGES := libdeflate libpng libjpeg-turbo libwebp-base lcms2 libzlib libtiff lerc liblzma zstd

GIFLIB_OBJECTS := $(patsubst %,$(OBJ)/giflib/%.o,dgif_lib egif_lib gifalloc gif_err gif_hash openbsd-reallocarray)
$(OBJ)/giflib/%.o: $(TOOLS)/giflib/%.c
	@mkdir -p $(@D)
	$(call say,CC,$<)
	$(CC) $(CFLAGS) -w -c $< -o $@

# Under the LGPL, a user must be able to replace it.
$(BUILD)/libcsv.dll: $(TOOLS)/libcsv/libcsv.c
	@mkdir -p $(@D)
	$(call say,CC,$<)
	$(CC) $(CFLAGS) -w -s -shared $< -o $@

# ---- ours ----

WINDOWS_LINK = $(CC) $(LDFLAGS) -static -pthread -Wl,--wrap=localeconv,--no-insert-timestamp $^ -lbcrypt

$(BUILD)/trispawn.def: $(LIB_OBJECTS)
	{ echo 'LIBRARY trispawn.dll' && echo EXPORTS && $(MINGW)-nm $^ | sed -n 's/.* T trispawn_/trispawn_/p'; } >$@

$(BUILD)/trispawn.dll: $(BUILD)/trispawn.def $(LIB_OBJECTS) $(GIFLIB_OBJECTS) $(LINKED_DLLS)
	$(call say,LD,$@)
	$(WINDOWS_LINK) -shared -Wl,--out-implib,$(BUILD)/trispawn.lib -o $@

$(BUILD)/trispawn.exe: $(LIB_OBJECTS) $(CLI_OBJECTS) $(GIFLIB_OBJECTS) $(LINKED_DLLS) $(BUILD)/libcsv.dll
	$(call say,LD,$@)
	$(WINDOWS_LINK) -municode -Wl,--stack,$$((8 << 20)) -o $@

$(BUILD)/NOTICES: NOTICED += mingw-w64 source:giflib source:libcsv $(CONDA_PACKAGES:%=conda:%)
$(BUILD)/NOTICES: private CPPFLAGS += -isystem $(BUILD)/include
$(BUILD)/NOTICES: mk/windows.mk | $(BUILD)/include/stb

$(ZIPPED).zip: $(addprefix $(BUILD)/,trispawn.exe trispawn.dll libcsv.dll NOTICES) $(LINKED_DLLS) \
    $(OTHER_DLLS) $(shell find include -type f) LICENSE docs/windows.md $(wildcard mk/*.cmake*)
	$(call say,ZIP,$@)
	rm -rf $(ZIPPED) $@ && mkdir -p $(ZIPPED)/bin $(ZIPPED)/lib/cmake/trispawn
	install $(filter %.exe %.dll,$^) $(ZIPPED)/bin
	$(MINGW)-strip $(ZIPPED)/bin/trispawn.*
	cp $(BUILD)/trispawn.lib $(ZIPPED)/lib
	cp mk/trispawn-windows.cmake $(ZIPPED)/lib/cmake/trispawn/trispawn-config.cmake
	sed 's/@VERSION@/$(VERSION)/' mk/trispawn-config-version.cmake.in \
	    >$(ZIPPED)/lib/cmake/trispawn/trispawn-config-version.cmake
	cp -r include LICENSE $(BUILD)/NOTICES $(ZIPPED)
	cp docs/windows.md $(ZIPPED)/README.md
	cd $(BUILD) && zip -qrX $(@F) $(WINDOWS_NAME)

WINDOWS_WHEEL := $(BUILD)/trispawn-$(VERSION)-py3-none-win_amd64.whl
$(WINDOWS_WHEEL): $(ZIPPED).zip pyproject.toml $(wildcard python/*.py python/trispawn/*.py)
	$(call say,WHEEL,$@)
	TRISPAWN_LIBRARY=$(ZIPPED)/bin/trispawn.dll $(VENV)/bin/python -m hatchling build -t wheel \
	    -d $(BUILD) 2>$(BUILD)/wheel.log || { cat $(BUILD)/wheel.log && false; }

.PHONY: windows-files windows-programs
windows-files: $(ZIPPED).zip $(WINDOWS_WHEEL)

# ---- what runs under Wine, built against the zip as a user's program is ----

# With the 1 MiB of stack that MSVC gives one.
USE_ZIP = -O1 -static -Wl,--stack,0x100000 -I$(ZIPPED)/include $(filter %.c %.cpp %.o,$^) \
    -L$(ZIPPED)/lib -ltrispawn -o $@
windows-programs: $(addprefix $(BUILD)/tests/,test_frozen_recipes.exe cimg.exe)

$(OBJ)/cmocka.o: $(TOOLS)/cmocka/src/cmocka.c
	$(CC) -w -I$(TOOLS)/cmocka/include $(patsubst %,-DHAVE_%,SIGNAL_H INTTYPES_H STRUCT_TIMESPEC) -c $< -o $@

$(BUILD)/tests/test_frozen_recipes.exe: tests/recipe/test_frozen_recipes.c tests/support/support.c \
    tests/windows/mkdtemp.h tests/frozen/hashes.inc $(OBJ)/cmocka.o $(ZIPPED).zip
	@mkdir -p $(@D)
	$(call say,CC,$<)
	$(CC) -Itests -I$(TOOLS)/cmocka/include -include tests/windows/mkdtemp.h -w $(USE_ZIP)

$(BUILD)/tests/cimg.exe: samples/cimg.cpp $(ZIPPED).zip
	@mkdir -p $(@D)
	$(call say,CXX,$<)
	$(CXX) -idirafter $(CIMG_INCLUDE) $(WARNINGS) $(USE_ZIP) -O0

endif
