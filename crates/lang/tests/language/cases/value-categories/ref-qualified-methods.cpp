// prints: 1 2 3
// why: [over.match.funcs]/4: a method's & or && chooses by the object's category.
#include <cstdio>
struct Builder {
    int n = 0;
    int Get() & { return 1; }
    int Get() const& { return 2; }
    int Get() && { return 3; }
};
int main() {
    Builder b;
    const Builder c{};
    printf("%d %d %d\n", b.Get(), c.Get(), Builder{}.Get());
    return 0;
}
