/* DIR/trispawn.ini: the recipe of a folder, and in comments whatever else decides its files. It is
 * written before them and never changes once there are any, so shards and later runs need only
 * read it. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/batch/catalog.h"
#include "cli/batch/manifest.h"

static const char NAME[] = "trispawn.ini", COMMAND[] = "# command = ";

enum { ANNOTATION_BYTES = 96 };

/* A run without --annotate has no such lines, so that it resumes what release 1.0 wrote. */
static void describe_annotations(const cli_series *series, char text[ANNOTATION_BYTES]) {
    char *to = text;
    *to = '\0';
    if (!cli_annotates(series))
        return;
    for (cli_file_kind kind = CLI_FILE_IDS; kind < CLI_FILE_KINDS; kind++)
        if (series->writes[kind])
            to = stpcpy(stpcpy(to, to == text ? "# annotate = " : ","), cli_annotation_names[kind]);
    to = trispawn_format_integer(stpcpy(to, "\n# min-area = "), series->min_area);
    (void)stpcpy(to, "\n");
}

static trispawn_status describe(const cli_series *series, char **text) {
    char *recipe, form[64] = "folder", annotations[ANNOTATION_BYTES];
    describe_annotations(series, annotations);
    CLI_TRY(cli_recipe_text(series->call->recipe, &recipe));
    if (series->form == CLI_FORM_TARS)
        (void)snprintf(form, sizeof form, "tar\n# tar-scenes = %" PRIu64, series->part_size);
    int length =
        asprintf(text, "%s%s%s\n# format = %s\n# labels = %s\n# encoder = %s\n%s", recipe, COMMAND,
                 series->call->command->name, form, series->labels ? "yes" : "no",
                 series->encode.encoder == TRISPAWN_ENCODER_STB ? "stb" : "runs", annotations);
    free(recipe);
    return length < 0 ? cli_no_memory() : TRISPAWN_OK;
}

static trispawn_status make_folders(const char *folder) {
    char path[PATH_MAX];
    for (size_t end = 1; folder[end - 1]; end++) {
        if (folder[end] && folder[end] != '/')
            continue;
        (void)snprintf(path, sizeof path, "%.*s", (int)end, folder);
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return cli_fail(TRISPAWN_ERROR_FILE, "cannot make the folder %s: %s", path,
                            strerror(errno));
    }
    return TRISPAWN_OK;
}

static bool could_be_ours(const char *name) {
    size_t digits = strspn(name, "0123456789");
    const char *rest = name + digits;
    if (!*rest)
        return digits >= 3;
    return digits >= 6 &&
           (!strcmp(rest, ".png") || !strcmp(rest, ".tar") || !strcmp(rest, ".json"));
}

/* A run makes its folders before their files, and hides a file until it is whole. */
static bool is_empty_folder(DIR *parent, const char *name) {
    int descriptor = openat(dirfd(parent), name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!listing)
        return false;
    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(listing));)
        empty = entry->d_name[0] == '.';
    (void)closedir(listing);
    return empty;
}

/* Gives the name of any entry that a run might take for its own work, or else "". */
static trispawn_status find_numbered(const cli_series *series, bool even_empty,
                                     char name[NAME_MAX + 1]) {
    const char *folder = series->folder;
    DIR *listing = opendir(folder);
    if (!listing)
        return cli_fail(TRISPAWN_ERROR_FILE, "cannot use %s as a folder: %s", folder,
                        strerror(errno));
    name[0] = '\0';
    for (const struct dirent *entry; !name[0] && (entry = readdir(listing));)
        if ((could_be_ours(entry->d_name) || cli_is_catalog(series, entry->d_name)) &&
            (even_empty || !is_empty_folder(listing, entry->d_name)))
            (void)snprintf(name, NAME_MAX + 1, "%s", entry->d_name);
    (void)closedir(listing);
    return TRISPAWN_OK;
}

/* Steps over one line, and gives it without a comment's mark or a line's end. */
static int take_line(const char **text, const char **line) {
    *line = *text + strspn(*text, "# ");
    size_t length = strcspn(*line, "\r\n");
    *text = *line + length + strspn(*line + length, "\r\n");
    return (int)length;
}

static trispawn_status compare(const char *folder, const char *found, const char *wanted) {
    while (*found || *wanted) {
        const char *theirs, *ours;
        int their_length = take_line(&found, &theirs), our_length = take_line(&wanted, &ours);
        if (their_length != our_length || memcmp(theirs, ours, (size_t)our_length) != 0)
            return cli_invalid("%s was made with another recipe: its %s has '%.*s' where this run "
                               "has '%.*s'; use the same options, or another folder",
                               folder, NAME, CLI_MIN(their_length, 200), theirs,
                               CLI_MIN(our_length, 200), ours);
    }
    return TRISPAWN_OK;
}

static trispawn_status check(const char *folder, const char *path, const char *wanted) {
    size_t most = 2 * strlen(wanted); /* a longer file differs within that */
    char *found = calloc(most + 1, 1);
    FILE *file = found ? fopen(path, "rb") : NULL;
    bool read = file && (fread(found, 1, most, file) == most || !ferror(file));
    trispawn_status status =
        read ? compare(folder, found, wanted)
             : cli_fail(TRISPAWN_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    if (file)
        (void)fclose(file);
    free(found);
    return status;
}

/* Whether a run wrote the manifest, and no run holds it now. */
static bool is_abandoned(const char *path) {
    FILE *file = fopen(path, "r+e"); /* NFS locks only what is open for writing */
    if (!file)
        return false;
    bool idle = flock(fileno(file), LOCK_EX | LOCK_NB) == 0, ours = false;
    for (char line[256]; idle && !ours && fgets(line, sizeof line, file);)
        ours = strncmp(line, COMMAND, strlen(COMMAND)) == 0;
    (void)fclose(file);
    return ours;
}

static trispawn_status claim(const cli_series *series, const char *text, int *hold) {
    char path[PATH_MAX], numbered[NAME_MAX + 1];
    struct stat about;
    (void)snprintf(path, sizeof path, "%s/%s", series->folder, NAME);
    /* In this order, since another shard may write the manifest and then its files meanwhile. */
    CLI_TRY(find_numbered(series, true, numbered));
    bool absent = stat(path, &about) != 0 && errno == ENOENT;
    if (absent && numbered[0])
        return cli_invalid("%s holds %s, but no %s to say what made it; use another folder",
                           series->folder, numbered, NAME);
    if (!absent && is_abandoned(path)) {
        CLI_TRY(find_numbered(series, false, numbered));
        absent = !numbered[0];
    }
    if (absent) {
        cli_sink sink;
        CLI_TRY(cli_sink_open(&sink, series->call->context, path, false));
        CLI_TRY(cli_sink_close(&sink, cli_sink_write(&sink, text, strlen(text))));
    }
    CLI_TRY(check(series->folder, path, text));
    *hold = open(path, O_RDONLY | O_CLOEXEC);
    (void)flock(*hold, LOCK_SH);
    return TRISPAWN_OK;
}

trispawn_status cli_claim_folder(const cli_series *series, int *hold) {
    char *text;
    CLI_TRY(make_folders(series->folder));
    CLI_TRY(describe(series, &text));
    /* Of two recipes that start at once, one must lose. Shards agree, and need no lock. */
    int folder = open(series->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    (void)flock(folder, LOCK_EX);
    trispawn_status status = claim(series, text, hold);
    (void)close(folder);
    free(text);
    return status;
}
