#include "draw/pictures/sprites.h"

#include "core/gpu.h"

/* So many particles take nearly every picture, and are not asked which. */
enum { PARTICLES_FOR_ALL = 4 };

static void want_sprites(const ts_sprites *sprites, uint64_t particles, ts_lease *lease) {
    bool all = particles / PARTICLES_FOR_ALL >= sprites->count;
    for (uint32_t i = 0; all && i < sprites->count; i++)
        ts_want_picture(lease, i);
    for (size_t i = 0; !all && i < particles; i++)
        ts_want_picture(lease, ts_sprite_at(sprites, i));
}

trispawn_status ts_lease_sprites(const ts_draw_job *job, const ts_layer *layer, uint32_t picture,
                                 ts_pass *pass, ts_lease *lease) {
    trispawn_context *context = job->context;
    const bool on_gpu = job->backend == TRISPAWN_MEMORY_DEVICE;
    ts_sprites sprites = layer->sprites, *kept;
    sprites.scene += picture;
    sprites.first += pass->first - layer->style.below;
    sprites.each = pass->count;
    TS_TRY(ts_begin_lease(context, layer->fill_set, TS_MIPMAP, job->backend, lease));
    want_sprites(&sprites, (uint64_t)pass->frame.count * pass->count, lease);
    lease->progress = pass->progress[0];
    TS_TRY(ts_fill_lease(lease));

    size_t table = on_gpu ? sprites.count * sizeof(ts_texture) : 0;
    TS_TRY(ts_reserve(context, TS_USE_DRAW_LEASED, (ts_space)job->backend, sizeof *kept + table,
                      &kept));
    sprites.textures = on_gpu ? (const ts_texture *)(kept + 1) : lease->textures;
    pass->source.sprites = kept;
    if (on_gpu)
        TS_TRY(ts_gpu_copy(context, kept + 1, table, lease->textures, table, table, 1));
    return ts_copy_rows(context, on_gpu, kept, 0, &sprites, 0, sizeof sprites, 1);
}

trispawn_status ts_size_sprites(trispawn_context *context, const trispawn_picture_set *set,
                                ts_sprites *sprites, ts_source *source) {
    sprites->textures = ts_upright_sizes(set);
    sprites->each = source->particles.count;
    source->sprites = sprites;
    for (size_t i = 0; i < source->particles.count; i++)
        TS_TRY(ts_learn_size(context, set, ts_sprite_at(sprites, i)));
    return TRISPAWN_OK;
}
