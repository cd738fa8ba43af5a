#include "cli/batch/same_recipe.h"

#include <stdlib.h>

#include "cli/batch/manifest.h"

static int take_line(const char **text, const char **line) {
    *line = *text + strspn(*text, "# ");
    size_t length = strcspn(*line, "\r\n");
    *text = *line + length + strspn(*line + length, "\r\n");
    return (int)length;
}

/* The length of the option's name, if the line has the checksum of its file; else 0. */
static int checksum_key(const char *line) {
    static const char SUFFIX[] = "-crc32";
    size_t length = strcspn(line, " \r\n"), name = length - TS_MIN(length, sizeof SUFFIX - 1);
    return strncmp(line + name, SUFFIX, sizeof SUFFIX - 1) == 0 ? (int)name : 0;
}

trispawn_status cli_check_same_lines(const cli_series *series, const char *stored,
                                     const char *ours) {
    while (*stored || *ours) {
        const char *theirs, *own;
        int their_length = take_line(&stored, &theirs), own_length = take_line(&ours, &own);
        bool differ = their_length != own_length || memcmp(theirs, own, (size_t)own_length) != 0;
        if (differ && checksum_key(own) && checksum_key(theirs))
            return cli_invalid("the file or folder that --%.*s reads has changed since %s was made "
                               "with it: its " CLI_MANIFEST " has '%.*s'; restore it, or use "
                               "another folder",
                               checksum_key(own), own, series->folder, TS_MIN(their_length, 200),
                               theirs);
        if (differ)
            return cli_invalid("%s was made with another recipe: its " CLI_MANIFEST
                               " has '%.*s' where this run has '%.*s'; use another folder, or that "
                               "file as --recipe and the flags in its comments",
                               series->folder, TS_MIN(their_length, 200), theirs,
                               TS_MIN(own_length, 200), own);
    }
    return TRISPAWN_OK;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Both lines end with a newline. Counts were those of a 16:9 frame. */
static bool was_preset_line(const char *now, const char *then) {
    static const char *const CHANGED[][2] = {
        {"velocity = 0\n", "velocity = -10..10\n"},
        {"mesh = 8%,8.33%,0.9\n", "mesh = 20,12,0.9\n"},
        {"birth = -28..-21\n", "birth = power:0,9,0.5\n"},
        {"speed = normal:3.3%h,0.35%h,1.6%h,3.8%h\n", "speed = normal:3.3%,0.35%,1.6%,3.8%\n"},
        {"gravity = 0,0.068%h\n", "gravity = 0,0.068%\n"},
        {"count = 14000\n", "count = 7000\n"},
        {"x = normal:50%,3.6%,40%,60%\n", "x = normal:50%,4.2%,38%,62%\n"},
        {"radius = 1.2%..3%\n", "radius = 2%..4.5%\n"},
        {"opacity = 0.04..0.1\n", "opacity = 0.05..0.12\n"},
        {"speed = 0.7%..0.95%\n", "speed = 0.35%..0.95%\n"},
        {"direction = normal:-90,4\n", "direction = normal:-90,7\n"},
        {"gravity = 0,-0.035%\n", "gravity = 0,-0.04%\n"},
        {"turbulence = 0.27%,11%,45\n", "sway = 0.8%,26\n"},
        {"turbulence = 0.2%,14%,90\n", "sway = 1.5%,40\n"},
        {"radius-over-life = 0.9,1,0.9,0.7,0.4\n", "radius-over-life = 0.8,1,0.8,0.5,0.15\n"},
        {"streak = 2\n", "streak = 4\n"}};
    for (size_t i = 0; i < TS_COUNT_OF(CHANGED); i++)
        if (starts_with(now, CHANGED[i][0]) && starts_with(then, CHANGED[i][1]))
            return true;
    size_t length = strcspn(then, "\n");
    return strncmp(now, then, length) == 0 && starts_with(now + length, "@16:9\n");
}

trispawn_status cli_keep_older_presets(const cli_call *call, const char *stored, const char *ours,
                                       cli_bytes *text) {
    for (; *ours; ours += strcspn(ours, "\n") + 1) {
        char name[32], key[sizeof name + 8];
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(ours, " \n"), ours);
        bool stirs = strcmp(name, "turbulence") == 0; /* where the older fire swayed */
        (void)snprintf(key, sizeof key, "\n%s = ", stirs ? "sway" : name);
        const char *theirs = strstr(stored, key);
        if (theirs && strcmp(name, "layer") == 0)
            stored = theirs + 1;
        bool given =
            cli_value(call, name) || (strcmp(name, "velocity") == 0 && cli_value(call, "spin"));
        bool keeps =
            theirs && cli_value(call, "preset") && !given && was_preset_line(ours, theirs + 1);
        if (stirs && !given && cli_value(call, "sway"))
            continue;
        const char *line = keeps ? theirs + 1 : ours;
        TS_TRY(cli_append(text, line, strcspn(line, "\n") + 1));
    }
    return cli_append(text, "", 1);
}

