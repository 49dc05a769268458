// prints: 2.5 7
// why: FLT_MAX and INT_MAX are macros only after <cfloat> and <climits>.
#include <cstdio>
constexpr float FLT_MAX = 2.5f;
const int INT_MAX{7};
int main() { printf("%g %d\n", FLT_MAX, INT_MAX); }
