// prints: 12 0 8 0 1 3 1
// why: [tuple]: a split is returned as a tuple, unpacked by tie and by a structured binding, and compared in order.
#include <cstdint>
#include <cstdio>
#include <tuple>
std::tuple<int64_t, int64_t, bool> Split(int64_t n, int64_t cores) { return std::make_tuple(n / cores, n % cores, n % cores == 0); }
int main() {
    int64_t each = 0;
    bool even = true;
    std::tie(each, std::ignore, even) = Split(100, 8);
    auto [a, b, c] = Split(64, 8);
    printf("%ld %d %ld %ld %d %ld %d\n", each, (int)even, a, b, (int)c, std::get<1>(Split(7, 4)), (int)(Split(9, 4) < Split(10, 4)));
    return 0;
}
