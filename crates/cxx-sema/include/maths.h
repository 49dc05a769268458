// <cmath>, and gcd and lcm. A float stays a float, and an integer becomes a double.

namespace std {
template <class T, class = enable_if_t<(__scalar_number(T) >= 0)>> constexpr auto abs(T x) { return x <= 0 ? 0 - x : x; }
template <class T> constexpr bool isnan(T x) { return x != x; }
template <class T> constexpr bool isinf(T x) { return x == INFINITY || x == -INFINITY; }
template <class T> constexpr bool isfinite(T x) { return !std::isnan(x) && !std::isinf(x); }
template <class A, class B> constexpr common_type_t<A, B> gcd(A a, B b) {
    common_type_t<A, B> x = std::abs(a), y = std::abs(b);
    while (y != 0) x = std::exchange(y, x % y);
    return x;
}
template <class A, class B> constexpr common_type_t<A, B> lcm(A a, B b) {
    return a == 0 || b == 0 ? 0 : std::abs(a) / std::gcd(a, b) * std::abs(b);
}
template <class T> constexpr T __gcd(T a, T b) { return std::gcd(a, b); }

template <class T> using __real = enable_if_t<(__scalar_number(T) >= 0), conditional_t<(__scalar_number(T) < 10), double, T>>;
#define __MATHS(name) \
    constexpr double __##name(double); \
    template <class T> constexpr __real<T> name(T x) { return __##name((double)x); } \
    constexpr float name##f(float x) { return __##name(x); }
#define __MATHS2(name) \
    constexpr double __##name(double, double); \
    template <class A, class B> constexpr decltype(__real<A>() + __real<B>()) name(A x, B y) { return __##name(x, y); } \
    constexpr float name##f(float x, float y) { return __##name(x, y); }
inline namespace __maths {
__MATHS(sqrt) __MATHS(cbrt) __MATHS(exp) __MATHS(exp2) __MATHS(expm1) __MATHS(log) __MATHS(log2) __MATHS(log10)
__MATHS(log1p) __MATHS(sin) __MATHS(cos) __MATHS(tan) __MATHS(asin) __MATHS(acos) __MATHS(atan) __MATHS(sinh)
__MATHS(cosh) __MATHS(tanh) __MATHS(asinh) __MATHS(acosh) __MATHS(atanh) __MATHS(erf) __MATHS(erfc)
__MATHS(floor) __MATHS(ceil) __MATHS(round) __MATHS(trunc) __MATHS(rint) __MATHS(fabs)
__MATHS2(pow) __MATHS2(fmod) __MATHS2(atan2) __MATHS2(fmax) __MATHS2(fmin)
constexpr long lround(double x) { return __round(x); }
constexpr long long llround(double x) { return __round(x); }
}
}
using namespace std::__maths;
using std::isnan, std::isinf, std::isfinite;
// Not `std::abs` itself, so that the compiler can tell when only C's would be found. The pack makes it the worse of the two.
template <class T, class... None, class = std::enable_if_t<sizeof...(None) == 0>>
constexpr auto abs(T x, None...) -> decltype(std::abs(x)) { return std::abs(x); }
