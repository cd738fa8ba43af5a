/* Guesses at the work in a job. They steer its speed, and never its pixels. */
#include "draw/job.h"

enum { SAMPLE = 256 };

/* A pixel closes at a density of ln 1024 = 7, but the unluckiest of a bin needs about twice that.
 */
static const double FINISHING_DENSITY = 20;

trispawn_status ts_survey_job(ts_draw_job *job) {
    ts_survey *survey = &job->survey;
    if (job->surveyed)
        return TRISPAWN_OK;
    ts_pass pass = {.style = job->style, .frame = job->frame, .bottom = job->frame.height};
    pass.style.wraps = 0;
    pass.style.outline_width = 0;
    pass.count = (uint32_t)TS_MIN(job->count, SAMPLE);
    TS_TRY(ts_fetch_slice(job, TRISPAWN_MEMORY_HOST, 0, 1, job->count - pass.count, pass.count,
                          &pass.source));
    job->surveyed = true;
    for (uint32_t slot = 0; slot < pass.count; slot++) {
        ts_shape shape;
        uint64_t fault;
        ts_box box = ts_fill_slot(&pass, 0, slot, ts_slot_corners(&pass, 0, slot), &shape, &fault);
        if (ts_box_is_empty(box))
            continue;
        double area = (double)ts_twice_area(&shape) / (2 * TS_SUBPIXELS * TS_SUBPIXELS);
        double opacity = shape.opacity, hides = opacity * (1 + opacity); /* near -ln(1 - opacity) */
        area = TS_MIN(area, (double)(box.x1 - box.x0) * (box.y1 - box.y0));
        survey->depth += area;
        survey->density += area * (ts_is_cimg(pass.style.rule) && opacity < 1 ? 0 : hides);
    }
    double share =
        (double)job->count / TS_MAX(pass.count, 1) / job->frame.width / job->frame.height;
    survey->depth *= share;
    survey->density *= share;
    return TRISPAWN_OK;
}

uint64_t ts_expected_triangles(const ts_draw_job *job) {
    if (job->survey.density <= 2 * FINISHING_DENSITY)
        return job->count;
    return (uint64_t)((double)job->count * (FINISHING_DENSITY / job->survey.density));
}

/* Seconds for each unit of work, from the standard scenes. */
typedef struct costs {
    double pixel, triangle, layer, encoded_pixel;
} costs;

static const costs CPU_THREAD = {0.8e-9, 250e-9, 0.7e-9, 7e-9};
static const costs GPU = {10e-12, 0.4e-9, 3e-12, 0.2e-9};
static const double LAUNCH_SECONDS = 30e-6, THREAD_EFFICIENCY = 0.8;

static double seconds(const ts_draw_job *job, costs cost, bool encoded) {
    double pixels = (double)job->frame.width * job->frame.height;
    double triangles = (double)ts_expected_triangles(job);
    double layers = pixels * job->survey.depth * triangles / (double)TS_MAX(job->count, 1);
    return job->frame.count * (pixels * (cost.pixel + (encoded ? cost.encoded_pixel : 0)) +
                               triangles * cost.triangle + layers * cost.layer);
}

trispawn_status ts_choose_draw_backend(ts_draw_job *job, uint64_t repeats, bool encoded) {
    trispawn_context *context = job->context;
    bool on_device = ts_job_on_device(job);
    double cpu = 0, gpu = 0;
    if (!on_device && context->device == TRISPAWN_DEVICE_AUTO) {
        TS_TRY(ts_survey_job(job));
        cpu = seconds(job, CPU_THREAD, encoded) / (1 + THREAD_EFFICIENCY * (context->threads - 1));
        gpu = seconds(job, GPU, encoded);
        /* An encoded frame stays on the GPU, and shares its launches with others. */
        if (!encoded)
            gpu +=
                LAUNCH_SECONDS + ts_copy_seconds((double)job->frame.frame_pitch * job->frame.count +
                                                 (job->scene ? 0 : 27.0 * (double)job->count));
    }
    return ts_choose_backend(context, on_device ? TRISPAWN_MEMORY_DEVICE : TRISPAWN_MEMORY_HOST,
                             cpu * (double)repeats, gpu * (double)repeats, &job->backend);
}
