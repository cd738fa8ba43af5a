#include "core/listing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/os.h"
#include "core/paths.h"
#include "core/text.h"

#define EXTENSIONS "png|apng|jpg|jpeg|jpe|jfif|webp|gif|tif|tiff|heic|heif|hif|avif|bmp|tga"
/* Where archivers, file servers and Windows keep thumbnails and deleted files. */
#define HIDDEN_FOLDERS "__macosx|@eadir|#recycle|$recycle.bin|system volume information|lost+found"

typedef struct ancestor {
    const struct ancestor *parent;
    uint64_t identity[2];
} ancestor;

typedef struct walk {
    trispawn_context *context;
    ts_listing *listing;
    size_t capacity, root_length;
    const ancestor *folder;
    trispawn_status status;
    char path[TS_PATH_BYTES];
} walk;

bool ts_has_picture_extension(const char *path) {
    return ts_find_choice(ts_extension_of(path), EXTENSIONS) >= 0;
}

static trispawn_status add_file(walk *w, uint64_t bytes) {
    ts_listing *listing = w->listing;
    if (listing->count == TRISPAWN_MAX_SET_PICTURES)
        return ts_invalid(w->context, "%.*s is past the limit of %d pictures", (int)w->root_length,
                          w->path, TRISPAWN_MAX_SET_PICTURES);
    if (listing->count == w->capacity) {
        w->capacity = 2 * w->capacity + 64;
        ts_listed *grown = realloc(listing->files, w->capacity * sizeof *grown);
        if (!grown)
            return ts_fail(w->context, TRISPAWN_ERROR_MEMORY, "out of memory for %s", w->path);
        listing->files = grown;
    }
    char *name = strdup(w->path + w->root_length);
    if (!name)
        return ts_fail(w->context, TRISPAWN_ERROR_MEMORY, "out of memory for %s", w->path);
    listing->files[listing->count++] = (ts_listed){name, bytes};
    return TRISPAWN_OK;
}

static bool visit(void *user, const char *name);

static trispawn_status enter_folder(walk *w, const ts_file_info *about) {
    for (const ancestor *above = w->folder; above; above = above->parent)
        if (memcmp(above->identity, about->identity, sizeof above->identity) == 0)
            return TRISPAWN_OK;
    const ancestor here = {w->folder, {about->identity[0], about->identity[1]}};
    w->folder = &here;
    int error = ts_list_folder(w->path, visit, w);
    w->folder = here.parent;
    if (!error)
        return w->status;
    errno = error;
    return ts_cannot_read(w->context, w->path);
}

static trispawn_status take_entry(walk *w, const char *name) {
    bool is_picture = ts_has_picture_extension(name);
    ts_file_info about = ts_inspect(w->path);
    if (about.kind == TS_FOLDER)
        return enter_folder(w, &about);
    if (is_picture && about.kind == TS_ABSENT) /* a broken link */
        return ts_cannot_read(w->context, w->path);
    return is_picture && about.kind == TS_REGULAR ? add_file(w, about.bytes) : TRISPAWN_OK;
}

static bool visit(void *user, const char *name) {
    walk *w = user;
    if (name[0] == '.' || ts_find_choice(name, HIDDEN_FOLDERS) >= 0)
        return true;
    size_t length = strlen(w->path), room = sizeof w->path - length;
    const char *slash = length == w->root_length ? "" : "/";
    if ((size_t)snprintf(w->path + length, room, "%s%s", slash, name) < room)
        w->status = take_entry(w, name);
    else
        w->status = ts_invalid(w->context, "a name under %.*s is past the limit of %d bytes",
                               (int)w->root_length, w->path, TS_PATH_BYTES - 1);
    w->path[length] = '\0';
    return w->status == TRISPAWN_OK;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const ts_listed *)a)->name, ((const ts_listed *)b)->name);
}

trispawn_status ts_list_pictures(trispawn_context *context, const char *folder,
                                 ts_listing *listing) {
    *listing = (ts_listing){NULL, 0};
    ts_file_info about = ts_inspect(folder);
    if (about.kind == TS_ABSENT)
        return ts_cannot_read(context, folder);
    walk w = {.context = context, .listing = listing};
    bool has_slash = !folder[ts_folder_length(folder)];
    w.root_length = (size_t)snprintf(w.path, sizeof w.path, "%s%s", folder, has_slash ? "" : "/");
    if (w.root_length >= sizeof w.path)
        return ts_invalid(context, "a folder's name is past the limit of %d bytes",
                          TS_PATH_BYTES - 2);
    TS_TRY(enter_folder(&w, &about));
    if (listing->count == 0)
        return ts_fail(context, TRISPAWN_ERROR_FILE,
                       "%s holds no PNG, JPEG, WebP, GIF, TIFF, HEIC, AVIF, BMP or TGA file",
                       folder);
    qsort(listing->files, listing->count, sizeof *listing->files, by_name);
    return TRISPAWN_OK;
}

void ts_free_listing(ts_listing *listing) {
    for (size_t i = 0; i < listing->count; i++)
        free(listing->files[i].name);
    free(listing->files);
    *listing = (ts_listing){NULL, 0};
}
