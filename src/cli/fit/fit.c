/* trispawn fit: from flags to a request, and to what is to hold the shapes. */
#include "cli/fit/fit.h"

#include "cli/batch/shard.h"
#include "cli/render.h"
#include "cli/video/video.h"

/* The flag of the shape that is named next, or 0. */
static uint32_t scan_shape(const char **at) {
    if (ts_scan_word(at, "triangle"))
        return TRISPAWN_FIT_TRIANGLE;
    if (ts_scan_word(at, "disc") || ts_scan_word(at, "ellipse"))
        return TRISPAWN_FIT_DISC;
    return ts_scan_word(at, "box") || ts_scan_word(at, "rectangle") ? TRISPAWN_FIT_BOX : 0;
}

static trispawn_status read_shapes(const cli_call *call, trispawn_fit_desc *desc) {
    const char *text = cli_value(call, "shape"), *at = text;
    if (!text)
        return TRISPAWN_OK;
    desc->shapes = 0;
    for (uint32_t shape; (shape = scan_shape(&at));) {
        desc->shapes |= shape;
        if (ts_scan_end(&at))
            return TRISPAWN_OK;
        if (!ts_scan_word(&at, "+"))
            break;
    }
    return cli_refuse("shape", text, "triangle disc ellipse box rectangle",
                      "fit takes triangle, disc or box, or several with + between");
}

/* The recipe reads the size and the background, so that they are spelled as everywhere. */
static trispawn_status read_frame(const cli_call *call, trispawn_fit_desc *desc) {
    const char *size = cli_value(call, "size"), *background = cli_value(call, "background");
    trispawn_context *context = call->context;
    trispawn_requests all;
    TS_TRY(size ? trispawn_recipe_set(context, call->recipe, "size", size) : TRISPAWN_OK);
    TS_TRY(background ? trispawn_recipe_set(context, call->recipe, "background", background)
                      : TRISPAWN_OK);
    TS_TRY(
        trispawn_recipe_requests(context, call->recipe, TRISPAWN_STAGE_SPAWN, 0, &all, sizeof all));
    desc->seed = all.scenes->seed;
    desc->width = size ? all.scenes->width : 0;
    desc->height = size ? all.scenes->height : 0;
    if (all.draw.background > TRISPAWN_BACKGROUND_TRANSPARENT)
        return cli_invalid("background is '%s', but fit takes a colour or transparent", background);
    if (background)
        desc->background = all.draw.background == TRISPAWN_BACKGROUND_COLOR
                               ? all.draw.background_color
                               : TRISPAWN_FIT_TRANSPARENT;
    return TRISPAWN_OK;
}

/* A recipe that carries no shapes yet has its other options checked as the fitted one's will be. */
static trispawn_status read_flags(cli_call *call, cli_fitting *fitting) {
    trispawn_fit_desc *desc = &fitting->desc;
    uint64_t count = desc->count, effort = desc->effort;
    double opacity = 0;
    TS_TRY(cli_integer(call, "count", 1, TRISPAWN_MAX_FIT_COUNT, &count));
    TS_TRY(cli_integer(call, "effort", 1, TRISPAWN_MAX_EFFORT, &effort));
    TS_TRY(cli_number(call, "opacity", 0.01, 1, &opacity));
    TS_TRY(read_shapes(call, desc));
    desc->count = (uint32_t)count;
    desc->effort = (uint32_t)effort;
    desc->opacity = (float)opacity;
    desc->low_poly = cli_value(call, "low-poly") != NULL;
    if (desc->low_poly && desc->shapes != TRISPAWN_FIT_TRIANGLE)
        return cli_invalid("--low-poly is a mesh of triangles, and takes no other --shape");
    TS_TRY(trispawn_recipe_set_particles(call->context, call->recipe,
                                         &(trispawn_particles)TRISPAWN_PARTICLES_INIT));
    TS_TRY(read_frame(call, desc));
    const char *weights = cli_value(call, "weights");
    return weights ? trispawn_picture_load(call->context, weights, &fitting->weights) : TRISPAWN_OK;
}

/* With no motion, the shapes appear in order, and the last fifth of the frames show them all. */
static trispawn_status animate(cli_call *call, uint64_t count) {
    enum { MOST_STEPS = 120 };
    if (strcmp(trispawn_recipe_get(call->recipe, "time"), "none") != 0)
        return cli_write_animation(call, 0);
    TS_TRY(cli_only_for(call, "step", false, "shapes that move; give --frames"));
    uint64_t frames = TS_MIN(count, MOST_STEPS);
    frames += frames / 4;
    TS_TRY(cli_integer(call, "frames", 1, TRISPAWN_MAX_FILM_FRAMES, &frames));
    uint64_t steps = frames - frames / 5;
    call->reveal = (double)steps;
    return cli_write_animation(call, frames);
}

