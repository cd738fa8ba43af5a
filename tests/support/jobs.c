#include "jobs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

enum { WIDTH = 256, HEIGHT = 160, COUNT = 3000, MANY = 60000, OUTPUT_BYTES = 1 << 19 };

#define TRY(call)                                                                                  \
    do {                                                                                           \
        trispawn_status tried = (call);                                                            \
        if (tried != TRISPAWN_OK)                                                                  \
            return tried;                                                                          \
    } while (0)

struct workbench {
    trispawn_memory memory;
    trispawn_particles particles; /* inputs */
    trispawn_frame frame;
    trispawn_picture *picture;
    void *output; /* [OUTPUT_BYTES] */
    trispawn_buffer *buffers[3];
    char folder[32], png[64], jpeg[64], file[64];
    uint64_t hash; /* of results that are not in the output */
    uint8_t on_host[OUTPUT_BYTES];
};

static void note(workbench *bench, const void *data, size_t bytes) {
    bench->hash = bench->hash * 3 + hash_bytes(data, bytes);
}

static trispawn_spawn_desc small_scene(void) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = COUNT;
    scene.width = WIDTH;
    scene.height = HEIGHT;
    scene.radius = trispawn_uniform(1, 8);
    return scene;
}

static trispawn_frame output_frame(const workbench *bench) {
    trispawn_frame frame = bench->frame;
    frame.pixels = bench->output;
    return frame;
}

enum { PLAIN, XORWOW, FROM_PICTURE, RAMP, OUTLINED, WRAPPED, CLASSIC, BATCH };

static trispawn_spawn_desc scene_of(const workbench *bench, int variant) {
    static const uint32_t stops[] = {0x102040, 0xF08020, 0xFFFFFF};
    trispawn_spawn_desc scene = small_scene();
    if (variant == XORWOW) {
        scene.generator = TRISPAWN_GENERATOR_XORWOW;
        scene.first = 1000003;
    } else if (variant == FROM_PICTURE) {
        scene.emitter.kind = TRISPAWN_EMITTER_IMAGE;
        scene.coloring.kind = TRISPAWN_COLORING_IMAGE;
        scene.emitter.picture = scene.coloring.picture = bench->picture;
    } else if (variant == RAMP) {
        scene.coloring =
            (trispawn_coloring){TRISPAWN_COLORING_RAMP, TRISPAWN_ALONG_X, 3, stops, NULL};
    }
    return scene;
}

static trispawn_status spawn(trispawn_context *context, workbench *bench, int variant) {
    trispawn_spawn_desc scene = scene_of(bench, variant);
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    particles.count = scene.count = MANY;
    particles.memory = bench->memory;
    particles.x = bench->output;
    particles.color = (uint8_t *)(particles.x + MANY);
    particles.color_pitch = 4;
    return trispawn_spawn(context, &scene, &particles);
}

static trispawn_status use_states(trispawn_context *context, workbench *bench, int generator) {
    trispawn_spawn_desc scene = small_scene();
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    trispawn_states states = TRISPAWN_STATES_INIT;
    states.generator = scene.generator = (trispawn_generator)generator;
    states.memory = particles.memory = bench->memory;
    states.count = particles.count = COUNT;
    states.bytes = trispawn_states_bytes(states.generator, states.count);
    particles.x = bench->output;
    states.data = particles.x + COUNT;
    TRY(trispawn_seed_states(context, &states, 1, 0, 0));
    TRY(trispawn_spawn_saving(context, &scene, &particles, &states));
    return trispawn_spawn_resuming(context, &scene, &particles, &states);
}

static trispawn_status prepare_spawner(trispawn_context *context, workbench *bench, int variant) {
    trispawn_spawn_desc scene = scene_of(bench, variant);
    trispawn_spawner spawner;
    trispawn_buffer *tables;
    TRY(trispawn_prepare_spawner(context, &scene, bench->memory, &spawner, sizeof spawner,
                                 &tables));
    trispawn_status status =
        trispawn_copy(context, bench->output, bench->memory, spawner.colors.words, bench->memory,
                      spawner.colors.width * sizeof(unsigned));
    trispawn_buffer_destroy(tables);
    return status;
}

