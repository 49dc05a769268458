#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <limits>
#include <ostream>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#define __aicore__
#define __global__
#define __host__
#define __gm__
#define __ubuf__
#define __declared_name ""
#define __scalar_number(...) 0
#define __type_number(...) 0

template <int kind> struct __Float16 {
    __Float16() = default;
    constexpr __Float16(float) {}
    constexpr operator float() const { return 0; }
};
typedef __Float16<0> __half;
typedef __Float16<1> __bfloat16;

void __unsupported(const char* what);
void __fail(const char* why);
long __read_clock();
void __refuse(const char* what);
constexpr size_t __check_index(size_t index, size_t) { return index; }
template <class T> constexpr uint64_t __bits(T) { return 0; }
template <class T> using __same = std::enable_if_t<true, T>;
