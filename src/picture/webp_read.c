/* WebP, through libwebp. */
#include <stdlib.h>
#include <webp/decode.h>

#include "picture/decode.h"

enum { RIFF_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, STEPS = 256 };

static trispawn_status judge(const ts_picture_file *file, VP8StatusCode code) {
    if (code == VP8_STATUS_OUT_OF_MEMORY)
        return ts_no_memory_for(file);
    if (code == VP8_STATUS_SUSPENDED || code == VP8_STATUS_NOT_ENOUGH_DATA)
        return ts_bad_picture(file, "is cut off");
    return code == VP8_STATUS_OK ? TRISPAWN_OK : ts_bad_picture(file, "is damaged");
}

/* The file is given by steps, so that a long decoding can be cancelled. */
static trispawn_status feed(ts_picture_file *file, WebPIDecoder *decoder,
                            const trispawn_picture *picture) {
    VP8StatusCode code = VP8_STATUS_SUSPENDED;
    for (size_t step = 1; step <= STEPS && code == VP8_STATUS_SUSPENDED; step++) {
        TS_TRY(ts_decoding_progress(file, picture, (double)step / STEPS));
        code = WebPIUpdate(decoder, file->data, file->bytes * step / STEPS);
    }
    return judge(file, code);
}

trispawn_status ts_read_webp(ts_picture_file *file, trispawn_picture *picture) {
    WebPBitstreamFeatures about;
    TS_TRY(judge(file, WebPGetFeatures(file->data, file->bytes, &about)));
    if (about.has_animation)
        return ts_bad_picture(file, "is an animated WebP; save one frame of it");
    if (ts_number_at(file, 4, 4) > file->bytes - CHUNK_HEADER_BYTES)
        return ts_bad_picture(file, "is cut off");
    TS_TRY(ts_set_size(file, about.width, about.height, picture));
    for (size_t at = RIFF_HEADER_BYTES, length; at + CHUNK_HEADER_BYTES <= file->bytes;
         at += CHUNK_HEADER_BYTES + length + length % 2) {
        length = TS_MIN(ts_number_at(file, at + 4, 4), file->bytes - at - CHUNK_HEADER_BYTES);
        if (ts_has_at(file, at, "EXIF"))
            ts_read_exif(file, file->data + at + CHUNK_HEADER_BYTES, length);
    }
    picture->later = true;
    picture->pixels = malloc(ts_pixel_bytes(picture));
    WebPIDecoder *decoder = picture->pixels ? WebPINewRGB(MODE_RGBA, picture->pixels,
                                                          ts_pixel_bytes(picture), about.width * 4)
                                            : NULL;
    if (!decoder)
        return ts_no_memory_for(file);
    trispawn_status status = feed(file, decoder, picture);
    WebPIDelete(decoder);
    return status;
}
