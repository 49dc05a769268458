// Widths, promotions and wrap-around.
#include <cstdint>
#include <cstdio>
#include <limits>

template <class T> void show(const char* name, T value) { printf("%s %lld size %zu\n", name, (long long)value, sizeof(T)); }

int main() {
    uint8_t small = 250;
    uint16_t count = 65535;
    uint32_t length = 10, tile = 16;
    int32_t negative = -7;
    show("promoted", small + small);
    show("wrapped", small += 10);
    show("product", (uint32_t)count * count);
    show("difference", length - tile);
    show("mixed compare", negative < length);
    show("mixed divide", negative / length);
    show("wide divide", negative / (int64_t)length);
    show("remainder", negative % 3);
    show("shift", negative >> 1);
    show("unsigned shift", (uint32_t)negative >> 28);
    show("long shift", 1L << 40);
    show("not", ~small);
    show("minus", -length);
    show("to int8", (int8_t)200);
    show("to bool", (bool)256);
    show("from float", (int)-2.9f);
    show("conditional", true ? negative : length);
    show("hex literal", 0xFFFFFFFF + 1);
    show("decimal literal", 4294967295 + 1);
    show("character", 'a' + 1);
    show("widened late", (uint64_t)(length * 1000000000));
    show("widened early", (uint64_t)length * 1000000000);
    show("sign extended", (uint64_t)negative);
    show("zero extended", (int64_t)(uint32_t)negative);
    count++;
    show("incremented", count);
    int8_t tiny = 127;
    tiny += 1.5;
    show("compound", (int16_t)(tiny = 100) * 3);
    show("limits", std::numeric_limits<int16_t>::min() + std::numeric_limits<uint8_t>::max());
    show("precedence", 1 + 2 << 3 & 0x1f | 64 ^ 3);
    float third = 1.0f / 3;
    printf("%.9g %.17g %g %e %8.3f|%-6d|%06x|%+d|%5s|%c\n", third, (double)third * 3, 1e-5, 12345.678, 3.14159, 42, 255, 7, "ab", 'z');
    printf("%d %d %lu\n", 16777217 == 16777216.0f, 0.1f == 0.1, (unsigned long)1e19);
    return 0;
}
