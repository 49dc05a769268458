// prints: 3 3 4 6 8
// why: [over.ics.scs]: a promotion is better than a conversion, for small integers, enums, bool and float.
#include <cstdint>
#include <cstdio>
enum Small : uint8_t { ONE = 1 };
int Pick(long) { return 1; }
int Pick(unsigned) { return 2; }
int Pick(int) { return 3; }
int Pick(double) { return 4; }
int Narrow(int) { return 5; }
int Narrow(uint8_t) { return 6; }
int Where(bool) { return 7; }
int Where(const void*) { return 8; }
int main() {
    int n = 0;
    printf("%d %d %d %d %d\n", Pick((uint16_t)1), Pick(true), Pick(1.0f), Narrow(ONE), Where(&n));
    return 0;
}
