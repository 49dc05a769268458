// Layout, construction, copying, destruction, operators and references.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>

struct Mixed { uint8_t flag; uint64_t total; uint16_t dims[3]; float scale; };
#pragma pack(push, 1)
struct Packed { uint8_t flag; uint64_t total; };
#pragma pack(pop)
struct alignas(32) Line { char first; };
union Bits { float real; uint32_t word; };
typedef struct { int x, y; } Point;
enum class Mode : uint8_t { Off, On = 5, Next };

class Tracer {
public:
    explicit Tracer(int id = 0) : id_(id) { printf("+%d ", id_); }
    ~Tracer() { printf("-%d ", id_); }
private:
    int id_;
};
struct Both { Tracer first{1}; Tracer second{2}; };
struct Base { int level = 1; int Twice() const { return 2 * level; } static int made; Base() { made++; } };
int Base::made = 10;
struct Derived : Base { Derived(int extra) : Base(), extra(extra + level) {} int extra; };
struct Money {
    long cents;
    Money operator+(const Money& other) const { return {cents + other.cents}; }
    Money& operator*=(int factor) { cents *= factor; return *this; }
    explicit operator bool() const { return cents != 0; }
};
bool operator<(Money a, Money b) { return a.cents < b.cents; }
namespace outer::inner { int Later(int, int step = 2); }
namespace outer { namespace inner { int Later(int value, int step) { return value + step; } } }
int& Larger(int& a, int& b) { return a > b ? a : b; }
int Counter() { static int calls = 0; return ++calls; }
int Apply(int (*f)(), int times) { int sum = 0; while (times--) sum += f(); return sum; }

int main() {
    printf("%zu %zu %zu %zu %zu\n", sizeof(Mixed), offsetof(Mixed, scale), sizeof(Packed), sizeof(Line), sizeof(Mode));
    Mixed from = {1, 2, {3, 4, 5}, 6.5f}, to;
    for (size_t i = 0; i < sizeof(Mixed) / 4; i++) ((uint32_t*)&to)[i] = reinterpret_cast<uint32_t*>(&from)[i];
    Bits bits = {1.0f};
    Point grid[2][2] = {1, 2, 3, 4, {{5, 6}}};
    printf("%d %g %x %d %d %d\n", to.dims[2], to.scale, bits.word, grid[0][1].y, grid[1][0].x, grid[1][1].x);
    for (int i = 0; i < 3; i++) {
        Tracer each(10 + i);
        if (i == 0) continue;
        Both both;
        if (i == 1) break;
    }
    Derived derived(4);
    Money price = Money{150} + Money{25};
    price *= 2;
    int a = 1, b = 2;
    Larger(a, b) += 10;
    printf("\n%d %d %d %ld %d %d %d\n", derived.Twice(), derived.extra, Base::made, price.cents, price < Money{400}, !price, b);
    printf("%d %d %d\n", outer::inner::Later(1), Apply(Counter, 4), (int)Mode::Next);
    for (int value : {0, 1, 2, 7}) {
        switch (value) {
            case 0: printf("zero ");
            case 1: printf("small "); break;
            default: printf("other "); continue;
            case 2: { printf("two "); break; }
        }
        printf("| ");
    }
    int lengths[b], zeros[b + 1] = {0};
    for (int i = 0; i < b; i++) lengths[i] = i * i + zeros[i + 1];
    char* word = "word";
    if (false) printf("never");
    else if (not(a > b) and b > 3) printf("%s %d ", word, lengths[b - 1]);
    int* last = &a;
    do { *last += 3; } while (*last < 9);
    printf("%d\n", a);
}
