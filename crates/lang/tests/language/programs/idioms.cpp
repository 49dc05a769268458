// Ways of writing that operator code is fond of.
#include <cstdint>
#include <cstdio>
#include <type_traits>

template <typename T> struct Wide { using type = T; };
template <> struct Wide<int8_t> { using type = float; };
template <typename T, typename = void> struct Kind { static constexpr int value = 0; };
template <typename T> struct Kind<T, std::enable_if_t<std::is_integral<T>::value && sizeof(T) < 4>> { static constexpr int value = 1; };
template <typename T, bool isFast> class Op;
template <typename T> class Op<T, true> {
public:
    int Run();
};
template <typename T> int Op<T, true>::Run() { return sizeof(T); }
template <typename T, bool isFast> class Op {
    using F = typename Wide<T>::type;
    using Index = typename std::conditional<(sizeof(T) > 2), uint32_t, uint16_t>::type;
    static constexpr uint32_t PER_BLOCK = 32 / sizeof(T), TWO_BLOCKS = PER_BLOCK << 1;
    const uint32_t limit = (PER_BLOCK < 16) ? 1 : 2, other{3};
    struct Span { Index first, last; } spans[2];
    template <typename U> static U Max(U a, U b) { return a > b ? a : b; }
public:
    Op() = default;
    Op(const Op&) = delete;
    int Run(const uint32_t dims[], int (&out)[2]) noexcept {
        spans[1] = {(Index)dims[0], Index(dims[1])};
        out[0] = this->template Max<int>(spans[1].last, TWO_BLOCKS) + limit + other;
        return out[1] = F(7) / 2 * 2;
    }
};
template <typename Base> struct Logged : public Base {
    using Base::Base;
    int Twice() { return 2 * this->Run() + Base::Run(); }
};
namespace { const float kTable[] = {0.5f, 1.e1f, .25}; inline constexpr size_t kCount = sizeof kTable / sizeof(kTable[0]); }
enum Flags { A = 1 << 0, B = 1 << 1, BOTH = A | B };
struct Node { int value; Node* next; struct Inner; };
static inline uint32_t operator&(Flags flags, const Node& node) { return flags + node.value; }

int main(int argc, char** argv) {
    uint32_t dims[3]{70000, 70001}, half = 4, block_num = half * 2, min = 1;
    int out[2], (*rows)[2] = &out, *a = out, b = 2, &c = b;
    Op<int8_t, false> narrow;
    Op<float, false> wide;
    printf("%d ", narrow.Run(dims, out));
    printf("%d ", out[0]);
    printf("%d ", wide.Run(dims, *rows));
    printf("%d %d %d %d %zu\n", a[0], Logged<Op<double, true>>().Twice(), Kind<short>::value, Kind<long>::value, kCount);
    Node tail = {2, nullptr}, head{.value = 1, .next = &tail};
    for (const Node* node = &head; node; node = node->next) c += node->value;
    if (auto* next = head.next; next != NULL) c <<= next->value;
    while (unsigned left = block_num -= 4) min += left >> 1 >= 2;
    using Visit = int(int);
    Visit* none = nullptr;
    auto [value, link] = head;
    Node nodes[] = {head, tail};
    for (auto& [each, ignored] : nodes) each += value++;
    printf("%d %d %d %s %d\n", head.value, nodes[1].value, !none, R"x(a)"\n)x", __builtin_clz(40) * __builtin_ctz(40) + __builtin_popcount(40));
    long long unsigned big = 1ull << 63;
    float nan = 0.0f / (argc - 1);
    decltype(big) copy = big, *const where = &copy;
    try { (void)argv, c = c > 3 ? c < 30 ? 1 : 2 : 3; } catch (...) { c = 0; }
    printf("%d %u %u %llu %d %d %d %g\n", c, min, BOTH & head, *where >> 60, nan != nan, nan < 1, (int)(&out[2] - a), *(float*)&(dims[2] = 0x40490000));
}
