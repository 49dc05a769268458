// Ascend C's vector instructions and library functions. Each is one row of the device's table, found by its name.

enum __Extent { __COUNT, __LANES, __BITS, __REGISTER, __ROWS };
enum __VectorSetting { __MASK, __COUNTER, __DEQ_SCALE };

// A source points into UB, or at a scalar. The extent is a count, a mask with repeats and strides, or rows, columns and pitch.
__aicore__ uint64_t __vector(const char* name, int scalar, int dstScalar, int mode, void* dst, const void* a, const void* b, const void* c,
                             void* output0, void* output1, __Extent extent, uint64_t low, uint64_t high = 0, uint32_t repeats = 0,
                             uint16_t dstBlock = 1, uint16_t dstRepeat = 8, uint16_t aBlock = 1, uint16_t aRepeat = 8,
                             uint16_t bBlock = 1, uint16_t bRepeat = 8);
__aicore__ void __set_vector(__VectorSetting what, uint64_t low, uint64_t high = 0);
__aicore__ void* __top_of_ub(uint32_t bytes);

namespace AscendC {
constexpr uint64_t MASK_PLACEHOLDER = 0, FULL_MASK = UINT64_MAX;
enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class ReduceType : uint8_t { SUM, MAX, MIN };

struct UnaryRepeatParams {
    uint16_t dstBlkStride, srcBlkStride;
    uint8_t dstRepStride, srcRepStride;
    UnaryRepeatParams(uint16_t dstBlock = 1, uint16_t srcBlock = 1, uint8_t dstRepeat = 8, uint8_t srcRepeat = 8)
        : dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat), srcRepStride(srcRepeat) {}
};
struct BinaryRepeatParams {
    uint8_t dstBlkStride, src0BlkStride, src1BlkStride, dstRepStride, src0RepStride, src1RepStride;
    BinaryRepeatParams(uint8_t dstBlock = 1, uint8_t aBlock = 1, uint8_t bBlock = 1, uint8_t dstRepeat = 8, uint8_t aRepeat = 8, uint8_t bRepeat = 8)
        : dstBlkStride(dstBlock), src0BlkStride(aBlock), src1BlkStride(bBlock), dstRepStride(dstRepeat), src0RepStride(aRepeat), src1RepStride(bRepeat) {}
};
struct CopyRepeatParams {
    uint16_t dstStride, srcStride, dstRepeatSize, srcRepeatSize;
    CopyRepeatParams(uint16_t dstBlock = 0, uint16_t srcBlock = 0, uint16_t dstRepeat = 8, uint16_t srcRepeat = 8)
        : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}
};
struct BrcbRepeatParams {
    uint16_t dstBlkStride, dstRepStride;
    BrcbRepeatParams(uint16_t block = 1, uint16_t repeat = 8) : dstBlkStride(block), dstRepStride(repeat) {}
};
struct GatherMaskParams {
    uint8_t src0BlockStride;
    uint16_t repeatTimes, src0RepeatStride;
    uint8_t src1RepeatStride;
    GatherMaskParams(uint8_t block = 1, uint16_t repeats = 0, uint16_t repeat = 8, uint8_t patternRepeat = 8)
        : src0BlockStride(block), repeatTimes(repeats), src0RepeatStride(repeat), src1RepeatStride(patternRepeat) {}
};
struct SumParams { uint32_t outter = 1, inner = 0, n = 0; };
typedef SumParams MeanParams;
// Every algorithm gives the mathematical function here.
enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
struct PowerConfig { PowerAlgo algo = PowerAlgo::INTRINSIC; };
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
struct FmodConfig { FmodAlgo algo = FmodAlgo::NORMAL; uint32_t iterationNum = FMOD_ITERATION_NUM_MAX; };
struct SoftMaxShapeInfo { uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0; };
namespace Pattern { namespace Reduce {
struct AR { static constexpr int __mode = 0; };
struct RA { static constexpr int __mode = 1; };
} }

