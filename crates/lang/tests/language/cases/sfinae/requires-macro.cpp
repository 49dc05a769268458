// prints: 1016 5 -9
// why: [temp.deduct]/8: enable_if as the type of a defaulted template parameter, as the usual REQUIRES macro writes it.
#include <cstdio>
#include <type_traits>
#define REQUIRES(...) typename std::enable_if<(__VA_ARGS__)>::type* = nullptr
template <int N> struct Int { static constexpr int value = N; };
template <class T> struct IsStatic : std::false_type {};
template <int N> struct IsStatic<Int<N>> : std::true_type {};
template <class T, REQUIRES(IsStatic<T>::value)> int Extent(T) { return 1000 + T::value; }
template <class T, REQUIRES(!IsStatic<T>::value && sizeof(T) <= 4)> int Extent(T n) { return n; }
template <class T, REQUIRES(!IsStatic<T>::value && (sizeof(T) > 4))> int Extent(T n) { return -(int)n; }
int main() {
    printf("%d %d %d\n", Extent(Int<16>{}), Extent(5), Extent(9L));
    return 0;
}