static trispawn_status fill(trispawn_context *context, workbench *bench, int generator) {
    trispawn_fill_desc desc = TRISPAWN_FILL_DESC_INIT;
    desc.generator = (trispawn_generator)generator;
    trispawn_array array = TRISPAWN_ARRAY_INIT;
    array.data = bench->output;
    array.memory = bench->memory;
    array.columns = OUTPUT_BYTES / sizeof(float);
    return trispawn_fill(context, &desc, &array);
}

static trispawn_status draw(trispawn_context *context, workbench *bench, int rule) {
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.rule = (trispawn_rule)rule;
    trispawn_frame frame = output_frame(bench);
    return trispawn_draw_particles(context, &desc, &bench->particles, &frame);
}

static trispawn_status draw_corners(trispawn_context *context, workbench *bench, int wrap) {
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.background = TRISPAWN_BACKGROUND_FRAME;
    desc.wrap = (uint32_t)wrap;
    trispawn_frame frame = output_frame(bench);
    float *corners = (float *)bench->output + WIDTH * HEIGHT;
    trispawn_triangles triangles = TRISPAWN_TRIANGLES_INIT;
    triangles.count = COUNT;
    triangles.memory = bench->memory;
    triangles.corners = corners;
    TRY(trispawn_copy_frame(context, &frame, &bench->frame));
    TRY(trispawn_corners(context, &desc, &bench->particles, corners));
    return trispawn_draw_triangles(context, &desc, &triangles, &frame);
}

static trispawn_status render(trispawn_context *context, workbench *bench, int variant) {
    trispawn_spawn_desc scene = scene_of(bench, variant);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.outline_width = variant == OUTLINED;
    desc.wrap = variant == WRAPPED;
    if (variant == CLASSIC)
        desc.background = TRISPAWN_BACKGROUND_CLASSIC;
    if (variant == FROM_PICTURE) {
        desc.background = TRISPAWN_BACKGROUND_PICTURE;
        desc.background_picture = bench->picture;
    }
    trispawn_frame frame = output_frame(bench);
    frame.count = variant == BATCH ? 3 : 1;
    trispawn_memory memory;
    TRY(trispawn_choose_memory(context, &scene, &desc, &frame, 1, &memory));
    return trispawn_render(context, &scene, &desc, &frame);
}

static trispawn_spawn_desc moving_scene(const workbench *bench) {
    trispawn_spawn_desc scene = scene_of(bench, RAMP);
    scene.coloring.along = TRISPAWN_ALONG_AGE;
    scene.speed = trispawn_uniform(0, 3);
    scene.life = trispawn_uniform(2, 20);
    scene.burst = 10;
    return scene;
}

static trispawn_status move_to_vertices(trispawn_context *context, workbench *bench, int time) {
    trispawn_spawn_desc scene = moving_scene(bench);
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    float *next = bench->output;
    particles.count = COUNT;
    particles.memory = bench->memory;
    for (size_t i = 0; trispawn_attribute_at(i); i++)
        if (trispawn_scene_has(&scene, trispawn_attribute_at(i))) {
            *trispawn_array_of(&particles, trispawn_attribute_at(i)) = next;
            next += COUNT;
        }
    particles.color = (uint8_t *)next;
    TRY(trispawn_spawn(context, &scene, &particles));
    TRY(trispawn_move(context, &scene, time, &particles, &particles));
    return trispawn_vertices(context, NULL, &particles, (trispawn_vertex *)(next + COUNT));
}

static trispawn_status draw_layers(trispawn_context *context, workbench *bench, int shutter) {
    trispawn_spawn_desc ground = scene_of(bench, FROM_PICTURE), sparks = moving_scene(bench);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT, light = desc;
    const trispawn_layer layers[] = {{sizeof *layers, &ground, NULL, NULL, NULL},
                                     {sizeof *layers, NULL, &bench->particles, NULL, NULL},
                                     {sizeof *layers, &sparks, NULL, NULL, &light}};
    ground.count = sparks.count = 200;
    light.blend = TRISPAWN_BLEND_ADD;
    desc.time = 5;
    desc.shutter = (float)shutter;
    trispawn_frame frame = output_frame(bench);
    frame.height = 16;
    return trispawn_draw_layers(context, &desc, layers, 3, &frame);
}

