// What host and device share of C: fixed-width types, limits, memory and printing.
// A function without a body is one of the interpreter's own. A name that starts with __ is private to the library.

typedef signed char int8_t;
typedef unsigned char uint8_t, u_int8_t;
typedef short int16_t;
typedef unsigned short uint16_t, u_int16_t, ushort;
typedef int int32_t;
typedef unsigned uint32_t, u_int32_t, uint;
typedef long int64_t, ssize_t, intptr_t, ptrdiff_t, intmax_t;
typedef unsigned long uint64_t, u_int64_t, size_t, uintptr_t, ulong, uintmax_t;
typedef __half __fp16, _Float16;
typedef __bfloat16 __bf16;

#define __cplusplus 201703L
// What g++ and Huawei's clang both predefine, on a 64-bit Linux.
#define __GNUC__ 4
#define __linux__ 1
#define __LP64__ 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __CHAR_BIT__ 8
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_SIZE_T__ 8
#define NULL 0L
#define and &&
#define or ||
#define not !
#define xor ^
#define __extension__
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
constexpr int __builtin_popcountll(uint64_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}
constexpr int __builtin_clzll(uint64_t bits) {
    int count = 64;
    for (; bits; bits >>= 1) count--;
    return count;
}
constexpr int __builtin_ctzll(uint64_t bits) { return __builtin_popcountll((bits & -bits) - 1); }
constexpr int __builtin_popcount(uint32_t bits) { return __builtin_popcountll(bits); }
constexpr int __builtin_ctz(uint32_t bits) { return __builtin_popcount((bits & -bits) - 1); }
constexpr int __builtin_clz(uint32_t bits) { return __builtin_clzll(bits) - 32; }
void __fail(const char* why);
// Ends the run as unsupported.
void __refuse(const char* what);
void __exit(int status);
constexpr size_t __check_index(size_t index, size_t bound);
// How many `try` blocks the run is in.
int __handlers = 0;
#define assert(condition, ...) \
    do { \
        if (!(condition)) __fail("assert(" #condition ")"); \
    } while (0)

// A table of virtual functions starts with the distance to the whole object, and a list of its classes and offsets.
void* __dynamic_cast(const void* object, size_t key, bool mustSucceed) {
    if (object == nullptr) return nullptr;
    const ptrdiff_t* table = *(const ptrdiff_t* const*)object;
    for (const size_t* row = (const size_t*)table[1]; row[0] != 0; row += 2)
        if (row[0] == key) return (char*)object + table[0] + row[1];
    if (mustSucceed) __refuse("throw");
    return nullptr;
}

// The bits of a scalar, as an intrinsic takes them.
template <class T>
constexpr uint64_t __bits(T value) {
    uint64_t bits = 0;
    *(T*)&bits = value;
    return bits;
}

namespace std {
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t;
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t, ::printf, ::memcpy, ::memmove, ::memset;
typedef decltype(nullptr) nullptr_t;
}
using std::nullptr_t;
