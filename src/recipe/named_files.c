/* The files that options name: finding them, and naming them again from another folder. */
#include <libdeflate.h>
#include <stdlib.h>
#include <strings.h>

#include "core/paths.h"
#include "core/picture_set.h"
#include "core/request.h"
#include "recipe/recipe.h"

typedef struct candidate {
    char path[TS_PATH_BYTES], crc32[9];
    trispawn_picture *picture;
    trispawn_picture_set *set;
} candidate;

static void drop_pictures(candidate *file) {
    trispawn_picture_destroy(file->picture);
    trispawn_picture_set_destroy(file->set);
    file->picture = NULL;
    file->set = NULL;
}

static void put_crc32(candidate *file, uint32_t crc) {
    ts_put_hex(&(ts_text){file->crc32, sizeof file->crc32, 0}, crc, 8);
}

ts_file *ts_share_file(ts_file *file) {
    if (file)
        atomic_fetch_add(&file->holders, 1);
    return file;
}

void ts_release_file(ts_file *file) {
    for (ts_file *older; file && atomic_fetch_sub(&file->holders, 1) == 1; file = older) {
        older = file->older;
        trispawn_picture_destroy(file->picture);
        trispawn_picture_set_destroy(file->set);
        free(file);
    }
}

/* Takes over the pictures. */
static trispawn_status make_file(trispawn_context *context, candidate *found, const char *folder,
                                 const char *problem, ts_file **made) {
    ts_file *file = *made =
        calloc(1, sizeof *file + 2 * strlen(found->path) + strlen(folder) + strlen(problem) + 4);
    if (!file) {
        drop_pictures(found);
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for %s", found->path);
    }
    atomic_init(&file->holders, 1);
    file->picture = found->picture;
    file->set = found->set;
    memcpy(file->crc32, found->crc32, sizeof file->crc32);
    const char *texts[] = {found->path, folder, problem,
                           found->path + ts_folder_length(found->path)};
    const char **copies[] = {&file->path, &file->folder, &file->problem, &file->stem};
    char *next = file->strings;
    for (size_t i = 0; i < TS_COUNT_OF(texts); next += strlen(texts[i++]) + 1)
        *copies[i] = memcpy(next, texts[i], strlen(texts[i]));
    char *dot = strrchr(file->stem, '.');
    if (dot && dot > file->stem)
        *dot = '\0';
    return TRISPAWN_OK;
}

static trispawn_status hash_file(trispawn_context *context, candidate *file) {
    FILE *stream = ts_open_to_read(file->path);
    if (!stream)
        return ts_cannot_read(context, file->path);
    char block[1 << 15];
    uint32_t crc = 0;
    while (!feof(stream) && !ferror(stream))
        crc = libdeflate_crc32(crc, block, fread(block, 1, sizeof block, stream));
    trispawn_status status = ferror(stream) ? ts_cannot_read(context, file->path) : TRISPAWN_OK;
    (void)fclose(stream);
    put_crc32(file, crc);
    return status;
}

static trispawn_status refuse_set(trispawn_context *context, const char *path, const char *what) {
    return ts_fail(context, TRISPAWN_ERROR_FILE,
                   "%s is %s; only fill's image: and background's crop: take several pictures",
                   path, what);
}

static trispawn_status read_candidate(trispawn_context *context, ts_file_use use, candidate *file) {
    ts_file_kind kind = ts_inspect(file->path).kind;
    if (kind == TS_ABSENT)
        return ts_cannot_read(context, file->path);
    if (kind == TS_FOLDER && use == TS_FOR_PICTURE)
        return refuse_set(context, file->path, "a folder");
    if (kind == TS_FOLDER && use == TS_FOR_PICTURES) {
        for (size_t end = strlen(file->path);
             end > ts_root_length(file->path) && ts_ends_folder(file->path, end - 1); end--)
            file->path[end - 1] = '\0';
        TS_TRY(trispawn_picture_set_load(context, file->path, &file->set));
        put_crc32(file, file->set->crc32);
        return TRISPAWN_OK;
    }
    if (kind != TS_REGULAR) /* it is read twice, and must be there to read again */
        return ts_fail(context, TRISPAWN_ERROR_FILE, "%s is not a regular file", file->path);
    if (use != TS_FOR_TABLE)
        TS_TRY(trispawn_picture_load(context, file->path, &file->picture));
    return hash_file(context, file);
}

