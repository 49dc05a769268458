// Ascend C's vector instructions. Each runs an __Op, which is a row of the device's table.
//
// Most have the overloads of a whole family, so one line declares them: see __UNARY, __BINARY and
// __WITH_SCALAR.

namespace AscendC {
constexpr uint64_t MASK_PLACEHOLDER = 0, FULL_MASK = UINT64_MAX;
enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class ReduceType : uint8_t { SUM, MAX, MIN };

struct UnaryRepeatParams {
    uint16_t dstBlkStride, srcBlkStride;
    uint8_t dstRepStride, srcRepStride;
    UnaryRepeatParams(uint16_t dstBlock = 1, uint16_t srcBlock = 1, uint8_t dstRepeat = 8,
                      uint8_t srcRepeat = 8)
        : dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat), srcRepStride(srcRepeat) {}
};
struct BinaryRepeatParams {
    uint8_t dstBlkStride, src0BlkStride, src1BlkStride, dstRepStride, src0RepStride, src1RepStride;
    BinaryRepeatParams(uint8_t dstBlock = 1, uint8_t aBlock = 1, uint8_t bBlock = 1, uint8_t dstRepeat = 8,
                       uint8_t aRepeat = 8, uint8_t bRepeat = 8)
        : dstBlkStride(dstBlock),
          src0BlkStride(aBlock),
          src1BlkStride(bBlock),
          dstRepStride(dstRepeat),
          src0RepStride(aRepeat),
          src1RepStride(bRepeat) {}
};
struct CopyRepeatParams {
    uint16_t dstStride, srcStride, dstRepeatSize, srcRepeatSize;
    CopyRepeatParams(uint16_t dstBlock = 0, uint16_t srcBlock = 0, uint16_t dstRepeat = 8,
                     uint16_t srcRepeat = 8)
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
        : src0BlockStride(block),
          repeatTimes(repeats),
          src0RepeatStride(repeat),
          src1RepeatStride(patternRepeat) {}
};
struct SumParams {
    uint32_t outter = 1, inner = 0, n = 0;
};
typedef SumParams MeanParams;
// Every algorithm gives the mathematical function here.
enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
struct PowerConfig {
    PowerAlgo algo = PowerAlgo::INTRINSIC;
};
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};
namespace Pattern {
namespace Reduce {
struct AR {
    static constexpr bool __by_column = false;
};
struct RA {
    static constexpr bool __by_column = true;
};
}
}

// Either kind of mask argument: a number of lanes, or an array of bits.
struct __Mask {
    __Selector selector;
    uint64_t low, high;
    __Mask(uint64_t lanes) : selector(__Selector::Lanes), low(lanes), high(0) {}
    template <class T, size_t words>
    __Mask(const T (&bits)[words])
        : selector(__Selector::Bits), low(bits[0]), high(bits[words - 1] * (words > 1)) {}
    __Mask(const uint64_t* bits) : selector(__Selector::Bits), low(bits[0]), high(bits[1]) {}
};

__aicore__ void SetMaskCount() { __set_mask_count(); }
__aicore__ void SetMaskNorm() { __set_mask_norm(); }
__aicore__ void ResetMask() { __set_mask(FULL_MASK, FULL_MASK); }
__aicore__ void SetDeqScale(half scale) { __set_deq_scale(scale); }
template <class T, MaskMode mode = MaskMode::NORMAL>
__aicore__ void SetVectorMask(uint64_t high, uint64_t low) {
    __set_mask(high, low);
}
template <class T, MaskMode mode = MaskMode::NORMAL>
__aicore__ void SetVectorMask(int32_t lanes) {
    if (mode == MaskMode::COUNTER) return __set_mask(0, (uint32_t)lanes);
    uint64_t high = lanes >= 128 ? FULL_MASK : lanes > 64 ? (1UL << (lanes - 64)) - 1 : 0;
    __set_mask(high, lanes >= 64 ? FULL_MASK : (1UL << lanes) - 1);
}

