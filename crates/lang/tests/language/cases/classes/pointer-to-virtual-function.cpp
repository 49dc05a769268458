// prints: -30 5 1.5 1
// why: [expr.mptr.oper]: a call through a pointer to a virtual function finds the overrider.
#include <cstdio>
struct Pair { int a; float b; };
struct Step { virtual int run(int n) { return n; } virtual Pair make(float x) const = 0; };
struct Named { virtual ~Named() {} long id = 5; };
struct Twice : Named, Step { int run(int n) override { return -2 * n * id; } Pair make(float x) const override { return {int(id), x}; } };
int main() {
    Twice twice;
    Step& step = twice;
    auto run = &Step::run;
    Pair made = (step.*&Step::make)(1.5f);
    printf("%d %d %g %d\n", (step.*run)(3), made.a, made.b, run == &Step::run);
}
