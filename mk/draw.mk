# Drawing, and the peers of its tests and benchmarks.

# As for spawning, so that the loops of plain_shapes.h and of a batch are vectorised.
$(OBJ)/src/draw/cpu/setup_simd.c%o $(OBJ)/src/draw/cpu/batch_simd.c%o: ALL_CFLAGS += -O3 -fno-trapping-math

# Peers get the compiler's best. Set this for another processor when the programs will run there.
PEER_FLAGS ?= -O3 -march=native
PEERS := support/cimg_peer bench_draw_cpu bench_shapes_cpu bench_motion_cpu bench_process \
    bench_spawn_cpu bench_soft_cpu
$(PEERS:%=$(OBJ)/bench/%.cpp.o): private ALL_CXXFLAGS += $(PEER_FLAGS)

$(BUILD)/bench/bench_draw_cpu: PROGRAM_LIBS = -lagg -lcairo
$(BUILD)/bench/bench_shapes_cpu: PROGRAM_LIBS = -lagg
$(BUILD)/tests/test_draw_quality $(BUILD)/tests/test_ellipses: PROGRAM_LIBS = -lcairo