// The lanes that an instruction works on. Without isSetMask, the mask is that of the register.
__aicore__ __Lanes __by_count(uint32_t count) { return {__Selector::Count, count}; }
__aicore__ __Lanes __by_strides(bool isSetMask, const __Mask& mask, uint32_t repeats, uint16_t dstBlkStride,
                                uint16_t dstRepStride, uint16_t srcBlkStride = 1, uint16_t srcRepStride = 8,
                                uint16_t otherBlkStride = 1, uint16_t otherRepStride = 8) {
    return {isSetMask ? mask.selector : __Selector::Register,
            mask.low,
            mask.high,
            repeats,
            dstBlkStride,
            dstRepStride,
            srcBlkStride,
            srcRepStride,
            otherBlkStride,
            otherRepStride};
}
__aicore__ __Lanes __by_unary_params(bool isSetMask, const __Mask& mask, uint32_t repeats,
                                     const UnaryRepeatParams& params) {
    return __by_strides(isSetMask, mask, repeats, params.dstBlkStride, params.dstRepStride,
                        params.srcBlkStride, params.srcRepStride);
}
__aicore__ __Lanes __by_binary_params(bool isSetMask, const __Mask& mask, uint32_t repeats,
                                      const BinaryRepeatParams& params) {
    return __by_strides(isSetMask, mask, repeats, params.dstBlkStride, params.dstRepStride,
                        params.src0BlkStride, params.src0RepStride, params.src1BlkStride,
                        params.src1RepStride);
}

// Element-wise instructions of one tensor.
#define __UNARY(name) \
    template <class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) { \
        __unary(__Op::name, __scalar_number(T), dst.__address, src.__address, __by_count(count)); \
    } \
    template <class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __Mask mask, uint8_t repeats, \
                         const UnaryRepeatParams& params) { \
        __unary(__Op::name, __scalar_number(T), dst.__address, src.__address, \
                __by_unary_params(isSetMask, mask, repeats, params)); \
    }
__UNARY(Exp)
__UNARY(Ln)
__UNARY(Sqrt)
__UNARY(Rsqrt)
__UNARY(Reciprocal)
__UNARY(Abs)
__UNARY(Neg)
__UNARY(Relu)
__UNARY(Not)

// Those of two tensors. The destination's type is D, and the rest are the template's type parameters.
#define __BINARY_INTO(name, D, ...) \
    template <__VA_ARGS__, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, \
                         int32_t count) { \
        __binary(__Op::name, __scalar_number(D), dst.__address, __scalar_number(T), a.__address, \
                 b.__address, __by_count(count)); \
    } \
    template <__VA_ARGS__, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, \
                         __Mask mask, uint8_t repeats, const BinaryRepeatParams& params) { \
        __binary(__Op::name, __scalar_number(D), dst.__address, __scalar_number(T), a.__address, \
                 b.__address, __by_binary_params(isSetMask, mask, repeats, params)); \
    }
#define __BINARY(name) __BINARY_INTO(name, T, class T)
__BINARY(Add)
__BINARY(Sub)
__BINARY(Mul)
__BINARY(Div)
__BINARY(Max)
__BINARY(Min)
__BINARY(And)
__BINARY(Or)
__BINARY(FusedMulAdd)
__BINARY(MulAddRelu)
__BINARY(AddRelu)
__BINARY(SubRelu)
__BINARY_INTO(MulAddDst, D, class D, class T)

// Those of a tensor and a scalar.
#define __WITH_SCALAR_INTO(name, D, ...) \
    template <__VA_ARGS__, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, __same<T> scalar, \
                         int32_t count) { \
        __with_scalar(__Op::name, __scalar_number(D), dst.__address, __scalar_number(T), src.__address, \
                      &scalar, __by_count(count)); \
    } \
    template <__VA_ARGS__, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, __same<T> scalar, \
                         __Mask mask, uint8_t repeats, const UnaryRepeatParams& params) { \
        __with_scalar(__Op::name, __scalar_number(D), dst.__address, __scalar_number(T), src.__address, \
                      &scalar, __by_unary_params(isSetMask, mask, repeats, params)); \
    }
#define __WITH_SCALAR(name) __WITH_SCALAR_INTO(name, T, class T)
__WITH_SCALAR(Adds)
__WITH_SCALAR(Subs)
__WITH_SCALAR(Muls)
__WITH_SCALAR(Divs)
__WITH_SCALAR(Maxs)
__WITH_SCALAR(Mins)
__WITH_SCALAR(Ands)
__WITH_SCALAR(Ors)
__WITH_SCALAR(LeakyRelu)
__WITH_SCALAR(ShiftLeft)
__WITH_SCALAR(ShiftRight)
__WITH_SCALAR_INTO(Axpy, D, class D, class T)

// `dst = a + b` works on all of dst.
#define __OPERATOR(symbol, name) \
    template <class T> \
    __aicore__ __Operation<T> operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) { \
        return {__Op::name, a.__address, b.__address}; \
    }
__OPERATOR(+, Add)
__OPERATOR(-, Sub)
__OPERATOR(*, Mul)
__OPERATOR(/, Div)
__OPERATOR(&, And)
__OPERATOR(|, Or)

