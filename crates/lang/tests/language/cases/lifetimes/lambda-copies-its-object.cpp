// prints: 6 9 10 1 10
// why: [expr.prim.lambda.capture]: [*this] holds a copy, where [this] holds a pointer.
#include <cstdio>
struct Counter {
    int n = 1;
    int twice() const { return 2 * n; }
    auto copy() { return [*this]() mutable { return ++n + twice(); }; }
    auto view() { return [this] { return n; }; }
    auto nested() { return [*this] { return [=] { return this->n; }(); }; }
};
int main() {
    Counter c;
    auto copy = c.copy();
    auto view = c.view();
    auto nested = c.nested();
    c.n = 10;
    int first = copy();
    printf("%d %d %d %d %d\n", first, copy(), view(), nested(), c.n);
}
