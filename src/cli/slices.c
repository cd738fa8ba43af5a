#include "cli/slices.h"

static bool needs(const cli_picture *picture, const trispawn_attribute *attribute) {
    bool any = false;
    for (uint32_t i = 0; i < picture->layers; i++)
        any |= trispawn_scene_has(&picture->scenes[i], attribute);
    return any;
}

trispawn_status cli_open_slicer(cli_slicer *slicer, const cli_picture *picture, uint32_t count) {
    size_t arrays = 1; /* the colours */
    for (size_t i = 0; trispawn_attribute_at(i); i++)
        arrays += needs(picture, trispawn_attribute_at(i));
    CLI_TRY(trispawn_alloc(slicer->context, TRISPAWN_MEMORY_HOST, arrays * count * sizeof(float),
                           &slicer->buffer));
    float *next = trispawn_buffer_data(slicer->buffer);
    slicer->room = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
    slicer->room.count = count;
    slicer->room.color = (uint8_t *)next;
    for (size_t i = 0; trispawn_attribute_at(i); i++)
        if (needs(picture, trispawn_attribute_at(i)))
            *trispawn_array_of(&slicer->room, trispawn_attribute_at(i)) = next += count;
    return TRISPAWN_OK;
}

trispawn_status cli_for_each_slice(const cli_slicer *slicer, const cli_picture *picture,
                                   cli_slice_fn take, void *user) {
    double done = 0, total = (double)cli_count_of(picture);
    for (uint32_t layer = 0; layer < picture->layers; layer++) {
        trispawn_spawn_desc desc = picture->scenes[layer];
        trispawn_particles slice = slicer->room;
        if (!desc.mesh.columns)
            slice.u0 = slice.v0 = slice.u1 = slice.v1 = slice.u2 = slice.v2 = NULL;
        for (uint64_t left = desc.count; left > 0; left -= slice.count) {
            desc.count = slice.count = CLI_MIN(left, slicer->room.count);
            if (slicer->shows_progress && cli_progress("writing", done / total))
                return TRISPAWN_CANCELLED;
            CLI_TRY(trispawn_spawn(slicer->context, &desc, &slice));
            if (slicer->moves)
                CLI_TRY(
                    trispawn_move(slicer->context, &desc, cli_time_of(picture), &slice, &slice));
            CLI_TRY(take(user, layer, &slice));
            desc.first += slice.count;
            done += (double)slice.count;
        }
    }
    return TRISPAWN_OK;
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