template <class T, bool isSetMask = true>
__aicore__ void Subs(const LocalTensor<T>& dst, __same<T> scalar, const LocalTensor<T>& src, int32_t count) {
    __scalar_with(__Op::Subs, __scalar_number(T), dst.__address, &scalar, src.__address, __by_count(count));
}
template <class T, bool isSetMask = true>
__aicore__ void Divs(const LocalTensor<T>& dst, __same<T> scalar, const LocalTensor<T>& src, int32_t count) {
    __scalar_with(__Op::Divs, __scalar_number(T), dst.__address, &scalar, src.__address, __by_count(count));
}
template <class T, bool isSetMask = true>
__aicore__ void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, __same<T> scalar,
                           __Mask mask, uint8_t repeats, const UnaryRepeatParams& params, bool rounds) {
    if (rounds) __refuse("ShiftRight(roundEn = true)");
    ShiftRight<T, isSetMask>(dst, src, scalar, mask, repeats, params);
}

// Fills, copies and casts.
template <class T, bool isSetMask = true>
__aicore__ void Duplicate(const LocalTensor<T>& dst, __same<T> scalar, int32_t count) {
    __fill(__Op::Duplicate, __scalar_number(T), dst.__address, &scalar, __by_count(count));
}
template <class T, bool isSetMask = true>
__aicore__ void Duplicate(const LocalTensor<T>& dst, __same<T> scalar, __Mask mask, uint8_t repeats,
                          uint16_t blkStride, uint8_t repStride) {
    __fill(__Op::Duplicate, __scalar_number(T), dst.__address, &scalar,
           __by_strides(isSetMask, mask, repeats, blkStride, repStride));
}
template <class T, bool isSetMask = true>
__aicore__ void CreateVecIndex(const LocalTensor<T>& dst, __same<T> first, uint32_t count) {
    __fill(__Op::CreateVecIndex, __scalar_number(T), dst.__address, &first, __by_count(count));
}
template <class T, bool isSetMask = true>
__aicore__ void CreateVecIndex(const LocalTensor<T>& dst, __same<T> first, __Mask mask, uint8_t repeats,
                               uint16_t blkStride, uint8_t repStride) {
    __fill(__Op::CreateVecIndex, __scalar_number(T), dst.__address, &first,
           __by_strides(true, mask, repeats, blkStride, repStride));
}
template <class T, bool isSetMask = true>
__aicore__ void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    __unary(__Op::Copy, __scalar_number(T), dst.__address, src.__address, __by_count(count));
}
template <class T, bool isSetMask = true>
__aicore__ void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, __Mask mask, uint8_t repeats,
                     const CopyRepeatParams& params) {
    __unary(__Op::Copy, __scalar_number(T), dst.__address, src.__address,
            __by_strides(isSetMask, mask, repeats, params.dstStride, params.dstRepeatSize, params.srcStride,
                         params.srcRepeatSize));
}
template <class D, class T, bool isSetMask = true>
__aicore__ void Cast(const LocalTensor<D>& dst, const LocalTensor<T>& src, RoundMode mode, uint32_t count) {
    __cast(__scalar_number(D), dst.__address, __scalar_number(T), src.__address, (uint32_t)mode,
           __by_count(count));
}
template <class D, class T, bool isSetMask = true>
__aicore__ void Cast(const LocalTensor<D>& dst, const LocalTensor<T>& src, RoundMode mode, __Mask mask,
                     uint8_t repeats, const UnaryRepeatParams& params) {
    __cast(__scalar_number(D), dst.__address, __scalar_number(T), src.__address, (uint32_t)mode,
           __by_unary_params(isSetMask, mask, repeats, params));
}