static trispawn_status open_file(trispawn_context *context, ts_file_use use, const char *crc32,
                                 candidate *file) {
    trispawn_status status = read_candidate(context, use, file);
    if (status == TRISPAWN_OK && crc32 && strcasecmp(crc32, file->crc32) != 0)
        status = ts_fail(context, TRISPAWN_ERROR_FILE,
                         "%s has changed: its CRC-32 is %s, not %.8s; to use it as it is now, name "
                         "it again",
                         file->path, file->crc32, crc32);
    if (status != TRISPAWN_OK)
        drop_pictures(file);
    return status;
}

/* The hash tells the right file from its namesakes. So with one the search goes on past a wrong
 * file, to one that was moved along with its recipe, and to the folders above the recipe, from
 * one of which it may have been written. */
static trispawn_status search(trispawn_context *context, const char *name, ts_file_use use,
                              const ts_origin *origin, candidate *file) {
    char above[TS_PATH_BYTES] = "";
    const char *downward = name;
    while (strncmp(downward, "../", 3) == 0)
        downward += 3;
    const char *const places[][2] = {{origin->path, name},
                                     {"", name},
                                     {origin->path, downward},
                                     {origin->path, name + ts_folder_length(name)},
                                     {above, downward}};
    trispawn_status status =
        ts_fail(context, TRISPAWN_ERROR_FILE,
                "%s is missing: it is neither beside the recipe nor in the working folder", name);
    if (*origin->path && !ts_root_length(name) && ts_folder_of(origin->path, above) != 0)
        above[0] = '\0';
    /* A name such as ".." would match every folder on the way. */
    const char *last = name + ts_folder_length(name);
    const bool roams = origin->crc32 && last[strspn(last, ".")];
    for (size_t i = 0; i < 2 || (roams && (i < 4 || strlen(above) > 1)); i++) {
        if (i >= 4)
            above[ts_folder_length(above) - 1] = '\0';
        const char *const *place = places[TS_MIN(i, 4)];
        if (!ts_path_beside(file->path, place[0], place[1]) ||
            ts_inspect(file->path).kind == TS_ABSENT)
            continue;
        status = open_file(context, use, origin->crc32, file);
        if (status == TRISPAWN_OK || status == TRISPAWN_ERROR_MEMORY ||
            status == TRISPAWN_CANCELLED || !origin->crc32)
            break;
    }
    return status;
}

/* A picture from memory by its name, or a file that was read already by its hash. */
static ts_file *find_held(const trispawn_recipe *recipe, ts_option_id id, const char *name,
                          const ts_origin *origin) {
    for (ts_file *file = recipe->pictures; file && id != TS_OPTION_CSV; file = file->older)
        if (strcmp(file->path, name) == 0)
            return file;
    const trispawn_recipe *known = origin && origin->crc32 ? origin->known : NULL;
    for (uint32_t i = 0; known && i <= known->layers; i++) {
        const ts_setting *setting = known->sheets[i].settings[id];
        if (setting && setting->file && !*setting->file->problem &&
            strcasecmp(setting->file->crc32, origin->crc32) == 0)
            return setting->file;
    }
    return NULL;
}

trispawn_status ts_open_named_file(trispawn_context *context, const trispawn_recipe *recipe,
                                   ts_option_id id, ts_file_use use, const char *name,
                                   const ts_origin *origin, ts_file **file) {
    const char *option = ts_options[id].row.name;
    candidate found = {.picture = NULL};
    char folder[TS_PATH_BYTES];
    ts_file *held = find_held(recipe, id, name, origin);
    if (held && held->set && use != TS_FOR_PICTURES)
        return refuse_set(context, name, "a set");
    *file = ts_share_file(held);
    if (*file)
        return TRISPAWN_OK;
    if (!ts_path_beside(found.path, "", name))
        return ts_invalid(context, "%s: the file's name is past the limit of %d bytes", option,
                          TS_PATH_BYTES - 1);
    trispawn_status status =
        origin ? search(context, name, use, origin, &found) : open_file(context, use, NULL, &found);
    if (status == TRISPAWN_OK)
        return make_file(context, &found, ts_folder_of(found.path, folder) ? "" : folder, "", file);
    if (!origin || status == TRISPAWN_ERROR_MEMORY || status == TRISPAWN_CANCELLED)
        return id == TS_OPTION_CSV ? status
                                   : ts_fail(context, status, "%s: %s", option, context->error);
    ts_set_error(context, "the %s of the recipe%s%s: %s", option, *origin->path ? " in " : "",
                 origin->path, context->error);
    const char *crc32 = origin->crc32 ? origin->crc32 : ""; /* it goes on asking for that file */
    (void)ts_path_beside(found.path, "", name);
    ts_put_bytes(&(ts_text){found.crc32, sizeof found.crc32, 0}, crc32,
                 strspn(crc32, "0123456789abcdefABCDEF"));
    return make_file(context, &found, "", context->error, file);
}

