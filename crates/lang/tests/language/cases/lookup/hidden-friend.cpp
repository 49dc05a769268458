// prints: 24 64
// why: [class.friend]/6: a friend defined in its class is found through its arguments.
#include <cstdio>
namespace geometry {
template <int N> struct Coord {
    int v[N];
    friend Coord operator+(Coord a, const Coord& b) { for (int i = 0; i < N; ++i) a.v[i] += b.v[i]; return a; }
    friend int Volume(const Coord& c) { int n = 1; for (int x : c.v) n *= x; return n; }
};
}
int main() {
    geometry::Coord<2> a{{1, 2}}, b{{3, 4}};
    geometry::Coord<3> c{{2, 2, 2}};
    printf("%d %d\n", Volume(a + b), Volume(c + c));
    return 0;
}
