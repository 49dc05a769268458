// prints: 1 2 20 1
// why: [class.cdtor]/4, [expr.delete]: a call during construction or destruction stays in the class at hand, and delete reaches the derived destructor.
#include <cstdio>
struct Base {
    Base() { printf("%d ", Id()); }
    virtual ~Base() { printf("%d ", Id()); }
    virtual int Id() const { return 1; }
};
struct Derived : Base {
    ~Derived() override { printf("%d ", Id() * 10); }
    int Id() const override { return 2; }
};
int main() {
    Base* b = new Derived;
    printf("%d ", b->Id());
    delete b;
    return 0;
}
