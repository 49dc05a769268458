// prints: start make2 make1 2 drop1 drop2
// why: [stmt.dcl]/4, [basic.start.term]: a static local is built on first use, once for each instantiation, and destroyed after main in reverse.
#include <cstdio>
struct Table { int id, uses = 0; Table(int i) : id(i) { printf("make%d ", id); } ~Table() { printf("drop%d ", id); } };
template <int N> Table& Instance() { static Table table(N); return table; }
int main() {
    printf("start ");
    Instance<2>().uses++;
    Instance<1>().uses++;
    Instance<2>().uses++;
    printf("%d ", Instance<2>().uses);
    return 0;
}
