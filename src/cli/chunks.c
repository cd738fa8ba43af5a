#include "cli/chunks.h"

trispawn_status cli_for_each_chunk(trispawn_context *context, const trispawn_spawn_desc *scene,
                                   cli_chunk_fn take, void *user) {
    trispawn_particles chunk = TRISPAWN_PARTICLES_INIT;
    trispawn_buffer *buffer;
    chunk.count = CLI_CHUNK_PARTICLES;
    CLI_TRY(trispawn_alloc_particles(context, &chunk, &buffer));
    trispawn_set_progress(context, NULL, NULL);
    trispawn_spawn_desc slice = *scene;
    trispawn_status status = TRISPAWN_OK;
    for (uint64_t done = 0; done < scene->count && status == TRISPAWN_OK; done += chunk.count) {
        slice.first = scene->first + done;
        slice.count = chunk.count = CLI_MIN(scene->count - done, CLI_CHUNK_PARTICLES);
        if (cli_progress("writing", (double)done / (double)scene->count))
            status = TRISPAWN_CANCELLED;
        else
            status = trispawn_spawn(context, &slice, &chunk);
        if (status == TRISPAWN_OK)
            status = take(user, &chunk);
    }
    trispawn_buffer_destroy(buffer);
    return status;
}