// Comparisons write a bit for each lane, and Select reads one.
template <class T, class D, bool isSetMask = true>
__aicore__ void Compare(const LocalTensor<D>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                        CMPMODE mode, uint32_t count) {
    __compare(__scalar_number(D), dst.__address, __scalar_number(T), a.__address, b.__address, (uint32_t)mode,
              __by_count(count));
}
template <class T, class D, bool isSetMask = true>
__aicore__ void Compare(const LocalTensor<D>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                        CMPMODE mode, __Mask mask, uint8_t repeats, const BinaryRepeatParams& params) {
    __compare(__scalar_number(D), dst.__address, __scalar_number(T), a.__address, b.__address, (uint32_t)mode,
              __by_binary_params(isSetMask, mask, repeats, params));
}
template <class T, bool isSetMask = true>
__aicore__ void Compare(const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode, __Mask mask,
                        const BinaryRepeatParams& params) {
    __unsupported("Compare(src0, src1, cmpMode, …)");
}
#define __COMPARE_SCALAR(name) \
    template <class T, class D, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, __same<T> scalar, \
                         CMPMODE mode, uint32_t count) { \
        __compare_scalar(__Op::name, __scalar_number(D), dst.__address, __scalar_number(T), src.__address, \
                         &scalar, (uint32_t)mode, __by_count(count)); \
    } \
    template <class T, class D, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, __same<T> scalar, \
                         CMPMODE mode, __Mask mask, uint8_t repeats, const UnaryRepeatParams& params) { \
        __compare_scalar(__Op::name, __scalar_number(D), dst.__address, __scalar_number(T), src.__address, \
                         &scalar, (uint32_t)mode, __by_unary_params(isSetMask, mask, repeats, params)); \
    }
__COMPARE_SCALAR(CompareScalar)
__COMPARE_SCALAR(Compares)
template <class T, class D, bool isSetMask = true>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<D>& bits, const LocalTensor<T>& a,
                       const LocalTensor<T>& b, SELMODE mode, uint32_t count) {
    __select(__scalar_number(T), dst.__address, bits.__address, a.__address, b.__address, (uint32_t)mode,
             __by_count(count));
}
template <class T, class D, bool isSetMask = true>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<D>& bits, const LocalTensor<T>& a,
                       const LocalTensor<T>& b, SELMODE mode, __Mask mask, uint8_t repeats,
                       const BinaryRepeatParams& params) {
    __select(__scalar_number(T), dst.__address, bits.__address, a.__address, b.__address, (uint32_t)mode,
             __by_binary_params(isSetMask, mask, repeats, params));
}
template <class T, class D, bool isSetMask = true>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<D>& bits, const LocalTensor<T>& a,
                       __same<T> b, SELMODE mode, uint32_t count) {
    __select_scalar(__scalar_number(T), dst.__address, bits.__address, a.__address, &b, (uint32_t)mode,
                    __by_count(count));
}
template <class T, class D, bool isSetMask = true>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<D>& bits, const LocalTensor<T>& a,
                       __same<T> b, SELMODE mode, __Mask mask, uint8_t repeats,
                       const BinaryRepeatParams& params) {
    __select_scalar(__scalar_number(T), dst.__address, bits.__address, a.__address, &b, (uint32_t)mode,
                    __by_binary_params(isSetMask, mask, repeats, params));
}

// Instructions that move elements between lanes.
template <class T, bool isSetMask = true>
__aicore__ void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count) {
    __gather(__scalar_number(T), dst.__address, src.__address, offsets.__address, &base, __by_count(count));
}
template <class T, bool isSetMask = true>
__aicore__ void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& offsets, uint32_t base, __Mask mask, uint8_t repeats,
                       uint16_t repStride) {
    __gather(__scalar_number(T), dst.__address, src.__address, offsets.__address, &base,
             __by_strides(true, mask, repeats, 1, repStride));
}
__aicore__ __Lanes __by_gather_params(bool counts, uint32_t lanes, const GatherMaskParams& params) {
    return __by_strides(counts, lanes, params.repeatTimes, 1, 8, params.src0BlockStride,
                        params.src0RepeatStride, 1, params.src1RepeatStride);
}
template <class T, class D, bool isSetMask = true>
__aicore__ void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LocalTensor<D>& pattern, bool counts, uint32_t lanes,
                           const GatherMaskParams& params, uint64_t& kept) {
    kept = __gather_mask(__scalar_number(T), dst.__address, src.__address, pattern.__address,
                         __by_gather_params(counts, lanes, params));
}
template <class T, bool isSetMask = true>
__aicore__ void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counts,
                           uint32_t lanes, const GatherMaskParams& params, uint64_t& kept) {
    kept = __gather_fixed_mask(__scalar_number(T), dst.__address, src.__address, pattern,
                               __by_gather_params(counts, lanes, params));
}
template <class T, bool isSetMask = true>
__aicore__ void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats,
                     const BrcbRepeatParams& params) {
    __unary(__Op::Brcb, __scalar_number(T), dst.__address, src.__address,
            __by_strides(false, FULL_MASK, repeats, params.dstBlkStride, params.dstRepStride));
}
template <class T, bool isSetMask = true>
__aicore__ void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    __unary(__Op::Transpose, __scalar_number(T), dst.__address, src.__address, __by_count(256));
}

