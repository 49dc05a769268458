// Stringising, pasting, rescanning and conditions.
#include <cstdio>

#define TEXT(x) #x
#define EXPANDED(x) TEXT(x)
#define JOIN(a, b) a##b
#define SQUARE(x) x * x
#define SIZE 4 + 1
#define LOG(format, ...) printf("[log] " format "\n", ##__VA_ARGS__)
#define NAMED(format, rest...) printf(format, ##rest)
#define APPLY(f, x) f(x)
#define NOTHING()
#define LONG(a, \
             b) ((a) - \
                 (b))
#if defined(SIZE) && (SIZE) * 2 == 10 && !defined UNKNOWN && -1 < 0 && -1 > 0u
#define BRANCH 1
#elif 1 / 0
#error not this one
#else
it's not compiled
#endif

int main() {
    int JOIN(val, ue2) = 3, self = 5; // 长度
#define self (self + 1)
    printf("%s|%s|%s\n", TEXT(SIZE), EXPANDED(SIZE), TEXT(a  +  "b\n"));
    printf("%d %d %d %d %d\n", value2, SQUARE(SIZE), self, APPLY(SQUARE, 3) NOTHING(), JOIN(, 7) + JOIN(1, 0));
    LOG("plain");
    LOG("%d and %d", BRANCH, LONG(9, 2));
    NAMED("%d %s\n", __LINE__, "a" "b\x41\101");
}
