// prints: 10
// why: [lex.phases]/3: a comment is a space, so a word in one cannot declare a name. Only <cstdio> is included, so `set` is the program's own.
#include <cstdio>
// The mask repeats with the gcd of the two strides.
namespace bits { int set(int word, int bit) { return word | 1 << bit; } }
using namespace bits;
using namespace std;
int main() {
    printf("%d\n", set(8, 1));
    return 0;
}