static trispawn_status draw_figures(trispawn_context *context, workbench *bench, int fill) {
    trispawn_spawn_desc mesh = small_scene(), shapes = mesh;
    trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT;
    const trispawn_layer layers[] = {{sizeof *layers, &mesh, NULL, NULL, NULL},
                                     {sizeof *layers, &shapes, NULL, NULL, &look}};
    mesh.mesh = (trispawn_mesh){10, 10, 1};
    mesh.count = shapes.count = 200;
    shapes.placement = TRISPAWN_PLACEMENT_EVEN;
    shapes.shape_count = 2;
    shapes.shapes[1] = (trispawn_shape){5, 0.5f};
    look.outline_width = 1;
    look.fill = (trispawn_fill_kind)fill;
    look.fill_picture = bench->picture;
    trispawn_frame frame = output_frame(bench);
    return trispawn_draw_layers(context, NULL, layers, 2, &frame);
}

static trispawn_status draw_classic(trispawn_context *context, workbench *bench, int every) {
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.rule = TRISPAWN_RULE_CIMG;
    desc.outline_width = 1;
    desc.fill = TRISPAWN_FILL_IMAGE;
    desc.fill_every = (uint32_t)every;
    desc.fill_picture = bench->picture;
    trispawn_frame frame = output_frame(bench);
    return trispawn_draw_particles(context, &desc, &bench->particles, &frame);
}

static trispawn_status give_contours(trispawn_context *context, workbench *bench, int inset) {
    static const float corners[] = {1, 1, 30, 2, 28, 20, 3, 25};
    trispawn_triangles square = TRISPAWN_TRIANGLES_INIT;
    const trispawn_layer layer = {sizeof layer, NULL, NULL, &square, NULL};
    trispawn_contour contour;
    square.count = 1;
    square.sides = 4;
    square.corners = corners;
    TRY(trispawn_contours(context, NULL, &layer, (float)inset, &contour));
    note(bench, contour.points, sizeof corners);
    return TRISPAWN_OK;
}

static int receive(void *bench, uint32_t index, const void *file, size_t bytes) {
    (void)index;
    note(bench, file, bytes);
    return 0;
}

static trispawn_status encode_runs(trispawn_context *context, workbench *bench, int pictures) {
    static const char *const recipes[] = {"seed = 1\n", "seed = 2\n"};
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.encoder = TRISPAWN_ENCODER_RUNS;
    desc.recipes = recipes;
    trispawn_frame frame = bench->frame;
    frame.count = (uint32_t)pictures;
    frame.height /= frame.count;
    return trispawn_encode(context, &desc, &frame, receive, bench);
}

static trispawn_status encode_film(trispawn_context *context, workbench *bench, int frames) {
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    trispawn_frame frame = bench->frame;
    frame.count = desc.film_frames = (uint32_t)frames;
    frame.height /= frame.count;
    return trispawn_encode(context, &desc, &frame, receive, bench);
}

static trispawn_status note_picture(workbench *bench, trispawn_picture *picture) {
    uint32_t width, height;
    const uint8_t *pixels = trispawn_picture_pixels(picture, &width, &height);
    note(bench, pixels, (size_t)4 * width * height);
    trispawn_picture_destroy(picture);
    return TRISPAWN_OK;
}

static trispawn_status save_and_load(trispawn_context *context, workbench *bench, int format) {
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.format = (trispawn_format)format;
    desc.encoder = TRISPAWN_ENCODER_STB;
    trispawn_picture *picture;
    TRY(trispawn_check_encode(context, &desc, &bench->frame, bench->file));
    TRY(trispawn_save(context, &desc, &bench->frame, bench->file));
    TRY(trispawn_picture_load(context, bench->file, &picture));
    return note_picture(bench, picture);
}

static trispawn_status make_picture(trispawn_context *context, workbench *bench, int variant) {
    (void)variant;
    trispawn_picture *picture;
    TRY(trispawn_picture_create(context, &bench->frame, &picture));
    return note_picture(bench, picture);
}

