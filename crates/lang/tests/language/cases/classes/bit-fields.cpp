// prints: 8 2 -2 7b0123402
// why: [class.bit] and the Itanium ABI: fields fill a word from its low end, wrap at their width, and keep their sign.
#include <cstdint>
#include <cstdio>
#include <cstring>
struct Config { uint64_t repeat : 8; uint64_t stride : 16; uint64_t : 4; uint64_t mode : 2; int64_t shift : 5; };
int main() {
    Config c;
    memset(&c, 0, sizeof c);
    c.repeat = 255;
    c.repeat += 3;
    c.stride = 0x1234;
    c.mode = 3;
    c.shift = -2;
    uint64_t word;
    memcpy(&word, &c, sizeof word);
    printf("%zu %d %d %llx\n", sizeof(Config), (int)c.repeat, (int)c.shift, (unsigned long long)word);
    return 0;
}
