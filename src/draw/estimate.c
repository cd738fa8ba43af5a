/* Guesses at the work in a job. They steer its speed, and never its pixels. */
#include "draw/job.h"

enum { SAMPLE = 256 };

/* A pixel closes at a density of ln 1024 = 7, but the unluckiest of a bin needs about twice that.
 */
static const double FINISHING_DENSITY = 20;

static trispawn_status survey_layer(ts_draw_job *job, uint32_t layer) {
    uint64_t count = job->layers[layer].count, sample = TS_MIN(count, SAMPLE);
    ts_pass pass = {.frame = job->frame, .bottom = job->frame.height};
    pass.frame.count = 1;
    TS_TRY(ts_fetch_slices(job, TRISPAWN_MEMORY_HOST, 0,
                           &(ts_slice){layer, (uint32_t)sample, count - sample}, 1, &pass));
    pass.style.wraps = 0;
    pass.style.outline_width = 0;
    double share = (double)count / TS_MAX(pass.count, 1) / job->frame.width / job->frame.height;
    for (uint32_t slot = 0; slot < pass.count; slot++) {
        ts_shape shape;
        uint64_t fault;
        ts_figure figure;
        ts_point points[TRISPAWN_MAX_CORNERS];
        ts_box box =
            pass.style.primitive == TS_SOFT_DISCS
                ? ts_fill_soft_slot(&pass, 0, slot, &shape, &fault)
            : pass.style.primitive == TS_FIGURES
                ? ts_fill_figure_slot(&pass, 0, slot, (ts_figures){&figure, points}, 0, &shape,
                                      &fault)
                : ts_fill_slot(&pass, 0, slot, ts_slot_corners(&pass, 0, slot), &shape, &fault);
        if (ts_box_is_empty(box))
            continue;
        double opacity = shape.opacity, hides = opacity * (1 + opacity); /* near -ln(1 - opacity) */
        double boxed = (double)(box.x1 - box.x0) * (box.y1 - box.y0);
        double area =
            pass.style.primitive != TS_TRIANGLES
                ? boxed / 2
                : TS_MIN((double)ts_twice_area(&shape) / (2 * TS_SUBPIXELS * TS_SUBPIXELS), boxed);
        bool hides_nothing =
            shape.color & TS_ADDITIVE || (ts_is_cimg(pass.style.rule) && opacity < 1);
        job->survey.depth += share * area;
        job->survey.density += hides_nothing ? 0 : share * area * hides;
    }
    return TRISPAWN_OK;
}

trispawn_status ts_survey_job(ts_draw_job *job) {
    for (uint32_t layer = 0; layer < job->layer_count && !job->surveyed; layer++)
        TS_TRY(survey_layer(job, layer));
    job->surveyed = true;
    return TRISPAWN_OK;
}

uint64_t ts_expected_triangles(const ts_draw_job *job) {
    if (job->survey.density <= 2 * FINISHING_DENSITY)
        return job->count;
    return (uint64_t)((double)job->count * (FINISHING_DENSITY / job->survey.density));
}

/* Seconds for each unit of work, from the standard scenes. */
typedef struct costs {
    double pixel, triangle, covered_pixel, encoded_pixel;
} costs;

static const costs CPU_THREAD = {0.8e-9, 250e-9, 0.7e-9, 7e-9};
static const costs GPU = {10e-12, 0.4e-9, 3e-12, 0.2e-9};
static const double LAUNCH_SECONDS = 30e-6, THREAD_EFFICIENCY = 0.8;

static double seconds(const ts_draw_job *job, costs cost, bool encoded) {
    double pixels = (double)job->frame.width * job->frame.height;
    double triangles = (double)ts_expected_triangles(job);
    double samples = job->desc.shutter > 0 ? TRISPAWN_MIN_SHUTTER_SAMPLES : 1;
    double covered = pixels * job->survey.depth * triangles / (double)TS_MAX(job->count, 1);
    return job->frame.count * (pixels * (encoded ? cost.encoded_pixel : 0) +
                               samples * (pixels * cost.pixel + triangles * cost.triangle +
                                          covered * cost.covered_pixel));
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
            gpu += LAUNCH_SECONDS +
                   ts_copy_seconds(
                       (double)job->frame.frame_pitch * job->frame.count +
                       (ts_job_reads(job, TRISPAWN_MEMORY_HOST) ? 27.0 * (double)job->count : 0));
    }
    return ts_choose_backend(context, on_device ? TRISPAWN_MEMORY_DEVICE : TRISPAWN_MEMORY_HOST,
                             cpu * (double)repeats, gpu * (double)repeats, &job->backend);
}
