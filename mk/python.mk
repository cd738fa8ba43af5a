# The library and the command of a Linux wheel, which carry all that manylinux does not promise a
# system has.

WHEEL_FOLDER := $(abspath $(BUILD))/wheel
WHEEL_LIBRARY := $(WHEEL_FOLDER)/libtrispawn.so
WHEEL_NEEDS := $(CLI_LIBS) -lwebp $(CODEC_LIBS)
WHEEL_ARCHIVES := $(patsubst -l%,$(WHEEL_FOLDER)/lib%.a,$(filter -ljpeg -lpng -lwebpmux,$(WHEEL_NEEDS)))
WHEEL_SHARED := $(patsubst -l%,$(WHEEL_FOLDER)/libtrispawn-%.so,$(filter -llcms2 -lcsv,$(WHEEL_NEEDS)))
# From libwebp 1.3, its encoder needs libsharpyuv.
WHEEL_LIBS = $(patsubst -l%,-l:lib%.a,$(filter-out -llcms2 -lcsv,$(WHEEL_NEEDS))) $(WHEEL_SHARED) \
    $(filter /%,$(shell $(CC) -print-file-name=libsharpyuv.a)) \
    $(filter-out $(CODEC_LIBS),$(LIB_LIBS:-lstdc++=-l:libstdc++.a))

.PHONY: wheel-library
wheel-library: $(WHEEL_LIBRARY) $(WHEEL_FOLDER)/trispawn $(BUILD)/wheel/NOTICES
$(WHEEL_LIBRARY): private SONAME := libtrispawn.so
WHEEL_COMMAND := $(CLI_OBJECTS) $(OBJ)/python/command_entry.c.o
$(WHEEL_LIBRARY): $(LIB_OBJECTS) $(WHEEL_COMMAND) mk/exports.map $(WHEEL_ARCHIVES) $(WHEEL_SHARED)
	@mkdir -p $(@D)
	$(call say,LD,$@)
	$(LINK_SHARED) $(WHEEL_COMMAND) -static-libgcc -Wl,--exclude-libs,ALL,--defsym=no_stderr=ts_set_error \
	    -Wl,-rpath,'$$ORIGIN' -L$(@D) $(WHEEL_LIBS) -o $@

$(WHEEL_FOLDER)/trispawn: $(OBJ)/python/command.c.o $(WHEEL_LIBRARY)
	$(call say,LD,$@)
	$(CC) $(ALL_LDFLAGS) $^ -Wl,-rpath,'$$ORIGIN' -o $@

# Debian's archives are built for programs: a shared library cannot hold their references to stderr.
# Only messages that we replace or never ask for would use that, so it is pointed at a local name.
$(WHEEL_ARCHIVES): | $(BUILD)/have/build
	@mkdir -p $(@D)
	$(OBJCOPY) --redefine-sym stderr=no_stderr $$($(CC) -print-file-name=$(@F)) $@

# Debian has no archive of Little CMS, and libcsv is under the LGPL, so the wheel holds their shared
# libraries. Each is renamed, or it would stand in for the copy that another module asks for.
$(WHEEL_FOLDER)/libtrispawn-%.so: | $(BUILD)/have/build $(BUILD)/have/wheel
	@mkdir -p $(@D)
	patchelf --set-soname $(@F) --output $@ $$($(CC) -print-file-name=lib$*.so)
