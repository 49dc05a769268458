// prints: 64 2
// why: [basic.lookup.argdep]: functions in an argument's namespace are found, also from a template that was defined before them.
#include <cstdio>
template <class T> long Size(const T&) { return 1; }
template <class T> long Bytes(const T& t) { return 2 * Size(t); }
namespace layout {
struct Matrix { long rows, columns; };
long Size(const Matrix& m) { return m.rows * m.columns; }
}
int main() {
    printf("%ld %ld\n", Bytes(layout::Matrix{4, 8}), Bytes(5));
    return 0;
}