static trispawn_status allocate(trispawn_context *context, workbench *bench, int variant) {
    (void)variant;
    trispawn_particles particles = bench->particles;
    trispawn_frame frame = bench->frame;
    trispawn_states states = TRISPAWN_STATES_INIT;
    trispawn_buffer *buffers[3] = {NULL, NULL, NULL};
    states.memory = bench->memory;
    states.count = COUNT;
    particles.color_pitch = 7;
    trispawn_status status = trispawn_alloc_particles(context, &particles, &buffers[0]);
    if (status == TRISPAWN_OK)
        status = trispawn_alloc_frame(context, &frame, &buffers[1]);
    if (status == TRISPAWN_OK)
        status = trispawn_alloc_states(context, &states, &buffers[2]);
    if (status == TRISPAWN_OK)
        status = trispawn_copy_particles(context, &particles, &bench->particles);
    if (status == TRISPAWN_OK)
        status = trispawn_copy(context, bench->output, bench->memory, particles.y, bench->memory,
                               COUNT * sizeof(float));
    for (int i = 0; i < 3; i++)
        trispawn_buffer_destroy(buffers[i]);
    return status;
}

static trispawn_status write_text(trispawn_context *context, const char *path, const char *text) {
    trispawn_output *output;
    TRY(trispawn_output_open(context, path, &output));
    trispawn_status status = trispawn_output_write(context, output, text, strlen(text));
    if (status == TRISPAWN_OK)
        return trispawn_output_commit(context, output);
    trispawn_output_discard(output);
    return status;
}

enum { BY_OPTION, BY_TEXT, BY_FILE, BY_PNG };

static trispawn_status fill_recipe(trispawn_context *context, workbench *bench,
                                   trispawn_recipe *recipe, int how) {
    static const char text[] = "radius = 1.5..8\nbackground = in.jpg\ncolor = image:in.png\n";
    char value[80];
    if (how == BY_PNG)
        return trispawn_recipe_load(context, recipe, bench->png);
    if (how == BY_FILE) {
        TRY(write_text(context, bench->file, text));
        return trispawn_recipe_load(context, recipe, bench->file);
    }
    if (how == BY_TEXT)
        return trispawn_recipe_read(context, recipe, text, strcspn(text, "\n"));
    TRY(trispawn_recipe_preset(context, recipe, trispawn_preset_at(0)->name));
    TRY(trispawn_recipe_set(context, recipe, "count", "200"));
    (void)snprintf(value, sizeof value, "image:%s", bench->png);
    TRY(trispawn_recipe_set(context, recipe, "emit", value));
    return trispawn_recipe_set(context, recipe, "color", value);
}

static trispawn_status render_recipe(trispawn_context *context, workbench *bench,
                                     const trispawn_recipe *recipe) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    trispawn_frame frame = output_frame(bench);
    bench->hash += trispawn_recipe_write(recipe, NULL, 0);
    TRY(trispawn_recipe_resolve(context, recipe, &scene, &desc, NULL));
    return trispawn_render(context, &scene, &desc, &frame);
}

static trispawn_status use_recipe(trispawn_context *context, workbench *bench, int how) {
    trispawn_recipe *recipe, *clone = NULL;
    TRY(trispawn_recipe_create(context, &recipe));
    trispawn_status status = fill_recipe(context, bench, recipe, how);
    if (status == TRISPAWN_OK)
        status = trispawn_recipe_clone(context, recipe, &clone);
    trispawn_recipe_destroy(recipe);
    if (status == TRISPAWN_OK)
        status = render_recipe(context, bench, clone);
    trispawn_recipe_destroy(clone);
    return status;
}

static trispawn_status use_layers(trispawn_context *context, workbench *bench, int later) {
    static const char text[] = "layer = a\nlife = 9\nlayer = b\npreset = snow\ncount = 20\n";
    trispawn_frame frame = output_frame(bench);
    trispawn_recipe *recipe;
    TRY(trispawn_recipe_create(context, &recipe));
    trispawn_status status = trispawn_recipe_read(context, recipe, text, sizeof text - 1);
    if (status == TRISPAWN_OK)
        status = trispawn_render_recipe(context, recipe, later, &frame);
    trispawn_recipe_destroy(recipe);
    return status;
}

