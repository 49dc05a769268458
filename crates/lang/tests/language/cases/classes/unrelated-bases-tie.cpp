// prints: 2
// why: [over.ics.rank]/3: added qualifiers rank two conversions only if they lead to the same class, so the second argument decides.
#include <cstdio>
struct Left {};
struct Right {};
struct Both : Left, Right {};
int Pick(Right*, long) { return 1; }
int Pick(const Left*, int) { return 2; }
int main() { Both both; printf("%d\n", Pick(&both, 0)); }
