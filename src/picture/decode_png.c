/* PNG, through libpng. An animation gives its default image. */
#include <errno.h>
#include <png.h>

#include "picture/decode.h"

/* A profile is the only chunk that is unpacked beside the pixels. */
enum { MAX_PROFILE_BYTES = 1 << 24, CHUNK_NAME_BYTES = 5 };

typedef struct decoder {
    ts_picture_file *file;
    trispawn_picture *picture;
    png_structp png;
    png_infop info;
    size_t at;
    trispawn_status status;
} decoder;

static void stop(png_structp png, trispawn_status status) {
    ((decoder *)png_get_error_ptr(png))->status = status;
    png_longjmp(png, 1);
}

static void on_error(png_structp png, const char *cause) {
    const decoder *in = png_get_error_ptr(png);
    uint32_t width = png_get_image_width(png, in->info);
    uint32_t height = png_get_image_height(png, in->info);
    /* A size past the limit is said first. */
    trispawn_status size =
        width && height ? ts_set_size(in->file, width, height, in->picture) : TRISPAWN_OK;
    if (size != TRISPAWN_OK)
        stop(png, size);
    stop(png, errno == ENOMEM ? ts_no_memory_for(in->file) : ts_damaged_picture(in->file, cause));
}

/* A warning is of something that costs no pixel. */
static void on_warning(png_structp png, const char *cause) {
    (void)png;
    (void)cause;
}

static void read_bytes(png_structp png, uint8_t *to, size_t bytes) {
    decoder *in = png_get_io_ptr(png);
    if (bytes > in->file->bytes - in->at)
        stop(png, ts_bad_picture(in->file, TS_CUT_OFF));
    memcpy(to, in->file->data + in->at, bytes);
    in->at += bytes;
}

static void choose_chunks(const decoder *in) {
    /* Only later versions of libpng know the raw ones. */
    static const uint8_t PARSED[] = "iCCP\0sRGB\0gAMA\0cHRM", RAW[] = "cICP\0eXIf";
    png_set_keep_unknown_chunks(in->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(in->png, PNG_HANDLE_CHUNK_AS_DEFAULT, PARSED,
                                sizeof PARSED / CHUNK_NAME_BYTES);
    png_set_keep_unknown_chunks(in->png, PNG_HANDLE_CHUNK_ALWAYS, RAW,
                                sizeof RAW / CHUNK_NAME_BYTES);
    png_set_chunk_malloc_max(in->png, TS_MAX(in->file->bytes, MAX_PROFILE_BYTES));
}

/* The chunks' checksums cover every byte, so zlib's slips, which viewers pass over, are let by. */
static void choose_checks(png_structp png) {
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours have the better message */
    (void)png_set_option(png, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);
#ifdef PNG_IGNORE_ADLER32
    (void)png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
}

static trispawn_status read_rows(const decoder *in) {
    trispawn_picture *picture = in->picture;
    png_set_expand(in->png);
    png_set_gray_to_rgb(in->png);
    png_set_add_alpha(in->png, UINT16_MAX, PNG_FILLER_AFTER);
    png_set_swap(in->png);
    int passes = png_set_interlace_handling(in->png);
    png_read_update_info(in->png, in->info);
    size_t pitch = picture->width * ts_bytes_per_pixel(in->file);
    size_t rows = (size_t)passes * picture->height;
    for (size_t row = 0; row < rows; row++) {
        TS_TRY(ts_decoding_progress(in->file, picture, (double)row / (double)rows));
        png_read_row(in->png, picture->pixels + row % picture->height * pitch, NULL);
    }
    return TRISPAWN_OK;
}

/* In the order of precedence that the specification gives. */
static trispawn_status read_color_space(const decoder *in, const uint8_t *cicp) {
    ts_color_space *colors = &in->file->colors;
    char *name;
    int compression;
    uint8_t *icc;
    png_uint_32 icc_bytes;
    if (cicp) {
        ts_set_cicp(colors, cicp[0], cicp[1]);
        colors->narrow_range = !cicp[3];
    } else if (png_get_iCCP(in->png, in->info, &name, &compression, &icc, &icc_bytes)) {
        return ts_keep_profile(in->file, icc, icc_bytes);
    } else if (!png_get_valid(in->png, in->info, PNG_INFO_sRGB)) {
        ts_primaries *xy = &colors->primaries;
        double encoding;
        if (png_get_gAMA(in->png, in->info, &encoding) && encoding > 0)
            colors->gamma = 1 / encoding;
        (void)png_get_cHRM(in->png, in->info, &xy->white.x, &xy->white.y, &xy->red.x, &xy->red.y,
                           &xy->green.x, &xy->green.y, &xy->blue.x, &xy->blue.y);
    }
    return TRISPAWN_OK;
}

static trispawn_status read_metadata(const decoder *in) {
    png_unknown_chunkp chunks;
    const uint8_t *cicp = NULL;
    int count = png_get_unknown_chunks(in->png, in->info, &chunks);
    for (int i = 0; i < count; i++)
        if (strcmp((const char *)chunks[i].name, "cICP") == 0)
            cicp = chunks[i].size == 4 ? chunks[i].data : NULL;
        else if (chunks[i].size > 0)
            ts_read_exif(in->file, chunks[i].data, chunks[i].size);
    return read_color_space(in, cicp);
}

static trispawn_status decode(decoder *in) {
    if (setjmp(png_jmpbuf(in->png)))
        return in->status;
    png_set_read_fn(in->png, in, read_bytes);
    choose_chunks(in);
    choose_checks(in->png);
    png_read_info(in->png, in->info);
    in->file->wide = png_get_bit_depth(in->png, in->info) == 16;
    TS_TRY(ts_alloc_pixels(in->file, png_get_image_width(in->png, in->info),
                           png_get_image_height(in->png, in->info), in->picture));
    TS_TRY(read_rows(in));
    png_read_end(in->png, in->info);
    return read_metadata(in);
}

trispawn_status ts_decode_png(ts_picture_file *file, trispawn_picture *picture) {
    decoder in = {.file = file, .picture = picture};
    errno = 0;
    in.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &in, on_error, on_warning);
    in.info = png_create_info_struct(in.png);
    trispawn_status status = in.info ? decode(&in) : ts_no_memory_for(file);
    png_destroy_read_struct(&in.png, &in.info, NULL);
    return status;
}