static trispawn_status allocate_for_scene(trispawn_context *context, workbench *bench, int time) {
    trispawn_spawn_desc scene = moving_scene(bench);
    trispawn_particles particles = bench->particles, only_x = TRISPAWN_PARTICLES_INIT;
    trispawn_buffer *buffer;
    only_x.count = COUNT;
    only_x.memory = bench->memory;
    only_x.x = bench->output;
    TRY(trispawn_alloc_for_scene(context, &scene, &particles, &buffer));
    trispawn_status status = trispawn_spawn(context, &scene, &particles);
    if (status == TRISPAWN_OK)
        status = trispawn_move(context, &scene, time, &particles, &only_x);
    trispawn_buffer_destroy(buffer);
    return status;
}

static trispawn_status parse(trispawn_context *context, workbench *bench, int variant) {
    (void)variant;
    trispawn_distribution distribution;
    TRY(trispawn_parse_distribution(context, "normal:0.5,2", &distribution));
    note(bench, distribution.args, 2 * sizeof(float));
    return TRISPAWN_OK;
}

static int note_masks(void *bench, uint32_t picture, const trispawn_mask *masks, size_t count) {
    (void)picture;
    for (size_t i = 0; i < count; i++)
        note(bench, masks[i].counts, masks[i].bytes);
    return 0;
}

static trispawn_status label(trispawn_context *context, workbench *bench, int pictures) {
    trispawn_spawn_desc scene = small_scene();
    trispawn_draw_desc draw = TRISPAWN_DRAW_DESC_INIT;
    trispawn_layer layer = {.size = sizeof layer, .scene = &scene};
    trispawn_frame ids = output_frame(bench);
    draw.rule = TRISPAWN_RULE_IDS;
    ids.count = (uint32_t)pictures;
    size_t shapes = (size_t)ids.count * COUNT;
    int32_t *areas = (int32_t *)bench->output + OUTPUT_BYTES / sizeof *areas - 6 * shapes;
    TRY(trispawn_render(context, &scene, &draw, &ids));
    TRY(trispawn_label(context, &ids, COUNT, areas, areas + shapes));
    TRY(trispawn_categories(context, &layer, 1, ids.count, 1, bench->memory, areas + 5 * shapes));
    return trispawn_label_masks(context, &ids, COUNT, 2, note_masks, bench);
}

static trispawn_status fit(trispawn_context *context, workbench *bench, int low_poly) {
    trispawn_fit_desc desc = TRISPAWN_FIT_DESC_INIT;
    trispawn_frame corner = bench->frame;
    trispawn_particles rows = TRISPAWN_PARTICLES_INIT;
    float **arrays[] = {&rows.x,  &rows.y,  &rows.radius, &rows.opacity, &rows.u0,
                        &rows.v0, &rows.u1, &rows.v1,     &rows.u2,      &rows.v2};
    float *next = bench->output;
    corner.row_pitch = (size_t)corner.width * corner.channels;
    corner.width = corner.height = 24;
    rows.memory = bench->memory;
    rows.count = desc.count = 8;
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++, next += rows.count)
        *arrays[i] = next;
    rows.color = (uint8_t *)next;
    desc.effort = 1;
    desc.low_poly = (uint32_t)low_poly;
    desc.weights = &corner;
    return trispawn_fit(context, &desc, &corner, &rows, NULL);
}

