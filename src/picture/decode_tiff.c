/* The first page of a TIFF, through libtiff. Its RGBA interface knows every layout, but would
 * premultiply alpha, round to 8 bits and mix inks, so the layouts with those are read as stored. */
#include <stdio.h>
#include <tiffio.h>

#include "picture/on_demand.h"

#ifdef _WIN32
#define LIBRARY "tiff.dll"
#else
#define LIBRARY "libtiff.so.6"
#endif

#define FUNCTIONS(X)                                                                               \
    X(TIFFClientOpenExt)                                                                           \
    X(TIFFClose)                                                                                   \
    X(TIFFComputeStrip)                                                                            \
    X(TIFFComputeTile)                                                                             \
    X(TIFFGetField)                                                                                \
    X(TIFFGetFieldDefaulted)                                                                       \
    X(TIFFIsTiled)                                                                                 \
    X(TIFFOpenOptionsAlloc)                                                                        \
    X(TIFFOpenOptionsFree)                                                                         \
    X(TIFFOpenOptionsSetErrorHandlerExtR)                                                          \
    X(TIFFOpenOptionsSetWarningHandlerExtR)                                                        \
    X(TIFFReadEncodedStrip)                                                                        \
    X(TIFFReadEncodedTile)                                                                         \
    X(TIFFReadRGBAImageOriented)

typedef struct libtiff {
    FUNCTIONS(TS_FUNCTION_MEMBER)
} libtiff;

static bool load(libtiff *api) {
    bool found = true;
    FUNCTIONS(TS_FIND_FUNCTION)
    return found;
}

typedef struct decoder {
    libtiff api;
    ts_picture_file *file;
    trispawn_picture *picture;
    TIFF *tiff;
    uint64_t at, consumed;  /* the place in the file, and the bytes read in all */
    bool ran_out, made_up;  /* the file is cut off; a codec has filled in for damage */
    trispawn_status status; /* of the progress */
    char cause[256];        /* libtiff's latest complaint */
} decoder;

/* A block is a tile or a strip, of one sample if the file is planar. */
typedef struct layout {
    uint16_t samples, colors; /* of a pixel; the first 1, 3 or 4 are its colour */
    bool alpha, planar, tiled;
    uint32_t block_width, block_height;
} layout;

static tmsize_t read_bytes(thandle_t user, void *to, tmsize_t wanted) {
    decoder *in = user;
    size_t start = TS_MIN(in->at, in->file->bytes);
    size_t bytes = TS_MIN((size_t)wanted, in->file->bytes - start);
    if (in->status == TRISPAWN_OK)
        in->status = ts_decoding_progress(in->file, in->picture,
                                          (double)in->consumed / (double)in->file->bytes);
    if (in->status != TRISPAWN_OK)
        return 0; /* libtiff 4.5 would take -1 for a count, and write before its buffer */
    memcpy(to, in->file->data + start, bytes);
    in->at += bytes;
    in->consumed += bytes;
    in->ran_out |= bytes < (size_t)wanted;
    return (tmsize_t)bytes;
}

static toff_t size_of(thandle_t user) {
    return ((decoder *)user)->file->bytes;
}

static toff_t seek(thandle_t user, toff_t offset, int whence) {
    decoder *in = user;
    return in->at = offset + (whence == SEEK_CUR ? in->at : whence == SEEK_END ? size_of(in) : 0);
}

static int close_nothing(thandle_t user) {
    (void)user;
    return 0;
}

/* Returning 1 keeps the message from the process's own handlers, which print it. */
__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments) {
    (void)tiff;
    (void)module;
    decoder *in = user;
    (void)vsnprintf(in->cause, sizeof in->cause, format, arguments);
    return 1;
}

/* Most warnings are of odd tags, but with these a codec goes on past damage. */
__attribute__((format(printf, 4, 0))) static int
on_warning(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments) {
    if (!module || (strcmp(module, "JPEGLib") != 0 && strncmp(module, "Fax", 3) != 0))
        return 1;
    ((decoder *)user)->made_up = true;
    return on_error(tiff, user, module, format, arguments);
}

static trispawn_status judge(const decoder *in, bool succeeded) {
    TS_TRY(in->status);
    if (in->ran_out)
        return ts_bad_picture(in->file, TS_CUT_OFF);
    if (succeeded && !in->made_up)
        return TRISPAWN_OK;
    return ts_bad_picture_because(in->file, "is damaged, or a rare kind of TIFF", in->cause);
}

