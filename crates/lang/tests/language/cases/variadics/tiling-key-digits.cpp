// prints: 10000000000000020713
// why: [temp.func.order]: recursion over function arguments ends at the overload without a pack. Tiling keys are built from decimal digits so.
#include <cstdint>
#include <cstdio>
enum class Layout { BSH = 1, TND = 3 };
constexpr uint64_t Digits() { return 0; }
template <class T, class... Rest> constexpr uint64_t Digits(T first, Rest... rest) {
    return static_cast<uint64_t>(first) + 10 * Digits(rest...);
}
int main() {
    constexpr uint64_t key = 10000000000000000000ULL + Digits(Layout::TND, true, 7, 0, 2);
    printf("%llu\n", (unsigned long long)key);
    return 0;
}
