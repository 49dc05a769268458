// prints: 2 4 3 1 5
// why: [expr.const]: the conversion of an empty parameter reads nothing. [temp.res]: T::value is a value.
#include <cstdio>
#include <type_traits>
template <int n> int given() { return n; }
template <class B> struct Chosen : std::conditional_t<bool(B::value), std::integral_constant<int, 4>, B> {};
template <int first, int... rest> int last() { if constexpr (sizeof...(rest) == 0) return first; else return last<rest...>(); }
const int MODE = 1;
enum class MODE { A };
int main() {
    int two = [&](auto i) { return given<i>(); }(std::integral_constant<int, 2>());
    auto plain = +[](int x) { return x + 1; };
    printf("%d %d %d %d %d\n", two, Chosen<std::true_type>::value, plain(2), MODE + int(MODE::A), last<4, 5>());
}
