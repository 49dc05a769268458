// Random numbers. A run is a function of its scenario, so the clock stands still and the entropy is one number.
// mt19937 is the standard's; rand and the distributions give other numbers than any particular C++ library does.

#define RAND_MAX 2147483647
typedef int64_t time_t;
time_t time(time_t* now) { return 0; }
uint64_t __rand_state = 1;
void srand(unsigned seed) { __rand_state = seed; }
int rand() { return (__rand_state = __rand_state * 6364136223846793005UL + 1442695040888963407UL) >> 33; }

namespace std {
using ::rand; using ::srand; using ::time;
struct random_device { uint32_t operator()() { return 5489; } };
struct mt19937 {
    uint32_t __state[624], __next;
    explicit mt19937(uint32_t first = 5489) { seed(first); }
    void seed(uint32_t first) {
        __state[__next = 0] = first;
        for (uint32_t i = 1; i < 624; i++) __state[i] = 1812433253 * (__state[i - 1] ^ __state[i - 1] >> 30) + i;
    }
    uint32_t operator()() {
        uint32_t at = __next, y = (__state[at] & 0x80000000) | (__state[__next = (at + 1) % 624] & 0x7fffffff);
        y = __state[at] = __state[(at + 397) % 624] ^ y >> 1 ^ (y & 1) * 0x9908b0df;
        y ^= y >> 11;
        y ^= y << 7 & 0x9d2c5680;
        y ^= y << 15 & 0xefc60000;
        return y ^ y >> 18;
    }
};
typedef mt19937 default_random_engine;
template <class T = double> struct uniform_real_distribution {
    T __low, __high;
    explicit uniform_real_distribution(T low = 0, T high = 1) : __low(low), __high(high) {}
    T operator()(mt19937& engine) { return __low + (__high - __low) * ((engine() >> 8) / 16777216.0); }
};
template <class T = int> struct uniform_int_distribution {
    T __low, __high;
    explicit uniform_int_distribution(T low = 0, T high = numeric_limits<T>::max()) : __low(low), __high(high) {}
    T operator()(mt19937& engine) { return __low + engine() % ((uint64_t)__high - __low + 1); }
};
template <class T = double> struct normal_distribution {
    T __mean, __deviation;
    explicit normal_distribution(T mean = 0, T deviation = 1) : __mean(mean), __deviation(deviation) {}
    T operator()(mt19937& engine) { return __mean + __deviation * sqrt(-2 * log((engine() + 1.0) / 4294967296.0)) * cos(M_PI * engine() / 2147483648.0); }
};
}
