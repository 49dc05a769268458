// prints: 23 32 2 1
// why: [expr.cond]/4: a conditional of two lvalues is an lvalue, and a const reference to another type binds to a copy.
#include <cstdio>
struct Buffer { int uses; };
int main() {
    Buffer ping{0}, pong{0};
    for (int i = 0; i < 5; ++i) {
        Buffer& now = i % 2 == 0 ? ping : pong;
        now.uses += 1;
        (i < 2 ? ping.uses : pong.uses) += 10;
    }
    int narrow = 1;
    const int& same = narrow;
    const long& wide = narrow;
    narrow = 2;
    printf("%d %d %d %ld\n", ping.uses, pong.uses, same, wide);
    return 0;
}
