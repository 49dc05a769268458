// The parts of <cmath>, <climits>, <cfloat> and <cinttypes> that few programs use.

#define CHAR_MIN INT8_MIN
#define CHAR_MAX INT8_MAX
#define SCHAR_MIN INT8_MIN
#define SCHAR_MAX INT8_MAX
#define UCHAR_MAX UINT8_MAX
#define SHRT_MIN INT16_MIN
#define SHRT_MAX INT16_MAX
#define USHRT_MAX UINT16_MAX
#define ULONG_MAX UINT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#define PRIi32 "i"
#define PRIi64 "li"
#define PRIx32 "x"
#define PRIx64 "lx"
#define PRIX64 "lX"
#define PRId16 "d"
#define PRIu16 "u"
#define PRId8 "d"
#define PRIu8 "u"
#define HUGE_VAL (1.0 / 0.0)
#define HUGE_VALF INFINITY
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_LN10 2.30258509299404568402
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765

namespace std {
enum class byte : unsigned char {};
template <class T> constexpr T to_integer(byte value) { return (T)value; }
inline namespace __maths {
__MATHS(lgamma) __MATHS(tgamma) __MATHS2(hypot) __MATHS2(remainder) __MATHS2(copysign)
template <class T> constexpr __real<T> nearbyint(T x) { return rint(x); }
constexpr float nearbyintf(float x) { return rint(x); }
constexpr long lrint(double x) { return rint(x); }
constexpr long lrintf(float x) { return rint(x); }
constexpr long lroundf(float x) { return round(x); }
template <class T> constexpr bool signbit(T x) { return copysign(1.0, x) < 0; }
template <class T> constexpr bool isnormal(T x) { return isfinite(x) && fabs(x) >= numeric_limits<__real<T>>::min(); }
constexpr double __ldexp(double x, double exponent);
template <class T> constexpr __real<T> ldexp(T x, int exponent) { return __ldexp(x, exponent); }
constexpr float ldexpf(float x, int exponent) { return ldexp(x, exponent); }
constexpr double __ilogb(double x);
template <class T> constexpr __real<T> frexp(T x, int* exponent) {
    *exponent = x == 0 || !isfinite(x) ? 0 : __ilogb(x) + 1;
    return ldexp(x, -*exponent);
}
template <class T> constexpr T modf(__same<T> x, T* whole) { return *whole = trunc(x), copysign(isinf(x) ? 0 : x - *whole, x); }
template <class A, class B> constexpr auto nextafter(A from, B to) {
    decltype(__real<A>() + __real<B>()) x = from, y = to;
    if (x == y || isnan(x) || isnan(y)) return isnan(x) ? x : y;
    if (x == 0) return copysign(numeric_limits<decltype(x)>::denorm_min(), y);
    uint64_t bits = __bits(x) + ((x < y) == (x > 0) ? 1 : -1);
    return *(decltype(x)*)&bits;
}
constexpr float nextafterf(float from, float to) { return nextafter(from, to); }
}
}
