/* The spawn calls: they pick a back end, and stage host arrays if that is the GPU. */
#include <inttypes.h>

#include "api/spawner.h"
#include "core/gpu.h"

/* Work on host arrays goes in parts, which bound the GPU's memory and pace the progress reports. */
enum { PART_PARTICLES = 1 << 22 };

static trispawn_status start_job(trispawn_context *context, const ts_backend *backend,
                                 const trispawn_spawn_desc *desc, ts_spawn_job *job) {
    *job = (ts_spawn_job){.seed = desc->seed,
                          .scene = desc->scene,
                          .first = desc->first,
                          .count = desc->count,
                          .scenes = 1};
    return ts_make_spawner(context, backend->memory, desc, &job->spawner);
}

trispawn_status ts_spawn_scenes(trispawn_context *context, const ts_backend *backend,
                                const trispawn_spawn_desc *desc, uint32_t scenes,
                                const trispawn_particles *particles) {
    ts_spawn_job job;
    if (desc->count == 0 || scenes == 0)
        return TRISPAWN_OK;
    TS_TRY(start_job(context, backend, desc, &job));
    job.scenes = scenes;
    job.particles = *particles;
    return backend->spawn(context, &job);
}

static trispawn_status spawn_through_gpu(trispawn_context *context, const ts_spawn_job *job) {
    ts_spawn_job staged = *job;
    size_t bytes = job->states ? trispawn_states_bytes(job->spawner.generator, job->count) : 0;
    TS_TRY(ts_stage_particles(context, TS_SLOT_SPAWN_STAGING, TRISPAWN_MEMORY_DEVICE, job->count,
                              false, &staged.particles));
    if (job->states)
        TS_TRY(ts_reserve(context, TS_SLOT_SPAWN_STATES, TS_SPACE_DEVICE, bytes, &staged.states));
    if (job->states_use == TS_STATES_RESUME)
        TS_TRY(ts_copy_rows(context, true, staged.states, bytes, job->states, bytes, bytes, 1));
    TS_TRY(ts_cuda_backend.spawn(context, &staged));
    TS_TRY(ts_copy_particles(context, &job->particles, &staged.particles));
    TS_TRY(ts_copy_rows(context, true, job->states, bytes, staged.states, bytes, bytes, 1));
    return ts_gpu_wait(context);
}

static trispawn_status spawn_in_parts(trispawn_context *context, const ts_backend *backend,
                                      const ts_spawn_job *job) {
    ts_spawn_job part = *job;
    for (uint64_t done = 0; done < job->count; done += part.count) {
        if (done > 0)
            TS_TRY(ts_progress(context, (double)done / (double)job->count));
        part.first = job->first + done;
        part.count = TS_MIN(job->count - done, PART_PARTICLES);
        part.particles = ts_slice_particles(&job->particles, done, part.count);
        if (job->states)
            part.states = (char *)job->states + trispawn_states_bytes(job->spawner.generator, done);
        TS_TRY(backend->memory == TRISPAWN_MEMORY_HOST ? backend->spawn(context, &part)
                                                       : spawn_through_gpu(context, &part));
    }
    return TRISPAWN_OK;
}

static trispawn_status read_states_of(trispawn_context *context, const trispawn_spawn_desc *desc,
                                      trispawn_memory memory, trispawn_states *states,
                                      const trispawn_states *given) {
    TS_TRY(ts_read_states(context, states, given));
    if (states->generator != desc->generator)
        return ts_invalid(context, "states.generator is not the generator of the spawn");
    if (states->memory != memory)
        return ts_invalid(context, "states.memory is not the memory of the particles");
    if (states->count < desc->count)
        return ts_invalid(context, "states.count is %" PRIu64 ", but the spawn needs %" PRIu64,
                          states->count, desc->count);
    return TRISPAWN_OK;
}

static trispawn_status spawn(trispawn_context *context, const trispawn_spawn_desc *given_desc,
                             const trispawn_particles *given_particles, ts_states_use use,
                             const trispawn_states *given_states) {
    trispawn_spawn_desc desc;
    trispawn_particles particles;
    trispawn_states states = TRISPAWN_STATES_INIT;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_spawn_desc(context, &desc, given_desc));
    TS_TRY(ts_read_particles(context, &particles, given_particles));
    if (particles.count < desc.count)
        return ts_invalid(context, "count is %" PRIu64 ", but particles.count is only %" PRIu64,
                          desc.count, particles.count);
    if (use != TS_STATES_NONE)
        TS_TRY(read_states_of(context, &desc, particles.memory, &states, given_states));
    if (desc.count == 0)
        return TRISPAWN_OK;

    const ts_backend *backend;
    ts_spawn_job job;
    double count = (double)desc.count;
    double each = desc.generator == TRISPAWN_GENERATOR_PHILOX ? 8e-9 : 50e-9;
    TS_TRY(ts_choose_backend(context, particles.memory, count * each / context->threads,
                             ts_copy_seconds(27 * count + (double)states.bytes), &backend));
    TS_TRY(start_job(context, backend, &desc, &job));
    job.particles = particles;
    job.states_use = use;
    job.states = states.data;
    return particles.memory == TRISPAWN_MEMORY_DEVICE ? backend->spawn(context, &job)
                                                      : spawn_in_parts(context, backend, &job);
}

trispawn_status trispawn_spawn(trispawn_context *context, const trispawn_spawn_desc *desc,
                               const trispawn_particles *particles) {
    return spawn(context, desc, particles, TS_STATES_NONE, NULL);
}

trispawn_status trispawn_spawn_saving(trispawn_context *context, const trispawn_spawn_desc *desc,
                                      const trispawn_particles *particles,
                                      const trispawn_states *states) {
    return spawn(context, desc, particles, TS_STATES_SAVE, states);
}

trispawn_status trispawn_spawn_resuming(trispawn_context *context, const trispawn_spawn_desc *desc,
                                        const trispawn_particles *particles,
                                        const trispawn_states *states) {
    return spawn(context, desc, particles, TS_STATES_RESUME, states);
}
