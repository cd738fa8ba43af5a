/* A folder of pictures, fitted into another. A worker owns one picture at a time.
 *
 * DIR/trispawn.ini holds the options. For each output, DIR/.checksums has the CRC-32 of its picture
 * and its own, so a rerun makes again exactly those that are missing, cut off or out of date. */
#include <inttypes.h>
#include <libdeflate.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "cli/batch/manifest.h"
#include "cli/fit/fit.h"
#include "cli/fit/names.h"

enum { RECORD_BYTES = 20, MOST_MANIFEST_BYTES = 1 << 16 };

typedef struct folder_job {
    cli_call *call;
    const cli_fitting *fitting;
    const char *output;
    const char *extension;
    cli_shard shard;
    cli_pairs pairs;
    size_t count; /* of this shard's pictures */
    trispawn_context_desc worker_desc;
    atomic_size_t next, finished, unreadable;
    _Atomic trispawn_status failure;
} folder_job;

typedef struct paths {
    char source[TS_PATH_BYTES], output[TS_PATH_BYTES], record[TS_PATH_BYTES];
} paths;

static trispawn_status find_paths(const folder_job *job, const cli_pair *pair, paths *of) {
    int longest =
        TS_MAX(snprintf(of->source, TS_PATH_BYTES, "%s/%s", job->call->file, pair->source),
               snprintf(of->record, TS_PATH_BYTES, "%s/.checksums/%.*s.%s.crc32", job->output,
                        pair->stem_bytes, pair->source, job->extension));
    (void)snprintf(of->output, TS_PATH_BYTES, "%s/%.*s.%s", job->output, pair->stem_bytes,
                   pair->source, job->extension);
    return cli_check_file(longest < TS_PATH_BYTES ? 0 : ENAMETOOLONG, "use", pair->source);
}

/* 0 for a file that cannot be read. */
static uint32_t checksum_of(const char *path) {
    char block[1 << 15];
    uint32_t crc = 0;
    FILE *file = ts_open_to_read(path);
    for (size_t bytes; file && (bytes = fread(block, 1, sizeof block, file)) > 0;)
        crc = libdeflate_crc32(crc, block, bytes);
    if (file)
        (void)fclose(file);
    return crc;
}

static void spell_record(char record[RECORD_BYTES], uint32_t source, const char *output) {
    (void)snprintf(record, RECORD_BYTES, "%08" PRIx32 " %08" PRIx32 "\n", source,
                   checksum_of(output));
}

static trispawn_status make_folder_of(char *path) {
    char *slash = path + ts_folder_length(path) - 1;
    *slash = '\0';
    trispawn_status status = cli_check_file(ts_make_folder(path, NULL), "make the folder", path);
    *slash = '/';
    return status;
}

/* A picture that cannot be read is named, and the rest go on. */
static trispawn_status make_output(folder_job *job, cli_call *own, const cli_pair *pair) {
    paths of;
    char record[RECORD_BYTES];
    cli_ends found;
    TS_TRY(find_paths(job, pair, &of));
    uint32_t source = checksum_of(of.source);
    spell_record(record, source, of.output);
    cli_read_ends(of.record, RECORD_BYTES, 0, &found);
    if (strcmp(found.head, record) == 0)
        return TRISPAWN_OK;
    trispawn_status status = cli_fit_picture(own, job->fitting, of.source);
    if (status == TRISPAWN_ERROR_FILE || status == TRISPAWN_ERROR_INVALID ||
        status == TRISPAWN_ERROR_UNAVAILABLE) {
        const char *error = trispawn_last_error(own->context);
        bool named = strstr(error, of.source);
        cli_note("%s%s%s", named ? "" : of.source, named ? "" : ": ", error);
        job->unreadable++;
        return TRISPAWN_OK;
    }
    TS_TRY(status);
    TS_TRY(make_folder_of(of.output));
    TS_TRY(make_folder_of(of.record));
    TS_TRY(cli_write_fitted(own, of.output));
    spell_record(record, source, of.output);
    return cli_write_file(own->context, of.record, record, strlen(record));
}

static int is_interrupted(void *label, double done) {
    (void)label, (void)done;
    return ts_interrupted();
}

static trispawn_status make_outputs(folder_job *job, cli_call *own) {
    TS_TRY(trispawn_context_create(&job->worker_desc, &own->context));
    TS_TRY(trispawn_set_stream(own->context, TRISPAWN_STREAM_PER_THREAD));
    TS_TRY(trispawn_recipe_clone(own->context, job->call->recipe, &own->recipe));
    for (size_t nth; job->failure == TRISPAWN_OK && (nth = job->next++) < job->count;) {
        TS_TRY(make_output(job, own, &job->pairs.pairs[nth * job->shard.count + job->shard.index]));
        if (cli_progress("fitting", (double)++job->finished / (double)job->count))
            return TRISPAWN_CANCELLED;
    }
    return TRISPAWN_OK;
}

static void work(void *user, size_t index, uint32_t worker) {
    (void)index, (void)worker;
    folder_job *job = user;
    cli_call own = *job->call;
    own.recipe = NULL;
    own.progress = job->count > 1 ? is_interrupted : cli_progress;
    trispawn_status status = make_outputs(job, &own);
    if (status != TRISPAWN_OK)
        job->failure = cli_fail(status, "%s", trispawn_last_error(own.context));
    trispawn_recipe_destroy(own.recipe);
    trispawn_context_destroy(own.context);
}

