# The library as a WebAssembly module, and the page that uses it: `make web` fills build/web/site.
# There are two modules. `fused` needs relaxed SIMD whose madd fuses, and `exact` emulates that.

WEB := build/web
SITE := $(WEB)/site
FMA_WAYS := fused exact
WITH_EMSCRIPTEN = PATH="$$PATH:$(abspath $(TOOLS))/emscripten/bin"
DEFLATE := $(TOOLS)/libdeflate
PAGE_FILES := $(filter-out %.c %.ts %.json,$(wildcard samples/web/*))

ifeq ($(WEB_FMA),)

# A make of its own for each way, with the library's usual rules.
WEB_MAKE = $(WITH_EMSCRIPTEN) $(MAKE) WEB_FMA=$* BUILD=$(WEB)/$* CC=emcc CUDA=0 DECODERS= SANITIZE= CFLAGS=-O2

.PHONY: web web-test web-bench
web: $(FMA_WAYS:%=web-module-%) $(PAGE_FILES:samples/web/%=$(SITE)/%) $(SITE)/NOTICES.txt
	@echo "Wrote $(SITE). To try it: python3 -m http.server -b 127.0.0.1 -d $(SITE)"

web-module-%: | $(BUILD)/have/web
	+$(WEB_MAKE) $(SITE)/trispawn-$*.js

web-programs-%: web-module-%
	+$(WEB_MAKE) $(WEB)/$*/hashes.js $(WEB)/$*/fma.js

$(SITE)/%: samples/web/%
	@mkdir -p $(@D)
	cp $< $@

$(SITE)/NOTICES.txt: mk/notices.sh LICENSE | $(BUILD)/have/web
	@mkdir -p $(@D)
	emscripten=$$($(WITH_EMSCRIPTEN) em-config EMSCRIPTEN_ROOT) && { cat LICENSE && echo && \
	    CC='$(CC)' LICENCE_DIR='$(LICENCE_DIR)' $< stb -ldeflate && \
	    printf '\n\n======== Emscripten ========\n\n' && cat "$$emscripten/LICENSE" && \
	    printf '\n\n======== musl ========\n\n' && cat "$$emscripten/system/lib/libc/musl/COPYRIGHT"; } >$@

web-test: web $(FMA_WAYS:%=web-programs-%) $(BUILD)/trispawn | $(BUILD)/have/web-test
	@$(RUN_ENVIRONMENT) $(VENV)/bin/python -m pytest -q -p no:cacheprovider tests/web $(PYTEST_FLAGS)

# The page's code is JavaScript with types in comments, which TypeScript checks.
WEB_TOOLS = CONDA_PREFIX='$(abspath $(TOOLS))/web-lint' PATH="$(abspath $(TOOLS))/web-lint/bin:$$PATH"
.PHONY: web-lint web-format
web-lint: | $(BUILD)/have/web-lint
	$(WEB_TOOLS) tsc -p samples/web
	cd samples/web && $(WEB_TOOLS) biome check --error-on-warnings

web-format: | $(BUILD)/have/web-lint
	cd samples/web && $(WEB_TOOLS) biome check --write --linter-enabled=false

web-bench: web all | $(BUILD)/have/web-bench
	@$(RUN_ENVIRONMENT) $(VENV)/bin/python tests/web/speed.py

else

# One thread: a page draws several frames at once in workers, which any static host allows.
# Of the system's headers, only stb's and cmocka's are used.
ALL_CFLAGS := $(filter-out -pthread -fPIC,$(ALL_CFLAGS)) -msimd128 $(if $(filter fused,$(WEB_FMA)),-mrelaxed-simd) \
    -isystem $(DEFLATE) -idirafter /usr/include

# Vectors of 64-bit products take twice as long as scalars.
$(OBJ)/src/random/philox_simd.c.o: ALL_CFLAGS += -fno-vectorize -fno-slp-vectorize

WEB_OBJECTS := $(LIB_OBJECTS:%/os/machine.c.o=%/os/web/machine.c.o) \
    $(patsubst $(DEFLATE)/lib/%,$(OBJ)/libdeflate/%.o,$(wildcard $(DEFLATE)/lib/*.c))
$(OBJ)/libdeflate/%.o: $(DEFLATE)/lib/%
	@mkdir -p $(@D)
	$(call say,CC,$<)
	$(CC) $(CFLAGS) -I$(DEFLATE) -c $< -o $@

# conda-forge's wasm-opt is too old for a link at -O2, and its ready-made C library is the one that
# goes with ASSERTIONS. The objects are optimised all the same.
WEB_LINK = $(CC) -O1 -sASSERTIONS -sEXPORT_ES6 -sENVIRONMENT=web,worker -sALLOW_MEMORY_GROWTH \
    -sSTACK_SIZE=2MB $(filter %.o,$^) -o $@

WEB_EXPORTS := malloc free $(addprefix trispawn_,version context_create last_error set_progress option_at \
    preset_at palette_at $(addprefix recipe_,create clone destroy set get preset load read write))
empty :=
$(SITE)/trispawn-$(WEB_FMA).js: $(WEB_OBJECTS) $(OBJ)/samples/web/bridge.c.o mk/web.mk
	@mkdir -p $(@D)
	$(call say,LD,$@)
	$(WEB_LINK) -Wl,--wrap=trispawn_picture_load -sALLOW_TABLE_GROWTH \
	    -sEXPORTED_FUNCTIONS=$(subst $(empty) ,$(comma),$(WEB_EXPORTS:%=_%)) \
	    -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,HEAPU32,HEAPF64,UTF8ToString,stringToNewUTF8,addFunction

# With --print, the test of the pinned hashes calls the rest of cmocka only to fail, as a missing
# function does.
$(BUILD)/hashes.js: $(WEB_OBJECTS) \
    $(patsubst %,$(OBJ)/tests/%.c.o,recipe/test_frozen_recipes support/support web/stand_ins)
	$(call say,LD,$@)
	$(WEB_LINK) -Wl,--wrap=ts_decode_picture -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0

$(BUILD)/fma.js: $(OBJ)/tests/web/fma.c.o
	$(call say,LD,$@)
	$(WEB_LINK) -sEXPORTED_FUNCTIONS=_malloc -sEXPORTED_RUNTIME_METHODS=HEAPU32

$(OBJ)/tests/%.o: ALL_CFLAGS += -Itests -D_UINTPTR_T_DEFINED # or cmocka defines its own
$(BUILD)/have/test: ;

endif
