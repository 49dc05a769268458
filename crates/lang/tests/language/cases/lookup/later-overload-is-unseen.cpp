// prints: 3 2
// why: [basic.lookup.unqual]: a function's body sees only what was declared before it.
#include <cstdio>
long CeilDiv(long a, long b) { return (a + b - 1) / b; }
long Tiles(int n) { return CeilDiv(n, 8); }
int CeilDiv(int a, int b) { return a / b; }
int main() {
    printf("%ld %d\n", Tiles(20), CeilDiv(20, 8));
    return 0;
}
