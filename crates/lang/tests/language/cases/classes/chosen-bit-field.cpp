// prints: 3 0 2 2 5
// why: [expr.cond]/5: a choice between two bit-fields is a bit-field, and can be assigned to.
#include <cstdio>
struct Flags { unsigned a : 3; unsigned b : 5; unsigned whole; };
int main(int argc, char**) {
    Flags s = {1, 2, 3};
    bool c = argc > 0;
    (c ? s.b : s.a) = 37;
    (!c ? s.b : s.a) += 9;
    unsigned old = (c ? s.a : s.whole)++;
    const unsigned& copy = c ? s.b : s.a;
    --(c ? s.whole : s.a);
    s.b = 0;
    printf("%u %u %u %u %u\n", s.a, s.b, s.whole, old, copy);
}
