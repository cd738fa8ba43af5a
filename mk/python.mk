# The library of a wheel, which carries all that manylinux does not promise a system has.

WHEEL_LIBRARY := $(abspath $(BUILD))/wheel/libtrispawn.so
WHEEL_LIBS := $(CODEC_LIBS:-l%=-l:lib%.a) $(filter-out $(CODEC_LIBS),$(LIB_LIBS:-lstdc++=-l:libstdc++.a))

.PHONY: wheel-library
wheel-library: $(WHEEL_LIBRARY)
$(WHEEL_LIBRARY): $(LIB_OBJECTS) mk/exports.map
	@mkdir -p $(@D)
	$(call say,LD,$@)
	$(LINK_SHARED) -static-libgcc -Wl,--exclude-libs,ALL $(WHEEL_LIBS) -o $@
