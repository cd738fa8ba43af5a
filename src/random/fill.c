/* Checks a fill, picks a back end, and stages a host array if that is the GPU. */
#include "random/fill.h"

#include <inttypes.h>
#include <math.h>

#include "core/gpu.h"
#include "random/generators.h"
#include "random/sampler.h"

TS_DEFINE_INIT(trispawn_array, array, TRISPAWN_ARRAY_INIT)
TS_DEFINE_INIT(trispawn_fill_desc, desc, TRISPAWN_FILL_DESC_INIT)

/* Work on a host array goes in parts, which bound the GPU's memory and pace the progress reports.
 */
enum { PART_ELEMENTS = 1 << 25 };

static trispawn_status set_array(trispawn_context *context, ts_fill_job *job,
                                 const trispawn_array *array) {
    if ((unsigned)array->element > TRISPAWN_ELEMENT_INT32)
        return ts_invalid(context, "array.element is %d, which is no trispawn_element",
                          (int)array->element);
    size_t size = ts_element_bytes(array->element), row_bytes = array->columns * size;
    size_t pitch = array->row_pitch ? array->row_pitch : row_bytes;
    if (array->columns > TS_MAX_ARRAY_BYTES / size ||
        array->rows > TS_MAX_ARRAY_BYTES / TS_MAX(pitch, 1))
        return ts_invalid(context,
                          "the array has %" PRIu64 " rows of %" PRIu64
                          " columns, which is more than memory can hold",
                          array->rows, array->columns);
    if (pitch < row_bytes || pitch % size)
        return ts_invalid(context,
                          "array.row_pitch is %zu, but must be at least %zu and a multiple of %zu",
                          pitch, row_bytes, size);
    job->element = array->element;
    job->data = array->data;
    job->count = array->columns * array->rows;
    job->columns = pitch == row_bytes ? job->count : array->columns;
    job->row_pitch = pitch == row_bytes ? job->count * size : pitch;
    if (job->count > 0 && !array->data)
        return ts_invalid(context, "array.data is NULL");
    TS_TRY(ts_use_memory(context, array->memory, "array.memory"));
    return ts_check_pointer(context, array->data, size, array->memory, "array.data");
}

typedef struct narrow_type {
    const char *name;
    int digits, least_exponent; /* of the significand, and of the smallest subnormal */
    float largest;
} narrow_type;

/* The type's nearest value in the direction that `to_whole` rounds in; never -0. */
static float narrowed(const narrow_type *type, float value, double (*to_whole)(double)) {
    int exponent;
    (void)frexpf(value, &exponent);
    exponent = TS_MAX(exponent - type->digits, type->least_exponent);
    return (float)ldexp(to_whole(ldexp(value, -exponent)), exponent) + 0.0f;
}

/* Clamping to the type's own values and then rounding equals rounding and then clamping. */
static trispawn_status set_narrow_bounds(trispawn_context *context, ts_fill_job *job) {
    static const narrow_type float16 = {"float16", 11, -24, 0x1.FFCp15f},
                             bfloat16 = {"bfloat16", 8, -133, 0x1.FEp127f};
    const narrow_type *type = job->element == TRISPAWN_ELEMENT_FLOAT16 ? &float16 : &bfloat16;
    float least = job->sampler.least, most = job->sampler.most;
    job->least = -type->largest;
    job->most = type->largest;
    if (!ts_has_ends(&job->sampler))
        return TRISPAWN_OK;
    if (least < -type->largest || most > type->largest)
        return ts_invalid(context, "distribution reaches %.7g, but %s ends at %.7g",
                          -least > most ? least : most, type->name, type->largest);
    if (job->sampler.kind == TRISPAWN_DISTRIBUTION_UNIFORM && job->sampler.scale == 0)
        return TRISPAWN_OK;
    job->least = narrowed(type, least, ceil);
    job->most = narrowed(type, most, floor);
    if (job->least > job->most)
        return ts_invalid(context, "distribution is within %.7g..%.7g, where %s has no value",
                          least, most, type->name);
    return TRISPAWN_OK;
}

/* The exact fraction u lies less than `slack` / 2^32 above word / 2^32. For minstd, 2 of that are
 * the step between its words, and 4 are what its last word falls short of the end. */
static uint32_t first_doubtful(trispawn_generator generator, uint64_t values) {
    uint64_t slack = generator == TRISPAWN_GENERATOR_MINSTD ? 2 + 4 : 1;
    uint64_t most_added = slack * values - 1;
    return most_added > UINT32_MAX ? 0 : (uint32_t)TS_MIN((1ull << 32) - most_added, UINT32_MAX);
}

