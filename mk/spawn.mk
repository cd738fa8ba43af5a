# Spawning and filling.

# The transforms are plain loops. To vectorise them, the compiler must be free to work out both
# sides of a choice, which changes no value.
$(OBJ)/src/cpu/spawn_simd.c%o $(OBJ)/src/cpu/fill_simd.c%o: ALL_CFLAGS += -O3 -fno-trapping-math

# cuRAND and NVRTC are peers and oracles: the library links neither.
TOOLKIT_RPATH = -Wl,-rpath,$(CUDA_HOME)/lib64
$(BUILD)/tests/test_curand $(BUILD)/bench/bench_fill: PROGRAM_LIBS = -lcurand $(TOOLKIT_RPATH)
$(BUILD)/tests/test_device_header: PROGRAM_LIBS = -lnvrtc $(TOOLKIT_RPATH)
$(OBJ)/bench/bench_spawn_cpu.cpp.o: ALL_CXXFLAGS += $(CUDA_INCLUDES)

# As a user's kernels are compiled.
$(OBJ)/tests/test_device_header.cu.o: ALL_NVCCFLAGS := $(subst --fmad=false,--fmad=true,$(ALL_NVCCFLAGS))
