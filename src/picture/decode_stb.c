/* BMP and TGA, through a private copy of stb_image, and what that lacks: it fills in for whatever
 * is missing from a file, and knows only the plainest headers. */
#include <errno.h>

#include "picture/decode.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(holds) ((void)0) /* damaged files can trip them */
/* Zeroed, so that what a damaged file leaves unwritten is not the process's old memory. */
#define STBI_MALLOC(bytes) calloc(1, bytes)
#define STBI_REALLOC realloc
#define STBI_FREE free
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

static const char UNREADABLE[] = "is damaged, cut off, or of a rare kind that cannot be read";

/* The places of a BMP's fields, and the sizes of its kinds of header. */
enum { BMP_OFFSET = 10, BMP_HEADER = 14, BMP_WIDTH = 18, BMP_CODING = 30, BMP_MASKS = 54 };
enum { BMP_OS2 = 12, BMP_V1 = 40, BMP_V3 = 56, BMP_V4 = 108, BMP_PALETTE = BMP_HEADER + BMP_V4 };
enum { BMP_V5 = 124, BMP_COLOR_SPACE = 70, BMP_PROFILE = 126, BMP_PROFILE_BYTES = 130 };
enum { BMP_EMBEDDED = 0x4D424544, BMP_BITFIELDS = 3, BMP_COLORS = 256 };

typedef struct source {
    ts_picture_file *file;
    trispawn_picture *picture;
    uint8_t head[BMP_PALETTE + BMP_COLORS * 4]; /* stands in for the file up to `body` */
    size_t head_bytes, body, at;
    const char *read_ahead; /* stb's own buffer, which it may ask to fill past the end */
    bool overrun;           /* stb needed bytes that are not there */
    trispawn_status status;
} source;

/* A little-endian number; what lies past the end is 0. */
static uint32_t number_at(const ts_picture_file *file, size_t at, size_t bytes) {
    uint32_t number = 0;
    while (bytes-- > 0)
        number = number << 8 | (at + bytes < file->bytes ? file->data[at + bytes] : 0);
    return number;
}

static size_t bytes_left(const source *in) {
    return in->status == TRISPAWN_OK ? in->head_bytes + in->file->bytes - in->body - in->at : 0;
}

static int read_bytes(void *user, char *to, int wanted) {
    source *in = user;
    size_t bytes = TS_MIN((size_t)wanted, bytes_left(in)), own = 0;
    if (!in->read_ahead)
        in->read_ahead = to;
    in->overrun |= bytes < (size_t)wanted && (bytes == 0 || to != in->read_ahead);
    for (; own < bytes && in->at < in->head_bytes; own++)
        to[own] = (char)in->head[in->at++];
    if (own == bytes)
        return (int)bytes;
    memcpy(to + own, in->file->data + in->body + (in->at - in->head_bytes), bytes - own);
    in->at += bytes - own;
    double share = (double)in->at / (double)(in->at + bytes_left(in));
    in->status = ts_decoding_progress(in->file, in->picture, share);
    return (int)bytes;
}

static void skip_bytes(void *user, int bytes) {
    source *in = user;
    in->overrun |= (size_t)bytes > bytes_left(in);
    in->at += TS_MIN((size_t)bytes, bytes_left(in));
}

static int at_end(void *user) {
    return bytes_left(user) == 0;
}

static trispawn_status decode(source *in) {
    const stbi_io_callbacks io = {read_bytes, skip_bytes, at_end};
    int width = 0, height = 0, channels;
    /* stb would first fill in the whole picture. A TGA's longest run is the densest coding. */
    enum { MAX_PIXELS_PER_BYTE = 64 };
    if (ts_pixel_count(in->picture) / MAX_PIXELS_PER_BYTE > in->file->bytes)
        return ts_bad_picture(in->file, TS_CUT_OFF);
    errno = 0;
    in->picture->pixels = stbi_load_from_callbacks(&io, in, &width, &height, &channels, 4);
    TS_TRY(in->status);
    if (!in->picture->pixels && errno == ENOMEM)
        return ts_no_memory_for(in->file);
    if (in->overrun || !in->picture->pixels)
        return ts_bad_picture(in->file, in->overrun ? TS_CUT_OFF : UNREADABLE);
    return ts_set_size(in->file, width, height, in->picture);
}

static void put_field(source *in, size_t at, size_t value) {
    for (size_t i = 0; i < 4; i++)
        in->head[at + i] = (uint8_t)(value >> 8 * i);
}