// Either kind of mask argument.
struct __Mask {
    __Extent extent;
    uint64_t low, high;
    __Mask(uint64_t lanes) : extent(__LANES), low(lanes), high(0) {}
    template <class T, size_t words> __Mask(const T (&bits)[words]) : extent(__BITS), low(bits[0]), high(bits[words - 1] * (words > 1)) {}
    __Mask(const uint64_t* bits) : extent(__BITS), low(bits[0]), high(bits[1]) {}
};

__aicore__ void SetMaskCount() { __set_vector(__COUNTER, true); }
__aicore__ void SetMaskNorm() { __set_vector(__COUNTER, false); }
__aicore__ void ResetMask() { __set_vector(__MASK, FULL_MASK, FULL_MASK); }
__aicore__ void SetDeqScale(half scale) { __set_vector(__DEQ_SCALE, __bits((float)scale)); }
template <class T, MaskMode mode = MaskMode::NORMAL> __aicore__ void SetVectorMask(uint64_t high, uint64_t low) { __set_vector(__MASK, low, high); }
template <class T, MaskMode mode = MaskMode::NORMAL> __aicore__ void SetVectorMask(int32_t lanes) {
    if (mode == MaskMode::COUNTER) __set_vector(__MASK, (uint32_t)lanes);
    else __set_vector(__MASK, lanes >= 64 ? FULL_MASK : (1UL << lanes) - 1, lanes >= 128 ? FULL_MASK : lanes > 64 ? (1UL << (lanes - 64)) - 1 : 0);
}

// The three kinds of extent, for sources of type T and a destination of type D.
template <class T, class D> __aicore__ void __by_count(const char* name, int mode, D* dst, const void* a, const void* b, uint32_t count, const void* c = nullptr) {
    __vector(name, __scalar_number(T), __scalar_number(D), mode, dst, a, b, c, nullptr, nullptr, __COUNT, count);
}
template <class T, class D> __aicore__ void __by_mask(const char* name, int mode, D* dst, const void* a, const void* b, bool isSetMask, const __Mask& mask,
                                                     uint32_t repeats, const BinaryRepeatParams& p, const void* c = nullptr) {
    __vector(name, __scalar_number(T), __scalar_number(D), mode, dst, a, b, c, nullptr, nullptr, isSetMask ? mask.extent : __REGISTER, mask.low, mask.high,
             repeats, p.dstBlkStride, p.dstRepStride, p.src0BlkStride, p.src0RepStride, p.src1BlkStride, p.src1RepStride);
}
template <class T, class D> __aicore__ void __by_strides(const char* name, int mode, D* dst, const void* a, const void* b, bool isSetMask, const __Mask& mask,
                                                        uint32_t repeats, uint16_t dstBlock, uint16_t dstRepeat, uint16_t block, uint16_t repeat,
                                                        void* work = nullptr, const void* c = nullptr) {
    __vector(name, __scalar_number(T), __scalar_number(D), mode, dst, a, b, c, work, nullptr, isSetMask ? mask.extent : __REGISTER, mask.low, mask.high,
             repeats, dstBlock, dstRepeat, block, repeat);
}
template <class T> __aicore__ void __by_rows(const char* name, int mode, T* dst, const T* src, uint32_t rows, uint32_t columns, uint32_t pitch,
                                            void* sum = nullptr, void* max = nullptr) {
    __vector(name, __scalar_number(T), __scalar_number(T), mode, dst, src, nullptr, nullptr, sum, max, __ROWS, rows, columns, pitch);
}

#define __IN const LocalTensor<T>&
#define __TEMPORARY const LocalTensor<uint8_t>&
#define __INSTRUCTION template <class T, bool isSetMask = true> __aicore__ void
#define __MIXED template <class D, class T, bool isSetMask = true> __aicore__ void
#define __COMPARISON template <class T, class D, bool isSetMask = true> __aicore__ void
#define __FUNCTION template <class T, bool __first = false, auto __second = false> __aicore__ void
#define __UNARY_STRIDES mask, repeats, p.dstBlkStride, p.dstRepStride, p.srcBlkStride, p.srcRepStride

