/* A set of pictures. picture/ makes it and decodes its files; draw/ caches what is decoded. */
#ifndef TS_CORE_PICTURE_SET_H
#define TS_CORE_PICTURE_SET_H

#include "core/listing.h"
#include "core/picture.h"

typedef struct ts_set_member {
    trispawn_picture picture; /* of a file, only the size, which may be yet to turn upright */
    uint32_t crc32;
    uint32_t category; /* a place among the set's */
} ts_set_member;

/* The caller frees the pixels, even after a failure. */
typedef trispawn_status ts_decode_member_fn(trispawn_context *context,
                                            const trispawn_picture_set *set, uint32_t index,
                                            trispawn_picture *picture);

struct trispawn_picture_set {
    uint32_t count, category_count; /* the second is 0 if the pictures have none */
    ts_set_member *members;
    char **categories;      /* sorted by their bytes */
    uint64_t category_hash; /* of those, and of which each picture has */
    uint32_t crc32;         /* of every name and picture */
    uint32_t longest;       /* the member with the longest side */
    bool checked;           /* every picture is known to decode */
    /* These are empty for pictures from memory. Both folders end with a slash. */
    ts_decode_member_fn *decode;
    ts_listing listing;
    char *folder, *folder_from_root;
    struct ts_picture_caches *caches;
};

#endif
