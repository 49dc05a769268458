// why: [basic.lookup.unqual]: a function is declared before it is called.
#include <cstdio>
#ifdef FIXED
int CeilDiv(int a, int b);
#endif
int Tiles(int n) { return CeilDiv(n, 8); } // <-- here
int CeilDiv(int a, int b) { return (a + b - 1) / b; }
int main() {
    printf("%d\n", Tiles(20));
    return 0;
}
