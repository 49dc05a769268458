// Deduction, defaults, specialisation, and branches that are never checked.
#include <cstdint>
#include <cstdio>
#include <type_traits>

template <typename T, int N = 4> struct Ring {
    T items[N] = {};
    int next = 0;
    void Push(T value) { items[next++ % N] = value; }
    template <typename U> U Sum() const;
    static constexpr int capacity = N;
    const char* Kind() const;
};
template <typename V, int M> template <typename U> U Ring<V, M>::Sum() const {
    U sum = 0;
    for (V item : items) sum += item;
    return sum;
}
template <typename T, int N> const char* Ring<T, N>::Kind() const { return "any"; }
template <> const char* Ring<float, 2>::Kind() const { return "two floats"; }

template <int N> struct Factorial { static constexpr long value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static constexpr long value = 1; };
template <typename T> struct Depth { enum { value = 0 }; };
template <typename T> struct Depth<T*> { enum { value = 1 + Depth<T>::value }; };

template <typename T> const char* Name() { return "other"; }
template <> const char* Name<int>() { return "int"; }
template <typename T> int Which(T) { return 1; }
template <typename T> int Which(T*) { return 2; }
int Which(double) { return 3; }
template <typename T, size_t N> constexpr size_t Length(const T (&)[N]) { return N; }
template <typename T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0> T Half(T x) { return x >> 1; }
template <typename T> typename std::enable_if<!std::is_integral<T>::value, T>::type Half(T x) { return x / 2; }

template <typename T> auto Widen(T x) {
    if constexpr (std::is_same_v<T, int8_t>) return (int32_t)x * 1000;
    else if constexpr (sizeof(T) == 4) return (double)x;
    else return x.no_such_member;
}
constexpr uint32_t AlignUp(uint32_t n, uint32_t to = 32) { return (n + to - 1) / to * to; }
constexpr int Fibonacci(int n) { return n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2); }
struct Config { int rows; bool flip; };
constexpr Config Make(int rows) { Config config{rows, false}; config.flip = rows > 2; return config; }
constexpr Config kConfig = Make(3);
template <const Config& config> int Rows() { int grid[config.rows]; return config.flip ? -(int)sizeof(grid) : 0; }
template <template <typename, int> class Holder> int Capacity() { return Holder<char, 9>::capacity; }
template <typename T> using Pair = Ring<T, 2>;

int main() {
    Ring<uint8_t> bytes;
    for (int i = 0; i < 6; i++) bytes.Push(100 + i);
    Pair<float> floats;
    floats.Push(1.5f);
    printf("%d %d %g %s %s\n", bytes.Sum<int>(), bytes.template Sum<uint8_t>(), floats.Sum<float>(), bytes.Kind(), floats.Kind());
    printf("%ld %d %s %s\n", Factorial<15>::value, Depth<int***>::value, Name<int>(), Name<char>());
    int numbers[AlignUp(33) / 16] = {1, 2};
    printf("%d %d %d %d %zu\n", Which(1), Which(numbers), Which(1.0), Which(1.0f), Length(numbers));
    printf("%d %g %d %g\n", Half(7), Half(7.0), Widen((int8_t)-3), Widen(2.5f));
    Ring<Ring<int, (3 > 2)>, Fibonacci(6)> nested;
    int n = 3, m = 4, k = 1;
    printf("%zu %d %d %d %d\n", sizeof(nested), Rows<kConfig>(), Capacity<Ring>(), k < n && m > (k), (int8_t)-1);
}
