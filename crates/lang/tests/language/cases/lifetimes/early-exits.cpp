// prints: 0 11 1 12 2 100 3 0
// why: [stmt.jump]/2: continue, break and return destroy the locals that they leave, after the result is computed.
#include <cstdio>
int live = 0;
struct Scope { int id; Scope(int i) : id(i) { ++live; } ~Scope() { --live; printf("%d ", id); } };
int Walk() {
    Scope outer(100);
    for (int i = 0; i < 4; ++i) {
        Scope tile(i);
        if (i == 0) continue;
        switch (Scope choice(10 + i); i) {
        case 1: break;
        default: return live;
        }
    }
    return -1;
}
int main() {
    int seen = Walk();
    printf("%d %d\n", seen, live);
    return 0;
}
