// prints: set1 wait1 then set2 set3 wait3 wait2 2
// why: [class.temporary]/4: a temporary is destroyed at the end of its full expression.
#include <cstdio>
struct Guard {
    int id;
    explicit Guard(int i) : id(i) { printf("set%d ", id); }
    ~Guard() { printf("wait%d ", id); }
    int Use() const { return id; }
};
int main() {
    int n = Guard(1).Use();
    printf("then ");
    n += Guard(2).Use() > 0 && Guard(3).Use() > 0;
    printf("%d\n", n);
    return 0;
}
