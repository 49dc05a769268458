// prints: 4 16 16 20 40 48
// why: The Itanium ABI: empty bases, alignas and #pragma pack decide the bytes that host and kernel exchange.
#include <cstddef>
#include <cstdint>
#include <cstdio>
struct Tag {};
struct Small : Tag { uint32_t rows; };
#pragma pack(push, 2)
struct Packed { uint8_t mode; uint64_t total; uint16_t tail[3]; };
#pragma pack(pop)
struct Outer { bool flag; alignas(16) Small small; Packed packed; Tag tag; double scale; };
int main() {
    printf("%zu %zu %zu %zu %zu %zu\n", sizeof(Small), sizeof(Packed), offsetof(Outer, small), offsetof(Outer, packed), offsetof(Outer, scale), sizeof(Outer));
    return 0;
}
