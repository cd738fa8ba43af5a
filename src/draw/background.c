/* What lies under the triangles. A context keeps the last backdrop that it made. */
#include "core/gpu.h"
#include "core/picture.h"
#include "draw/backdrop.h"
#include "draw/ground.h"
#include "draw/job.h"
#include "spawn/parts.h"

static uint64_t backdrop_key(const ts_draw_job *job) {
    const trispawn_frame *frame = &job->frame;
    uint64_t shape =
        (uint64_t)frame->width << 32 | frame->height << 8 | frame->channels << 1 | frame->layout;
    bool classic = job->desc.background == TRISPAWN_BACKGROUND_CLASSIC;
    return ((classic ? 0 : job->desc.background_picture->hash) ^ shape) << 1 | 1;
}

static trispawn_status make_backdrop(const ts_draw_job *job, const trispawn_frame *frame) {
    return job->desc.background == TRISPAWN_BACKGROUND_CLASSIC
               ? ts_make_classic(job->context, frame)
               : ts_stretch_picture(job->context, job->desc.background_picture, frame);
}

static trispawn_status upload_backdrop(const ts_draw_job *job, const trispawn_frame *backdrop) {
    trispawn_frame on_host = ts_packed_frame(backdrop, TRISPAWN_MEMORY_HOST);
    void *pixels;
    TS_TRY(ts_allocate(job->context, TS_SPACE_HOST, on_host.frame_pitch, &pixels));
    on_host.pixels = pixels;
    trispawn_status status = make_backdrop(job, &on_host);
    if (status == TRISPAWN_OK)
        status = ts_copy_frame(job->context, backdrop, &on_host);
    ts_release(TS_SPACE_HOST, pixels);
    return status;
}

static trispawn_status find_backdrop(const ts_draw_job *job, trispawn_frame *backdrop) {
    ts_space space = (ts_space)job->backend;
    *backdrop = ts_packed_frame(&job->frame, job->backend);
    backdrop->count = 1;
    TS_TRY(ts_reserve(job->context, TS_USE_DRAW_BACKDROP, space, backdrop->frame_pitch,
                      &backdrop->pixels));
    uint64_t *key = &job->context->scratch[TS_USE_DRAW_BACKDROP].in[space].key;
    if (*key != backdrop_key(job)) {
        *key = 0;
        TS_TRY(space == TS_SPACE_HOST ? make_backdrop(job, backdrop)
                                      : upload_backdrop(job, backdrop));
        *key = backdrop_key(job);
    }
    backdrop->frame_pitch = 0; /* every picture of a batch has the same one */
    return TRISPAWN_OK;
}

static trispawn_status lay_grounds(const ts_draw_job *job, uint32_t picture,
                                   const trispawn_frame *frame) {
    const trispawn_draw_desc *desc = &job->desc;
    const trispawn_picture *cropped = desc->background_picture;
    ts_grounds grounds = {*frame,
                          desc->seed,
                          desc->scene + picture,
                          {0},
                          desc->background == TRISPAWN_BACKGROUND_CROP};
    if (grounds.crops)
        grounds.table = (trispawn_pixel_table){NULL, cropped->width, cropped->height};
    TS_TRY(grounds.crops ? ts_cached_table(job->context, TS_USE_DRAW_GROUNDS, job->backend,
                                           cropped->hash, (size_t)cropped->width * cropped->height,
                                           ts_copy_pixels, cropped, &grounds.table.words)
                         : ts_list_colors(job->context, TS_USE_DRAW_GROUNDS, job->backend,
                                          &desc->background_colors, &grounds.table));
    return TS_BACKEND(job->backend, lay_grounds)(job->context, &grounds);
}

trispawn_status ts_set_background(const ts_draw_job *job, uint32_t picture, ts_pass *pass) {
    if (job->desc.rule == TRISPAWN_RULE_IDS)
        return TRISPAWN_OK; /* zero in every channel, with no blending of alpha */
    uint32_t rgb = job->desc.background_color;
    switch (job->desc.background) {
    case TRISPAWN_BACKGROUND_COLOR:
        pass->under_color = rgb >> 16 | (rgb & 0xFF00) | (rgb & 0xFF) << 16 | 255u << 24;
        return TRISPAWN_OK;
    case TRISPAWN_BACKGROUND_TRANSPARENT:
        pass->translucent = true;
        return TRISPAWN_OK;
    case TRISPAWN_BACKGROUND_PALETTE:
    case TRISPAWN_BACKGROUND_CROP:
        TS_TRY(lay_grounds(job, picture, &pass->frame));
        __attribute__((fallthrough));
    case TRISPAWN_BACKGROUND_FRAME:
        pass->translucent = job->frame.channels == 4;
        pass->under = pass->frame;
        return TRISPAWN_OK;
    default:
        pass->translucent = job->frame.channels == 4;
        return find_backdrop(job, &pass->under);
    }
}
