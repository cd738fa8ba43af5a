/* DIR/trispawn.ini: the recipe of a folder, and in comments whatever else decides its files. It is
 * written before them and never changes once there are any, so shards and later runs need only
 * read it. */
#include "cli/batch/manifest.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/annotations/coco_files.h"
#include "cli/annotations/yolo_files.h"
#include "cli/batch/same_recipe.h"

static const char COMMAND[] = "# command = ", VERSION[] = "\nversion = ";
enum { FLAGS_BYTES = 384, MOST_BYTES = TRISPAWN_MAX_RECIPE_BYTES + FLAGS_BYTES };

typedef struct claim {
    cli_series *series;
    char path[TS_PATH_BYTES];
    char *recipe; /* ours */
    cli_bytes found, wanted;
    trispawn_recipe *stored;
} claim;

/* `labels` is the line that manifests had before recipes of version 3, or "". */
static void describe_flags(const cli_series *series, const char *labels, char flags[FLAGS_BYTES]) {
    char *to = stpcpy(stpcpy(flags, COMMAND), series->call->command->name);
    to = stpcpy(to, series->form == CLI_FORM_TARS ? "\n# format = tar" : "\n# format = folder");
    if (series->form == CLI_FORM_TARS)
        to = ts_format_integer(stpcpy(to, "\n# tar-scenes = "), series->part_size);
    to = stpcpy(stpcpy(to, labels), "\n# encoder = ");
    to = stpcpy(to, series->encode.encoder == TRISPAWN_ENCODER_STB ? "stb" : "runs");
    const char *before = "\n# annotate = ";
    for (cli_kind kind = CLI_PICTURE + 1; kind < CLI_KINDS; kind++)
        if (series->writes[kind]) {
            to = stpcpy(stpcpy(to, before), cli_annotation_name(series, kind));
            before = ",";
        }
    if (*before == ',')
        to = ts_format_integer(stpcpy(to, "\n# min-area = "), series->min_area);
    if (!*labels && (series->val || series->splits_coco))
        to += sprintf(to, "\n# val = %g", (double)series->val / CLI_MILLION);
    if (series->step && series->step != 1)
        to += sprintf(to, "\n# step = %.15g", series->step);
    (void)stpcpy(to, *labels ? "\n" : "\n# end\n"); /* so that none is the start of another */
}

/* ---- a folder that holds no files yet ---- */

typedef struct search {
    const cli_series *series;
    const char *folder;
    bool even_empty;
    char name[256]; /* of an entry that a run might take for its own work, or "" */
} search;

static bool could_be_ours(const cli_series *series, const char *name) {
    size_t digits = strspn(name, "0123456789");
    if (digits >= (name[digits] ? 6 : 3))
        return !name[digits] || ts_find_choice(name + digits, ".png|.tar|.json") >= 0;
    return cli_is_coco_file(series, name) || cli_is_yolo_file(series, name) ||
           (series->form == CLI_FORM_BY_KIND && ts_find_choice(name, "images|labels|ids") >= 0);
}

/* A run makes its folders before their files, and hides a file until it is whole. */
static bool look_at_entry(void *user, const char *name) {
    search *self = user;
    char path[TS_PATH_BYTES];
    if (self->series ? !could_be_ours(self->series, name) : name[0] == '.')
        return true;
    (void)snprintf(path, sizeof path, "%s/%s", self->folder, name);
    search inside = {.folder = path};
    if (self->even_empty || ts_list_folder(path, look_at_entry, &inside) != 0 || *inside.name)
        (void)snprintf(self->name, sizeof self->name, "%s", name);
    return !*self->name;
}

static trispawn_status find_work(const cli_series *series, bool even_empty, search *found) {
    *found = (search){series, series->folder, even_empty, ""};
    return cli_check_file(ts_list_folder(series->folder, look_at_entry, found), "use the folder",
                          series->folder);
}

static bool is_idle(const char *path) {
    ts_lock lock = ts_open_lock(path);
    bool idle = ts_try_lock(lock, true);
    ts_close_lock(lock);
    return idle;
}

/* ---- a manifest that is there ---- */

/* The run's options are read as the release that made the folder read them, and it goes on in the
 * layout and the categories of that release. What --labels made goes on as ids and COCO. */
static trispawn_status join_older(claim *self, const char *version, const char *flags) {
    cli_series *series = self->series;
    cli_call *call = series->call;
    bool labels = strstr(flags, "# labels = yes");
    char ours[FLAGS_BYTES];
    describe_flags(series, labels ? "\n# labels = yes" : "\n# labels = no", ours);
    char *annotations = strstr(ours, "# annotate = ids,coco\n");
    if (labels && !annotations)
        return cli_invalid("%s was made with --labels: go on with --annotate ids,coco",
                           series->folder);
    if (labels)
        *annotations = '\0';
    TS_TRY(cli_check_same_lines(series, flags, ours));
    series->joins_coco |= labels;
    series->names_sprites = false;
    if (series->form == CLI_FORM_BY_KIND)
        series->form = series->step ? CLI_FORM_FRAMES : CLI_FORM_FOLDERS;
    if (!cli_value(call, "scaling"))
        strstr(self->recipe, VERSION)[sizeof VERSION - 1] = *version;
    cli_bytes *text = &self->wanted;
    text->count = 0;
    TS_TRY(cli_keep_older_presets(call, self->found.data, self->recipe, text));
    return trispawn_recipe_read(call->context, call->recipe, text->data, text->count - 1);
}

