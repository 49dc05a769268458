// why: [temp.deduct.type]/2: one parameter cannot be deduced as two types, as in std::min of long and long long.
#include <algorithm>
#include <cstdint>
#include <cstdio>
int main() {
    int64_t cores = 48;
#ifdef FIXED
    cores = std::min<int64_t>(cores, 32LL);
#else
    cores = std::min(cores, 32LL); // <-- here
#endif
    printf("%d\n", (int)cores);
    return 0;
}
