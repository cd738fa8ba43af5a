# The drawing tests' and benchmarks' peers.

# Peers get the compiler's best. Set this for another processor when the programs will run there.
PEER_FLAGS ?= -O3 -march=native
$(OBJ)/bench/support/cimg_peer.cpp.o $(OBJ)/bench/bench_draw_cpu.cpp.o: private ALL_CXXFLAGS += $(PEER_FLAGS)

$(BUILD)/bench/bench_draw_cpu: PROGRAM_LIBS = -lagg -lcairo
$(BUILD)/tests/test_draw_quality: PROGRAM_LIBS = -lcairo