static trispawn_status check_manifest(claim *self) {
    cli_series *series = self->series;
    const char *flags = strstr(self->found.data, COMMAND),
               *version = strstr(self->found.data, VERSION);
    if (!flags || !version)
        return cli_invalid("%s is cut off, or no run wrote it; use another folder", self->path);
    TS_TRY(trispawn_recipe_load(series->call->context, self->stored, self->path));
    version += sizeof VERSION - 1;
    TS_TRY(*version < '3'
               ? join_older(self, version, flags)
               : cli_check_same_lines(series, flags, strstr(self->wanted.data, COMMAND)));
    return cli_check_same_recipe(series, self->stored);
}

/* A manifest that is cut off says too little, so the recipe of a picture must agree. */
static trispawn_status check_pictures(claim *self) {
    enum { TRIES = 64, HEAD_BYTES = 1 << 16 };
    const cli_series *series = self->series;
    trispawn_context *context = series->call->context;
    const char *varied = series->step ? "time" : "scene";
    char path[TS_PATH_BYTES];
    for (uint64_t i = 0; i < TRIES; i++) {
        if (series->form == CLI_FORM_TARS)
            (void)cli_tar_path(path, series, series->first / series->part_size + i);
        else
            (void)cli_file_path(path, series, series->first + i, CLI_PICTURE);
        TS_TRY(cli_read_file(path, HEAD_BYTES + self->wanted.count, &self->found));
        const char *start = memmem(self->found.data, self->found.count, self->recipe, 16);
        const char *end = start ? strstr(start, VERSION) : NULL;
        if (!end || end[sizeof VERSION - 1] != '3')
            continue;
        TS_TRY(trispawn_recipe_read(context, self->stored, start,
                                    (size_t)(end - start) + sizeof VERSION));
        TS_TRY(trispawn_recipe_set(context, self->stored, varied,
                                   trispawn_recipe_get(series->call->recipe, varied)));
        return cli_check_same_recipe(series, self->stored);
    }
    return cli_invalid("%s is cut off, and no picture beside it says what made the folder",
                       self->path);
}

static trispawn_status write_or_check(claim *self) {
    cli_series *series = self->series;
    search work;
    /* In this order, since another shard may write the manifest and then its files meanwhile. */
    TS_TRY(find_work(series, true, &work));
    bool absent = ts_inspect(self->path).kind == TS_ABSENT;
    if (absent && *work.name)
        return cli_invalid("%s holds %s, but no " CLI_MANIFEST
                           " to say what made it; use another folder",
                           series->folder, work.name);
    TS_TRY(cli_read_file(self->path, MOST_BYTES, &self->found));
    size_t length = strlen(self->found.data); /* a crash may leave zeros */
    bool cut = length < self->wanted.count && !strncmp(self->found.data, self->wanted.data, length);
    TS_TRY(find_work(series, false, &work));
    if (cut && *work.name)
        TS_TRY(check_pictures(self));
    else if (!cut && (*work.name || !strstr(self->found.data, COMMAND) || !is_idle(self->path)))
        return check_manifest(self);
    TS_TRY(
        cli_write_file(series->call->context, self->path, self->wanted.data, self->wanted.count));
    TS_TRY(cli_check_file(ts_sync(self->path), "sync", self->path));
    return cli_check_file(ts_sync(series->folder), "sync", series->folder);
}

static trispawn_status describe(claim *self) {
    cli_call *call = self->series->call;
    char flags[FLAGS_BYTES];
    describe_flags(self->series, "", flags);
    TS_TRY(trispawn_recipe_set_output(call->context, call->recipe, self->path));
    TS_TRY(trispawn_recipe_clone(call->context, call->recipe, &self->stored));
    TS_TRY(cli_recipe_text(call->recipe, &self->recipe));
    TS_TRY(cli_append(&self->wanted, self->recipe, strlen(self->recipe)));
    TS_TRY(cli_append(&self->wanted, flags, strlen(flags) + 1));
    self->wanted.count--;
    return TRISPAWN_OK;
}

trispawn_status cli_await_lock(ts_lock lock, bool exclusive, const char *folder) {
    for (int tries = 1; !ts_try_lock(lock, exclusive); tries++) {
        if (tries == 100)
            cli_note("waiting for another run in %s", folder);
        if (ts_interrupted())
            return TRISPAWN_CANCELLED;
        ts_sleep(0.02);
    }
    return TRISPAWN_OK;
}

trispawn_status cli_claim_folder(cli_series *series, ts_lock *lock) {
    claim self = {.series = series};
    TS_TRY(cli_check_file(ts_make_folder(series->folder, NULL), "make the folder", series->folder));
    (void)cli_path_in_set(self.path, series, CLI_MANIFEST);
    /* Of two recipes that start at once, one must lose. */
    ts_lock folder = ts_open_lock(series->folder);
    trispawn_status status = cli_await_lock(folder, true, series->folder);
    if (status == TRISPAWN_OK)
        status = describe(&self);
    if (status == TRISPAWN_OK)
        status = write_or_check(&self);
    *lock = ts_open_lock(self.path);
    (void)ts_try_lock(*lock, false);
    ts_close_lock(folder);
    free(self.recipe);
    free(self.found.data);
    free(self.wanted.data);
    trispawn_recipe_destroy(self.stored);
    TS_TRY(status);
    trispawn_memory memory = series->requests.frame.memory;
    TS_TRY(cli_resolve(series->call, &series->requests));
    series->requests.frame.memory = memory;
    return cli_await_lock(*lock, series->shard.count == 1, series->folder);
}
