# The encoders' tests and benchmarks read the files back with libpng.

PNG_READERS := $(addprefix $(BUILD)/tests/test_,encode output picture runs)
PNG_READERS += $(BUILD)/bench/bench_encode
$(PNG_READERS): PROGRAM_LIBS = -lpng
