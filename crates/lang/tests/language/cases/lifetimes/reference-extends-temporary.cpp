// prints: use3 free2 free1 end
// why: [class.temporary]/6: a temporary bound to a reference lives as long as the reference.
#include <cstdio>
struct Lease { int id; ~Lease() { printf("free%d ", id); } };
Lease Take(int id) { return Lease{id}; }
int main() {
    {
        const Lease& a = Take(1);
        Lease&& b = Take(2);
        printf("use%d ", a.id + b.id);
    }
    printf("end\n");
    return 0;
}
