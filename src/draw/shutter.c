#include "draw/shutter.h"

#include "draw/job.h"

static void add_row(void *user, size_t y, uint32_t worker) {
    (void)worker;
    const ts_exposure exposure = *(const ts_exposure *)user;
    for (size_t x = 0; x < exposure.frame.width; x++)
        ts_expose_pixel(&exposure, x, y);
}

trispawn_status ts_cpu_add_moment(trispawn_context *context, const ts_exposure *exposure) {
    ts_parallel_for(context, exposure->frame.height, add_row, (void *)exposure);
    return TRISPAWN_OK;
}

/* `job` draws into the exposure's moment. */
static trispawn_status expose_picture(ts_draw_job *job, ts_exposure *exposure, double done,
                                      double share) {
    const double time = job->desc.time, each = 1.0 / TRISPAWN_SHUTTER_MOMENTS;
    for (int i = 0; i < TRISPAWN_SHUTTER_MOMENTS; i++) {
        job->moment.rest = time + job->desc.shutter * ((i + 0.5) * each - 0.5);
        exposure->first = i == 0;
        exposure->last = i == TRISPAWN_SHUTTER_MOMENTS - 1;
        if (job->desc.background == TRISPAWN_BACKGROUND_FRAME)
            TS_TRY(ts_copy_frame(job->context, &exposure->moment, &exposure->frame));
        TS_TRY(ts_run_draw(job, done + share * each * i, share * each));
        TS_TRY(TS_BACKEND(job->backend, add_moment)(job->context, exposure));
    }
    return TRISPAWN_OK;
}

trispawn_status ts_expose(ts_draw_job *job) {
    if (job->desc.shutter == 0 || job->desc.rule == TRISPAWN_RULE_IDS)
        return ts_run_draw(job, 0, 1);
    const trispawn_frame *frames = &job->frame;
    ts_exposure exposure = {.frame = *frames, .moment = ts_packed_frame(frames, job->backend)};
    exposure.frame.count = exposure.moment.count = 1;
    size_t sums = 4 * (size_t)frames->width * frames->height;
    TS_TRY(ts_reserve(job->context, TS_USE_DRAW_MOMENT, (ts_space)job->backend,
                      sums * sizeof *exposure.sums + exposure.moment.frame_pitch, &exposure.sums));
    exposure.moment.pixels = (uint8_t *)(exposure.sums + sums);

    ts_draw_job one = *job;
    one.frame = exposure.moment;
    for (uint32_t picture = 0; picture < frames->count; picture++) {
        one.first_picture = picture;
        exposure.frame.pixels = ts_pixel_at(frames, picture, 0, 0);
        TS_TRY(
            expose_picture(&one, &exposure, (double)picture / frames->count, 1.0 / frames->count));
    }
    return TRISPAWN_OK;
}
