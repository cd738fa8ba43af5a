# Spawning, moving and filling.

# The transforms are plain loops. To vectorise them, the compiler must be free to work out both
# sides of a choice, which changes no value.
$(addprefix $(OBJ)/src/,spawn/generate_simd.c%o move/paths_simd.c%o random/streams_simd.c%o \
    random/sampler_simd.c%o random/philox_simd.c%o): \
    ALL_CFLAGS += -O3 -fno-trapping-math

# cuRAND and NVRTC are peers and oracles: the library links neither.
TOOLKIT_RPATH = $(CUDA_LIBDIRS:%=-Wl,-rpath,%)
$(BUILD)/tests/test_curand $(BUILD)/bench/bench_fill: PROGRAM_LIBS = -lcurand $(TOOLKIT_RPATH)
$(BUILD)/tests/test_device_header: PROGRAM_LIBS = -lnvrtc $(TOOLKIT_RPATH)
$(OBJ)/bench/bench_spawn_cpu.cpp.o: ALL_CXXFLAGS += $(CUDA_INCLUDES)

# As a user's kernels are compiled.
$(OBJ)/tests/random/test_device_header.cu.o: FUSE := true