static trispawn_status draw_scenes_that_differ(trispawn_context *context, workbench *bench,
                                               int background) {
    trispawn_spawn_desc scene = small_scene();
    trispawn_draw_desc draw = TRISPAWN_DRAW_DESC_INIT;
    trispawn_frame frame = output_frame(bench);
    frame.count = 2;
    frame.width = frame.height = 64;
    scene.count = scene.cutoff[1] = COUNT / frame.count;
    scene.coloring =
        (trispawn_coloring){.kind = TRISPAWN_COLORING_SAMPLE, .picture = bench->picture};
    scene.sample_side = 5;
    draw.background = (trispawn_background)background;
    draw.background_picture = bench->picture;
    draw.background_colors = scene_of(bench, RAMP).coloring;
    draw.background_colors.along = TRISPAWN_ALONG_CHANCE;
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    particles.memory = bench->memory;
    particles.count = COUNT;
    particles.x = (float *)bench->output + OUTPUT_BYTES / 8;
    particles.y = particles.x + COUNT;
    particles.radius = particles.y + COUNT;
    particles.color = (uint8_t *)(particles.radius + COUNT);
    TRY(trispawn_spawn_batch(context, &scene, frame.count, &particles));
    return trispawn_draw_particles(context, &draw, &particles, &frame);
}

static trispawn_status draw_from_a_set(trispawn_context *context, workbench *bench, int count) {
    static const char *const categories[] = {"b", "a", "b"};
    const trispawn_frame frames[] = {bench->frame, bench->frame, bench->frame},
                         frame = output_frame(bench);
    trispawn_spawn_desc scene = small_scene();
    trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT;
    const trispawn_layer layer = {sizeof layer, &scene, .look = &look};
    trispawn_picture_set *set;
    TRY(trispawn_picture_set_create(context, frames, categories, 3, &set));
    scene.count = (uint64_t)count;
    look.fill = TRISPAWN_FILL_IMAGE;
    look.background = TRISPAWN_BACKGROUND_CROP;
    look.fill_set = look.background_set = set;
    trispawn_status status = trispawn_render(context, &scene, &look, &frame);
    if (status == TRISPAWN_OK)
        status = trispawn_categories(context, &layer, 1, 1, 1, bench->memory,
                                     (int32_t *)bench->output + OUTPUT_BYTES / 8);
    trispawn_picture_set_destroy(set);
    return status;
}

