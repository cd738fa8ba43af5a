#include "cli/batch/shard.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const cli_flag cli_shard_flag = {"shard", "I/N|auto", "0/1",
                                 "this process's share; auto asks MPI or Slurm"};

/* Slurm numbers its own steps, such as the shell of salloc, from here up. */
static const uint64_t SLURM_FIRST_OWN_STEP = 0xFFFFFFF0;

static bool is_number(const char *text, uint64_t *value) {
    return text && cli_read_integer(text, value) && *value <= UINT32_MAX;
}

static trispawn_status read_variable(const char *name, uint64_t *value) {
    const char *text = getenv(name);
    if (!text)
        return cli_invalid("--shard auto needs %s, which is not set", name);
    return is_number(text, value)
               ? TRISPAWN_OK
               : cli_invalid("%s is '%s', but must be a whole number", name, text);
}

static trispawn_status read_rank(const char *rank, const char *size, const char *local_rank,
                                 cli_shard *shard) {
    TS_TRY(read_variable(rank, &shard->index));
    TS_TRY(read_variable(size, &shard->count));
    if (shard->index >= shard->count)
        return cli_invalid("%s is %" PRIu64 ", but must be less than %s, which is %" PRIu64, rank,
                           shard->index, size, shard->count);
    return getenv(local_rank) ? read_variable(local_rank, &shard->local_rank) : TRISPAWN_OK;
}

/* A job's script is told of all the job's tasks, though it is the only one running. */
static bool started_by_srun(void) {
    uint64_t step;
    if (is_number(getenv("SLURM_STEP_ID"), &step))
        return step < SLURM_FIRST_OWN_STEP;
    return getenv("SLURM_PROCID") && !getenv("SLURM_JOB_ID");
}

/* Each task of an array holds all the ranks that it starts. */
static trispawn_status nest_in_array(cli_shard *shard) {
    uint64_t id, count, least = 0, step = 1, most;
    TS_TRY(read_variable("SLURM_ARRAY_TASK_ID", &id));
    TS_TRY(read_variable("SLURM_ARRAY_TASK_COUNT", &count));
    if (getenv("SLURM_ARRAY_TASK_MIN"))
        TS_TRY(read_variable("SLURM_ARRAY_TASK_MIN", &least));
    if (getenv("SLURM_ARRAY_TASK_STEP"))
        TS_TRY(read_variable("SLURM_ARRAY_TASK_STEP", &step));
    uint64_t last = most = least + (count - 1) * step;
    if (getenv("SLURM_ARRAY_TASK_MAX"))
        TS_TRY(read_variable("SLURM_ARRAY_TASK_MAX", &most));
    if (count == 0 || step == 0 || most != last || id < least || id > last || (id - least) % step)
        return cli_invalid("--shard auto needs a Slurm array of evenly spaced tasks, such as "
                           "--array=0-15; for a list of tasks, give --shard I/N");
    shard->index += (id - least) / step * shard->count;
    shard->count *= count;
    return TRISPAWN_OK;
}

/* MPI comes first: within a Slurm job, its ranks inherit the variables of its daemons. A step may
 * have fewer tasks than its job. */
static trispawn_status read_environment(cli_shard *shard) {
    bool in_array = getenv("SLURM_ARRAY_TASK_ID");
    if (getenv("OMPI_COMM_WORLD_RANK"))
        TS_TRY(read_rank("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
                         "OMPI_COMM_WORLD_LOCAL_RANK", shard));
    else if (getenv("PMI_RANK"))
        TS_TRY(read_rank("PMI_RANK", "PMI_SIZE",
                         getenv("MPI_LOCALRANKID") ? "MPI_LOCALRANKID" : "SLURM_LOCALID", shard));
    else if (started_by_srun())
        TS_TRY(read_rank("SLURM_PROCID",
                         getenv("SLURM_STEP_NUM_TASKS") ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS",
                         "SLURM_LOCALID", shard));
    else if (!in_array && !getenv("SLURM_JOB_ID"))
        return cli_invalid("--shard auto finds no rank: start it with mpirun, with srun "
                           "or in a Slurm array, or give --shard I/N");
    return in_array ? nest_in_array(shard) : TRISPAWN_OK;
}

trispawn_status cli_read_shard(const cli_call *call, cli_shard *shard) {
    const char *text = cli_value(call, "shard");
    *shard = (cli_shard){.count = 1};
    if (!text)
        return TRISPAWN_OK;
    if (strcasecmp(text, "auto") == 0)
        return read_environment(shard);
    const char *slash = strchr(text, '/');
    char *index = strndup(text, strcspn(text, "/"));
    if (!index)
        return cli_no_memory();
    bool valid = slash && is_number(index, &shard->index) && is_number(slash + 1, &shard->count) &&
                 shard->index < shard->count;
    free(index);
    return valid
               ? TRISPAWN_OK
               : cli_invalid("shard is '%s', but must be auto, or I/N with I from 0 to N-1", text);
}

void cli_note_shard(const cli_call *call, const cli_shard *shard) {
    const char *text = cli_value(call, "shard");
    if (text && strcasecmp(text, "auto") == 0)
        cli_note("shard %" PRIu64 "/%" PRIu64, shard->index, shard->count);
}

trispawn_status cli_set_up_shard(cli_call *call) {
    trispawn_context_desc *desc = &call->context_desc;
    cli_shard shard;
    int32_t gpus;
    TS_TRY(cli_read_shard(call, &shard));
    const char *seed = cli_value(call, "seed");
    if (shard.count > 1 && seed && strcasecmp(seed, "random") == 0)
        return cli_invalid("--seed random would give each shard another seed; give them one");
    if (shard.local_rank > 0 && desc->device != TRISPAWN_DEVICE_CPU && desc->cuda_device < 0 &&
        trispawn_gpu_count(call->context, &gpus) == TRISPAWN_OK)
        desc->cuda_device = (int32_t)(shard.local_rank % (uint64_t)gpus);
    return TRISPAWN_OK;
}