static trispawn_status set_values(trispawn_context *context, ts_fill_job *job,
                                  const trispawn_fill_desc *desc) {
    job->int_range = UINT32_MAX;
    job->doubtful_from = 1; /* never: the whole range drops no fraction */
    if (job->element == TRISPAWN_ELEMENT_WORD)
        return TRISPAWN_OK;
    if (job->element == TRISPAWN_ELEMENT_INT32) {
        if (desc->int_lo > desc->int_hi || desc->int_lo < INT32_MIN || desc->int_hi > INT32_MAX)
            return ts_invalid(context,
                              "int_lo..int_hi is %" PRId64 "..%" PRId64
                              ", but must be in order and fit an int32",
                              desc->int_lo, desc->int_hi);
        job->int_lo = (uint32_t)desc->int_lo;
        job->int_range = (uint32_t)(desc->int_hi - desc->int_lo);
        job->doubtful_from = first_doubtful(desc->generator, (uint64_t)job->int_range + 1);
        return TRISPAWN_OK;
    }
    TS_TRY(ts_check_distribution(context, &desc->distribution, "distribution"));
    job->sampler = ts_sampler_of(&desc->distribution);
    return ts_is_16_bit(job->element) ? set_narrow_bounds(context, job) : TRISPAWN_OK;
}

static trispawn_status set_stream(trispawn_context *context, ts_fill_job *job,
                                  const trispawn_fill_desc *desc) {
    TS_TRY(ts_check_generator(context, desc->generator, desc->seed, desc->offset));
    uint64_t reach = ts_generator_of(desc->generator)->length;
    if (desc->offset > reach || job->count > reach - desc->offset)
        return ts_invalid(context,
                          "offset is %" PRIu64 " and the array has %" PRIu64
                          " elements, but the generator's stream has only %" PRIu64,
                          desc->offset, job->count, reach);
    job->generator = desc->generator;
    job->seed = desc->seed;
    job->offset = desc->offset;
    return TRISPAWN_OK;
}

static trispawn_status fill_on(trispawn_context *context, trispawn_memory backend,
                               ts_fill_job job) {
    TS_TRY(ts_generator_tables(context, job.generator, backend, &job.tables));
    return job.count > 0 ? TS_BACKEND(backend, fill)(context, &job) : TRISPAWN_OK;
}

static trispawn_status fill_through_gpu(trispawn_context *context, const ts_fill_job *job) {
    size_t size = ts_element_bytes(job->element), row_bytes = job->columns * size;
    ts_fill_job staged = *job;
    staged.columns = job->count;
    staged.row_pitch = job->count * size;
    TS_TRY(ts_reserve(context, TS_USE_STAGING, TS_SPACE_DEVICE, staged.row_pitch, &staged.data));
    TS_TRY(fill_on(context, TRISPAWN_MEMORY_DEVICE, staged));
    TS_TRY(ts_gpu_copy(context, job->data, job->row_pitch, staged.data, row_bytes, row_bytes,
                       job->count / job->columns));
    return ts_gpu_wait(context);
}

/* A part is some whole rows, or a piece of one. A stream that cannot skip has one part. */
static trispawn_status fill_in_parts(trispawn_context *context, trispawn_memory backend,
                                     const ts_fill_job *job) {
    uint64_t most = ts_generator_of(job->generator)->skips ? PART_ELEMENTS : job->count;
    ts_fill_job part = *job;
    for (uint64_t done = 0; done < job->count; done += part.count) {
        if (done > 0)
            TS_TRY(ts_progress(context, (double)done / (double)job->count));
        uint64_t row = done / job->columns, column = done % job->columns;
        part.offset = job->offset + done;
        part.data = job->data + row * job->row_pitch + column * ts_element_bytes(job->element);
        part.columns = TS_MIN(job->columns - column, most);
        part.count = job->columns > most ? part.columns
                                         : TS_MIN(most - most % job->columns, job->count - done);
        trispawn_status status =
            backend == TRISPAWN_MEMORY_DEVICE ? fill_through_gpu(context, &part) : TRISPAWN_OK;
        if (backend == TRISPAWN_MEMORY_HOST || ts_falls_back(context, status, &backend))
            status = fill_on(context, backend, part);
        TS_TRY(status);
    }
    return TRISPAWN_OK;
}

trispawn_status trispawn_fill(trispawn_context *context, const trispawn_fill_desc *desc,
                              const trispawn_array *array) {
    trispawn_fill_desc own = TRISPAWN_FILL_DESC_INIT;
    trispawn_array target = TRISPAWN_ARRAY_INIT;
    ts_fill_job job = {0};
    trispawn_memory backend;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_struct(context, &own, desc, "fill_desc"));
    TS_TRY(ts_read_struct(context, &target, array, "array"));
    TS_TRY(set_array(context, &job, &target));
    TS_TRY(set_values(context, &job, &own));
    double count = (double)job.count,
           each = job.sampler.kind == TRISPAWN_DISTRIBUTION_UNIFORM ? 0.7e-9 : 2e-9;
    TS_TRY(ts_choose_backend(context, target.memory, count * each / context->threads,
                             ts_copy_seconds(count * (double)ts_element_bytes(job.element)),
                             &backend));
    TS_TRY(set_stream(context, &job, &own));
    return target.memory == TRISPAWN_MEMORY_DEVICE || job.count == 0
               ? fill_on(context, backend, job)
               : fill_in_parts(context, backend, &job);
}
