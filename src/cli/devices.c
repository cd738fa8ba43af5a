/* trispawn devices */
#include <stdio.h>

#include "cli/cli.h"

static const char *const SIMD_NAMES[] = {[TRISPAWN_SIMD_PORTABLE] = "portable code",
                                         [TRISPAWN_SIMD_AVX2] = "AVX2",
                                         [TRISPAWN_SIMD_AVX512] = "AVX-512"};

static trispawn_status run(cli_call *call) {
    uint32_t threads = trispawn_thread_count(call->context);
    printf("cpu     %u thread%s, %s\n", threads, threads == 1 ? "" : "s",
           SIMD_NAMES[trispawn_simd_in_use(call->context)]);
    int32_t count = 0;
    if (trispawn_gpu_count(call->context, &count) != TRISPAWN_OK)
        printf("cuda    unavailable: %s\n", trispawn_last_error(call->context));
    for (int32_t i = 0; i < count; i++) {
        trispawn_gpu_info gpu = TRISPAWN_GPU_INFO_INIT;
        TS_TRY(trispawn_describe_gpu(call->context, i, &gpu));
        printf("cuda:%-2d %s, %.1f GiB, compute capability %d.%d\n", i, gpu.name,
               (double)gpu.memory_bytes / (1 << 30), gpu.major, gpu.minor);
    }
    return TRISPAWN_OK;
}

const cli_command cli_devices = {.name = "devices",
                                 .usage = "",
                                 .summary = "list what can run here, and why a GPU cannot",
                                 .example = "",
                                 .flags = (const cli_flag *const[]){NULL},
                                 .run = run};
