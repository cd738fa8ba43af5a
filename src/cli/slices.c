#include "cli/slices.h"

trispawn_status cli_for_each_slice(trispawn_context *context, const trispawn_spawn_desc *scene,
                                   cli_slice_fn take, void *user) {
    trispawn_particles slice = TRISPAWN_PARTICLES_INIT;
    trispawn_buffer *buffer;
    slice.count = CLI_SLICE_PARTICLES;
    CLI_TRY(trispawn_alloc_particles(context, &slice, &buffer));
    trispawn_set_progress(context, NULL, NULL);
    trispawn_spawn_desc desc = *scene;
    trispawn_status status = TRISPAWN_OK;
    for (uint64_t done = 0; done < scene->count && status == TRISPAWN_OK; done += slice.count) {
        desc.first = scene->first + done;
        desc.count = slice.count = CLI_MIN(scene->count - done, CLI_SLICE_PARTICLES);
        if (cli_progress("writing", (double)done / (double)scene->count))
            status = TRISPAWN_CANCELLED;
        else
            status = trispawn_spawn(context, &desc, &slice);
        if (status == TRISPAWN_OK)
            status = take(user, &slice);
    }
    trispawn_buffer_destroy(buffer);
    return status;
}

trispawn_particles cli_slice_of(const trispawn_particles *particles, uint64_t first,
                                uint64_t count) {
    trispawn_particles slice = *particles;
    for (size_t i = 0; trispawn_attribute_at(i); i++) {
        float **array = trispawn_array_of(&slice, trispawn_attribute_at(i));
        *array = *array ? *array + first : NULL;
    }
    slice.color = slice.color ? slice.color + first * slice.color_pitch : NULL;
    slice.count = count;
    return slice;
}
