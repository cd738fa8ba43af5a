/* A context's worker threads. They start as loops need them, and sleep between loops. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/os/os.h"

enum { STACK_BYTES = 1 << 20 };

struct ts_pool {
    pthread_mutex_t lock;
    pthread_cond_t work, idle;
    long process;
    uint32_t wanted;
    uint32_t started, named; /* threads made, and those that have taken a worker number */
    uint32_t openings, busy; /* threads that may still join the loop, and those in it */
    bool closing;
    ts_task_fn task;
    void *user;
    size_t count;
    atomic_size_t next;
    pthread_t threads[];
};

static void run_tasks(ts_pool *pool, uint32_t worker) {
    size_t index;
    while ((index = atomic_fetch_add_explicit(&pool->next, 1, memory_order_relaxed)) < pool->count)
        pool->task(pool->user, index, worker);
}

static void *serve(void *argument) {
    ts_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    uint32_t worker = ++pool->named;
    while (!pool->closing) {
        if (pool->openings == 0) {
            pthread_cond_wait(&pool->work, &pool->lock);
            continue;
        }
        pool->openings--;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        run_tasks(pool, worker);
        pthread_mutex_lock(&pool->lock);
        pool->openings = 0;
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static ts_pool *create_pool(uint32_t threads) {
    ts_pool *pool = calloc(1, sizeof *pool + threads * sizeof pool->threads[0]);
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work, NULL);
    pthread_cond_init(&pool->idle, NULL);
    pool->process = ts_process_id();
    return pool;
}

static void start_threads(void *user) {
    ts_pool *pool = user;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    while (pool->started < pool->wanted &&
           pthread_create(&pool->threads[pool->started], &attributes, serve, pool) == 0)
        pool->started++;
    pthread_attr_destroy(&attributes);
}

static ts_pool *pool_of(trispawn_context *context) {
    if (context->pool && context->pool->process != ts_process_id()) {
        ts_pool_destroy(context->pool);
        context->pool = NULL;
    }
    if (!context->pool)
        context->pool = create_pool(context->threads);
    return context->pool;
}

void ts_parallel_for(trispawn_context *context, size_t count, ts_task_fn task, void *user) {
    uint32_t workers = (uint32_t)TS_MIN(count, context->threads);
    ts_pool *pool = workers > 1 ? pool_of(context) : NULL;
    if (!pool) {
        for (size_t index = 0; index < count; index++)
            task(user, index, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->user = user;
    pool->count = count;
    atomic_store(&pool->next, 0);
    pool->openings = workers - 1;
    pthread_cond_broadcast(&pool->work);
    pthread_mutex_unlock(&pool->lock);
    pool->wanted = workers - 1;
    if (pool->started < pool->wanted)
        ts_without_signals(start_threads, pool);

    run_tasks(pool, 0);

    pthread_mutex_lock(&pool->lock);
    pool->openings = 0;
    while (pool->busy > 0)
        pthread_cond_wait(&pool->idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void ts_pool_destroy(ts_pool *pool) {
    /* After a fork the child has the pool's memory but none of its threads. */
    if (pool && pool->process == ts_process_id()) {
        pthread_mutex_lock(&pool->lock);
        pool->closing = true;
        pthread_cond_broadcast(&pool->work);
        pthread_mutex_unlock(&pool->lock);
        for (uint32_t i = 0; i < pool->started; i++)
            pthread_join(pool->threads[i], NULL);
        pthread_cond_destroy(&pool->idle);
        pthread_cond_destroy(&pool->work);
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
}
