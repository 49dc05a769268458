// prints: 6 12 18
// why: [expr.mptr.oper]: pointers to methods and fields, in a table and as a template argument.
#include <cstdio>
struct Kernel {
    int rows = 3, columns = 4;
    int Body(int n) { return n * rows; }
    int Tail(int n) { return n + columns; }
    template <int (Kernel::*Step)(int)> int Twice(int n) { return (this->*Step)((this->*Step)(n)); }
};
int main() {
    Kernel k;
    int (Kernel::*steps[])(int) = {&Kernel::Body, &Kernel::Tail};
    int Kernel::*field = &Kernel::columns;
    k.*field = 10;
    printf("%d %d %d\n", (k.*steps[0])(2), (k.*steps[1])(2), k.Twice<&Kernel::Body>(2));
    return 0;
}
