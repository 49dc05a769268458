// The host's 16-bit floats, of opdev/fp16_t.h and opdev/bfloat16.h.

namespace op {
// Huawei's converts in a closed library. Where it may differ from IEEE 754's rounding to nearest, the run is unsupported.
struct fp16_t {
    uint16_t val = 0;
    fp16_t() = default;
    // A uint16_t is taken for the bits here, and for a number when it is assigned.
    constexpr fp16_t(const uint16_t& bits) : val(bits) {}
    template <class T>
    fp16_t(const T& value) { *this = value; }
    template <class T>
    fp16_t& operator=(const T& value) {
        *(half*)&val = (half)(double)value;
        if ((val & 0x7c00) == 0x7c00) __refuse("op::fp16_t(x), |x| > 65504");
        return *this;
    }
    operator float() const { return *(half*)&val; }
    operator double() const { return *(half*)&val; }
    operator bool() const { return (val & 0x7fff) != 0; }
    template <class T>
    T __whole() const {
        if ((float)(T)toFloat() != toFloat()) __refuse("(int)op::fp16_t(x), x != (int)x");
        return (T)toFloat();
    }
#define __FP16_TO(T) operator T() const { return __whole<T>(); }
    __FP16_TO(int8_t) __FP16_TO(uint8_t) __FP16_TO(int16_t) __FP16_TO(uint16_t)
    __FP16_TO(int32_t) __FP16_TO(uint32_t) __FP16_TO(int64_t) __FP16_TO(uint64_t)
    float toFloat() const { return *(half*)&val; }
    double toDouble() const { return toFloat(); }
#define __FP16_ARITHMETIC(operation, assignment) \
    fp16_t operator operation(fp16_t other) const { return toDouble() operation other.toDouble(); } \
    fp16_t operator assignment(fp16_t other) { return *this = *this operation other; }
    __FP16_ARITHMETIC(+, +=) __FP16_ARITHMETIC(-, -=) __FP16_ARITHMETIC(*, *=) __FP16_ARITHMETIC(/, /=)
#define __FP16_COMPARISON(operation) bool operator operation(const fp16_t& other) const { return toFloat() operation other.toFloat(); }
    __FP16_COMPARISON(==) __FP16_COMPARISON(!=) __FP16_COMPARISON(<) __FP16_COMPARISON(>) __FP16_COMPARISON(<=) __FP16_COMPARISON(>=)
};

struct bfloat16 {
    uint16_t value = 0;
    bfloat16() = default;
    template <class T>
    bfloat16(const T& number) { *(bfloat16_t*)&value = (bfloat16_t)(float)number; }
    operator float() const { return *(bfloat16_t*)&value; }
    operator bool() const { return std::fabs((float)*this) >= FLT_EPSILON; }
#define __BF16_TO(T) operator T() const { return (T)(float)*this; }
    __BF16_TO(double) __BF16_TO(char) __BF16_TO(int8_t) __BF16_TO(uint8_t) __BF16_TO(int16_t) __BF16_TO(uint16_t)
    __BF16_TO(int32_t) __BF16_TO(uint32_t) __BF16_TO(int64_t) __BF16_TO(uint64_t)
#define __BF16_ARITHMETIC(operation, assignment) \
    friend bfloat16 operator operation(bfloat16 a, bfloat16 b) { return (float)a operation (float)b; } \
    friend bfloat16& operator assignment(bfloat16& a, bfloat16 b) { return a = a operation b; }
    __BF16_ARITHMETIC(+, +=) __BF16_ARITHMETIC(-, -=) __BF16_ARITHMETIC(*, *=) __BF16_ARITHMETIC(/, /=)
#define __BF16_COMPARISON(operation) friend bool operator operation(bfloat16 a, bfloat16 b) { return (float)a operation (float)b; }
    __BF16_COMPARISON(<) __BF16_COMPARISON(>) __BF16_COMPARISON(<=) __BF16_COMPARISON(>=)
    friend bfloat16 operator-(bfloat16 a) { return -(float)a; }
    // These compare the bits.
    friend bool operator==(bfloat16 a, bfloat16 b) { return a.value == b.value; }
    friend bool operator!=(bfloat16 a, bfloat16 b) { return a.value != b.value; }
    friend std::ostream& operator<<(std::ostream& stream, bfloat16 a) { return stream << (float)a; }
};
}