#define JOB(work, variant, makes_objects)                                                          \
    { #work " " #variant, work, variant, makes_objects }

const job JOBS[] = {
    JOB(spawn, PLAIN, false),
    JOB(spawn, XORWOW, false),
    JOB(spawn, FROM_PICTURE, false),
    JOB(spawn, RAMP, false),
    JOB(use_states, TRISPAWN_GENERATOR_PHILOX, false),
    JOB(use_states, TRISPAWN_GENERATOR_XORWOW, false),
    JOB(prepare_spawner, RAMP, true),
    JOB(fill, TRISPAWN_GENERATOR_PHILOX, false),
    JOB(fill, TRISPAWN_GENERATOR_XORWOW, false),
    JOB(fill, TRISPAWN_GENERATOR_MTGP32, false),
    JOB(fill, TRISPAWN_GENERATOR_MINSTD, false),
    JOB(draw, TRISPAWN_RULE_SMOOTH, false),
    JOB(draw, TRISPAWN_RULE_SHARP, false),
    JOB(draw, TRISPAWN_RULE_CIMG, false),
    JOB(draw, TRISPAWN_RULE_IDS, false),
    JOB(draw_corners, 0, false),
    JOB(draw_corners, 1, false),
    JOB(render, PLAIN, false),
    JOB(render, XORWOW, false),
    JOB(render, FROM_PICTURE, false),
    JOB(render, OUTLINED, false),
    JOB(render, WRAPPED, false),
    JOB(render, CLASSIC, false),
    JOB(render, BATCH, false),
    JOB(move_to_vertices, 5, false),
    JOB(draw_layers, 0, false),
    JOB(draw_layers, 1, false),
    JOB(draw_figures, TRISPAWN_FILL_FLAT, false),
    JOB(draw_figures, TRISPAWN_FILL_SOFT, false),
    JOB(draw_figures, TRISPAWN_FILL_IMAGE, false),
    JOB(draw_classic, 10, false),
    JOB(give_contours, 2, false),
    JOB(encode_film, 2, false),
    JOB(encode_runs, 1, false),
    JOB(encode_runs, 2, false),
    JOB(save_and_load, TRISPAWN_FORMAT_PNG, true),
    JOB(save_and_load, TRISPAWN_FORMAT_JPEG, true),
    JOB(save_and_load, TRISPAWN_FORMAT_BMP, true),
    JOB(save_and_load, TRISPAWN_FORMAT_TGA, true),
    JOB(make_picture, 0, true),
    JOB(allocate, 0, true),
    JOB(use_recipe, BY_OPTION, true),
    JOB(use_recipe, BY_TEXT, true),
    JOB(use_recipe, BY_FILE, true),
    JOB(use_recipe, BY_PNG, true),
    JOB(use_layers, 5, true),
    JOB(allocate_for_scene, 5, true),
    JOB(parse, 0, true),
    JOB(label, 2, false),
    JOB(draw_scenes_that_differ, TRISPAWN_BACKGROUND_PALETTE, false),
    JOB(draw_scenes_that_differ, TRISPAWN_BACKGROUND_CROP, false),
    JOB(draw_from_a_set, 9, true),
    JOB(fit, 0, false),
    JOB(fit, 1, true),
};
const size_t JOB_COUNT = sizeof JOBS / sizeof *JOBS;

trispawn_status run_job(const job *which, trispawn_context *context, workbench *bench,
                        uint64_t *hash) {
    const trispawn_memory host = TRISPAWN_MEMORY_HOST;
    bench->hash = 0;
    memset(bench->on_host, 0, OUTPUT_BYTES);
    TRY(trispawn_copy(context, bench->output, bench->memory, bench->on_host, host, OUTPUT_BYTES));
    TRY(which->work(context, bench, which->variant));
    TRY(trispawn_wait(context));
    TRY(trispawn_copy(context, bench->on_host, host, bench->output, bench->memory, OUTPUT_BYTES));
    note(bench, bench->on_host, OUTPUT_BYTES);
    *hash = bench->hash;
    return TRISPAWN_OK;
}

static void make_input_files(trispawn_context *context, workbench *bench) {
    strcpy(bench->folder, "/tmp/trispawn-jobs-XXXXXX");
    assert_non_null(mkdtemp(bench->folder));
    (void)snprintf(bench->png, sizeof bench->png, "%s/in.png", bench->folder);
    (void)snprintf(bench->jpeg, sizeof bench->jpeg, "%s/in.jpg", bench->folder);
    (void)snprintf(bench->file, sizeof bench->file, "%s/out", bench->folder);
    static const char *const recipe = "count = 50\nangle = 0.5..90\n";
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    assert_ok(context, trispawn_save(context, &desc, &bench->frame, bench->jpeg));
    desc.recipes = &recipe;
    assert_ok(context, trispawn_save(context, &desc, &bench->frame, bench->png));
}

workbench *workbench_create(trispawn_context *context, trispawn_memory memory) {
    workbench *bench = calloc(1, sizeof *bench);
    assert_non_null(bench);
    bench->particles = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
    bench->frame = (trispawn_frame)TRISPAWN_FRAME_INIT;
    bench->memory = bench->particles.memory = bench->frame.memory = memory;
    bench->particles.count = COUNT;
    bench->frame.width = WIDTH;
    bench->frame.height = HEIGHT;
    trispawn_spawn_desc scene = small_scene();
    assert_ok(context, trispawn_alloc_particles(context, &bench->particles, &bench->buffers[0]));
    assert_ok(context, trispawn_alloc_frame(context, &bench->frame, &bench->buffers[1]));
    assert_ok(context, trispawn_alloc(context, memory, OUTPUT_BYTES, &bench->buffers[2]));
    bench->output = trispawn_buffer_data(bench->buffers[2]);
    assert_ok(context, trispawn_spawn(context, &scene, &bench->particles));
    assert_ok(context, trispawn_render(context, &scene, NULL, &bench->frame));
    assert_ok(context, trispawn_picture_create(context, &bench->frame, &bench->picture));
    make_input_files(context, bench);
    return bench;
}

void workbench_destroy(workbench *bench) {
    unlink(bench->png);
    unlink(bench->jpeg);
    unlink(bench->file);
    assert_int_equal(rmdir(bench->folder), 0);
    trispawn_picture_destroy(bench->picture);
    for (int i = 0; i < 3; i++)
        trispawn_buffer_destroy(bench->buffers[i]);
    free(bench);
}
