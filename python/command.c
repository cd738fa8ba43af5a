/* The program of a Linux wheel. The command's code is in the wheel's library, so that the wheel
 * holds the GPU's kernels only once. */
int trispawn_main(int argc, char **argv);

int main(int argc, char **argv) {
    return trispawn_main(argc, argv);
}
