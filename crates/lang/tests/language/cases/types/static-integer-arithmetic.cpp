// prints: 128 1 0 1 3
// why: [over.match.oper], [temp.func.order]: operators on compile-time integers stay static, and mix with run-time ones through a conversion.
#include <cstdio>
template <int N> struct Int { static constexpr int value = N; constexpr operator int() const { return N; } };
template <int A, int B> constexpr Int<A * B> operator*(Int<A>, Int<B>) { return {}; }
template <int A, int B> constexpr Int<(A + B - 1) / B> CeilDiv(Int<A>, Int<B>) { return {}; }
template <class A, class B> constexpr int CeilDiv(A a, B b) { return (a + b - 1) / b; }
template <int N> int IsStatic(Int<N>) { return 1; }
int IsStatic(int) { return 0; }
int main() {
    auto area = Int<16>{} * Int<8>{};
    int rows = 100;
    printf("%d %d %d ", decltype(area)::value, IsStatic(area), IsStatic(area * rows));
    printf("%d %d\n", IsStatic(CeilDiv(area, Int<48>{})), CeilDiv(rows, Int<48>{}));
    return 0;
}
