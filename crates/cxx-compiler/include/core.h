// What host and device share: fixed-width types, type traits, scalar maths and printing.
// A function without a body is one of the interpreter's own. A name that starts with __ is private to the library.

typedef signed char int8_t; typedef unsigned char uint8_t; typedef short int16_t; typedef unsigned short uint16_t;
typedef int int32_t; typedef unsigned uint32_t; typedef long int64_t; typedef unsigned long uint64_t;
typedef uint64_t size_t, uintptr_t, ulong; typedef int64_t ssize_t, intptr_t, ptrdiff_t; typedef uint32_t uint;
typedef uint8_t u_int8_t; typedef uint16_t u_int16_t; typedef uint32_t u_int32_t; typedef uint64_t u_int64_t;
typedef __half __fp16, _Float16;

#define __cplusplus 201703L
#define NULL nullptr
#define and &&
#define or ||
#define not !
#define xor ^
#define __inline__ inline
#define __inline inline
#define __forceinline__ inline
#define __noinline__
#define __restrict
#define __restrict__
#define _Pragma(text)
#define __builtin_expect(value, expected) (value)
#define likely(value) (value)
#define unlikely(value) (value)
#define offsetof(type, member) ((size_t)&((type*)0)->member)
#define CHAR_BIT 8
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-9223372036854775807L - 1)
#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL
#define INT_MIN INT32_MIN
#define INT_MAX INT32_MAX
#define UINT_MAX UINT32_MAX
#define LONG_MIN INT64_MIN
#define LONG_MAX INT64_MAX
#define LLONG_MIN (-9223372036854775807LL - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
#define SIZE_MAX UINT64_MAX
#define FLT_MAX 3.40282347e+38f
#define FLT_MIN 1.17549435e-38f
#define FLT_EPSILON 1.19209290e-7f
#define DBL_MAX 1.7976931348623157e+308
#define DBL_MIN 2.2250738585072014e-308
#define DBL_EPSILON 2.2204460492503131e-16
#define INFINITY (1.0f / 0.0f)
#define NAN (0.0f / 0.0f)
#define __FLT_MAX__ FLT_MAX
#define __FLT_MIN__ FLT_MIN
#define __INT_MAX__ INT_MAX
#define __builtin_inff() INFINITY
#define __builtin_huge_valf() INFINITY
#define __builtin_nanf(payload) NAN
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define PRId32 "d"
#define PRIu32 "u"
#define PRId64 "ld"
#define PRIu64 "lu"

int printf(const char* format, ...);
void* memmove(void* to, const void* from, size_t bytes);
void* memset(void* to, int byte, size_t bytes);
void* memcpy(void* to, const void* from, size_t bytes) { return memmove(to, from, bytes); }
constexpr int __builtin_popcount(uint32_t bits) { int count = 0; for (; bits; bits &= bits - 1) count++; return count; }
constexpr int __builtin_ctz(uint32_t bits) { return __builtin_popcount((bits & -bits) - 1); }
constexpr int __builtin_clz(uint32_t bits) { int count = 32; for (; bits; bits >>= 1) count--; return count; }
void __fail(const char* why);
// Ends the run as unsupported.
void __refuse(const char* what);
void __exit(int status);
constexpr size_t __check_index(size_t index, size_t bound);
#define assert(condition, ...) do { if (!(condition)) { __fail("assert(" #condition ")"); } } while (0)

