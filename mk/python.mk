# The library of a wheel, which carries all that manylinux does not promise a system has.

WHEEL_LIBRARY := $(abspath $(BUILD))/wheel/libtrispawn.so
WHEEL_LIBS := $(CODEC_LIBS:-l%=-l:lib%.a) $(filter-out $(CODEC_LIBS),$(LIB_LIBS:-lstdc++=-l:libstdc++.a))

.PHONY: wheel-library
wheel-library: $(WHEEL_LIBRARY)
$(WHEEL_LIBRARY): $(LIB_OBJECTS) mk/exports.map $(BUILD)/wheel/libjpeg.a
	$(call say,LD,$@)
	$(LINK_SHARED) -static-libgcc -Wl,--exclude-libs,ALL,--defsym=no_stderr=jpeg_std_error \
	    -L$(@D) $(WHEEL_LIBS) -o $@

# Debian's archive is built for programs: a shared library cannot hold its reference to stderr. Only
# the handler of messages that we replace would use that, so it is pointed at a local name.
$(BUILD)/wheel/libjpeg.a: | $(BUILD)/have/build
	@mkdir -p $(@D)
	$(OBJCOPY) --redefine-sym stderr=no_stderr $$($(CC) -print-file-name=libjpeg.a) $@
