// prints: drop2 1 1 drop1 6
// why: [unique.ptr]: ownership moves, and the object ends with its last owner.
#include <cstdio>
#include <memory>
#include <new>
struct Info { int id; explicit Info(int i) : id(i) {} ~Info() { printf("drop%d ", id); } };
int main() {
    auto a = std::make_unique<Info>(1);
    std::unique_ptr<Info> b(new (std::nothrow) Info(2));
    b = std::move(a);
    printf("%d %d ", (int)(a == nullptr), b->id);
    std::unique_ptr<int[]> dims(new int[3]{4, 5, 6});
    b.reset();
    printf("%d\n", dims[2]);
    return 0;
}
