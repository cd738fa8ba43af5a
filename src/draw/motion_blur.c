#include "draw/motion_blur.h"

#include "draw/job.h"

static void add_row(void *user, size_t y, uint32_t worker) {
    (void)worker;
    const ts_blur blur = *(const ts_blur *)user;
    for (size_t x = 0; x < blur.frame.width; x++)
        ts_add_sample_to_pixel(&blur, x, y);
}

trispawn_status ts_cpu_add_shutter_sample(trispawn_context *context, const ts_blur *blur) {
    ts_parallel_for(context, blur->frame.height, add_row, (void *)blur);
    return TRISPAWN_OK;
}

/* `job` draws into the blur's sample. */
static trispawn_status blur_picture(ts_draw_job *job, ts_blur *blur, double done, double share) {
    const double each = 1.0 / blur->samples;
    for (blur->taken = 0; blur->taken < blur->samples; blur->taken++) {
        double offset = job->desc.shutter * ((blur->taken + 0.5) * each - 0.5);
        if (blur->samples > TRISPAWN_MIN_SHUTTER_SAMPLES) /* so that a late loop adds it exactly */
            offset = rint(offset * 0x1p20) * 0x1p-20;
        job->time = job->desc.time + offset;
        if (job->desc.background == TRISPAWN_BACKGROUND_FRAME)
            TS_TRY(ts_copy_frame(job->context, &blur->sample, &blur->frame));
        TS_TRY(ts_run_draw(job, done + share * each * blur->taken, share * each));
        TS_TRY(TS_BACKEND(job->backend, add_shutter_sample)(job->context, blur));
    }
    return TRISPAWN_OK;
}

/* A bound on the pixels a frame that any point of a layer travels, before scaling. */
static trispawn_status find_speed(ts_draw_job job, uint32_t index, double *speed) {
    ts_layer layer = job.layers[index];
    const trispawn_spawn_desc *scene = &layer.scene;
    float measured = 0;
    if (layer.spawns) {
        trispawn_sampler spin = ts_sampler_of(&scene->velocity);
        measured = TS_MAX(-spin.least, spin.most) * TS_RADIAN * ts_bounds_of(scene).radius.hi;
    } else {
        layer.scene.speed = trispawn_uniform(0, 0); /* the arrays have it */
    }
    *speed = !layer.moves ? 0 : ts_fastest(scene, scene->loop ? scene->loop : fabs(job.time));
    const double pace = layer.moves ? ts_top_pace(scene) : 1;
    layer.moves = false;
    job.layers = &layer;
    layer.style.fill = TRISPAWN_FILL_FLAT;
    if (!layer.spawns && !layer.source.corners)
        TS_TRY(ts_measure_layer(&job, 0, TS_MEASURE_SPEED, &measured));
    *speed += measured * pace;
    return TRISPAWN_OK;
}

static trispawn_status count_samples(const ts_draw_job *job, uint32_t *samples) {
    double most = TRISPAWN_MIN_SHUTTER_SAMPLES, speed;
    for (uint32_t i = 0; i < job->layer_count; i++) {
        TS_TRY(find_speed(*job, i, &speed));
        most = fmax(most, ceil(speed * job->desc.scale * job->desc.shutter));
    }
    *samples = (uint32_t)fmin(most, TRISPAWN_MAX_SHUTTER_SAMPLES);
    return TRISPAWN_OK;
}

trispawn_status ts_draw_with_shutter(ts_draw_job *job) {
    if (job->desc.shutter == 0 || job->desc.rule == TRISPAWN_RULE_IDS)
        return ts_run_draw(job, 0, 1);
    const trispawn_frame *frames = &job->frame;
    ts_blur blur = {.frame = *frames, .sample = ts_packed_frame(frames, job->backend)};
    blur.frame.count = blur.sample.count = 1;
    TS_TRY(count_samples(job, &blur.samples));
    size_t sums = 4 * (size_t)frames->width * frames->height;
    TS_TRY(ts_reserve(job->context, TS_USE_DRAW_BLUR, (ts_space)job->backend,
                      sums * sizeof *blur.sums + blur.sample.frame_pitch, &blur.sums));
    blur.sample.pixels = (uint8_t *)(blur.sums + sums);

    ts_draw_job one = *job;
    one.frame = blur.sample;
    for (uint32_t picture = 0; picture < frames->count; picture++) {
        one.first_picture = picture;
        blur.frame.pixels = ts_pixel_at(frames, picture, 0, 0);
        TS_TRY(blur_picture(&one, &blur, (double)picture / frames->count, 1.0 / frames->count));
    }
    return TRISPAWN_OK;
}
