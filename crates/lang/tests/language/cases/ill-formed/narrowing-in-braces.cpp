// why: [dcl.init.list]/7: braces refuse a constant that does not fit, as in the parameters of a copy.
#include <cstdint>
#include <cstdio>
#ifdef FIXED
constexpr int LENGTH = 4096;
#else
constexpr int LENGTH = 70000;
#endif
struct CopyParams { uint16_t count, length; };
int main() {
    CopyParams p{1, LENGTH}; // <-- here
    printf("%d\n", p.length);
    return 0;
}
