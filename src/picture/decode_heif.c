/* The primary image of a HEIC or AVIF file, through libheif. That turns and crops it as the
 * container says, and the standard has any Exif orientation ignored. */
#include <libheif/heif.h>

#include "picture/on_demand.h"

#ifdef _WIN32
#define LIBRARY "heif.dll"
#else
#define LIBRARY "libheif.so.1"
#endif

#define FUNCTIONS(X)                                                                               \
    X(heif_context_alloc)                                                                          \
    X(heif_context_free)                                                                           \
    X(heif_context_get_primary_image_handle)                                                       \
    X(heif_context_read_from_memory_without_copy)                                                  \
    X(heif_decode_image)                                                                           \
    X(heif_image_get_bits_per_pixel_range)                                                         \
    X(heif_image_get_height)                                                                       \
    X(heif_image_get_nclx_color_profile)                                                           \
    X(heif_image_get_plane_readonly)                                                               \
    X(heif_image_get_width)                                                                        \
    X(heif_image_handle_get_height)                                                                \
    X(heif_image_handle_get_luma_bits_per_pixel)                                                   \
    X(heif_image_handle_get_nclx_color_profile)                                                    \
    X(heif_image_handle_get_raw_color_profile)                                                     \
    X(heif_image_handle_get_raw_color_profile_size)                                                \
    X(heif_image_handle_get_width)                                                                 \
    X(heif_image_handle_has_alpha_channel)                                                         \
    X(heif_image_handle_is_premultiplied_alpha)                                                    \
    X(heif_image_handle_release)                                                                   \
    X(heif_image_release)                                                                          \
    X(heif_nclx_color_profile_free)

typedef struct libheif {
    FUNCTIONS(TS_FUNCTION_MEMBER)
} libheif;

static bool load(libheif *api) {
    bool found = true;
    FUNCTIONS(TS_FIND_FUNCTION)
    return found;
}

typedef struct decoder {
    libheif api;
    ts_picture_file *file;
    struct heif_context *container;
    struct heif_image_handle *handle;
    struct heif_image *image;
    size_t channels; /* of the image: 4 with alpha, else 3 */
} decoder;

static trispawn_status judge(const ts_picture_file *file, struct heif_error error) {
    if (error.code == heif_error_Ok)
        return TRISPAWN_OK;
    if (error.subcode == heif_suberror_Security_limit_exceeded)
        return ts_invalid(file->context, "%s is past the limit of libheif: %s", file->path,
                          error.message);
    if (error.code == heif_error_Memory_allocation_error)
        return ts_no_memory_for(file);
    if (error.code == heif_error_Invalid_input || error.code == heif_error_Decoder_plugin_error)
        return ts_bad_picture_because(file, "is damaged or cut off", error.message);
    return ts_bad_picture_because(file, "cannot be read by this system's libheif", error.message);
}

/* A profile comes before the container's code points, and those before the bitstream's. */
static trispawn_status read_color_space(const decoder *in) {
    const libheif *api = &in->api;
    ts_color_space *colors = &in->file->colors;
    colors->icc_bytes = api->heif_image_handle_get_raw_color_profile_size(in->handle);
    if (colors->icc_bytes > 0) {
        colors->icc = malloc(colors->icc_bytes);
        if (!colors->icc)
            return ts_no_memory_for(in->file);
        return judge(in->file,
                     api->heif_image_handle_get_raw_color_profile(in->handle, colors->icc));
    }
    struct heif_color_profile_nclx *nclx = NULL;
    if (api->heif_image_handle_get_nclx_color_profile(in->handle, &nclx).code == heif_error_Ok ||
        api->heif_image_get_nclx_color_profile(in->image, &nclx).code == heif_error_Ok) {
        ts_set_cicp(colors, nclx->color_primaries, nclx->transfer_characteristics);
        api->heif_nclx_color_profile_free(nclx);
    }
    return TRISPAWN_OK;
}

/* Samples of 9 to 16 bits are scaled to 16, by repeating their high bits. */
TS_INLINE void copy_row(const uint8_t *from, size_t channels, bool wide, int bits, size_t width,
                        uint8_t *to) {
    for (size_t x = 0; x < width; x++) {
        ts_set_sample(to, wide, x * 4 + 3, ts_full_sample(wide));
        for (size_t c = 0; c < channels; c++) {
            uint32_t sample = ts_sample(from, wide, x * channels + c);
            ts_set_sample(to, wide, x * 4 + c,
                          wide ? sample << (16 - bits) | sample >> (2 * bits - 16) : sample);
        }
    }
}

static trispawn_status copy_pixels(const decoder *in, trispawn_picture *picture) {
    const libheif *api = &in->api;
    const enum heif_channel all = heif_channel_interleaved;
    int pitch = 0, bits = api->heif_image_get_bits_per_pixel_range(in->image, all);
    const uint8_t *from = api->heif_image_get_plane_readonly(in->image, all, &pitch);
    if (!from || (in->file->wide && (bits <= 8 || bits > 16)))
        return ts_damaged_picture(in->file, "its pixels are not as its header says");
    TS_TRY(ts_alloc_pixels(in->file, api->heif_image_get_width(in->image, all),
                           api->heif_image_get_height(in->image, all), picture));
    for (size_t y = 0; y < picture->height; y++, from += pitch) {
        uint8_t *to = picture->pixels + y * picture->width * ts_bytes_per_pixel(in->file);
        TS_TRY(ts_decoding_progress(in->file, picture, (double)y / picture->height));
        if (in->file->wide)
            copy_row(from, in->channels, true, bits, picture->width, to);
        else
            copy_row(from, in->channels, false, bits, picture->width, to);
    }
    return TRISPAWN_OK;
}

static trispawn_status decode(decoder *in, trispawn_picture *picture) {
    static const enum heif_chroma LAYOUTS[2][2] = {
        {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
        {heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE}};
    const libheif *api = &in->api;
    ts_picture_file *file = in->file;
    TS_TRY(judge(file, api->heif_context_read_from_memory_without_copy(in->container, file->data,
                                                                       file->bytes, NULL)));
    TS_TRY(judge(file, api->heif_context_get_primary_image_handle(in->container, &in->handle)));
    TS_TRY(ts_set_size(file, api->heif_image_handle_get_width(in->handle),
                       api->heif_image_handle_get_height(in->handle), picture));
    bool alpha = api->heif_image_handle_has_alpha_channel(in->handle);
    in->channels = 3 + alpha;
    file->wide = api->heif_image_handle_get_luma_bits_per_pixel(in->handle) > 8;
    file->premultiplied = api->heif_image_handle_is_premultiplied_alpha(in->handle);
    TS_TRY(judge(file, api->heif_decode_image(in->handle, &in->image, heif_colorspace_RGB,
                                              LAYOUTS[file->wide][alpha], NULL)));
    TS_TRY(read_color_space(in));
    return copy_pixels(in, picture);
}

trispawn_status ts_decode_heif(ts_picture_file *file, trispawn_picture *picture) {
    decoder in = {.file = file};
    if (!load(&in.api))
        return ts_lacks_library(file, "HEIC or AVIF", LIBRARY);
    in.container = in.api.heif_context_alloc();
    if (!in.container)
        return ts_no_memory_for(file);
    trispawn_status status = decode(&in, picture);
    in.api.heif_image_release(in.image);
    in.api.heif_image_handle_release(in.handle);
    in.api.heif_context_free(in.container);
    return status;
}
