// prints: 6 0 1
// why: [class.copy.elision]/3: a returned parameter is moved, and a prvalue is never copied.
#include <cstdio>
struct Counts { int copies, moves; } counts{0, 0};
struct Plan {
    int n;
    explicit Plan(int v) : n(v) {}
    Plan(const Plan& o) : n(o.n) { ++counts.copies; }
    Plan(Plan&& o) : n(o.n) { ++counts.moves; }
};
Plan Fresh() { return Plan(3); }
Plan Doubled(Plan p) { p.n *= 2; return p; }
int main() {
    Plan p = Doubled(Fresh());
    printf("%d %d %d\n", p.n, counts.copies, counts.moves);
    return 0;
}
