// prints: 1020305 1
// why: [class.union.anon]: the members of an unnamed union are variables of its block.
#include <cstdio>
int main() {
    union { unsigned word; unsigned char bytes[4]; };
    word = 0x01020304;
    bytes[0]++;
    printf("%x %d\n", word, bytes[3]);
}