static trispawn_status keep_bmp_profile(ts_picture_file *file) {
    uint64_t start = BMP_HEADER + (uint64_t)number_at(file, BMP_PROFILE, 4);
    uint32_t bytes = number_at(file, BMP_PROFILE_BYTES, 4);
    if (start + bytes > file->bytes)
        return ts_bad_picture(file, TS_CUT_OFF);
    return ts_keep_profile(file, file->data + start, bytes);
}

/* stb gets a header of version 4, then a full palette if one is needed, then the rows. */
trispawn_status ts_decode_bmp(ts_picture_file *file, trispawn_picture *picture) {
    source *in = &(source){.file = file, .picture = picture};
    size_t header = number_at(file, BMP_HEADER, 4), side = header == BMP_OS2 ? 2 : 4;
    size_t palette = BMP_HEADER + header, entry = header == BMP_OS2 ? 3 : 4;
    uint32_t width = number_at(file, BMP_WIDTH, side),
             height = number_at(file, BMP_WIDTH + side, side);
    uint32_t depth = number_at(file, BMP_WIDTH + 2 * side + 2, 2);
    uint32_t coding = header == BMP_OS2 ? 0 : number_at(file, BMP_CODING, 4);
    in->body = number_at(file, BMP_OFFSET, 4);
    if ((header < BMP_V1 && header != BMP_OS2) || in->body < palette + (depth < 16 ? entry : 0) ||
        in->body > file->bytes)
        return ts_bad_picture(file, UNREADABLE);
    if (coding != 0 && coding != BMP_BITFIELDS)
        return ts_bad_picture(file, "is a compressed BMP; save it without run-length coding");
    TS_TRY(ts_set_size(file, (int32_t)width, llabs((int32_t)height), picture));
    in->head_bytes = depth < 16 ? sizeof in->head : BMP_PALETTE;
    memcpy(in->head, file->data, BMP_OFFSET);
    const size_t fields[] = {in->head_bytes, BMP_V4, width, height, 1 | depth << 16, coding};
    for (size_t i = 0; i < TS_COUNT_OF(fields); i++)
        put_field(in, BMP_OFFSET + 4 * i, fields[i]);
    bool has_alpha_mask = header >= (coding == BMP_BITFIELDS ? BMP_V3 : BMP_V4);
    for (size_t at = BMP_MASKS; at < BMP_MASKS + (has_alpha_mask ? 16 : 12); at += 4)
        put_field(in, at, number_at(file, at, 4));
    for (size_t i = 0; i < TS_MIN((in->body - palette) / entry, BMP_COLORS); i++)
        put_field(in, BMP_PALETTE + 4 * i, number_at(file, palette + entry * i, 3));
    if (header >= BMP_V5 && number_at(file, BMP_COLOR_SPACE, 4) == BMP_EMBEDDED)
        TS_TRY(keep_bmp_profile(file));
    return decode(in);
}

trispawn_status ts_decode_tga(ts_picture_file *file, trispawn_picture *picture) {
    enum { HAS_PALETTE = 1, FIRST_COLOR = 3, DESCRIPTOR = 17, ALPHA_BITS = 15, RIGHT_TO_LEFT = 16 };
    int width, height, channels;
    errno = 0;
    if (number_at(file, HAS_PALETTE, 1) > 1 ||
        !stbi_info_from_memory(file->data, (int)file->bytes, &width, &height, &channels))
        return errno == ENOMEM ? ts_no_memory_for(file) : ts_bad_picture(file, TS_NO_PICTURE);
    TS_TRY(ts_set_size(file, width, height, picture));
    if (file->data[HAS_PALETTE] && number_at(file, FIRST_COLOR, 2) != 0)
        return ts_bad_picture(file, "is a TGA whose palette does not start at 0; save it as a PNG");
    TS_TRY(decode(&(source){.file = file, .picture = picture}));
    file->orientation = file->data[DESCRIPTOR] & RIGHT_TO_LEFT ? 2 : 1;
    /* Some writers declare no alpha and still store it, so only bytes all 0 are padding. */
    uint8_t *pixels = picture->pixels, alpha = file->data[DESCRIPTOR] & ALPHA_BITS;
    for (size_t i = 3; !alpha && i < ts_pixel_count(picture) * 4; i += 4)
        alpha = pixels[i];
    for (size_t i = 3; !alpha && i < ts_pixel_count(picture) * 4; i += 4)
        pixels[i] = 255;
    return TRISPAWN_OK;
}
