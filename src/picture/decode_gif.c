/* The first frame of a GIF, through giflib. */
#include <gif_lib.h>

#include "picture/decode.h"

typedef struct source {
    ts_picture_file *file;
    size_t at;
    bool ran_out;
} source;

static int read_bytes(GifFileType *gif, GifByteType *to, int wanted) {
    source *in = gif->UserData;
    size_t bytes = TS_MIN((size_t)wanted, in->file->bytes - in->at);
    memcpy(to, in->file->data + in->at, bytes);
    in->at += bytes;
    in->ran_out |= bytes < (size_t)wanted;
    return (int)bytes;
}

static trispawn_status failure(const source *in, int error) {
    const char *cause = GifErrorString(error);
    if (in->ran_out)
        return ts_bad_picture(in->file, TS_CUT_OFF);
    if (error == D_GIF_ERR_NOT_ENOUGH_MEM)
        return ts_no_memory_for(in->file);
    return ts_damaged_picture(in->file, cause ? cause : "a block does not decode");
}

static bool read_extension(GifFileType *gif, GraphicsControlBlock *control) {
    int code;
    GifByteType *block; /* its length, then its bytes */
    bool read = DGifGetExtension(gif, &code, &block);
    if (read && block && code == GRAPHICS_EXT_FUNC_CODE)
        (void)DGifExtensionToGCB(block[0], block + 1, control);
    while (read && block)
        read = DGifGetExtensionNext(gif, &block);
    return read;
}

/* Reads as far as the first frame's pixels. */
static trispawn_status find_frame(const source *in, GifFileType *gif,
                                  GraphicsControlBlock *control) {
    GifRecordType type;
    do {
        if (!DGifGetRecordType(gif, &type) ||
            (type == EXTENSION_RECORD_TYPE && !read_extension(gif, control)))
            return failure(in, gif->Error);
        if (type == TERMINATE_RECORD_TYPE)
            return ts_damaged_picture(in->file, "it has no pixels");
    } while (type != IMAGE_DESC_RECORD_TYPE);
    return DGifGetImageDesc(gif) ? TRISPAWN_OK : failure(in, gif->Error);
}

/* Where the row that is stored nth lies. Interlacing stores every 8th, then those between. */
static size_t place_of_row(const GifImageDesc *frame, size_t nth) {
    static const size_t FIRST[] = {0, 4, 2, 1}, STEP[] = {8, 8, 4, 2};
    for (size_t pass = 0; frame->Interlace && pass < TS_COUNT_OF(FIRST); pass++) {
        size_t rows = ((size_t)frame->Height + STEP[pass] - 1 - FIRST[pass]) / STEP[pass];
        if (nth < rows)
            return FIRST[pass] + nth * STEP[pass];
        nth -= rows;
    }
    return nth;
}

/* From the right, so that no index is overwritten before it is read. */
static void expand_row(uint8_t *row, size_t width, const ColorMapObject *palette, int transparent) {
    for (size_t x = width; x-- > 0;) {
        int index = row[x];
        GifColorType color =
            index < palette->ColorCount ? palette->Colors[index] : (GifColorType){0};
        uint8_t pixel[] = {color.Red, color.Green, color.Blue, index == transparent ? 0 : 255};
        memcpy(row + x * 4, pixel, sizeof pixel);
    }
}

static trispawn_status decode(const source *in, GifFileType *gif, trispawn_picture *picture) {
    GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
    TS_TRY(find_frame(in, gif, &control));
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *palette = frame->ColorMap ? frame->ColorMap : gif->SColorMap;
    if (!palette)
        return ts_damaged_picture(in->file, "it has no palette");
    if (frame->Width == 0 || frame->Height == 0)
        return ts_damaged_picture(in->file, "it has no pixels");
    /* As in browsers, a first frame that overhangs the screen enlarges it. */
    TS_TRY(ts_alloc_pixels(in->file, TS_MAX(gif->SWidth, frame->Left + frame->Width),
                           TS_MAX(gif->SHeight, frame->Top + frame->Height), picture));
    for (int nth = 0; nth < frame->Height; nth++) {
        size_t y = frame->Top + place_of_row(frame, nth);
        uint8_t *row = picture->pixels + (y * picture->width + frame->Left) * 4;
        TS_TRY(ts_decoding_progress(in->file, picture, (double)nth / frame->Height));
        if (!DGifGetLine(gif, row, frame->Width))
            return failure(in, gif->Error);
        expand_row(row, frame->Width, palette, control.TransparentColor);
    }
    return TRISPAWN_OK;
}

trispawn_status ts_decode_gif(ts_picture_file *file, trispawn_picture *picture) {
    source in = {.file = file};
    int error = 0;
    GifFileType *gif = DGifOpen(&in, read_bytes, &error);
    if (!gif)
        return failure(&in, error);
    trispawn_status status = decode(&in, gif, picture);
    (void)DGifCloseFile(gif, &error);
    return status;
}
