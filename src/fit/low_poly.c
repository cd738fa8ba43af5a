/* Fitting meshes, a picture to a thread. */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "fit/export.h"
#include "fit/job.h"
#include "fit/mesh.h"

enum { GROUP_BYTES = 1 << 29 };

typedef struct meshing {
    trispawn_context *context; /* for the calling thread alone */
    const ts_fit_job *job;
    ts_fit_plan plan;
    size_t triangles;  /* their offset in a block */
    uint32_t first;    /* picture of the group */
    double done;       /* the share of the group that was last reported */
    atomic_uint begun; /* pictures of the group */
    uint32_t ended;    /* likewise, under the lock */
    atomic_int status;
    pthread_mutex_t lock;
    pthread_cond_t news; /* a picture has got further, or has ended */
} meshing;

typedef struct watcher {
    meshing *all;
    bool reports;
} watcher;

static bool go_on(void *user, double done) {
    const watcher *own = user;
    meshing *all = own->all;
    if (own->reports && atomic_load(&all->status) == TRISPAWN_OK) {
        all->done = fmax(all->done, done);
        done = (all->first + all->done * all->plan.pictures) / all->job->pictures.count;
        if (ts_progress(all->context, done) != TRISPAWN_OK)
            atomic_store(&all->status, TRISPAWN_CANCELLED);
    }
    if (!own->reports)
        pthread_cond_signal(&all->news);
    return atomic_load(&all->status) == TRISPAWN_OK;
}

/* Only the calling thread can cancel the others, whose pictures may take far longer than its own.
 * Returns false once none of them is running, or if there are more to begin. */
static bool wait_for_news(meshing *all) {
    pthread_mutex_lock(&all->lock);
    const bool waits =
        atomic_load(&all->begun) == all->plan.pictures && all->ended < all->plan.pictures;
    if (waits)
        pthread_cond_wait(&all->news, &all->lock);
    pthread_mutex_unlock(&all->lock);
    return waits;
}

static void lay_over(uint32_t ground, uint32_t *texels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t clear = 255 - (texels[i] >> 24);
        for (int c = 0; c < 3 && clear; c++)
            texels[i] += ((ground >> (16 - 8 * c) & 255) * clear + 127) / 255 << 8 * c;
        texels[i] |= 0xFF000000;
    }
}

static void export_mesh(const meshing *all, size_t index, const ts_mesh_triangle *triangles,
                        uint32_t made) {
    const ts_fit_plan *plan = &all->plan;
    const size_t rows = all->job->desc.count, first = (all->first + index) * rows;
    /* No coarser than the mesh's own grid, or rounding could turn a thin triangle over; and the
     * frame's edges must be on it. */
    const float step = fminf(plan->step * TS_FIT_GRAIN, 1);
    const double scales[] = {all->job->desc.width / (double)step / plan->mipmap[0].width,
                             all->job->desc.height / (double)step / plan->mipmap[0].height};
    for (uint32_t i = 0; i < made; i++) {
        const uint8_t *color = triangles[i].color;
        float corners[6];
        for (int k = 0; k < 6; k++)
            corners[k] = (float)rint(triangles[i].corners[k] * scales[k % 2]);
        ts_export_triangle(&all->job->particles, first + i, corners, step,
                           color[0] | color[1] << 8 | (uint32_t)color[2] << 16,
                           (float)color[3] / 255);
    }
    ts_export_nothing(&all->job->particles, first + made, first + rows);
}

static void fit_picture(void *user, size_t index, uint32_t worker) {
    meshing *all = user;
    const ts_fit_picture picture = ts_fit_picture_at(&all->plan, index);
    const ts_mesh_target target = {all->plan.mipmap[0].width, all->plan.mipmap[0].height,
                                   (const uint8_t *)picture.texels,
                                   (const uint8_t *)picture.weights};
    const size_t count = (size_t)target.width * target.height;
    ts_mesh_triangle *triangles =
        (ts_mesh_triangle *)(all->plan.blocks + index * all->plan.bytes + all->triangles);
    watcher own = {all, worker == 0};
    uint32_t made;
    atomic_fetch_add(&all->begun, 1);
    if (*picture.ground != TRISPAWN_FIT_TRANSPARENT)
        lay_over(*picture.ground, picture.texels, count);
    for (size_t i = 0; i < count && picture.weights; i++)
        ((uint8_t *)picture.weights)[i] = (uint8_t)picture.weights[i];
    if (all->job->backgrounds)
        all->job->backgrounds[all->first + index] = *picture.ground;
    const trispawn_status status =
        ts_fit_mesh(&all->job->desc, &target, go_on, &own, triangles, &made);
    if (status == TRISPAWN_OK)
        export_mesh(all, index, triangles, made);
    else if (status != TRISPAWN_CANCELLED)
        atomic_store(&all->status, status);
    pthread_mutex_lock(&all->lock);
    all->ended++;
    pthread_cond_signal(&all->news);
    pthread_mutex_unlock(&all->lock);
    while (own.reports && wait_for_news(all))
        go_on(&own, 0);
}

trispawn_status ts_fit_low_poly(trispawn_context *context, const ts_fit_job *job) {
    meshing all = {.context = context, .job = job};
    ts_fit_plan *plan = &all.plan;
    ts_plan_copies(job, ts_mesh_pixels(job->desc.count), 1.25, plan);
    all.triangles = ts_add_to_blocks(plan, job->desc.count * sizeof(ts_mesh_triangle));
    const uint32_t fitting = (uint32_t)TS_MAX(GROUP_BYTES / plan->bytes, 1);
    const uint32_t group = TS_MIN(TS_MIN(job->pictures.count, context->threads), fitting);
    TS_TRY(
        ts_reserve(context, TS_USE_FIT_BLOCKS, TS_SPACE_HOST, group * plan->bytes, &plan->blocks));
    ts_export_nothing(&job->particles, 0, job->is_previewed ? job->desc.count : 0);
    for (; all.first < job->pictures.count; all.first += plan->pictures) {
        plan->pictures = TS_MIN(group, job->pictures.count - all.first);
        TS_TRY(ts_progress(context, (double)all.first / job->pictures.count));
        TS_TRY(ts_make_copies(context, job, plan, TRISPAWN_MEMORY_HOST, all.first));
        all.done = 0;
        all.begun = all.ended = 0;
        pthread_mutex_init(&all.lock, NULL);
        pthread_cond_init(&all.news, NULL);
        ts_parallel_for(context, plan->pictures, fit_picture, &all);
        pthread_cond_destroy(&all.news);
        pthread_mutex_destroy(&all.lock);
        const trispawn_status status = (trispawn_status)atomic_load(&all.status);
        if (status != TRISPAWN_OK)
            return ts_fail(context, status,
                           status == TRISPAWN_CANCELLED ? "cancelled"
                                                        : "out of memory for the mesh");
    }
    return TRISPAWN_OK;
}
