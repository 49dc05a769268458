// prints: 0 512 1536 3584 7680
// why: [temp.variadic]: an index pack unrolls a loop, and a generic lambda sees each index as a constant.
#include <cstdio>
#include <type_traits>
#include <utility>
template <int N> struct Stage { static constexpr int bytes = 512 << N; };
template <class F, int... I> void Unroll(F&& body, std::integer_sequence<int, I...>) { (body(std::integral_constant<int, I>{}), ...); }
int main() {
    int offset = 0;
    Unroll([&](auto i) { printf("%d ", offset); offset += Stage<decltype(i)::value>::bytes; }, std::make_integer_sequence<int, 4>{});
    printf("%d\n", offset);
    return 0;
}