/* What can be refused is refused before the search, which may be long. */
static trispawn_status check_output(const cli_call *call, const char *path, bool animates) {
    const char *inputs[] = {call->file, cli_value(call, "weights")};
    bool is_table = ts_find_choice(ts_extension_of(path), "csv|npy") >= 0;
    if (!animates && !is_table && !cli_is_picture_name(path))
        return cli_invalid(
            "the output '%s' must end in .png, .jpg, .bmp, .tga, .svg, .csv or .npy, "
            "or for an animation in .gif, .webp, .apng, .mp4, .webm or .mov",
            path);
    for (size_t i = 0; i < TS_COUNT_OF(inputs); i++)
        if (inputs[i] && !cli_is_stream(path) && ts_are_one_file(cli_input_path(inputs[i]), path))
            return cli_invalid("the output would replace the picture %s; give it another name",
                               path);
    TS_TRY(animates ? TRISPAWN_OK : cli_check_fitted(call, path));
    if (ts_inspect(path).kind > TS_FOLDER)
        return TRISPAWN_OK; /* a pipe would end if it were opened twice */
    cli_sink trial;
    TS_TRY(cli_sink_open(&trial, call->context, path, !is_table));
    (void)cli_sink_close(&trial, TRISPAWN_CANCELLED);
    return TRISPAWN_OK;
}

static trispawn_status fit_into(cli_call *call, const cli_fitting *fitting, const char *output) {
    static const char *const OF_ANIMATIONS[] = {"frames", "fps", "step", "plays"};
    bool is_folder = ts_inspect(call->file).kind == TS_FOLDER;
    bool animates = !is_folder && (cli_is_video_name(output) ||
                                   (cli_value(call, "frames") && cli_has_extension(output, "png")));
    for (size_t i = 0; i < TS_COUNT_OF(OF_ANIMATIONS); i++)
        TS_TRY(cli_only_for(call, OF_ANIMATIONS[i], animates, "an animation"));
    if (is_folder)
        return cli_fit_folder(call, fitting, output);
    TS_TRY(cli_only_for(call, "format", false, "a folder of pictures"));
    TS_TRY(cli_only_for(call, "shard", false, "a folder of pictures"));
    TS_TRY(check_output(call, output, animates));
    TS_TRY(cli_fit_picture(call, fitting, cli_input_path(call->file)));
    return animates ? animate(call, fitting->desc.count) : cli_write_fitted(call, output);
}

static trispawn_status run(cli_call *call) {
    cli_fitting fitting = {TRISPAWN_FIT_DESC_INIT, NULL};
    const char *output;
    if (!call->file)
        return cli_invalid("a picture is needed; usage: trispawn fit %s", cli_fit.usage);
    TS_TRY(cli_required(call, "output", &output));
    trispawn_status status = read_flags(call, &fitting);
    if (status == TRISPAWN_OK)
        status = fit_into(call, &fitting, output);
    trispawn_picture_destroy(fitting.weights);
    return status;
}

/* The search gives each shape its place, form and colour, and leaves its look and motion. */
static bool takes(const char *name) {
    const trispawn_option *option = cli_find_option(name);
    return (option && strcmp(option->topic, "Motion") == 0 && strcmp(name, "burst") != 0) ||
           ts_find_choice(
               name, "device|threads|seed|scale|rule|outline|outline-width|time|loop|shutter") >= 0;
}

static const cli_flag *const FLAGS[] = {
    &(cli_flag){"output", "FILE|DIR", NULL,
                "a picture, .svg, .csv or .npy; - is a PNG on stdout; in an animation the shapes "
                "appear or move"},
    &(cli_flag){"count", "N", "500", "how many shapes"},
    &(cli_flag){"shape", "triangle|disc|box", "triangle",
                "any triangle, ellipse or rectangle; with + between, the best of several"},
    &(cli_flag){"low-poly", NULL, NULL, "one mesh of opaque triangles, with no gaps"},
    &(cli_flag){"effort", "E", "5", "from 1 to 9; each step takes about twice as long"},
    &(cli_flag){"opacity", "V", "each shape's best", "one opacity for all"},
    &(cli_flag){"weights", "FILE", NULL, "a picture that is bright where errors count more"},
    &(cli_flag){"background", "COLOR|transparent", "the mean colour; none under a cut-out",
                "what lies under the shapes"},
    &(cli_flag){"size", "WxH", "the picture's", "the frame, which the picture covers"},
    &(cli_flag){"quality", "N", "80 to 90", "of a JPEG or an animation, from 1 to 100"},
    &cli_encoder_flag,
    NULL};

static const cli_flag *const RARE_FLAGS[] = {
    &(cli_flag){"frames", "N", "up to 150, or as the motion lasts",
                "how many; it makes a .png an animation"},
    &(cli_flag){"fps", "F", "30", "frames a second"},
    &(cli_flag){"step", "F", "1", "the time from one frame to the next, where the shapes move"},
    &(cli_flag){"plays", "N", "0", "of a GIF, PNG or WebP; 0 is for ever"},
    &(cli_flag){"format", "png|svg|jpg|csv|npy", "png", "what each picture of a folder becomes"},
    &cli_shard_flag,
    NULL};

const cli_command cli_fit = {.name = "fit",
                             .usage = "PICTURE|DIR [options] -o picture.png",
                             .summary = "find shapes that look like a picture",
                             .example = "photo.jpg --count 200 -o photo.svg",
                             .flags = FLAGS,
                             .rare_flags = RARE_FLAGS,
                             .stages = CLI_BOTH_STAGES,
                             .takes = takes,
                             .takes_file = true,
                             .file_is_picture = true,
                             .choose_device = cli_set_up_shard,
                             .run = run};
