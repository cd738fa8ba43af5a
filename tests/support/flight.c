#include "flight.h"

flight fly(void **state, const trispawn_spawn_desc *scene, double time) {
    trispawn_context *context = context_for(state);
    flight f;
    trispawn_particles work;
    block room = new_arrays(context, memory_for(state), scene, 0, 3, &work);
    f.blocks[0] = new_arrays(context, TRISPAWN_MEMORY_HOST, scene, 0, 3, &f.born);
    f.blocks[1] = new_arrays(context, TRISPAWN_MEMORY_HOST, scene, 0, 3, &f.now);
    assert_ok(context, trispawn_spawn(context, scene, &work));
    assert_ok(context, trispawn_copy_particles(context, &f.born, &work));
    assert_ok(context, trispawn_move(context, scene, time, &work, &work));
    assert_ok(context, trispawn_copy_particles(context, &f.now, &work));
    trispawn_buffer_destroy(room.buffer);
    trispawn_context_destroy(context);
    return f;
}

void land(flight *f) {
    trispawn_buffer_destroy(f->blocks[0].buffer);
    trispawn_buffer_destroy(f->blocks[1].buffer);
}
