/* The pictures under a folder, in an order that depends only on their names. */
#ifndef TS_CORE_LISTING_H
#define TS_CORE_LISTING_H

#include "core/context.h"

typedef struct ts_listed {
    char *name; /* from the folder down, as in "cats/1.png" */
    uint64_t bytes;
} ts_listed;

typedef struct ts_listing {
    ts_listed *files; /* sorted by the bytes of their names */
    size_t count;
} ts_listing;

/* Lists the files that have a picture's extension, in any letter case, at any depth. Links are
 * followed, but not round a circle. Hidden files and folders are left out. It opens no picture, and
 * fails if there is none. Free the listing after a failure too. */
trispawn_status ts_list_pictures(trispawn_context *context, const char *folder,
                                 ts_listing *listing);
void ts_free_listing(ts_listing *listing);

bool ts_has_picture_extension(const char *path);

#endif
