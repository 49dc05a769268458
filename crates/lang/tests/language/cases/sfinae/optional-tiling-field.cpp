// prints: 64 71
// why: [temp.deduct]/8: an invalid expression in decltype rules a specialisation out. Shared kernels read a tiling field only if the struct has it.
#include <cstdio>
#include <type_traits>
#include <utility>
struct Plain { int rows; };
struct Tailed { int rows; int tail; };
template <class T, class = void> struct HasTail { static constexpr bool value = false; };
template <class T> struct HasTail<T, decltype((void)std::declval<T>().tail)> { static constexpr bool value = true; };
template <class T> int Total(const T& tiling) {
    if constexpr (HasTail<T>::value) return tiling.rows + tiling.tail;
    else return tiling.rows;
}
int main() {
    printf("%d %d\n", Total(Plain{64}), Total(Tailed{64, 7}));
    return 0;
}