// Reductions to one result. With a pattern, they work on a matrix and run `byRows`.
#define __REDUCE(name, byRows) \
    template <class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, \
                         int32_t count, bool withIndex = false) { \
        __reduce(__Op::name, __scalar_number(T), dst.__address, src.__address, work.__address, withIndex, \
                 __by_count(count)); \
    } \
    template <class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, \
                         __Mask mask, int32_t repeats, int32_t repStride, bool withIndex = false) { \
        __reduce(__Op::name, __scalar_number(T), dst.__address, src.__address, work.__address, withIndex, \
                 __by_strides(true, mask, repeats, 1, 1, 1, repStride)); \
    } \
    template <class T, class Axes, bool reuses = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, \
                         bool isPadded) { \
        uint32_t pitch = isPadded ? AlignUp(shape[1], 32 / sizeof(T)) : shape[1]; \
        __reduce_rows(__Op::byRows, __scalar_number(T), dst.__address, src.__address, Axes::__by_column, \
                      {shape[0], shape[1], pitch}); \
    } \
    template <class T, class Axes, bool reuses = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                         const LocalTensor<uint8_t>& work, const uint32_t* shape, bool isPadded) { \
        name<T, Axes>(dst, src, shape, isPadded); \
    }
__REDUCE(ReduceSum, Sum)
__REDUCE(ReduceMax, RowMax)
__REDUCE(ReduceMin, RowMin)

// Reductions of each repeat take the mask first, and those of each data block or pair the repeats.
#define __REDUCE_REPEATS(name) \
    template <class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __Mask mask, int32_t repeats, \
                         int32_t dstRepStride, int32_t blkStride, int32_t repStride, \
                         ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) { \
        __reduce_parts(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), src.__address, \
                       (uint32_t)order, \
                       __by_strides(isSetMask, mask, repeats, 1, dstRepStride, blkStride, repStride)); \
    }
#define __REDUCE_PARTS(name) \
    template <class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, __Mask mask, \
                         int32_t dstRepStride, int32_t blkStride, int32_t repStride, \
                         ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) { \
        __reduce_parts(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), src.__address, \
                       (uint32_t)order, \
                       __by_strides(isSetMask, mask, repeats, 1, dstRepStride, blkStride, repStride)); \
    }
__REDUCE_REPEATS(WholeReduceSum)
__REDUCE_REPEATS(WholeReduceMax)
__REDUCE_REPEATS(WholeReduceMin)
__REDUCE_PARTS(BlockReduceSum)
__REDUCE_PARTS(BlockReduceMax)
__REDUCE_PARTS(BlockReduceMin)
__REDUCE_PARTS(PairReduceSum)
template <class T, bool isSetMask = true>
__aicore__ void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                                int32_t lanes, int32_t dstBlkStride, int32_t blkStride, int32_t dstRepStride,
                                int32_t repStride) {
    WholeReduceSum<T, isSetMask>(dst, src, lanes, repeats, dstRepStride, blkStride, repStride);
}
// The same under their newer names, which take the kind of reduction as a template argument.
#define __REDUCE_BY_TYPE(name, Prefix) \
    template <ReduceType type, class D, class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, __Mask mask, int32_t repeats, \
                         int32_t dstRepStride, int32_t blkStride, int32_t repStride, \
                         ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) { \
        __Op op = type == ReduceType::SUM   ? __Op::Prefix##Sum \
                  : type == ReduceType::MAX ? __Op::Prefix##Max \
                                            : __Op::Prefix##Min; \
        __reduce_parts(op, __scalar_number(D), dst.__address, __scalar_number(T), src.__address, \
                       (uint32_t)order, \
                       __by_strides(isSetMask, mask, repeats, 1, dstRepStride, blkStride, repStride)); \
    }
__REDUCE_BY_TYPE(ReduceRepeat, WholeReduce)
__REDUCE_BY_TYPE(ReduceDataBlock, BlockReduce)
template <ReduceType type, class D, class T, bool isSetMask = true>
__aicore__ void ReducePairElem(const LocalTensor<D>& dst, const LocalTensor<T>& src, __Mask mask,
                               int32_t repeats, int32_t dstRepStride, int32_t blkStride, int32_t repStride,
                               ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    if (type == ReduceType::MAX) __refuse("ReducePairElem<MAX>");
    if (type == ReduceType::MIN) __refuse("ReducePairElem<MIN>");
    __reduce_parts(__Op::PairReduceSum, __scalar_number(D), dst.__address, __scalar_number(T), src.__address,
                   (uint32_t)order,
                   __by_strides(isSetMask, mask, repeats, 1, dstRepStride, blkStride, repStride));
}
}
