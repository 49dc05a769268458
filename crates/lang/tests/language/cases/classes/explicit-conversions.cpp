// prints: 2 1 1 0
// why: [class.conv.ctor], [class.conv.fct]: an explicit constructor or operator takes no part in an implicit conversion.
#include <cstdio>
struct Bytes { long n; explicit Bytes(long v) : n(v) {} };
struct Count { long n; Count(long v) : n(v) {} };
int Size(Bytes) { return 1; }
int Size(Count) { return 2; }
struct Status { int code; explicit operator bool() const { return code == 0; } operator long() const { return code; } };
int main() {
    Status failed{7};
    bool implicit = failed;
    printf("%d %d %d %d\n", Size(64), Size(Bytes(64)), (int)implicit, failed ? 1 : 0);
    return 0;
}
