// prints: -1 -2 5 105
// why: [class.copy.ctor]: a cast to an rvalue reference chooses the move constructor and the move assignment.
#include <cstdio>
struct Handle {
    int id;
    explicit Handle(int i) : id(i) {}
    Handle(const Handle& o) : id(o.id + 100) {}
    Handle(Handle&& o) : id(o.id) { o.id = -1; }
    Handle& operator=(const Handle& o) { id = o.id + 200; return *this; }
    Handle& operator=(Handle&& o) { id = o.id; o.id = -2; return *this; }
};
int main() {
    Handle a(5), d(0);
    Handle b(a);
    Handle c(static_cast<Handle&&>(a));
    d = static_cast<Handle&&>(b);
    printf("%d %d %d %d\n", a.id, b.id, c.id, d.id);
    return 0;
}
