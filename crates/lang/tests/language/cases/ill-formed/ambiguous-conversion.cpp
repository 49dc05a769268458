// why: [over.match.best]/2: neither conversion of unsigned is better.
#include <cstdint>
#include <cstdio>
int64_t Align(int64_t n) { return (n + 31) / 32 * 32; }
uint64_t Align(uint64_t n) { return (n + 63) / 64 * 64; }
int main() {
#ifdef FIXED
    uint64_t n = 5;
#else
    uint32_t n = 5;
#endif
    printf("%d\n", (int)Align(n)); // <-- here
    return 0;
}
