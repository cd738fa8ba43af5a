/* Sets of pictures, from a folder or from memory. */
#include <libdeflate.h>
#include <stdlib.h>

#include "core/paths.h"
#include "core/request.h"
#include "core/tasks.h"
#include "draw/pictures/cache.h"
#include "picture/decode.h"

enum { CHECKED_PIXELS = 16000000 }; /* about a tenth of a second's decoding */

static trispawn_status out_of_memory(trispawn_context *context) {
    return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for a set of pictures");
}

/* ---- categories ---- */

typedef struct label {
    const char *text; /* with no terminator */
    size_t length;
    uint32_t member;
} label;

static int by_text(const void *first, const void *second) {
    const label *a = first, *b = second;
    int order = memcmp(a->text, b->text, TS_MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static label label_of(const trispawn_picture_set *set, const char *const *given, uint32_t index) {
    if (given)
        return (label){given[index], strlen(given[index]), index};
    const char *name = set->listing.files[index].name, *slash = strchr(name, '/');
    return (label){name, (size_t)((slash ? slash : strrchr(name, '.')) - name), index};
}

static bool keep_categories(trispawn_picture_set *set, const label *labels) {
    uint32_t names = 0, places = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        if (i == 0 || by_text(labels + i - 1, labels + i) != 0) {
            char *name = set->categories[set->category_count++] = calloc(labels[i].length + 1, 1);
            if (!name)
                return false;
            memcpy(name, labels[i].text, labels[i].length);
            names = libdeflate_crc32(names, name, labels[i].length + 1);
        }
        set->members[labels[i].member].category = set->category_count - 1;
    }
    for (uint32_t i = 0; i < set->count; i++)
        places = libdeflate_crc32(places, &set->members[i].category, sizeof(uint32_t));
    set->category_hash = (uint64_t)names << 32 | places;
    return true;
}

/* From `given`, or else from the files' names. */
static trispawn_status find_categories(trispawn_context *context, trispawn_picture_set *set,
                                       const char *const *given) {
    label *labels = calloc(set->count, sizeof *labels);
    set->categories = calloc(set->count, sizeof *set->categories);
    bool kept = labels && set->categories;
    if (kept) {
        for (uint32_t i = 0; i < set->count; i++)
            labels[i] = label_of(set, given, i);
        qsort(labels, set->count, sizeof *labels, by_text);
        kept = keep_categories(set, labels);
    }
    free(labels);
    return kept ? TRISPAWN_OK : out_of_memory(context);
}

/* ---- files ---- */

/* Decodes a member, or only `measures` it. *crc32 gets its file's. */
static trispawn_status read_member(trispawn_context *context, const trispawn_picture_set *set,
                                   uint32_t index, bool measures, trispawn_picture *picture,
                                   uint32_t *crc32) {
    char path[2 * TS_PATH_BYTES];
    const char *name = set->listing.files[index].name;
    ts_picture_file file = {context, path, .measures = measures};
    uint8_t *data;
    /* The working folder may have changed since. */
    (void)snprintf(path, sizeof path, "%s%s", measures ? set->folder : set->folder_from_root, name);
    trispawn_status status = ts_read_picture_file(context, path, &data, &file.bytes);
    (void)snprintf(path, sizeof path, "%s%s", set->folder, name);
    file.data = data;
    *crc32 = libdeflate_crc32(0, data, file.bytes);
    if (status == TRISPAWN_OK && !measures && *crc32 != set->members[index].crc32)
        status = ts_bad_picture(&file, "has changed since its folder was read");
    if (status == TRISPAWN_OK)
        status = ts_decode_picture(&file, picture);
    free(data);
    return measures && status == TRISPAWN_CANCELLED ? TRISPAWN_OK : status;
}

static trispawn_status decode_member(trispawn_context *context, const trispawn_picture_set *set,
                                     uint32_t index, trispawn_picture *picture) {
    uint32_t crc32;
    /* Its progress is no share of the call's. */
    const trispawn_progress_fn progress = context->progress;
    context->progress = NULL;
    trispawn_status status = read_member(context, set, index, false, picture, &crc32);
    context->progress = progress;
    return status;
}

static trispawn_status measure_member(trispawn_context *context, void *user, size_t index) {
    const trispawn_picture_set *set = user;
    ts_set_member *member = &set->members[index];
    return read_member(context, set, (uint32_t)index, true, &member->picture, &member->crc32);
}

static trispawn_status check_member(trispawn_context *context, void *user, size_t index) {
    trispawn_picture picture = {0};
    trispawn_status status = decode_member(context, user, (uint32_t)index, &picture);
    free(picture.pixels);
    return status;
}

/* In rounds of a few megabytes a thread, between which the work can be cancelled. */
static trispawn_status for_each_file(trispawn_context *context, const trispawn_picture_set *set,
                                     ts_fallible_fn *task) {
    enum { ROUND_BYTES = 4 << 20, LEAST_FILE_BYTES = 16 << 10 };
    for (size_t first = 0, end = 0; first < set->count; first = end) {
        for (uint64_t bytes = 0; end < set->count && bytes / context->threads < ROUND_BYTES; end++)
            bytes += TS_MIN(set->listing.files[end].bytes + LEAST_FILE_BYTES, ROUND_BYTES);
        if (first > 0)
            TS_TRY(ts_progress(context, (double)first / set->count));
        TS_TRY(ts_try_each(context, first, end, task, (void *)set));
    }
    return TRISPAWN_OK;
}

trispawn_status trispawn_picture_set_check(trispawn_context *context,
                                           const trispawn_picture_set *set) {
    TS_TRY(ts_enter(context));
    if (!set)
        return ts_invalid(context, "set is NULL");
    return set->checked ? TRISPAWN_OK : for_each_file(context, set, check_member);
}

/* ---- making a set ---- */

static trispawn_status make_members(trispawn_context *context, trispawn_picture_set *set,
                                    size_t count) {
    set->members = calloc(count, sizeof *set->members);
    set->count = set->members ? (uint32_t)count : 0;
    return set->members ? TRISPAWN_OK : out_of_memory(context);
}

static trispawn_status name_folder(trispawn_context *context, trispawn_picture_set *set,
                                   const char *folder) {
    char given[TS_PATH_BYTES], from_root[TS_PATH_BYTES];
    (void)snprintf(given, sizeof given, "%s%s", folder,
                   folder[ts_folder_length(folder)] ? "/" : "");
    if ((errno = ts_folder_of(given, from_root)))
        return ts_cannot_read(context, folder);
    set->folder = strdup(given);
    set->folder_from_root = strdup(from_root);
    return set->folder && set->folder_from_root ? TRISPAWN_OK : out_of_memory(context);
}

static trispawn_status load(trispawn_context *context, trispawn_picture_set *set,
                            const char *folder) {
    if (!folder)
        return ts_invalid(context, "folder is NULL");
    TS_TRY(ts_list_pictures(context, folder, &set->listing));
    TS_TRY(name_folder(context, set, folder));
    TS_TRY(make_members(context, set, set->listing.count));
    TS_TRY(for_each_file(context, set, measure_member));
    set->decode = decode_member;
    uint64_t pixels = 0;
    for (uint32_t i = 0; i < set->count; i++)
        pixels += ts_pixel_count(&set->members[i].picture);
    if (pixels <= CHECKED_PIXELS)
        TS_TRY(for_each_file(context, set, check_member));
    set->checked = pixels <= CHECKED_PIXELS;
    return find_categories(context, set, NULL);
}

static trispawn_status copy(trispawn_context *context, trispawn_picture_set *set,
                            const trispawn_frame *frames, const char *const *categories,
                            uint32_t count) {
    if (!frames || count == 0 || count > TRISPAWN_MAX_SET_PICTURES)
        return ts_invalid(context, "a set needs from 1 to the limit of %d pictures",
                          TRISPAWN_MAX_SET_PICTURES);
    TS_TRY(make_members(context, set, count));
    for (uint32_t i = 0; i < count; i++) {
        trispawn_picture *picture = &set->members[i].picture;
        trispawn_status status = categories && !categories[i]
                                     ? ts_invalid(context, "its category is NULL")
                                     : ts_copy_picture(context, frames + i, picture);
        if (status != TRISPAWN_OK)
            return ts_fail(context, status, "picture %u of the set: %s", i, context->error);
        set->members[i].crc32 =
            libdeflate_crc32(picture->width, picture->pixels, ts_pixel_count(picture) * 4);
    }
    set->checked = true;
    return categories ? find_categories(context, set, categories) : TRISPAWN_OK;
}

static uint32_t longer_side(const ts_set_member *member) {
    return TS_MAX(member->picture.width, member->picture.height);
}

static void summarise(trispawn_picture_set *set) {
    for (uint32_t i = 0; i < set->count; i++) {
        const ts_set_member *member = &set->members[i];
        const char *name = set->listing.count ? set->listing.files[i].name
                           : set->categories  ? set->categories[member->category]
                                              : "";
        set->crc32 = libdeflate_crc32(set->crc32, name, strlen(name) + 1);
        set->crc32 = libdeflate_crc32(set->crc32, &member->crc32, sizeof member->crc32);
        if (longer_side(member) > longer_side(&set->members[set->longest]))
            set->longest = i;
    }
}

static trispawn_status begin(trispawn_context *context, trispawn_picture_set **set) {
    TS_TRY(ts_enter(context));
    if (!set)
        return ts_invalid(context, "set is NULL");
    *set = calloc(1, sizeof **set);
    return *set ? TRISPAWN_OK : out_of_memory(context);
}

/* Completes the set if `status` is good, and destroys it if not. */
static trispawn_status finish(trispawn_context *context, trispawn_status status,
                              trispawn_picture_set **set) {
    if (status == TRISPAWN_OK) {
        summarise(*set);
        status = ts_create_caches(context, *set);
    }
    if (status != TRISPAWN_OK) {
        trispawn_picture_set_destroy(*set);
        *set = NULL;
    }
    return status;
}

trispawn_status trispawn_picture_set_load(trispawn_context *context, const char *folder,
                                          trispawn_picture_set **set) {
    TS_TRY(begin(context, set));
    return finish(context, load(context, *set, folder), set);
}

trispawn_status trispawn_picture_set_create(trispawn_context *context, const trispawn_frame *frames,
                                            const char *const *categories, uint32_t count,
                                            trispawn_picture_set **set) {
    TS_TRY(begin(context, set));
    return finish(context, copy(context, *set, frames, categories, count), set);
}

uint32_t trispawn_picture_set_count(const trispawn_picture_set *set) {
    return set ? set->count : 0;
}

void trispawn_picture_set_destroy(trispawn_picture_set *set) {
    if (!set)
        return;
    ts_destroy_caches(set);
    for (uint32_t i = 0; i < set->count; i++)
        free(set->members[i].picture.pixels);
    for (uint32_t i = 0; i < set->category_count; i++)
        free(set->categories[i]);
    ts_free_listing(&set->listing);
    free(set->categories);
    free(set->members);
    free(set->folder);
    free(set->folder_from_root);
    free(set);
}