static uint16_t short_field(const decoder *in, uint32_t tag) {
    uint16_t value = 0;
    (void)in->api.TIFFGetFieldDefaulted(in->tiff, tag, &value);
    return value;
}

static uint32_t long_field(const decoder *in, uint32_t tag) {
    uint32_t value = 0;
    (void)in->api.TIFFGetFieldDefaulted(in->tiff, tag, &value);
    return value;
}

/* 0 if the layout is left to the RGBA interface. */
static uint16_t colors_as_stored(const decoder *in) {
    uint16_t bits = short_field(in, TIFFTAG_BITSPERSAMPLE);
    uint16_t model = short_field(in, TIFFTAG_PHOTOMETRIC);
    if (bits != 8 && bits != 16)
        return 0;
    if (model == PHOTOMETRIC_SEPARATED)
        return short_field(in, TIFFTAG_INKSET) == INKSET_CMYK ? 4 : 0;
    return model == PHOTOMETRIC_RGB ? 3 : model == PHOTOMETRIC_MINISBLACK;
}

static trispawn_status read_layout(const decoder *in, layout *stored) {
    enum { MAX_SAMPLES = 16, USUAL_TILE_PIXELS = 4096 * 4096 };
    ts_picture_file *file = in->file;
    uint16_t extras = 0, *kinds = NULL;
    (void)in->api.TIFFGetFieldDefaulted(in->tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    bool tiled = in->api.TIFFIsTiled(in->tiff);
    *stored = (layout){
        .samples = short_field(in, TIFFTAG_SAMPLESPERPIXEL),
        .colors = colors_as_stored(in),
        .alpha = extras > 0 && kinds[0] != EXTRASAMPLE_UNSPECIFIED,
        .planar = short_field(in, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
        .tiled = tiled,
        .block_width = tiled ? long_field(in, TIFFTAG_TILEWIDTH) : in->picture->width,
        .block_height = tiled ? long_field(in, TIFFTAG_TILELENGTH)
                              : TS_MIN(long_field(in, TIFFTAG_ROWSPERSTRIP), in->picture->height),
    };
    file->wide = stored->colors > 0 && short_field(in, TIFFTAG_BITSPERSAMPLE) == 16;
    file->cmyk = stored->colors == 4;
    file->premultiplied = stored->alpha && (!stored->colors || kinds[0] == EXTRASAMPLE_ASSOCALPHA);
    uint64_t block_pixels = (uint64_t)stored->block_width * stored->block_height;
    if (block_pixels == 0 || block_pixels > ts_pixel_count(in->picture) * 2 + USUAL_TILE_PIXELS)
        return ts_damaged_picture(file, "its tiles do not suit its size");
    if (stored->samples < stored->colors + stored->alpha || stored->samples > MAX_SAMPLES)
        return ts_fail(file->context, TRISPAWN_ERROR_FILE,
                       "%s has %u samples a pixel, which do not suit its colours", file->path,
                       stored->samples);
    if (file->cmyk && stored->alpha)
        return ts_bad_picture(file, "is a CMYK TIFF with transparency; save it as RGB");
    return TRISPAWN_OK;
}

/* Copies every `step`th sample into one channel of `count` pixels. */
TS_INLINE void copy_channel(const uint8_t *from, size_t step, bool wide, uint32_t invert,
                            size_t count, uint8_t *to) {
    for (size_t x = 0; x < count; x++)
        ts_set_sample(to, wide, x * 4, ts_sample(from, wide, x * step) ^ invert);
}

/* A row of a block, of which a planar file has only the sample `plane`. */
static void place_row(const ts_picture_file *file, const layout *stored, const uint8_t *from,
                      size_t plane, size_t count, uint8_t *to) {
    size_t bytes = file->wide ? 2 : 1, step = stored->planar ? 1 : stored->samples;
    uint32_t full = ts_full_sample(file->wide), invert = file->cmyk ? full : 0;
    for (size_t c = 0; c < 4; c++, to += bytes) {
        size_t sample = stored->colors == 1 ? c == 3 : c;
        const uint8_t *first = stored->planar ? from : from + sample * bytes;
        if (sample == stored->colors && !stored->alpha)
            for (size_t x = 0; x < count; x++)
                ts_set_sample(to, file->wide, x * 4, full);
        else if (!stored->planar || sample == plane)
            copy_channel(first, step, file->wide, invert, count, to);
    }
}

static size_t block_pitch(const ts_picture_file *file, const layout *stored) {
    return (size_t)stored->block_width * (stored->planar ? 1 : stored->samples) << file->wide;
}

static trispawn_status read_block(const decoder *in, const layout *stored, uint32_t left,
                                  uint32_t top, uint16_t plane, uint8_t *block) {
    const libtiff *api = &in->api;
    const trispawn_picture *picture = in->picture;
    size_t columns = TS_MIN(stored->block_width, picture->width - left);
    size_t rows = TS_MIN(stored->block_height, picture->height - top);
    size_t pitch = block_pitch(in->file, stored);
    tmsize_t room = (tmsize_t)(pitch * stored->block_height);
    uint32_t index = stored->tiled ? api->TIFFComputeTile(in->tiff, left, top, 0, plane)
                                   : api->TIFFComputeStrip(in->tiff, top, plane);
    tmsize_t bytes = stored->tiled ? api->TIFFReadEncodedTile(in->tiff, index, block, room)
                                   : api->TIFFReadEncodedStrip(in->tiff, index, block, room);
    TS_TRY(judge(in, bytes >= (tmsize_t)(pitch * rows)));
    for (size_t y = 0; y < rows; y++) {
        size_t first = (top + y) * picture->width + left;
        place_row(in->file, stored, block + y * pitch, plane, columns,
                  picture->pixels + first * ts_bytes_per_pixel(in->file));
    }
    return TRISPAWN_OK;
}

static trispawn_status read_blocks(const decoder *in, const layout *stored, uint8_t *block) {
    uint16_t planes = stored->planar ? stored->colors + stored->alpha : 1;
    for (uint16_t plane = 0; plane < planes; plane++)
        for (uint32_t top = 0; top < in->picture->height; top += stored->block_height)
            for (uint32_t left = 0; left < in->picture->width; left += stored->block_width)
                TS_TRY(read_block(in, stored, left, top, plane, block));
    return TRISPAWN_OK;
}

static trispawn_status read_as_stored(const decoder *in, const layout *stored) {
    uint8_t *block = calloc(stored->block_height, block_pitch(in->file, stored));
    trispawn_status status = block ? read_blocks(in, stored, block) : ts_no_memory_for(in->file);
    free(block);
    return status;
}

static trispawn_status decode(const decoder *in) {
    ts_picture_file *file = in->file;
    trispawn_picture *picture = in->picture;
    uint32_t width = long_field(in, TIFFTAG_IMAGEWIDTH), icc_bytes;
    uint32_t height = long_field(in, TIFFTAG_IMAGELENGTH);
    uint16_t numbers = short_field(in, TIFFTAG_SAMPLEFORMAT);
    const void *icc;
    layout stored;
    if (long_field(in, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE)
        return ts_bad_picture(file, "starts with a thumbnail, as raw files do; export a picture");
    if (numbers != SAMPLEFORMAT_UINT && numbers != SAMPLEFORMAT_VOID)
        return ts_bad_picture(file, "is a TIFF of floats or signed numbers; save it in 16 bits");
    TS_TRY(ts_set_size(file, width, height, picture));
    TS_TRY(read_layout(in, &stored));
    TS_TRY(ts_alloc_pixels(file, width, height, picture));
    if (in->api.TIFFGetField(in->tiff, TIFFTAG_ICCPROFILE, &icc_bytes, &icc))
        TS_TRY(ts_keep_profile(file, icc, icc_bytes));
    file->orientation = short_field(in, TIFFTAG_ORIENTATION);
    if (stored.colors > 0)
        return read_as_stored(in, &stored);
    /* Asked for the file's own orientation, it turns nothing. It cannot make quarter turns. */
    return judge(in, in->api.TIFFReadRGBAImageOriented(in->tiff, width, height,
                                                       (uint32_t *)picture->pixels,
                                                       (int)file->orientation, true));
}

trispawn_status ts_decode_tiff(ts_picture_file *file, trispawn_picture *picture) {
    decoder in = {.file = file, .picture = picture, .cause = "its pixels do not decode"};
    if (!load(&in.api))
        return ts_lacks_library(file, "TIFF", LIBRARY);
    TIFFOpenOptions *options = in.api.TIFFOpenOptionsAlloc();
    if (!options)
        return ts_no_memory_for(file);
    in.api.TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, &in);
    in.api.TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, &in);
    /* It insists on a function that writes, which mode "r" never calls. */
    in.tiff = in.api.TIFFClientOpenExt("TIFF", "rm", &in, read_bytes, read_bytes, seek,
                                       close_nothing, size_of, NULL, NULL, options);
    in.api.TIFFOpenOptionsFree(options);
    if (!in.tiff)
        return judge(&in, false);
    trispawn_status status = decode(&in);
    in.api.TIFFClose(in.tiff);
    return status;
}
