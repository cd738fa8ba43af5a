/* What lies under the triangles. A context keeps the last full-frame background that it made. */
#include "core/gpu.h"
#include "core/picture.h"
#include "draw/background/full_frame.h"
#include "draw/background/per_scene.h"
#include "draw/job.h"
#include "draw/pictures/cache.h"
#include "spawn/parts.h"

static uint64_t full_frame_key(const ts_draw_job *job) {
    const trispawn_frame *frame = &job->frame;
    uint64_t shape = (uint64_t)frame->width << 32 | frame->height << 8 | job->desc.scaling << 4 |
                     frame->channels << 1 | frame->layout;
    bool classic = job->desc.background == TRISPAWN_BACKGROUND_CLASSIC;
    return ((classic ? 0 : job->desc.background_picture->hash) ^ shape) << 1 | 1;
}

static trispawn_status make_full_frame(const ts_draw_job *job, const trispawn_frame *frame) {
    return job->desc.background == TRISPAWN_BACKGROUND_CLASSIC
               ? ts_make_classic(job->context, frame)
               : ts_resample_picture(job->context, job->desc.background_picture, job->desc.scaling,
                                     frame);
}

static trispawn_status upload_full_frame(const ts_draw_job *job, const trispawn_frame *full_frame) {
    trispawn_frame on_host = ts_packed_frame(full_frame, TRISPAWN_MEMORY_HOST);
    void *pixels;
    TS_TRY(ts_allocate(job->context, TS_SPACE_HOST, on_host.frame_pitch, &pixels));
    on_host.pixels = pixels;
    trispawn_status status = make_full_frame(job, &on_host);
    if (status == TRISPAWN_OK)
        status = ts_copy_frame(job->context, full_frame, &on_host);
    ts_release(TS_SPACE_HOST, pixels);
    return status;
}

static trispawn_status find_full_frame(const ts_draw_job *job, trispawn_frame *full_frame) {
    ts_space space = (ts_space)job->backend;
    *full_frame = ts_packed_frame(&job->frame, job->backend);
    full_frame->count = 1;
    TS_TRY(ts_reserve(job->context, TS_USE_DRAW_FULL_FRAME, space, full_frame->frame_pitch,
                      &full_frame->pixels));
    uint64_t *key = &job->context->scratch[TS_USE_DRAW_FULL_FRAME].in[space].key;
    if (*key != full_frame_key(job)) {
        *key = 0;
        TS_TRY(space == TS_SPACE_HOST ? make_full_frame(job, full_frame)
                                      : upload_full_frame(job, full_frame));
        *key = full_frame_key(job);
    }
    full_frame->frame_pitch = 0; /* every picture of a batch has the same one */
    return TRISPAWN_OK;
}

/* Lays as many frames as one lease holds the pictures of. */
static trispawn_status lay_leased(const ts_draw_job *job, ts_scene_backgrounds laid,
                                  ts_lease *lease) {
    trispawn_context *context = job->context;
    const uint32_t count = laid.frame.count, choices = lease->set->count;
    const size_t bytes = count * sizeof(ts_texture);
    ts_texture *listed, *tables;
    for (uint32_t i = 0; i < count; i++)
        ts_want_picture(lease, ts_choose_background(laid.seed, laid.scene + i, choices));
    TS_TRY(ts_fill_lease(lease));
    TS_TRY(ts_reserve(context, TS_USE_DRAW_LEASED, TS_SPACE_HOST, bytes, &listed));
    TS_TRY(ts_reserve(context, TS_USE_DRAW_LEASED, (ts_space)job->backend, bytes, &tables));
    for (uint32_t i = 0; i < count; i++)
        listed[i] = lease->textures[ts_choose_background(laid.seed, laid.scene + i, choices)];
    if (tables != listed)
        TS_TRY(ts_gpu_copy(context, tables, bytes, listed, bytes, bytes, 1));
    laid.tables = tables;
    return TS_BACKEND(job->backend, lay_scene_backgrounds)(context, &laid);
}

static trispawn_status lay_from_set(const ts_draw_job *job, ts_scene_backgrounds laid,
                                    double done) {
    const trispawn_picture_set *set = job->desc.background_set;
    for (uint32_t left = laid.frame.count; left > 0; left -= laid.frame.count) {
        ts_lease lease;
        laid.frame.count = TS_MIN(left, ts_most_leased(set));
        TS_TRY(ts_progress(job->context, done));
        TS_TRY(ts_begin_lease(job->context, set, TS_PIXELS, job->backend, &lease));
        lease.progress = done;
        trispawn_status status = lay_leased(job, laid, &lease);
        ts_end_lease(&lease);
        TS_TRY(status);
        laid.frame.pixels = ts_pixel_at(&laid.frame, laid.frame.count, 0, 0);
        laid.scene += laid.frame.count;
    }
    return TRISPAWN_OK;
}

static trispawn_status lay_scene_backgrounds(const ts_draw_job *job, uint32_t picture,
                                             const ts_pass *pass) {
    const trispawn_draw_desc *desc = &job->desc;
    const trispawn_picture *cropped = desc->background_picture;
    ts_scene_backgrounds laid = {.frame = pass->frame,
                                 .seed = desc->seed,
                                 .scene = desc->scene + picture,
                                 .crops = desc->background == TRISPAWN_BACKGROUND_CROP};
    if (laid.crops && desc->background_set)
        return lay_from_set(job, laid, pass->progress[0]);
    if (laid.crops) {
        laid.table = (ts_texture){NULL, cropped->width, cropped->height};
        TS_TRY(ts_cached_table(job->context, TS_USE_DRAW_SCENE_BACKGROUNDS, job->backend,
                               cropped->hash, (size_t)cropped->width * cropped->height,
                               ts_copy_pixels, cropped, &laid.table.texels));
    } else {
        trispawn_pixel_table table = {0};
        TS_TRY(ts_list_colors(job->context, TS_USE_DRAW_SCENE_BACKGROUNDS, job->backend,
                              &desc->background_colors, &table));
        laid.table = (ts_texture){table.words, table.width, table.height};
    }
    return TS_BACKEND(job->backend, lay_scene_backgrounds)(job->context, &laid);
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
        TS_TRY(lay_scene_backgrounds(job, picture, pass));
        __attribute__((fallthrough));
    case TRISPAWN_BACKGROUND_FRAME:
        pass->translucent = job->frame.channels == 4;
        pass->under = pass->frame;
        return TRISPAWN_OK;
    default:
        pass->translucent = job->frame.channels == 4;
        return find_full_frame(job, &pass->under);
    }
}