/* These two leave `b` with the pointers of `a`, so that the rest can be compared as bytes. */
static bool same_coloring(const trispawn_coloring *a, trispawn_coloring *b) {
    bool same = a->kind == b->kind && a->along == b->along && a->stop_count == b->stop_count &&
                a->picture == b->picture &&
                (!a->stop_count || !memcmp(a->stops, b->stops, a->stop_count * sizeof *a->stops));
    memcpy(b, a, sizeof *a);
    return same;
}

static bool same_name(const char *a, const char **b) {
    bool same = a && *b ? strcmp(a, *b) == 0 : a == *b;
    *b = a;
    return same;
}

/* Requests start from bytes that are all defined, padding too. */
static bool same_bytes(const void *a, const void *b, size_t bytes) {
    return memcmp(a, b, bytes) == 0;
}

static bool same_layer(const cli_series *series, const trispawn_requests *ours,
                       trispawn_requests *theirs, uint32_t layer) {
    const trispawn_spawn_desc *scene = &ours->scenes[layer];
    const trispawn_draw_desc *look = &ours->looks[layer];
    trispawn_spawn_desc *their_scene = &theirs->scenes[layer];
    trispawn_draw_desc *their_look = &theirs->looks[layer];
    bool spins = series->step || look->time != 0 || look->shutter > 0 ||
                 scene->birth.kind != TRISPAWN_DISTRIBUTION_NONE;
    if (!spins)
        their_scene->velocity = scene->velocity;
    return same_coloring(&scene->coloring, &their_scene->coloring) &&
           same_coloring(&look->background_colors, &their_look->background_colors) &&
           same_name(scene->layer, &their_scene->layer) &&
           same_name(look->layer, &their_look->layer) &&
           same_name(look->fill_name, &their_look->fill_name) &&
           same_bytes(scene, their_scene, sizeof *scene) &&
           same_bytes(look, their_look, sizeof *look);
}

trispawn_status cli_check_same_recipe(const cli_series *series, const trispawn_recipe *stored) {
    const cli_call *call = series->call;
    trispawn_requests ours, theirs;
    TS_TRY(trispawn_recipe_requests(call->context, call->recipe, CLI_BOTH_STAGES, 0, &ours,
                                    sizeof ours));
    bool same =
        trispawn_recipe_requests(call->context, stored, CLI_BOTH_STAGES, 0, &theirs,
                                 sizeof theirs) == TRISPAWN_OK &&
        theirs.layer_count == ours.layer_count && !ours.layers->particles &&
        strcmp(trispawn_recipe_get(stored, "csv"), trispawn_recipe_get(call->recipe, "csv")) == 0;
    for (uint32_t i = 0; same && i < ours.layer_count; i++)
        same = same_layer(series, &ours, &theirs, i);
    if (same)
        return TRISPAWN_OK;
    char *their_text = NULL, *our_text = NULL;
    trispawn_status status = cli_recipe_text(stored, &their_text);
    if (status == TRISPAWN_OK)
        status = cli_recipe_text(call->recipe, &our_text);
    if (status == TRISPAWN_OK)
        status = cli_check_same_lines(series, their_text, our_text);
    free(their_text);
    free(our_text);
    return status;
}
