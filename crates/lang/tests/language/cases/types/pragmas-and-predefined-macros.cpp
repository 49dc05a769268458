// prints: 5 1 little
// why: [cpp.pragma.op], and what g++ and clang both predefine.
#include <cstdio>
_Pragma("pack(push, 1)") struct Tight { char c; int n; }; _Pragma("pack(pop)")
#define N 1
#pragma push_macro("N")
#undef N
#define N 2
#pragma pop_macro("N")
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define ORDER "big"
#else
#define ORDER "little"
#endif
int main() { printf("%zu %d %s\n", sizeof(Tight), N, ORDER); }
