// Random numbers: those of glibc and g++ 12's library. A run is a function of its scenario, so the entropy is one number.

#define RAND_MAX 2147483647
// An additive generator with the lags 31 and 3, seeded by Park and Miller's.
struct __Additive {
    uint32_t words[31];
    int next = -1;
    void seed(uint32_t first) {
        int64_t word = (int32_t)(words[0] = first == 0 ? 1 : first);
        for (int i = 1; i < 31; i++) words[i] = word = (word * 16807 % RAND_MAX + RAND_MAX) % RAND_MAX;
        next = 0;
        for (int i = 0; i < 310; i++) draw();
    }
    int draw() {
        if (next < 0) seed(1);
        uint32_t word = words[(next + 3) % 31] += words[next];
        return next = (next + 1) % 31, word >> 1;
    }
} __additive;
void srand(unsigned seed) { __additive.seed(seed); }
int rand() { return __additive.draw(); }

namespace std {
using ::rand, ::srand;
#define __ENGINE(Result, least, most) \
    typedef Result result_type; \
    static constexpr Result min() { return least; } \
    static constexpr Result max() { return most; } \
    void discard(uint64_t count) { while (count-- > 0) (*this)(); }
struct random_device {
    __ENGINE(uint32_t, 0, UINT32_MAX)
    uint32_t __state = 5489;
    uint32_t operator()() { return std::exchange(__state, __state * 1664525 + 1013904223); }
};
// Matsumoto and Nishimura's, with the parameters of [rand.predef].
template <class Word> struct __Twister {
    __ENGINE(uint64_t, 0, (Word)-1)
    static constexpr bool __is_wide = sizeof(Word) == 8;
    static constexpr uint32_t __COUNT = __is_wide ? 312 : 624, __LAG = __is_wide ? 156 : 397;
    Word __state[__COUNT];
    uint32_t __next;
    explicit __Twister(uint64_t first = 5489) { seed(first); }
    void seed(uint64_t first = 5489) {
        Word word = __state[__next = 0] = first, factor = __is_wide ? 6364136223846793005 : 1812433253;
        for (uint32_t i = 1; i < __COUNT; i++) __state[i] = word = factor * (word ^ word >> (8 * sizeof(Word) - 2)) + i;
    }
    uint64_t operator()() {
        uint32_t at = __next;
        Word y = (__state[at] & ~(Word)0x7fffffff) | (__state[__next = (at + 1) % __COUNT] & 0x7fffffff);
        y = __state[at] = __state[(at + __LAG) % __COUNT] ^ y >> 1 ^ (y & 1) * (Word)(__is_wide ? 0xb5026f5aa96619e9 : 0x9908b0df);
        if constexpr (__is_wide) {
            y ^= y >> 29 & 0x5555555555555555;
            y ^= y << 17 & 0x71d67fffeda60000;
            y ^= y << 37 & 0xfff7eee000000000;
            return y ^ y >> 43;
        } else {
            y ^= y >> 11;
            y ^= y << 7 & 0x9d2c5680;
            y ^= y << 15 & 0xefc60000;
            return y ^ y >> 18;
        }
    }
};
typedef __Twister<uint32_t> mt19937;
typedef __Twister<uint64_t> mt19937_64;
template <uint64_t factor> struct __Congruential {
    __ENGINE(uint64_t, 1, INT32_MAX - 1)
    uint64_t __state;
    explicit __Congruential(uint64_t first = 1) { seed(first); }
    void seed(uint64_t first = 1) { __state = std::max<uint64_t>(1, first % INT32_MAX); }
    uint64_t operator()() { return __state = __state * factor % INT32_MAX; }
};
typedef __Congruential<16807> minstd_rand0, default_random_engine;
typedef __Congruential<48271> minstd_rand;

// [rand.util.canonical].
template <class T, size_t bits = numeric_limits<T>::digits, class Engine> T generate_canonical(Engine& engine) {
    constexpr uint64_t span = Engine::max() - Engine::min();
    constexpr size_t each = span == UINT64_MAX ? 64 : 63 - __builtin_clzll(span + 1);
    T sum = 0, scale = 1;
    for (size_t got = 0; got < std::min<size_t>(bits, numeric_limits<T>::digits); got += each) {
        sum += T(engine() - Engine::min()) * scale;
        scale *= span + 1.0;
    }
    return sum < scale ? sum / scale : 1 - numeric_limits<T>::epsilon() / 2;
}
inline uint64_t __high_product(uint64_t a, uint64_t b) {
    uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (((uint32_t)middle + (b >> 32) * (uint32_t)a) >> 32);
}
// A number from 0 to `most`. An engine of whole words takes Lemire's way, by multiplying; any other divides.
template <class Engine> uint64_t __draw(Engine& engine, uint64_t most) {
    constexpr uint64_t span = Engine::max() - Engine::min();
    uint64_t count = most + 1, drawn;
    if (most == span) return engine() - Engine::min();
    if (most > span) {
        for (;;) {
            uint64_t high = (span + 1) * __draw(engine, most / std::max<uint64_t>(1, span + 1));
            drawn = high + (engine() - Engine::min());
            if (drawn <= most && drawn >= high) return drawn;
        }
    }
    if constexpr (span == UINT64_MAX || span == UINT32_MAX) {
        do drawn = engine() - Engine::min(); while ((drawn * count & span) < (span - most) % count);
        return span == UINT32_MAX ? drawn * count >> 32 : __high_product(drawn, count);
    } else {
        do drawn = engine() - Engine::min(); while (drawn >= span / count * count);
        return drawn / (span / count);
    }
}
#define __BETWEEN(Self, highest) \
    typedef T result_type; \
    T __low, __high; \
    explicit Self(T low = 0, T high = highest) : __low(low), __high(high) {} \
    T a() const { return __low; } \
    T b() const { return __high; } \
    T min() const { return __low; } \
    T max() const { return __high; } \
    void reset() {}
template <class T = int> struct uniform_int_distribution {
    __BETWEEN(uniform_int_distribution, numeric_limits<T>::max())
    template <class Engine> T operator()(Engine& engine) { return __low + __draw(engine, (uint64_t)__high - __low); }
};
template <class T = double> struct uniform_real_distribution {
    __BETWEEN(uniform_real_distribution, 1)
    template <class Engine> T operator()(Engine& engine) { return std::generate_canonical<T>(engine) * (__high - __low) + __low; }
};
struct bernoulli_distribution {
    double __chance;
    explicit bernoulli_distribution(double chance = 0.5) : __chance(chance) {}
    template <class Engine> bool operator()(Engine& engine) { return std::generate_canonical<double>(engine) < __chance; }
};
// Marsaglia's polar method, which gives two at a time.
template <class T = double> struct normal_distribution {
    typedef T result_type;
    T __mean, __deviation, __spare = 0;
    bool __has_spare = false;
    explicit normal_distribution(T mean = 0, T deviation = 1) : __mean(mean), __deviation(deviation) {}
    void reset() { __has_spare = false; }
    template <class Engine> T operator()(Engine& engine) {
        if (!(__has_spare = !__has_spare)) return __spare * __deviation + __mean;
        T x, y, square;
        do {
            x = 2 * std::generate_canonical<T>(engine) - 1.0;
            y = 2 * std::generate_canonical<T>(engine) - 1.0;
            square = x * x + y * y;
        } while (square > 1 || square == 0);
        T scale = std::sqrt(-2 * std::log(square) / square);
        return __spare = x * scale, y * scale * __deviation + __mean;
    }
};
// Fisher and Yates's. Where the engine's range allows it, one draw serves two swaps.
template <class It, class Engine> void shuffle(It first, It last, Engine&& engine) {
    uint64_t count = last - first, i = 1;
    if (count == 0) return;
    bool takes_pairs = (engine.max() - engine.min()) / count >= count;
    for (; i < count && (!takes_pairs || (count - i) % 2 == 1); i++) swap(first[i], first[__draw(engine, i)]);
    for (; i < count; i += 2) {
        uint64_t both = __draw(engine, (i + 1) * (i + 2) - 1);
        swap(first[i], first[both / (i + 2)]), swap(first[i + 1], first[both % (i + 2)]);
    }
}
}
