# test_allocation links a copy of the library in which each call that tests/support/watch.c stands
# in for is renamed. The linker's --wrap would also catch the calls of the test and of CUDA itself.

$(BUILD)/tests/watched.a: $(BUILD)/libtrispawn.a $(OBJ)/tests/support/watch.c.o
	@mkdir -p $(@D)
	$(OBJCOPY) $$(nm $(word 2,$^) | sed -n 's/.* T watched_\(.*\)/--redefine-sym \1=watched_\1/p') $< $@

$(BUILD)/tests/test_allocation: $(BUILD)/tests/watched.a
$(BUILD)/tests/test_allocation: PROGRAM_LIBS = $(BUILD)/tests/support.a $(LIB_LIBS)
