/* Animated WebP, through libwebp, which holds the coded frames until the last. */
#include <webp/encode.h>
#include <webp/mux.h>

#include "cli/video/video.h"

typedef struct webp {
    const trispawn_frame *frame;
    cli_clock clock;
    uint64_t taken, next; /* frames so far, and the next to show */
    WebPAnimEncoder *encoder;
    WebPConfig config;
} webp;

static trispawn_status failed(const webp *self) {
    return cli_fail(TRISPAWN_ERROR_MEMORY, "cannot make the WebP: %s",
                    WebPAnimEncoderGetError(self->encoder));
}

static trispawn_status add_frame(webp *self, const uint8_t *pixels) {
    const trispawn_frame *frame = self->frame;
    WebPPicture picture;
    (void)WebPPictureInit(&picture);
    picture.use_argb = 1;
    picture.width = (int)frame->width;
    picture.height = (int)frame->height;
    bool added = (frame->channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB)(
                     &picture, pixels, (int)(frame->width * frame->channels)) &&
                 WebPAnimEncoderAdd(self->encoder, &picture,
                                    (int)cli_tick_of(&self->clock, self->next), &self->config);
    WebPPictureFree(&picture);
    self->next = cli_next_shown(&self->clock, self->next);
    return added ? TRISPAWN_OK : failed(self);
}

static trispawn_status take_frames(void *user, const void *pixels, size_t bytes) {
    webp *self = user;
    for (size_t at = 0; at < bytes; at += cli_picture_bytes(self->frame))
        if (self->taken++ == self->next)
            TS_TRY(add_frame(self, (const uint8_t *)pixels + at));
    return TRISPAWN_OK;
}

static trispawn_status encode(webp *self, cli_series *series, cli_sink *sink) {
    WebPData file = {0};
    TS_TRY(cli_stream_frames(series, take_frames, self));
    if (!WebPAnimEncoderAdd(self->encoder, NULL, (int)cli_tick_of(&self->clock, series->count),
                            NULL) ||
        !WebPAnimEncoderAssemble(self->encoder, &file))
        return failed(self);
    trispawn_status status = cli_sink_write(sink, file.bytes, file.size);
    WebPDataClear(&file);
    return status;
}

trispawn_status cli_write_webp(cli_video *video) {
    cli_series *series = video->series;
    webp self = {.frame = &series->requests.frame,
                 .clock = {1000.0 / series->encode.fps, series->count, 11}};
    if (cli_tick_of(&self.clock, series->count) > INT32_MAX)
        return cli_invalid("the animation is past a WebP's limit of 2^31 ms");
    WebPAnimEncoderOptions options;
    (void)WebPAnimEncoderOptionsInit(&options);
    (void)WebPConfigInit(&self.config);
    options.anim_params = (WebPMuxAnimParams){0, (int)series->encode.plays};
    self.config.lossless = video->quality == 100;
    self.config.quality = self.config.lossless ? 25 : (float)video->quality; /* or the effort */
    self.config.use_sharp_yuv = 1;
    self.config.thread_level = 1;
    cli_sink sink;
    TS_TRY(cli_sink_open(&sink, series->call->context, series->folder, true));
    self.encoder = WebPAnimEncoderNew((int)self.frame->width, (int)self.frame->height, &options);
    trispawn_status status = self.encoder ? encode(&self, series, &sink) : cli_no_memory();
    WebPAnimEncoderDelete(self.encoder);
    return cli_sink_close(&sink, status);
}
