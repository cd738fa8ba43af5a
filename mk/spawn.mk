# Spawning and filling.

# The transforms are plain loops. To vectorise them, the compiler must be free to work out both
# sides of a choice, which changes no value.
$(OBJ)/src/cpu/spawn_simd.c%o $(OBJ)/src/cpu/fill_simd.c%o: ALL_CFLAGS += -O3 -fno-trapping-math
