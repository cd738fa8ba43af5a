/* Uses the structs that release 1.1 added or grew: it labels moving shapes over a mesh. */
#include <stdio.h>
#include <trispawn.h>

static int print_masks(void *user, uint32_t picture, const trispawn_mask *masks, size_t count) {
    (void)user;
    for (size_t i = 0; i < count; i++)
        printf("%u %u %d %.*s\n", picture, masks[i].id, masks[i].area, (int)masks[i].bytes,
               masks[i].counts);
    return 0;
}

int main(void) {
    trispawn_spawn_desc ground = TRISPAWN_SPAWN_DESC_INIT, stars = TRISPAWN_SPAWN_DESC_INIT;
    ground.mesh = (trispawn_mesh){3, 2, 0.5f};
    ground.count = 12;
    stars.layer = "stars";
    stars.shape_count = 2;
    stars.shapes[0] = (trispawn_shape){5, 0.4f};
    stars.shapes[1] = (trispawn_shape){TRISPAWN_DISC, 0};
    stars.speed = trispawn_uniform(1, 4);
    stars.life = trispawn_uniform(5, 30);
    stars.radius_over_life = (trispawn_curve){2, {1, 0.2f}};

    trispawn_layer layers[2] = {TRISPAWN_LAYER_INIT, TRISPAWN_LAYER_INIT};
    layers[0].scene = &ground;
    layers[1].scene = &stars;
    trispawn_draw_desc draw = TRISPAWN_DRAW_DESC_INIT;
    draw.rule = TRISPAWN_RULE_IDS;
    draw.epoch = 10;

    static uint8_t pixels[480][640][3];
    trispawn_frame ids = TRISPAWN_FRAME_INIT;
    ids.pixels = &pixels[0][0][0];

    trispawn_context *context;
    int failed = trispawn_context_create(NULL, &context) ||
                 trispawn_draw_layers(context, &draw, layers, 2, &ids) ||
                 trispawn_label_masks(context, &ids, 112, 1, print_masks, NULL);
    if (failed)
        fprintf(stderr, "%s\n", trispawn_last_error(context));
    trispawn_context_destroy(context);
    return failed;
}
