/* From a seed to a PNG: cc picture.c $(pkg-config --cflags --libs trispawn) */
#include <stdio.h>
#include <trispawn.h>

int main(void) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = 1000;
    scene.seed = 7;
    scene.radius = trispawn_uniform(5, 40);

    static uint8_t pixels[480][640][3];
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.pixels = &pixels[0][0][0];
    frame.width = scene.width = 640;
    frame.height = scene.height = 480;

    trispawn_context *context;
    trispawn_status status = trispawn_context_create(NULL, &context);
    if (status == TRISPAWN_OK)
        status = trispawn_render(context, &scene, NULL, &frame);
    if (status == TRISPAWN_OK)
        status = trispawn_save(context, NULL, &frame, "picture.png");
    if (status != TRISPAWN_OK)
        fprintf(stderr, "%s\n", trispawn_last_error(context));
    trispawn_context_destroy(context);
    return status != TRISPAWN_OK;
}
