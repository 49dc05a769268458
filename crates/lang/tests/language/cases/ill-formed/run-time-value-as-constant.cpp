// why: [expr.const]: a function that is not constexpr gives no template argument.
#include <cstdio>
#ifdef FIXED
constexpr
#endif
int Depth() { return 2; }
template <int N> struct Queue { static constexpr int depth = N; };
int main() {
    printf("%d\n", Queue<Depth()>::depth); // <-- here
    return 0;
}
