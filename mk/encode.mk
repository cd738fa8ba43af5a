# The encoders, and their tests and benchmarks, which read the files back with libpng.

PNG_READERS := $(addprefix $(BUILD)/tests/test_,encode output picture png_runs)
PNG_READERS += $(BUILD)/bench/bench_encode $(BUILD)/bench/bench_encode_gpu
$(PNG_READERS): PROGRAM_LIBS = -lpng

# It compiles stock stb, a peer.
$(OBJ)/bench/bench_encode.cpp.o: private ALL_CXXFLAGS += $(PEER_FLAGS)

# stb's JPEG code shifts bits out of an int.
$(OBJ)/src/encode/stb_write.c.o: ALL_CFLAGS += -fwrapv
