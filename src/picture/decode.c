/* The table of formats. mk/picture.mk sets each TS_WITH_ name to 0 or 1. */
#include "picture/decode.h"

typedef struct format {
    const char *name;
    const char *signature; /* a dot stands for any byte */
    ts_decode_fn *decode;  /* NULL if this build lacks it */
} format;

#define IF_BUILT(library, decoder) (TS_WITH_##library ? (decoder) : NULL)

static const format FORMATS[] = {
    {"PNG", "\x89PNG", IF_BUILT(png, ts_decode_png)},
    {"JPEG", "\xFF\xD8", IF_BUILT(jpeg, ts_decode_jpeg)},
    {"WebP", "RIFF....WEBP", IF_BUILT(webp, ts_decode_webp)},
    {"GIF", "GIF8", IF_BUILT(gif, ts_decode_gif)},
    {"TIFF", "II*", IF_BUILT(tiff, ts_decode_tiff)},
    {"TIFF", "MM.*", IF_BUILT(tiff, ts_decode_tiff)},
    {"TIFF", "II+", IF_BUILT(tiff, ts_decode_tiff)}, /* BigTIFF */
    {"TIFF", "MM.+", IF_BUILT(tiff, ts_decode_tiff)},
    {"HEIC", "....ftyphe", IF_BUILT(heif, ts_decode_heif)},
    {"AVIF", "....ftypavi", IF_BUILT(heif, ts_decode_heif)},
    {"HEIF", "....ftypm.f", IF_BUILT(heif, ts_decode_heif)},
    {"BMP", "BM", IF_BUILT(stb, ts_decode_bmp)},
    {NULL, "", IF_BUILT(stb, ts_decode_tga)}, /* TGA has no signature, so it is what remains */
};

static bool starts_with(const ts_picture_file *file, const char *signature) {
    for (size_t i = 0; signature[i]; i++)
        if (i == file->bytes || (signature[i] != '.' && (uint8_t)signature[i] != file->data[i]))
            return false;
    return true;
}

static trispawn_status decode(ts_picture_file *file, trispawn_picture *picture) {
    if (file->bytes == 0)
        return ts_bad_picture(file, "is empty");
    const format *found = FORMATS;
    while (!starts_with(file, found->signature))
        found++;
    if (!found->decode)
        return ts_fail(file->context, TRISPAWN_ERROR_UNAVAILABLE,
                       "cannot read %s: this build has no decoder for %s", file->path,
                       found->name ? found->name : "it");
    TS_TRY(found->decode(file, picture));
    ts_unpremultiply(file, picture);
#if TS_WITH_lcms
    TS_TRY(ts_convert_to_srgb(file, picture));
#endif
    ts_reduce_to_rgba8(file, picture);
    return ts_turn_upright(file, picture);
}

trispawn_status ts_decode_picture(ts_picture_file *file, trispawn_picture *picture) {
    trispawn_status status = decode(file, picture);
    free(file->colors.icc);
    return status;
}