static trispawn_status name_pictures(trispawn_context *context, const trispawn_recipe *recipe,
                                     const char *name, candidate *given) {
    TS_TRY(ts_enter(context));
    if (!recipe || !name || !*name || !ts_path_beside(given->path, "", name))
        return ts_invalid(context, "a picture needs a recipe, and a name of 1 to %d bytes",
                          TS_PATH_BYTES - 1);
    return TRISPAWN_OK;
}

static trispawn_status hold_pictures(trispawn_context *context, trispawn_recipe *recipe,
                                     candidate *given, uint32_t crc32) {
    ts_file *file;
    put_crc32(given, crc32);
    TS_TRY(make_file(context, given, "", "", &file));
    file->older = recipe->pictures;
    recipe->pictures = file;
    return TRISPAWN_OK;
}

trispawn_status trispawn_recipe_add_picture(trispawn_context *context, trispawn_recipe *recipe,
                                            const char *name, const trispawn_frame *frame) {
    candidate given = {.picture = NULL};
    TS_TRY(name_pictures(context, recipe, name, &given));
    TS_TRY(trispawn_picture_create(context, frame, &given.picture));
    return hold_pictures(
        context, recipe, &given,
        libdeflate_crc32(0, given.picture->pixels, (size_t)frame->width * frame->height * 4));
}

trispawn_status trispawn_recipe_add_pictures(trispawn_context *context, trispawn_recipe *recipe,
                                             const char *name, const trispawn_frame *frames,
                                             const char *const *categories, uint32_t count) {
    candidate given = {.picture = NULL};
    TS_TRY(name_pictures(context, recipe, name, &given));
    TS_TRY(trispawn_picture_set_create(context, frames, categories, count, &given.set));
    return hold_pictures(context, recipe, &given, given.set->crc32);
}

void ts_put_file_name(ts_text *text, const trispawn_recipe *recipe, const ts_file *file) {
    const char *from = recipe->folder, *to = file->folder;
    if (!*from || !*to) {
        ts_put(text, file->path);
        return;
    }
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    if (shared < ts_root_length(to)) { /* no ".." leads to another drive */
        from = "";
        shared = 0;
    }
    for (from += shared; *from; from++)
        ts_put(text, *from == '/' ? "../" : "");
    const char *name = file->path + ts_folder_length(file->path);
    bool is_a_word = strcmp(name, "none") == 0 || strcmp(name, "-") == 0;
    ts_put(text, is_a_word && !to[shared] ? "./" : to + shared);
    ts_put(text, name);
}

/* Whether pictures written to `path`, in `folder`, would become part of the set. */
static bool would_join(const trispawn_picture_set *set, const char *path, const char *folder) {
    bool are_pictures = ts_has_picture_extension(path) || (*path && !path[ts_folder_length(path)]);
    return set && are_pictures &&
           strncmp(folder, set->folder_from_root, strlen(set->folder_from_root)) == 0;
}

trispawn_status trispawn_recipe_set_output(trispawn_context *context, trispawn_recipe *recipe,
                                           const char *path) {
    char folder[TS_PATH_BYTES];
    TS_TRY(ts_enter(context));
    if (!recipe || !path)
        return ts_invalid(context, "%s is NULL", recipe ? "path" : "recipe");
    const int error = ts_folder_of(path, folder);
    bool names_files = false;
    for (uint32_t i = 0; i <= recipe->layers; i++)
        for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
            const ts_setting *setting = recipe->sheets[i].settings[id];
            if (!setting || !setting->file || !*setting->file->folder)
                continue;
            names_files = true;
            if (!error && would_join(setting->file->set, path, folder))
                return ts_invalid(context,
                                  "the output would lie among the pictures of %s, which %s reads; "
                                  "put it outside that folder",
                                  setting->file->path, ts_options[id].row.name);
            if (ts_are_one_file(setting->file->path, path))
                return ts_invalid(
                    context, "the output would replace %s, which %s reads; give it another name",
                    path, id == TS_OPTION_CSV ? "the command" : ts_options[id].row.name);
        }
    if (!error)
        memcpy(recipe->folder, folder, strlen(folder) + 1);
    return ts_check_writing(context, path, names_files ? error : 0);
}