namespace std {
using ::int8_t; using ::uint8_t; using ::int16_t; using ::uint16_t; using ::int32_t; using ::uint32_t; using ::int64_t;
using ::uint64_t; using ::size_t; using ::ptrdiff_t; using ::uintptr_t; using ::printf; using ::memcpy; using ::memset;
typedef decltype(nullptr) nullptr_t;

template <class T, T v> struct integral_constant {
    typedef void __is_whole;
    typedef T value_type;
    typedef integral_constant type;
    static constexpr T value = v;
    constexpr operator T() const { return v; }
    constexpr T operator()() const { return v; }
};
template <bool v> using bool_constant = integral_constant<bool, v>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;
template <class A, class B> struct is_same : false_type {};
template <class A> struct is_same<A, A> : true_type {};
template <class A, class B> constexpr bool is_same_v = false;
template <class A> constexpr bool is_same_v<A, A> = true;
template <bool holds, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool holds, class A, class B> using conditional_t = typename conditional<holds, A, B>::type;
template <bool holds, class T = void> struct enable_if { typedef void __is_whole; };
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool holds, class T = void> using enable_if_t = typename enable_if<holds, T>::type;
template <class T> struct remove_reference { typedef T type; };
template <class T> struct remove_reference<T&> { typedef T type; };
template <class T> struct remove_reference<T&&> { typedef T type; };
template <class T> using remove_reference_t = typename remove_reference<T>::type;
template <class T> struct remove_cv { typedef T type; };
template <class T> struct remove_cv<const T> { typedef T type; };
template <class T> using remove_cv_t = typename remove_cv<T>::type;
template <class T> using remove_const = remove_cv<T>;
template <class T> using remove_const_t = remove_cv_t<T>;
template <class T> struct __Decayed : remove_cv<T> {};
template <class T, size_t n> struct __Decayed<T[n]> { typedef T* type; };
template <class T> using decay = __Decayed<remove_reference_t<T>>;
template <class T> using decay_t = typename decay<T>::type;
template <class = void, class = void, class = void, class = void, class = void, class = void> using void_t = void;
template <class T> T&& declval();
template <class T> constexpr bool is_enum_v = __is_enum(T);
template <class T> struct is_enum : bool_constant<is_enum_v<T>> {};
// The numbers of scalars run from bool (0) over the integers to half (10), bfloat16_t, float and double (13).
template <class T> constexpr bool is_integral_v = __scalar_number(T) >= 0 && __scalar_number(T) < 10 && !__is_enum(T);
template <class T> constexpr bool is_floating_point_v = __scalar_number(T) >= 12;
template <class T> constexpr bool is_arithmetic_v = is_integral_v<T> || is_floating_point_v<T>;
template <class T> using __number = conditional_t<(__scalar_number(T) >= 0 && !__is_enum(T)), T, unsigned>;
template <class T> constexpr bool is_signed_v = __number<T>(-1) < __number<T>(0);
template <class T> constexpr bool is_unsigned_v = is_integral_v<T> && !is_signed_v<T>;
template <class T> struct is_integral : bool_constant<is_integral_v<T>> {};
template <class T> struct is_floating_point : bool_constant<is_floating_point_v<T>> {};
template <class T> struct is_arithmetic : bool_constant<is_arithmetic_v<T>> {};
template <class T> struct is_signed : bool_constant<is_signed_v<T>> {};
template <class T> struct is_unsigned : bool_constant<is_unsigned_v<T>> {};

template <class T> struct numeric_limits {
    static constexpr bool __is_double = sizeof(T) == 8, __is_half = is_same_v<T, __half>;
    static constexpr T max() {
        if constexpr (is_integral_v<T>) return (T)(UINT64_MAX >> (64 - 8 * sizeof(T) + is_signed_v<T>));
        else return __is_double ? DBL_MAX : __is_half ? 65504.0 : sizeof(T) == 2 ? 3.3895313892515355e38 : FLT_MAX;
    }
    static constexpr T lowest() { return is_integral_v<T> ? (is_signed_v<T> ? (T)(-max() - 1) : (T)0) : (T)-max(); }
    static constexpr T min() { return is_integral_v<T> ? lowest() : (T)(__is_double ? DBL_MIN : __is_half ? 6.103515625e-5 : FLT_MIN); }
    static constexpr T epsilon() { return __is_double ? DBL_EPSILON : __is_half ? 0.0009765625 : sizeof(T) == 2 ? 0.0078125 : FLT_EPSILON; }
    static constexpr T infinity() { return is_integral_v<T> ? (T)0 : (T)INFINITY; }
    static constexpr T quiet_NaN() { return NAN; }
};

template <class T> struct initializer_list {
    const T* __first = nullptr;
    size_t __count = 0;
    constexpr const T* begin() const { return __first; }
    constexpr const T* end() const { return __first + __count; }
    constexpr size_t size() const { return __count; }
};

template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T> constexpr T min(initializer_list<T> all) { T least = *all.begin(); for (T it : all) least = min(least, it); return least; }
template <class T> constexpr T max(initializer_list<T> all) { T most = *all.begin(); for (T it : all) most = max(most, it); return most; }
template <class T> constexpr const T& clamp(const T& value, const T& low, const T& high) { return min(max(value, low), high); }
template <class T> constexpr remove_reference_t<T>&& move(T&& value) { return (remove_reference_t<T>&&)value; }
template <class T> constexpr T&& forward(const remove_reference_t<T>& value) { return (T&&)value; }
template <class T> constexpr void swap(T& a, T& b) { T kept = (T&&)a; a = (T&&)b; b = (T&&)kept; }
template <class T> constexpr auto abs(T x) { return x <= 0 ? 0 - x : x; }
template <class T> constexpr bool isnan(T x) { return x != x; }
template <class T> constexpr bool isinf(T x) { return x == INFINITY || x == -INFINITY; }
template <class T> constexpr bool isfinite(T x) { return !isnan(x) && !isinf(x); }

// A float stays a float, and an integer becomes a double.
template <class T> using __real = conditional_t<is_integral_v<T> || is_enum_v<T>, double, T>;
#define __MATHS(name) constexpr double __##name(double); \
    template <class T> constexpr __real<T> name(T x) { return __##name(x); } constexpr float name##f(float x) { return __##name(x); }
#define __MATHS2(name) constexpr double __##name(double, double); constexpr float name##f(float x, float y) { return __##name(x, y); } \
    template <class A, class B> constexpr auto name(A x, B y) { return (decltype(__real<A>() + __real<B>()))__##name(x, y); }
inline namespace __maths {
__MATHS(sqrt) __MATHS(cbrt) __MATHS(exp) __MATHS(exp2) __MATHS(expm1) __MATHS(log) __MATHS(log2) __MATHS(log10) __MATHS(log1p)
__MATHS(sin) __MATHS(cos) __MATHS(tan) __MATHS(asin) __MATHS(acos) __MATHS(atan) __MATHS(sinh) __MATHS(cosh) __MATHS(tanh)
__MATHS(asinh) __MATHS(acosh) __MATHS(atanh) __MATHS(erf) __MATHS(erfc) __MATHS(floor) __MATHS(ceil) __MATHS(round)
__MATHS(trunc) __MATHS(rint) __MATHS(fabs) __MATHS2(pow) __MATHS2(fmod) __MATHS2(atan2) __MATHS2(fmax) __MATHS2(fmin)
}
}
using namespace std::__maths;
using std::abs; using std::isnan; using std::isinf; using std::isfinite;

// The bits of a scalar, as an intrinsic takes them.
template <class T> constexpr uint64_t __bits(T value) { uint64_t bits = 0; *(T*)&bits = value; return bits; }
// Keeps a parameter out of deduction.
template <class T> using __same = typename std::enable_if<true, T>::type;
