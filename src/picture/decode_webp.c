/* WebP, through libwebp. An animation gives its first frame. */
#include <webp/decode.h>
#include <webp/demux.h>

#include "picture/decode.h"

enum { STEPS = 256 };

static trispawn_status judge(const ts_picture_file *file, VP8StatusCode code) {
    if (code == VP8_STATUS_OUT_OF_MEMORY)
        return ts_no_memory_for(file);
    if (code == VP8_STATUS_SUSPENDED || code == VP8_STATUS_NOT_ENOUGH_DATA)
        return ts_damaged_picture(file, "its pixels end early");
    return code == VP8_STATUS_OK ? TRISPAWN_OK
                                 : ts_damaged_picture(file, "its pixels do not decode");
}

/* The data is given by steps, so that a long decoding can be cancelled. */
static trispawn_status feed(ts_picture_file *file, WebPIDecoder *decoder, WebPData data,
                            const trispawn_picture *picture) {
    VP8StatusCode code = VP8_STATUS_SUSPENDED;
    for (uint64_t step = 1; step <= STEPS && code == VP8_STATUS_SUSPENDED; step++) {
        TS_TRY(ts_decoding_progress(file, picture, (double)step / STEPS));
        code = WebPIUpdate(decoder, data.bytes, data.size * step / STEPS);
    }
    return judge(file, code);
}

/* The demuxer has checked that the frame lies within the canvas. */
static trispawn_status decode_frame(ts_picture_file *file, const WebPIterator *frame,
                                    trispawn_picture *picture) {
    size_t pitch = (size_t)picture->width * 4;
    size_t start = (size_t)frame->y_offset * pitch + (size_t)frame->x_offset * 4;
    WebPIDecoder *decoder = WebPINewRGB(MODE_RGBA, picture->pixels + start,
                                        pitch * picture->height - start, (int)pitch);
    if (!decoder)
        return ts_no_memory_for(file);
    trispawn_status status = feed(file, decoder, frame->fragment, picture);
    WebPIDelete(decoder);
    return status;
}

/* Empty if there is no such chunk. */
static WebPData chunk_of(const WebPDemuxer *chunks, const char *type) {
    WebPChunkIterator found;
    WebPData data = WebPDemuxGetChunk(chunks, type, 1, &found) ? found.chunk : (WebPData){0};
    WebPDemuxReleaseChunkIterator(&found);
    return data;
}

static trispawn_status decode(ts_picture_file *file, const WebPDemuxer *chunks,
                              trispawn_picture *picture) {
    WebPData exif = chunk_of(chunks, "EXIF"), icc = chunk_of(chunks, "ICCP");
    if (exif.size > 0)
        ts_read_exif(file, exif.bytes, exif.size);
    TS_TRY(ts_keep_profile(file, icc.bytes, icc.size));
    TS_TRY(ts_alloc_pixels(file, WebPDemuxGetI(chunks, WEBP_FF_CANVAS_WIDTH),
                           WebPDemuxGetI(chunks, WEBP_FF_CANVAS_HEIGHT), picture));
    WebPIterator frame;
    trispawn_status status = WebPDemuxGetFrame(chunks, 1, &frame)
                                 ? decode_frame(file, &frame, picture)
                                 : ts_damaged_picture(file, "it has no pixels");
    WebPDemuxReleaseIterator(&frame);
    return status;
}

static bool is_cut_off(const ts_picture_file *file) {
    enum { RIFF_LENGTH = 4, RIFF_BODY = 8 };
    uint32_t length;
    memcpy(&length, file->data + RIFF_LENGTH, sizeof length);
    return length > file->bytes - RIFF_BODY;
}

trispawn_status ts_decode_webp(ts_picture_file *file, trispawn_picture *picture) {
    /* The demuxer gives no cause. */
    if (is_cut_off(file))
        return ts_bad_picture(file, TS_CUT_OFF);
    WebPDemuxer *chunks = WebPDemux(&(WebPData){file->data, file->bytes});
    if (!chunks)
        return ts_damaged_picture(file, "its chunks do not make a picture");
    trispawn_status status = decode(file, chunks, picture);
    WebPDemuxDelete(chunks);
    return status;
}
