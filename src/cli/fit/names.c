/* An output takes its picture's name with another extension. Where two pictures would then share
 * one, in any letter case, each keeps its own extension before the new one. */
#include "cli/fit/names.h"

#include <stdlib.h>
#include <strings.h>

static int compare_stems(const cli_pair *a, const cli_pair *b) {
    int order = strncasecmp(a->source, b->source, (size_t)TS_MIN(a->stem_bytes, b->stem_bytes));
    return order ? order : a->stem_bytes - b->stem_bytes;
}

static int compare(const void *a, const void *b) {
    int order = compare_stems(a, b);
    return order ? order : strcmp(((const cli_pair *)a)->source, ((const cli_pair *)b)->source);
}

static trispawn_status tell_apart(cli_pairs *all) {
    cli_pair *pairs = all->pairs;
    qsort(pairs, all->count, sizeof *pairs, compare);
    for (size_t first = 0, end; first < all->count; first = end) {
        for (end = first + 1; end < all->count && compare_stems(pairs + first, pairs + end) == 0;)
            end++;
        for (size_t i = first; end - first > 1 && i < end; i++)
            pairs[i].stem_bytes = (int)strlen(pairs[i].source);
    }
    qsort(pairs, all->count, sizeof *pairs, compare);
    for (const cli_pair *pair = pairs + 1; pair < pairs + all->count; pair++)
        if (pair->stem_bytes == pair[-1].stem_bytes &&
            !memcmp(pair->source, pair[-1].source, (size_t)pair->stem_bytes))
            return cli_invalid("%s and %s would become one file; rename one", pair[-1].source,
                               pair->source);
    return TRISPAWN_OK;
}

static trispawn_status find_folder(const char *path, char folder[TS_PATH_BYTES]) {
    char inside[TS_PATH_BYTES];
    bool fits = snprintf(inside, sizeof inside, "%s/x", path) < TS_PATH_BYTES;
    return cli_check_file(fits ? ts_folder_of(inside, folder) : ENAMETOOLONG, "use the folder",
                          path);
}

trispawn_status cli_pair_pictures(trispawn_context *context, const char *input, const char *output,
                                  cli_pairs *pairs) {
    char from[TS_PATH_BYTES], to[TS_PATH_BYTES];
    *pairs = (cli_pairs){.count = 0};
    TS_TRY(find_folder(input, from));
    TS_TRY(find_folder(output, to));
    if (strcmp(from, to) == 0)
        return cli_invalid("the output would replace the pictures in %s; give it another folder",
                           input);
    const char *below = strncmp(from, to, strlen(from)) == 0 ? to + strlen(from) : NULL;
    TS_TRY(ts_list_pictures(context, input, &pairs->listing));
    pairs->pairs = calloc(pairs->listing.count, sizeof *pairs->pairs);
    if (!pairs->pairs)
        return cli_no_memory();
    for (size_t i = 0; i < pairs->listing.count; i++) {
        const char *name = pairs->listing.files[i].name;
        if (!below || strncmp(name, below, strlen(below)) != 0)
            pairs->pairs[pairs->count++] =
                (cli_pair){name, (int)(ts_extension_of(name) - 1 - name)};
    }
    return pairs->count ? tell_apart(pairs)
                        : cli_invalid("%s holds no pictures outside %s", input, output);
}

void cli_free_pairs(cli_pairs *pairs) {
    ts_free_listing(&pairs->listing);
    free(pairs->pairs);
}
