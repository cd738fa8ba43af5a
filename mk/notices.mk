# NOTICES lies beside each library, with the terms of the others' work that it holds. They are taken
# from the very headers and packages that were used. GCC's runtime asks for none.

LICENCE_DIR ?= /usr/share/doc
NOTICED := stb $(if $(filter jpeg,$(DECODERS)),ijg) $(if $(filter 1,$(CUDA)),cuda)

all: $(BUILD)/NOTICES
$(BUILD)/wheel/NOTICES: NOTICED += $(CODEC_LIBS) $(CLI_LIBS)
$(BUILD)/NOTICES $(BUILD)/wheel/NOTICES: mk/notices.sh mk/library.mk mk/picture.mk $(BUILD)/settings \
    | $(BUILD)/have/build
	@mkdir -p $(@D)
	CC='$(CC) $(CPPFLAGS) $(CUDA_INCLUDES)' LICENCE_DIR='$(LICENCE_DIR)' TOOLS='$(TOOLS)' \
	    mk/notices.sh $(NOTICED) >$@
