# test_allocation links a copy of the library in which each call that tests/support/watch.c stands
# in for is renamed. The linker's --wrap would also catch the calls of the test and of CUDA itself.

$(BUILD)/tests/watched.a: $(BUILD)/libtrispawn.a $(OBJ)/tests/support/watch.c.o
	@mkdir -p $(@D)
	$(OBJCOPY) $$(nm $(word 2,$^) | sed -n 's/.* T watched_\(.*\)/--redefine-sym \1=watched_\1/p') $< $@

$(BUILD)/tests/test_allocation: $(BUILD)/tests/watched.a
$(BUILD)/tests/test_allocation: PROGRAM_LIBS = $(BUILD)/tests/support.a $(LIB_LIBS)

# tests/cli runs a copy of the command line whose machine is tests/cli/mock_machine.c.
MOCK := $(OBJ)/tests/cli/mock_machine.c.o
$(BUILD)/tests/trispawn-mocked: $(MOCK) $(CLI_OBJECTS) $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(call say,LD,$@)
	$(CC) $(ALL_LDFLAGS) $$(nm $< | sed -n 's/.* T __wrap_/-Wl,--wrap=/p') $^ $(CLI_LIBS) $(LIB_LIBS) -o $@
$(MOCK): private INCLUDES += $(CUDA_INCLUDES)