#define __UNARY(name) \
    __INSTRUCTION name(__IN dst, __IN src, int32_t count) { __by_count<T>(#name, 0, dst.__address, src.__address, nullptr, count); } \
    __INSTRUCTION name(__IN dst, __IN src, __Mask mask, uint8_t repeats, const UnaryRepeatParams& p) { \
        __by_strides<T>(#name, 0, dst.__address, src.__address, nullptr, isSetMask, __UNARY_STRIDES); }
#define __BINARY_INTO(Head, D, name) \
    Head name(const LocalTensor<D>& dst, __IN a, __IN b, int32_t count) { __by_count<T>(#name, 0, dst.__address, a.__address, b.__address, count); } \
    Head name(const LocalTensor<D>& dst, __IN a, __IN b, __Mask mask, uint8_t repeats, const BinaryRepeatParams& p) { \
        __by_mask<T>(#name, 0, dst.__address, a.__address, b.__address, isSetMask, mask, repeats, p); }
#define __SCALAR_INTO(Head, D, name) \
    Head name(const LocalTensor<D>& dst, __IN src, __same<T> scalar, int32_t count) { __by_count<T>(#name, 0, dst.__address, src.__address, &scalar, count); } \
    Head name(const LocalTensor<D>& dst, __IN src, __same<T> scalar, __Mask mask, uint8_t repeats, const UnaryRepeatParams& p) { \
        __by_strides<T>(#name, 0, dst.__address, src.__address, &scalar, isSetMask, __UNARY_STRIDES); }
#define __BINARY(name) __BINARY_INTO(__INSTRUCTION, T, name)
#define __SCALAR(name) __SCALAR_INTO(__INSTRUCTION, T, name)

__UNARY(Exp) __UNARY(Ln) __UNARY(Sqrt) __UNARY(Rsqrt) __UNARY(Reciprocal) __UNARY(Abs) __UNARY(Neg) __UNARY(Relu) __UNARY(Not)
__BINARY(Add) __BINARY(Sub) __BINARY(Mul) __BINARY(Div) __BINARY(Max) __BINARY(Min) __BINARY(And) __BINARY(Or)
__BINARY(FusedMulAdd) __BINARY(MulAddRelu) __BINARY(AddRelu) __BINARY(SubRelu) __BINARY_INTO(__MIXED, D, MulAddDst)
__SCALAR(Adds) __SCALAR(Subs) __SCALAR(Muls) __SCALAR(Divs) __SCALAR(Maxs) __SCALAR(Mins) __SCALAR(Ands) __SCALAR(Ors)
__SCALAR(LeakyRelu) __SCALAR(ShiftLeft) __SCALAR(ShiftRight) __SCALAR_INTO(__MIXED, D, Axpy)

// `dst = a + b` works on all of dst.
#define __OPERATOR(symbol, name) template <class T> __aicore__ __Operation<T> operator symbol(__IN a, __IN b) { return {#name, a.__address, b.__address}; }
__OPERATOR(+, Add) __OPERATOR(-, Sub) __OPERATOR(*, Mul) __OPERATOR(/, Div) __OPERATOR(&, And) __OPERATOR(|, Or)

__INSTRUCTION Subs(__IN dst, __same<T> scalar, __IN src, int32_t count) { __by_count<T>("Subs", 0, dst.__address, &scalar, src.__address, count); }
__INSTRUCTION Divs(__IN dst, __same<T> scalar, __IN src, int32_t count) { __by_count<T>("Divs", 0, dst.__address, &scalar, src.__address, count); }
__INSTRUCTION ShiftRight(__IN dst, __IN src, __same<T> scalar, __Mask mask, uint8_t repeats, const UnaryRepeatParams& p, bool rounds) {
    if (rounds) __refuse("ShiftRight(roundEn = true)");
    ShiftRight<T, isSetMask>(dst, src, scalar, mask, repeats, p);
}

__INSTRUCTION Duplicate(__IN dst, __same<T> scalar, int32_t count) { __by_count<T>("Duplicate", 0, dst.__address, &scalar, nullptr, count); }
__INSTRUCTION Duplicate(__IN dst, __same<T> scalar, __Mask mask, uint8_t repeats, uint16_t block, uint8_t repeat) {
    __by_strides<T>("Duplicate", 0, dst.__address, &scalar, nullptr, isSetMask, mask, repeats, block, repeat, 1, 8);
}
__INSTRUCTION CreateVecIndex(__IN dst, __same<T> first, uint32_t count) { __by_count<T>("CreateVecIndex", 0, dst.__address, &first, nullptr, count); }
__INSTRUCTION CreateVecIndex(__IN dst, __same<T> first, __Mask mask, uint8_t repeats, uint16_t block, uint8_t repeat) {
    __by_strides<T>("CreateVecIndex", 0, dst.__address, &first, nullptr, true, mask, repeats, block, repeat, 1, 8);
}
__INSTRUCTION Copy(__IN dst, __IN src, uint32_t count) { __by_count<T>("Copy", 0, dst.__address, src.__address, nullptr, count); }
__INSTRUCTION Copy(__IN dst, __IN src, __Mask mask, uint8_t repeats, const CopyRepeatParams& p) {
    __by_strides<T>("Copy", 0, dst.__address, src.__address, nullptr, isSetMask, mask, repeats, p.dstStride, p.dstRepeatSize, p.srcStride, p.srcRepeatSize);
}
__MIXED Cast(const LocalTensor<D>& dst, __IN src, RoundMode mode, uint32_t count) { __by_count<T>("Cast", (int)mode, dst.__address, src.__address, nullptr, count); }
__MIXED Cast(const LocalTensor<D>& dst, __IN src, RoundMode mode, __Mask mask, uint8_t repeats, const UnaryRepeatParams& p) {
    __by_strides<T>("Cast", (int)mode, dst.__address, src.__address, nullptr, isSetMask, __UNARY_STRIDES);
}

__COMPARISON Compare(const LocalTensor<D>& dst, __IN a, __IN b, CMPMODE mode, uint32_t count) {
    __by_count<T>("Compare", (int)mode, dst.__address, a.__address, b.__address, count);
}
__COMPARISON Compare(const LocalTensor<D>& dst, __IN a, __IN b, CMPMODE mode, __Mask mask, uint8_t repeats, const BinaryRepeatParams& p) {
    __by_mask<T>("Compare", (int)mode, dst.__address, a.__address, b.__address, isSetMask, mask, repeats, p);
}
__INSTRUCTION Compare(__IN a, __IN b, CMPMODE mode, __Mask mask, const BinaryRepeatParams& p) { __unsupported("Compare(src0, src1, cmpMode, …)"); }
#define __COMPARE_SCALAR(name) \
    __COMPARISON name(const LocalTensor<D>& dst, __IN src, __same<T> scalar, CMPMODE mode, uint32_t count) { \
        __by_count<T>(#name, (int)mode, dst.__address, src.__address, &scalar, count); } \
    __COMPARISON name(const LocalTensor<D>& dst, __IN src, __same<T> scalar, CMPMODE mode, __Mask mask, uint8_t repeats, const UnaryRepeatParams& p) { \
        __by_strides<T>(#name, (int)mode, dst.__address, src.__address, &scalar, isSetMask, __UNARY_STRIDES); }
__COMPARE_SCALAR(CompareScalar) __COMPARE_SCALAR(Compares)
#define __SELECT(Second, second) \
    __COMPARISON Select(__IN dst, const LocalTensor<D>& bits, __IN a, Second b, SELMODE mode, uint32_t count) { \
        __by_count<T>("Select", (int)mode, dst.__address, a.__address, second, count, bits.__address); } \
    __COMPARISON Select(__IN dst, const LocalTensor<D>& bits, __IN a, Second b, SELMODE mode, __Mask mask, uint8_t repeats, const BinaryRepeatParams& p) { \
        __by_mask<T>("Select", (int)mode, dst.__address, a.__address, second, isSetMask, mask, repeats, p, bits.__address); }
__SELECT(__IN, b.__address) __SELECT(__same<T>, &b)

__INSTRUCTION Gather(__IN dst, __IN src, const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count) {
    __by_count<T>("Gather", 0, dst.__address, (uint8_t*)src.__address, offsets.__address, count, &base);
}
__INSTRUCTION Gather(__IN dst, __IN src, const LocalTensor<uint32_t>& offsets, uint32_t base, __Mask mask, uint8_t repeats, uint16_t repeat) {
    __by_strides<T>("Gather", 0, dst.__address, src.__address, offsets.__address, true, mask, repeats, 1, repeat, 1, 8, nullptr, &base);
}
template <class T> __aicore__ uint64_t __gather_mask(T* dst, const T* src, const void* pattern, int fixed, bool counts, uint32_t lanes, const GatherMaskParams& p) {
    return __vector("GatherMask", __scalar_number(T), __scalar_number(T), fixed, dst, src, pattern, nullptr, nullptr, nullptr, counts ? __LANES : __REGISTER,
                    lanes, 0, p.repeatTimes, 1, 8, p.src0BlockStride, p.src0RepeatStride, 1, p.src1RepeatStride);
}
__COMPARISON GatherMask(__IN dst, __IN src, const LocalTensor<D>& pattern, bool counts, uint32_t lanes, const GatherMaskParams& p, uint64_t& kept) {
    kept = __gather_mask(dst.__address, src.__address, pattern.__address, 0, counts, lanes, p);
}
__INSTRUCTION GatherMask(__IN dst, __IN src, uint8_t pattern, bool counts, uint32_t lanes, const GatherMaskParams& p, uint64_t& kept) {
    T none = 0;
    kept = __gather_mask(dst.__address, src.__address, &none, pattern, counts, lanes, p);
}
__INSTRUCTION Brcb(__IN dst, __IN src, uint8_t repeats, const BrcbRepeatParams& p) {
    __by_strides<T>("Brcb", 0, dst.__address, src.__address, nullptr, false, FULL_MASK, repeats, p.dstBlkStride, p.dstRepStride, 1, 8);
}
__INSTRUCTION Transpose(__IN dst, __IN src) { __by_count<T>("Transpose", 0, dst.__address, src.__address, nullptr, 256); }

// With a pattern, a reduction works on a matrix.
#define __REDUCE(name, byRows) \
    __INSTRUCTION name(__IN dst, __IN src, __IN work, int32_t count, bool withIndex = false) { \
        __vector(#name, __scalar_number(T), __scalar_number(T), withIndex, dst.__address, src.__address, nullptr, nullptr, work.__address, nullptr, __COUNT, (uint32_t)count); } \
    __INSTRUCTION name(__IN dst, __IN src, __IN work, __Mask mask, int32_t repeats, int32_t repeat, bool withIndex = false) { \
        __by_strides<T>(#name, withIndex, dst.__address, src.__address, nullptr, true, mask, repeats, 1, 1, 1, repeat, work.__address); } \
    template <class T, class Axes, bool reuses = false> __aicore__ void name(__IN dst, __IN src, const uint32_t* shape, bool isPadded) { \
        __by_rows(byRows, Axes::__mode, dst.__address, src.__address, shape[0], shape[1], isPadded ? AlignUp(shape[1], 32 / sizeof(T)) : shape[1]); } \
    template <class T, class Axes, bool reuses = false> __aicore__ void name(__IN dst, __IN src, __TEMPORARY work, const uint32_t* shape, bool isPadded) { \
        name<T, Axes>(dst, src, shape, isPadded); }
__REDUCE(ReduceSum, "Sum") __REDUCE(ReduceMax, "RowMax") __REDUCE(ReduceMin, "RowMin")

#define __PARTS_TAIL int32_t dstRepeat, int32_t block, int32_t repeat, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX
#define __PARTS_CALL(name) { __by_strides<T>(name, (int)order, dst.__address, src.__address, nullptr, isSetMask, mask, repeats, 1, dstRepeat, block, repeat); }
#define __MASK_FIRST(name) __INSTRUCTION name(__IN dst, __IN src, __Mask mask, int32_t repeats, __PARTS_TAIL) __PARTS_CALL(#name)
#define __REPEATS_FIRST(name) __INSTRUCTION name(__IN dst, __IN src, int32_t repeats, __Mask mask, __PARTS_TAIL) __PARTS_CALL(#name)
#define __BY_TYPE(name, sum, max, min) template <ReduceType type, class D, class T, bool isSetMask = true> __aicore__ void name( \
    const LocalTensor<D>& dst, __IN src, __Mask mask, int32_t repeats, __PARTS_TAIL) \
    __PARTS_CALL(type == ReduceType::SUM ? (const char*)sum : type == ReduceType::MAX ? (const char*)max : (const char*)min)
__MASK_FIRST(WholeReduceSum) __MASK_FIRST(WholeReduceMax) __MASK_FIRST(WholeReduceMin)
__REPEATS_FIRST(BlockReduceSum) __REPEATS_FIRST(BlockReduceMax) __REPEATS_FIRST(BlockReduceMin) __REPEATS_FIRST(PairReduceSum)
__INSTRUCTION RepeatReduceSum(__IN dst, __IN src, int32_t repeats, int32_t lanes, int32_t dstBlock, int32_t block, int32_t dstRepeat, int32_t repeat) {
    WholeReduceSum<T, isSetMask>(dst, src, lanes, repeats, dstRepeat, block, repeat);
}
__BY_TYPE(ReduceRepeat, "WholeReduceSum", "WholeReduceMax", "WholeReduceMin")
__BY_TYPE(ReduceDataBlock, "BlockReduceSum", "BlockReduceMax", "BlockReduceMin")
__BY_TYPE(ReducePairElem, "PairReduceSum", "ReducePairElem<MAX>", "ReducePairElem<MIN>")

// Library functions. None needs its temporary buffer here.
#define __LIBRARY(name, Sources, sources) \
    __FUNCTION name(__IN dst, Sources, uint32_t count) { __by_count<T>(#name, 0, dst.__address, sources, count); } \
    __FUNCTION name(__IN dst, Sources, __TEMPORARY work, uint32_t count) { __by_count<T>(#name, 0, dst.__address, sources, count); } \
    __FUNCTION name(__IN dst, Sources, __TEMPORARY work = {}) { __by_count<T>(#name, 0, dst.__address, sources, min(dst.GetSize(), src.GetSize())); }
#define __PAIR(a, b) a, b
#define __OF_ONE(name) __LIBRARY(name, __IN src, __PAIR(src.__address, nullptr))
#define __OF_TWO(name) __LIBRARY(name, __PAIR(__IN src, __IN other), __PAIR(src.__address, other.__address))
__OF_ONE(Sigmoid) __OF_ONE(Tanh) __OF_ONE(Silu) __OF_ONE(Gelu) __OF_ONE(FasterGelu) __OF_ONE(Erf) __OF_ONE(Log) __OF_ONE(Log2) __OF_ONE(Log10)
__OF_ONE(Sin) __OF_ONE(Cos) __OF_ONE(Tan) __OF_ONE(Asin) __OF_ONE(Acos) __OF_ONE(Atan) __OF_ONE(Sinh) __OF_ONE(Cosh) __OF_ONE(Asinh)
__OF_ONE(Acosh) __OF_ONE(Atanh) __OF_ONE(Ceil) __OF_ONE(Floor) __OF_ONE(Round) __OF_ONE(Rint) __OF_ONE(Trunc) __OF_ONE(Frac) __OF_ONE(Sign)
__OF_TWO(Power) __OF_TWO(Fmod) __OF_TWO(Xor)
__LIBRARY(Power, __PAIR(__IN src, __same<T> exponent), __PAIR(src.__address, &exponent))
__LIBRARY(Power, __PAIR(__same<T> base, __IN src), __PAIR(&base, src.__address))
__FUNCTION Swish(__IN dst, __IN src, uint32_t count, __same<T> beta) { __by_count<T>("Swish", 0, dst.__address, src.__address, &beta, count); }
template <class T, uint8_t terms, bool reuses = false> __aicore__ void Exp(__IN dst, __IN src, __TEMPORARY work, uint32_t count) { Exp(dst, src, count); }
template <class D, class T, bool reuses = false> __aicore__ void Axpy(const LocalTensor<D>& dst, __IN src, __same<T> scalar, __TEMPORARY work, uint32_t count) {
    Axpy(dst, src, scalar, count);
}
__FUNCTION GeGLU(__IN dst, __IN a, __IN b, uint32_t count) { Gelu(dst, b, count); Mul(dst, a, dst, count); }
__FUNCTION GeGLU(__IN dst, __IN a, __IN b, __TEMPORARY work, uint32_t count) { GeGLU(dst, a, b, count); }
__FUNCTION GeGLU(__IN dst, __IN a, __IN b, __TEMPORARY work = {}) { GeGLU(dst, a, b, a.GetSize()); }
__FUNCTION SwiGLU(__IN dst, __IN a, __IN b, float beta, uint32_t count) { Swish(dst, b, count, beta); Mul(dst, a, dst, count); }
__FUNCTION SwiGLU(__IN dst, __IN a, __IN b, float beta, __TEMPORARY work, uint32_t count) { SwiGLU(dst, a, b, beta, count); }
__FUNCTION SwiGLU(__IN dst, __IN a, __IN b, float beta, __TEMPORARY work = {}) { SwiGLU(dst, a, b, beta, a.GetSize()); }
__FUNCTION Arange(__IN dst, __same<T> first, __same<T> step, int32_t count) { CreateVecIndex(dst, 0, count); Muls(dst, dst, step, count); Adds(dst, dst, first, count); }
__FUNCTION ArithProgression(__IN dst, __same<T> first, __same<T> step, int32_t count) { Arange(dst, first, step, count); }
__FUNCTION BitwiseAnd(__IN dst, __IN a, __IN b, uint32_t count) { And(dst, a, b, count); }
__FUNCTION BitwiseOr(__IN dst, __IN a, __IN b, uint32_t count) { Or(dst, a, b, count); }
__FUNCTION BitwiseNot(__IN dst, __IN src, uint32_t count) { Not(dst, src, count); }
#define __BETWEEN(Low, Above, High, Below) __FUNCTION Clamp(__IN dst, __IN src, Low low, High high, uint32_t count) { \
    Above(dst, src, low, count); Below(dst, dst, high, count); }
__BETWEEN(__IN, Max, __IN, Min) __BETWEEN(__IN, Max, __same<T>, Mins) __BETWEEN(__same<T>, Maxs, __IN, Min) __BETWEEN(__same<T>, Maxs, __same<T>, Mins)
#define __CLAMP(name) \
    __FUNCTION name(__IN dst, __IN src, __same<T> limit, uint32_t count) { __by_count<T>(#name, 0, dst.__address, src.__address, &limit, count); } \
    __FUNCTION name(__IN dst, __IN src, __TEMPORARY work, __same<T> limit, uint32_t count) { name(dst, src, limit, count); }
__CLAMP(ClampMax) __CLAMP(ClampMin)
#define __OF_ROWS(name, Second) \
    template <class T, Second, bool reuses = false, bool isBasicBlock = false> __aicore__ void name(__IN dst, __IN src, const SumParams& p) { \
        __by_rows(#name, 0, dst.__address, src.__address, p.outter, p.n, p.inner); } \
    template <class T, Second, bool reuses = false, bool isBasicBlock = false> __aicore__ void name(__IN dst, __IN src, __TEMPORARY work, const SumParams& p) { \
        name(dst, src, p); }
__OF_ROWS(Sum, int32_t axis = -1) __OF_ROWS(Mean, class Accumulator = T)

#define __BROADCAST(name) template <class T, int32_t rank, int32_t axis, bool reuses = false> __aicore__ void name( \
    __IN dst, __IN src, const uint32_t* dstShape, const uint32_t* srcShape, __TEMPORARY work = {}) { \
    uint32_t rows = dstShape[0], columns = rank == 1 ? 1 : dstShape[rank - 1]; \
    if (srcShape[axis] == dstShape[axis]) __by_rows("Broadcast", 1, dst.__address, src.__address, rows * columns, 1, 1); \
    else __by_rows("Broadcast", axis, dst.__address, src.__address, rows, columns, columns); }
__BROADCAST(Broadcast) __BROADCAST(BroadCast)

#define __SOFT_MAX template <class T, bool reuses = false, bool isBasicBlock = false, bool isNz = false, class S = T> __aicore__ void SoftMax
#define __SOFT_MAX_TAIL const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}
__SOFT_MAX(__IN dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, __IN src, __SOFT_MAX_TAIL) {
    if constexpr (isNz) __unsupported("SoftMax<isDataFormatNZ = true>");
    SoftMaxShapeInfo rows = shape.srcM == 0 ? SoftMaxShapeInfo{tiling.srcM, tiling.srcK, tiling.srcM, tiling.srcK} : shape;
    __by_rows("SoftMax", sizeof(S) > sizeof(T), dst.__address, src.__address, rows.srcM, rows.oriSrcK, rows.srcK, sum.__address, max.__address);
}
__SOFT_MAX(__IN dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, __IN src, __TEMPORARY work, __SOFT_MAX_TAIL) {
    SoftMax<T, reuses, isBasicBlock, isNz>(dst, sum, max, src, tiling, shape);
}
__SOFT_MAX(__IN dst, __IN src, __SOFT_MAX_TAIL) { SoftMax<T>(dst, LocalTensor<T>(), LocalTensor<T>(), src, tiling, shape); }
__SOFT_MAX(__IN dst, __IN src, __TEMPORARY work, __SOFT_MAX_TAIL) { SoftMax<T>(dst, src, tiling, shape); }
template <class T, class S, bool isNz = false, uint8_t step = 0> __aicore__ bool AdjustSoftMaxRes(
    __IN results, const LocalTensor<S>& max, uint32_t bits, __same<T> value, const SoftMaxShapeInfo& shape) {
    if constexpr (isNz || step != 0) __unsupported("AdjustSoftMaxRes<isDataFormatNZ, stepSizeMode>");
    bool isAdjusted = false;
    for (uint32_t row = 0; row < shape.srcM; row++) {
        if (__bits(max.GetValue(row * 32 / sizeof(S))) != bits) continue;
        Duplicate(results[row * shape.srcK], value, shape.srcK);
        isAdjusted = true;
    }
    return isAdjusted;
}

// On a cube core the library's Fill does nothing.
template <class T> __aicore__ void Fill(const GlobalTensor<T>& tensor, uint64_t count, __same<T> value) {
    if ASCEND_IS_AIC return;
    constexpr uint32_t most = 8192 / sizeof(T);
    T* buffer = (T*)__top_of_ub(most * sizeof(T));
    __pipe_barrier(PIPE_ALL);
    __by_count<T>("Duplicate", 0, buffer, &value, nullptr, min(count, most));
    __pipe_barrier(PIPE_ALL);
    for (uint64_t done = 0; done < count; done += most) {
        __copy_pad(__scalar_number(T), tensor.__address + done, buffer, 1, min(count - done, most) * sizeof(T), 0, 0);
    }
    __pipe_barrier(PIPE_ALL);
}
template <class T> __aicore__ void InitOutput(const GlobalTensor<T>& tensor, uint32_t count, __same<T> value = 0) { Fill(tensor, count, value); }
template <class T> __aicore__ void InitGlobalMemory(const GlobalTensor<T>& tensor, uint64_t count, __same<T> value) { Fill(tensor, count, value); }
}
