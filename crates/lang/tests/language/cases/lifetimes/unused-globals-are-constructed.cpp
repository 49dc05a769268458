// prints: 3 30 10 20
// why: [basic.start.dynamic]: globals are initialised in order before main, also those that nothing names. Tiling classes register themselves so.
#include <cstdio>
int order[4];
int count = 0;
struct Registrar { Registrar(int priority) { order[count++] = priority; } };
static Registrar first(30);
namespace optiling { static Registrar second(10); }
static int third = (order[count++] = 20);
int main() {
    printf("%d %d %d %d\n", count, order[0], order[1], order[2]);
    return 0;
}
