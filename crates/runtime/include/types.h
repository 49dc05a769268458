// The element types and the small structs that host and kernel share.

typedef __half half, float16_t;
typedef __bfloat16 bfloat16_t;
typedef float float32_t;

// The narrow types. Tensors hold them and the cube computes on some, but scalar code has only their bits. The floats
// are types of their own on the 950 and on the host, and other names for uint8_t elsewhere.
#define __NARROW_FLOAT(Name) \
    struct Name { \
        uint8_t __code; \
    };
__NARROW_FLOAT(hifloat8_t)
__NARROW_FLOAT(float8_e4m3_t)
__NARROW_FLOAT(float8_e5m2_t)
__NARROW_FLOAT(float8_e8m0_t)
__NARROW_FLOAT(float4_e2m1x2_t)
__NARROW_FLOAT(float4_e1m2x2_t)
#if !defined(__NPU_ARCH__) || __NPU_ARCH__ == 3510
typedef float8_e4m3_t fp8_e4m3fn_t;
typedef float8_e5m2_t fp8_e5m2_t;
typedef float8_e8m0_t fp8_e8m0_t;
typedef float4_e2m1x2_t fp4x2_e2m1_t;
typedef float4_e1m2x2_t fp4x2_e1m2_t;
#else
typedef uint8_t fp8_e4m3fn_t, fp8_e5m2_t, fp8_e8m0_t, fp4x2_e2m1_t, fp4x2_e1m2_t;
#endif
namespace AscendC {
using ::fp4x2_e1m2_t;
using ::fp4x2_e2m1_t;
using ::fp8_e4m3fn_t;
using ::fp8_e5m2_t;
using ::fp8_e8m0_t;
__NARROW_FLOAT(mx_fp8_e4m3_t)
__NARROW_FLOAT(mx_fp8_e5m2_t)
__NARROW_FLOAT(mx_fp8_e8m0_t)
// A variable of it takes a byte. In a tensor two share one, with the first in the lower half.
struct int4b_t {
    uint8_t storage;
    int4b_t() = default;
    constexpr int4b_t(int32_t value) : storage(value & 15) {}
    constexpr operator int8_t() const { return (storage ^ 8) - 8; }
};
}

// A tensor counts the elements of a 4-bit type in halves of a byte.
template <class T>
constexpr uint64_t __bits_in = 8 * sizeof(T);
template <>
constexpr uint64_t __bits_in<AscendC::int4b_t> = 4;
template <>
constexpr uint64_t __bits_in<float4_e2m1x2_t> = 4;
template <>
constexpr uint64_t __bits_in<float4_e1m2x2_t> = 4;
template <class T>
constexpr uint64_t __bytes_of(uint64_t count) {
    return __bits_in<T> == 4 ? count / 2 : count * sizeof(T);
}
template <class T>
constexpr uint64_t __count_in(uint64_t bytes) {
    return __bits_in<T> == 4 ? bytes * 2 : bytes / sizeof(T);
}
// An element type as the cube's intrinsics take it: see src/intrinsics/fractal.
template <class T>
constexpr int __element = __scalar_number(T);
#define __ELEMENT(T, number) \
    template <> \
    constexpr int __element<T> = number;
__ELEMENT(AscendC::int4b_t, 100)
__ELEMENT(float8_e4m3_t, 101)
__ELEMENT(float8_e5m2_t, 102)
__ELEMENT(hifloat8_t, 103)
__ELEMENT(float4_e2m1x2_t, 104)
__ELEMENT(float4_e1m2x2_t, 105)
__ELEMENT(AscendC::mx_fp8_e4m3_t, 106)
__ELEMENT(AscendC::mx_fp8_e5m2_t, 107)
__ELEMENT(float8_e8m0_t, 108)
// What a plain copy takes the elements for: those of a narrow type are bytes to it.
template <class T>
using __Moved = std::conditional_t<__is_class(T) && sizeof(T) == 1, uint8_t, T>;

// The two ways in which the 950 computes Sin and Cos. Their host side takes these too.
namespace AscendC {
enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct SinConfig {
    SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};
struct CosConfig {
    CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};
}

// The fields of a tiling struct. The larger structs are in tiling.h, which not every unit reads.
#define __TILING_FIELD(T, name) \
    T name = 0; \
    void set_##name(T value) { name = value; } \
    T get_##name() const { return name; }
#define __SIGNED(name) __TILING_FIELD(int32_t, name)
#define __UNSIGNED(name) __TILING_FIELD(uint32_t, name)
#define __SAVES(Name) \
    size_t GetDataSize() const { return sizeof(Name); } \
    void SaveToBuffer(void* dst, size_t room) { memcpy(dst, this, sizeof(Name)); }
struct RmsNormTiling {
    __UNSIGNED(bLength)
    __UNSIGNED(sLength)
    __UNSIGNED(hLength)
    __UNSIGNED(originalHLength)
    __TILING_FIELD(float, reciprocalOfHLength)
    __UNSIGNED(mainBshLength)
    __UNSIGNED(mainBsLength)
    __UNSIGNED(mainBsLengthAlign)
    __UNSIGNED(loopRound)
    __UNSIGNED(inputTailPos)
    __UNSIGNED(tailBshLength)
    __UNSIGNED(tailBsLength)
    __SAVES(RmsNormTiling)
};
namespace optiling {
using ::RmsNormTiling;
}
namespace AscendC {
namespace tiling {
using ::RmsNormTiling;
}
}

// The element types as operator definitions number them.
namespace ge {
enum DataType {
    DT_FLOAT = 0,
    DT_FLOAT16 = 1,
    DT_INT8 = 2,
    DT_INT32 = 3,
    DT_UINT8 = 4,
    DT_INT16 = 6,
    DT_UINT16 = 7,
    DT_UINT32 = 8,
    DT_INT64 = 9,
    DT_UINT64 = 10,
    DT_DOUBLE = 11,
    DT_BOOL = 12,
    DT_STRING = 13,
    DT_DUAL_SUB_INT8,
    DT_DUAL_SUB_UINT8,
    DT_COMPLEX64,
    DT_COMPLEX128,
    DT_QINT8,
    DT_QINT16,
    DT_QINT32,
    DT_QUINT8,
    DT_QUINT16,
    DT_RESOURCE,
    DT_STRING_REF,
    DT_DUAL,
    DT_VARIANT,
    DT_BF16 = 27,
    DT_UNDEFINED = 28,
    DT_INT4 = 29,
    DT_UINT1,
    DT_INT2,
    DT_UINT2,
    DT_COMPLEX32,
    DT_HIFLOAT8,
    DT_FLOAT8_E5M2,
    DT_FLOAT8_E4M3FN,
    DT_FLOAT8_E8M0,
    DT_FLOAT6_E3M2,
    DT_FLOAT6_E2M3,
    DT_FLOAT4_E2M1,
    DT_FLOAT4_E1M2,
    DT_MAX
};
}
enum {
    C_DT_FLOAT = 0,
    C_DT_FLOAT16 = 1,
    C_DT_INT8 = 2,
    C_DT_INT32 = 3,
    C_DT_UINT8 = 4,
    C_DT_INT16 = 6,
    C_DT_UINT16 = 7,
    C_DT_UINT32 = 8,
    C_DT_INT64 = 9,
    C_DT_UINT64 = 10,
    C_DT_BOOL = 12,
    C_DT_BF16 = 27
};
// A kernel's template arguments come from the tiling function's own call, so their declarations say nothing
// new.
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
