# Which libraries decode pictures. DECODERS names those to build in, and may be empty.

# TIFF and HEIF are built in if their headers have these functions: libtiff 4.5, libheif 1.12.
declares = $(shell echo 'void *probe = $(2);' | \
    $(CC) $(CPPFLAGS) -include $(1) -fsyntax-only -x c - 2>/dev/null && echo yes)
ALL_DECODERS := png jpeg webp gif stb tiff heif
ifeq ($(origin DECODERS),undefined)
DECODERS := png jpeg webp gif stb $(if $(call declares,tiffio.h,TIFFClientOpenExt),tiff) \
    $(if $(call declares,libheif/heif.h,heif_image_handle_is_premultiplied_alpha),heif)
endif
ifneq ($(filter-out $(ALL_DECODERS),$(DECODERS)),)
$(error DECODERS may name only $(ALL_DECODERS))
endif

# libtiff and libheif are not linked, but loaded when a picture needs them.
ON_DEMAND := $(filter tiff heif,$(DECODERS))
LIBS_png := -lpng -lz
LIBS_jpeg := -ljpeg
LIBS_webp := -lwebpdemux -lwebp
LIBS_gif := -lgif
LIBS_lcms := -llcms2
PICTURE_PARTS := $(strip $(DECODERS) $(if $(strip $(DECODERS)),lcms))
DECODER_LIBS := $(foreach part,$(PICTURE_PARTS),$(LIBS_$(part)))
DECODER_FLAGS := $(foreach part,$(ALL_DECODERS) lcms,-DTS_WITH_$(part)=$(if $(filter $(part),$(PICTURE_PARTS)),1,0))
UNUSED_DECODERS := $(patsubst %,src/picture/decode_%.c,$(filter-out $(DECODERS),$(ALL_DECODERS))) \
    $(if $(PICTURE_PARTS),,src/picture/srgb.c) $(if $(ON_DEMAND),,src/core/os/libraries.c)
