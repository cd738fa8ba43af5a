/* The spawn calls: they pick a back end, and stage host arrays if that is the GPU. */
#include <inttypes.h>

#include "core/gpu.h"
#include "random/generators.h"
#include "random/states.h"
#include "spawn/spawn.h"

/* Work on host arrays goes in parts, which bound the GPU's memory and pace the progress reports. */
enum { PART_PARTICLES = 1 << 22 };

trispawn_status ts_plan_spawn(trispawn_context *context, const trispawn_spawn_desc *desc,
                              ts_spawn_job *job) {
    job->seed = desc->seed;
    job->scene = desc->scene;
    job->first = desc->first;
    job->count = desc->count;
    job->mesh = desc->mesh;
    job->wraps = desc->wrap;
    return ts_make_spawner(context, job->particles.memory, job->layer, desc, &job->spawner);
}

static trispawn_status run_job(trispawn_context *context, const trispawn_spawn_desc *desc,
                               ts_spawn_job job) {
    if (desc->count == 0)
        return TRISPAWN_OK;
    TS_TRY(ts_plan_spawn(context, desc, &job));
    return TS_BACKEND(job.particles.memory, spawn)(context, &job, 1);
}

trispawn_status ts_spawn_rest(trispawn_context *context, const trispawn_spawn_desc *desc,
                              uint32_t scenes, const trispawn_particles *table,
                              const trispawn_particles *rest) {
    return run_job(context, desc,
                   (ts_spawn_job){.scenes = scenes,
                                  .particles = *rest,
                                  .given = {table->x, table->y, table->radius}});
}

static trispawn_status spawn_through_gpu(trispawn_context *context, const trispawn_spawn_desc *desc,
                                         const ts_spawn_job *job) {
    ts_spawn_job staged = *job;
    ts_attribute_set attributes = ts_attributes_in(&job->particles);
    size_t bytes = job->states ? trispawn_states_bytes(desc->generator, desc->count) : 0;
    void *block;
    TS_TRY(ts_reserve(context, TS_USE_STAGING, TS_SPACE_DEVICE,
                      ts_particle_bytes(attributes, desc->count), &block));
    staged.particles = ts_particles_in(block, TRISPAWN_MEMORY_DEVICE, attributes, desc->count);
    if (job->states)
        TS_TRY(ts_reserve(context, TS_USE_STATES, TS_SPACE_DEVICE, bytes, &staged.states));
    if (job->states_use == TS_STATES_RESUME)
        TS_TRY(ts_copy_rows(context, true, staged.states, bytes, job->states, bytes, bytes, 1));
    TS_TRY(run_job(context, desc, staged));
    TS_TRY(ts_copy_particles(context, &job->particles, &staged.particles));
    TS_TRY(ts_copy_rows(context, true, job->states, bytes, staged.states, bytes, bytes, 1));
    return ts_gpu_wait(context);
}

static trispawn_status spawn_in_parts(trispawn_context *context, trispawn_memory backend,
                                      const trispawn_spawn_desc *desc, const ts_spawn_job *job) {
    trispawn_spawn_desc slice = *desc;
    ts_spawn_job part = *job;
    for (uint64_t done = 0; done < desc->count; done += slice.count) {
        if (done > 0)
            TS_TRY(ts_progress(context, (double)done / (double)desc->count));
        slice.first = desc->first + done;
        slice.count = TS_MIN(desc->count - done, PART_PARTICLES);
        part.particles = ts_slice_particles(&job->particles, done, slice.count);
        if (job->states)
            part.states = (char *)job->states + trispawn_states_bytes(desc->generator, done);
        trispawn_status status = backend == TRISPAWN_MEMORY_DEVICE
                                     ? spawn_through_gpu(context, &slice, &part)
                                     : TRISPAWN_OK;
        if (backend == TRISPAWN_MEMORY_HOST || ts_falls_back(context, status, &backend))
            status = run_job(context, &slice, part);
        TS_TRY(status);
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
                             uint32_t scenes, const trispawn_particles *given_particles,
                             ts_states_use use, const trispawn_states *given_states) {
    trispawn_spawn_desc desc;
    trispawn_particles particles;
    trispawn_states states = TRISPAWN_STATES_INIT;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_spawn_desc(context, &desc, given_desc));
    TS_TRY(ts_read_particles(context, &particles, given_particles));
    if (scenes == 0 || desc.scene > UINT64_MAX - (scenes - 1))
        return ts_invalid(context, "scenes is %u, but must be 1 or more, and not run past the last",
                          scenes);
    if (particles.count / scenes < desc.count)
        return ts_invalid(context,
                          "count is %" PRIu64 ", but particles.count is only %" PRIu64 "%s",
                          desc.count, particles.count / scenes, scenes > 1 ? " a scene" : "");
    if (ts_attributes_in(&particles) & TS_CORNER_ATTRIBUTES && !desc.mesh.columns)
        return ts_invalid(context, "particles has arrays of corners, which only a mesh gives");
    if (use != TS_STATES_NONE)
        TS_TRY(read_states_of(context, &desc, particles.memory, &states, given_states));
    if (desc.count == 0)
        return TRISPAWN_OK;

    ts_spawn_job job = {
        .scenes = scenes, .states_use = use, .states = states.data, .particles = particles};
    if (particles.memory == TRISPAWN_MEMORY_DEVICE)
        return run_job(context, &desc, job);
    trispawn_memory backend;
    double seconds = (double)desc.count * ts_generator_of(desc.generator)->spawn_seconds;
    double bytes =
        (double)(ts_particle_bytes(ts_attributes_in(&particles), desc.count) + states.bytes);
    TS_TRY(ts_choose_backend(context, particles.memory, seconds / context->threads,
                             ts_copy_seconds(bytes), &backend));
    if (backend == TRISPAWN_MEMORY_HOST && scenes * desc.count <= PART_PARTICLES)
        return run_job(context, &desc, job);
    job.scenes = 1;
    for (uint32_t scene = 0; scene < scenes; scene++, desc.scene++) {
        job.particles = ts_slice_particles(&particles, scene * desc.count, desc.count);
        TS_TRY(spawn_in_parts(context, backend, &desc, &job));
    }
    return TRISPAWN_OK;
}

trispawn_status trispawn_spawn(trispawn_context *context, const trispawn_spawn_desc *desc,
                               const trispawn_particles *particles) {
    return spawn(context, desc, 1, particles, TS_STATES_NONE, NULL);
}

trispawn_status trispawn_spawn_batch(trispawn_context *context, const trispawn_spawn_desc *desc,
                                     uint32_t scenes, const trispawn_particles *particles) {
    return spawn(context, desc, scenes, particles, TS_STATES_NONE, NULL);
}

trispawn_status trispawn_spawn_saving(trispawn_context *context, const trispawn_spawn_desc *desc,
                                      const trispawn_particles *particles,
                                      const trispawn_states *states) {
    return spawn(context, desc, 1, particles, TS_STATES_SAVE, states);
}

trispawn_status trispawn_spawn_resuming(trispawn_context *context, const trispawn_spawn_desc *desc,
                                        const trispawn_particles *particles,
                                        const trispawn_states *states) {
    return spawn(context, desc, 1, particles, TS_STATES_RESUME, states);
}