/* The options' own lines of the recipe, after all else that decides the outputs. */
static trispawn_status describe(const folder_job *job, cli_bytes *text) {
    const trispawn_fit_desc *desc = &job->fitting->desc;
    const char *weights = cli_value(job->call, "weights"),
               *quality = cli_value(job->call, "quality");
    char flags[512], *recipe;
    int bytes = snprintf(
        flags, sizeof flags,
        "# command = fit\n# format = %s\n# count = %u\n# shape = %s%s%s\n# low-poly = %s\n"
        "# effort = %u\n# opacity = %g\n# weights-crc32 = %08" PRIx32 "\n# quality = %.20s\n"
        "# size = %ux%u\n# background = %06" PRIx32 "\n",
        job->extension, desc->count, desc->shapes & TRISPAWN_FIT_TRIANGLE ? "+triangle" : "",
        desc->shapes & TRISPAWN_FIT_DISC ? "+disc" : "",
        desc->shapes & TRISPAWN_FIT_BOX ? "+box" : "", desc->low_poly ? "yes" : "no", desc->effort,
        desc->opacity, weights ? checksum_of(weights) : 0, quality ? quality : "90", desc->width,
        desc->height, desc->background);
    TS_TRY(cli_append(text, flags, (size_t)bytes));
    TS_TRY(cli_recipe_text(job->call->recipe, &recipe));
    trispawn_status status = cli_append(text, recipe, strlen(recipe) + 1);
    free(recipe);
    return status;
}

static trispawn_status check_same(const folder_job *job, const char *found, const char *wanted) {
    size_t line = 0;
    for (size_t i = 0; found[i] && found[i] == wanted[i]; i++)
        line = found[i] == '\n' ? i + 1 : line;
    if (strcmp(found, wanted) == 0)
        return TRISPAWN_OK;
    found += line + strspn(found + line, "# ");
    wanted += line + strspn(wanted + line, "# ");
    return cli_invalid("%s was made with '%.*s', but this run has '%.*s'; use another folder",
                       job->output, (int)strcspn(found, "\n"), found, (int)strcspn(wanted, "\n"),
                       wanted);
}

/* Without a whole manifest, a file that lies where an output would is someone else's. */
static trispawn_status write_or_check(folder_job *job, const char *path, const cli_bytes *wanted,
                                      cli_bytes *found) {
    TS_TRY(cli_read_file(path, MOST_MANIFEST_BYTES, found));
    size_t length = strlen(found->data);
    if (length + 1 >= wanted->count || strncmp(found->data, wanted->data, length) != 0)
        return check_same(job, found->data, wanted->data);
    for (size_t i = 0; i < job->pairs.count; i++) {
        paths of;
        TS_TRY(find_paths(job, &job->pairs.pairs[i], &of));
        if (ts_inspect(of.output).kind != TS_ABSENT && ts_inspect(of.record).kind == TS_ABSENT)
            return cli_invalid("%s is there already, and no fit made it; use another folder",
                               of.output);
        ts_remove(of.record); /* its options are no longer known */
    }
    TS_TRY(cli_write_file(job->call->context, path, wanted->data, wanted->count - 1));
    return cli_check_file(ts_sync(path), "sync", path);
}

static trispawn_status claim_folder(folder_job *job) {
    char path[TS_PATH_BYTES];
    cli_bytes wanted = {0}, found = {0};
    (void)snprintf(path, sizeof path, "%s/" CLI_MANIFEST, job->output);
    ts_lock lock = ts_open_lock(job->output);
    trispawn_status status = cli_await_lock(lock, true, job->output);
    if (status == TRISPAWN_OK)
        status = describe(job, &wanted);
    if (status == TRISPAWN_OK)
        status = write_or_check(job, path, &wanted, &found);
    ts_close_lock(lock);
    free(wanted.data);
    free(found.data);
    return status;
}

static trispawn_status complete_folder(folder_job *job) {
    cli_call *call = job->call;
    TS_TRY(cli_pair_pictures(call->context, call->file, job->output, &job->pairs));
    TS_TRY(claim_folder(job));
    size_t all = job->pairs.count;
    job->count =
        all > job->shard.index ? (size_t)((all - job->shard.index - 1) / job->shard.count) + 1 : 0;
    uint32_t threads = trispawn_thread_count(call->context);
    uint32_t workers = (uint32_t)TS_MAX(TS_MIN(job->count, threads), 1);
    job->worker_desc = call->context_desc;
    job->worker_desc.threads = threads / workers;
    ts_parallel_for(call->context, workers, work, job);
    TS_TRY(job->failure);
    TS_TRY(cli_check_file(ts_sync_file_system(job->output), "sync", job->output));
    if (job->unreadable)
        return cli_fail(TRISPAWN_ERROR_FILE, "%zu of %zu pictures could not be fitted",
                        (size_t)job->unreadable, job->count);
    return TRISPAWN_OK;
}

trispawn_status cli_fit_folder(cli_call *call, const cli_fitting *fitting, const char *output) {
    static const char *const FORMATS[] = {"png", "svg", "jpg", "csv", "npy", NULL};
    folder_job job = {.call = call, .fitting = fitting, .output = output};
    int format = 0;
    TS_TRY(cli_choice(call, "format", FORMATS, &format));
    TS_TRY(cli_read_shard(call, &job.shard));
    job.extension = FORMATS[format];
    char name[16];
    (void)snprintf(name, sizeof name, "any.%s", job.extension);
    TS_TRY(cli_check_fitted(call, name));
    if (!*output || !cli_is_folder_name(output))
        return cli_invalid(
            "a folder of pictures gives a folder; for one named '%s', end it with a slash", output);
    cli_note_shard(call, &job.shard);
    TS_TRY(cli_check_file(ts_make_folder(output, NULL), "make the folder", output));
    trispawn_status status = complete_folder(&job);
    cli_free_pairs(&job.pairs);
    return status;
}
