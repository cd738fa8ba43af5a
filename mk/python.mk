# What python/build_hook.py asks for.

.PHONY: shared-library shared-library-path
shared-library: $(BUILD)/libtrispawn.so
shared-library-path:
	@echo $(abspath $(BUILD))/$(SONAME)
