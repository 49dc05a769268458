// prints: 1 2 3
// why: [temp.deduct.call]/3: T&& deduces an lvalue reference for an lvalue.
#include <cstdio>
#include <type_traits>
template <class T> int Kind(T&&) {
    if constexpr (std::is_same_v<T, int&>) return 1;
    else if constexpr (std::is_same_v<T, const int&>) return 2;
    else if constexpr (std::is_same_v<T, int>) return 3;
    else return 0;
}
int main() {
    int n = 1;
    const int k = 2;
    printf("%d %d %d\n", Kind(n), Kind(k), Kind(n + 1));
    return 0;
}
