// What Ascend C's vector instructions share: their parameters, masks and operands. Each instruction runs an
// __Op, which is a row of the device's table. They follow in elementwise.h, lanes.h and reduce.h.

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
    CAST_ODD,
    CAST_HYBRID
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class ReduceType : uint8_t { SUM, MAX, MIN };

// A struct of parameters is made of none of its fields, or of all.
struct UnaryRepeatParams {
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
    UnaryRepeatParams() {}
    UnaryRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat, uint8_t srcRepeat,
                      bool halfBlock = false)
        : dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat), srcRepStride(srcRepeat) {}
};
struct BinaryRepeatParams {
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    BinaryRepeatParams() {}
    BinaryRepeatParams(uint8_t dstBlock, uint8_t aBlock, uint8_t bBlock, uint8_t dstRepeat, uint8_t aRepeat,
                       uint8_t bRepeat)
        : dstBlkStride(dstBlock),
          src0BlkStride(aBlock),
          src1BlkStride(bBlock),
          dstRepStride(dstRepeat),
          src0RepStride(aRepeat),
          src1RepStride(bRepeat) {}
};
struct CopyRepeatParams {
    uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
    CopyRepeatParams() {}
    CopyRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat)
        : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}
};
struct BrcbRepeatParams {
    uint16_t dstBlkStride = 1, dstRepStride = 8;
    BrcbRepeatParams() {}
    BrcbRepeatParams(uint16_t block, uint16_t repeat) : dstBlkStride(block), dstRepStride(repeat) {}
};
struct GatherMaskParams {
    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
    GatherMaskParams() {}
    GatherMaskParams(uint8_t block, uint16_t repeats, uint16_t repeat, uint8_t patternRepeat)
        : src0BlockStride(block),
          repeatTimes(repeats),
          src0RepeatStride(repeat),
          src1RepeatStride(patternRepeat) {}
};

// Either kind of mask argument: a number of lanes, or an array of bits. Most calls take no const array.
struct __Selection {
    __Selector selector;
    uint64_t low, high;
};
template <class Word>
struct __MaskOf {
    __Selection __of;
    __MaskOf(uint64_t lanes) : __of{__Selector::Lanes, lanes, 0} {}
    template <size_t words>
    __MaskOf(Word (&bits)[words]) : __of{__Selector::Bits, bits[0], words > 1 ? bits[words > 1] : 0} {}
    // An array must not come this way, since one for floats may have a single word.
    template <class P, std::enable_if_t<std::is_same_v<P, uint64_t*> || std::is_same_v<P, Word*>, int> = 0>
    __MaskOf(const P& bits) : __of{__Selector::Bits, bits[0], bits[1]} {}
};
typedef __MaskOf<uint64_t> __Mask;
typedef __MaskOf<const uint64_t> __ConstMask;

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
__aicore__ __Lanes __by_count_or_register(bool isSetMask, uint32_t count) {
    return {isSetMask ? __Selector::Count : __Selector::CountWithoutMask, count};
}
__aicore__ __Lanes __by_strides(bool isSetMask, const __Selection& mask, uint32_t repeats,
                                uint16_t dstBlkStride, uint16_t dstRepStride, uint16_t srcBlkStride = 1,
                                uint16_t srcRepStride = 8, uint16_t otherBlkStride = 1,
                                uint16_t otherRepStride = 8) {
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
__aicore__ __Lanes __by_unary_params(bool isSetMask, const __Selection& mask, uint32_t repeats,
                                     const UnaryRepeatParams& params) {
    return __by_strides(isSetMask, mask, repeats, params.dstBlkStride, params.dstRepStride,
                        params.srcBlkStride, params.srcRepStride);
}
__aicore__ __Lanes __by_binary_params(bool isSetMask, const __Selection& mask, uint32_t repeats,
                                      const BinaryRepeatParams& params) {
    return __by_strides(isSetMask, mask, repeats, params.dstBlkStride, params.dstRepStride,
                        params.src0BlkStride, params.src0RepStride, params.src1BlkStride,
                        params.src1RepStride);
}

// The sources of a call that takes a tensor or a scalar in one place.
#define __TENSOR(tensor) {__OperandKind::Tensor, tensor.__address}
#define __SCALAR(scalar) {__OperandKind::Scalar, &scalar}
#define __NOTHING {__OperandKind::None, nullptr}
// The same where the caller's type decides. A tensor that `isScalar` stands for its first element.
template <class T>
struct __Either {
    const T* tensor = nullptr;
    bool isTensor = false;
    T scalar;
    __aicore__ __Either(const LocalTensor<T>& given, bool isScalar)
        : tensor(given.__address), isTensor(!isScalar) {
        if (isScalar) scalar = given.GetValue(0);
    }
    template <class S>
    __aicore__ __Either(const S& given, bool isScalar) : scalar(given) {}
    __aicore__ __Operand Get() const {
        if (isTensor) return {__OperandKind::Tensor, tensor};
        return __SCALAR(scalar);
    }
};
// The type of whichever of the two is a tensor.
template <class A, class B>
struct __ElementOf {
    typedef typename B::PrimType Type;
};
template <class T, class B>
struct __ElementOf<LocalTensor<T>, B> {
    typedef T Type;
};
// On the 950 many calls take a scalar of any type in either place. Of two tensors, `config` names it.
struct BinaryDefaultType {};
struct BinaryConfig {
    int8_t scalarTensorIndex = 1;
};
constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {1};
#define __EITHER_SCALAR(T, a, b) \
    __Either<T> first(a, std::is_same_v<A, B>&& config.scalarTensorIndex == 0); \
    __Either<T> second(b, std::is_same_v<A, B>&& config.scalarTensorIndex != 0)

// Some calls have a further template argument on the 950, which picks an algorithm.
#if __NPU_ARCH__ == 3510
#define __CONFIG(name) , const name##Config& config = __default_##name
#define __ALGORITHM ((int)config.algo)
#else
#define __CONFIG(name)
#define __ALGORITHM 0
#endif
#define __ALGORITHMS(name, usual, ...) \
    enum class name##Algo{__VA_ARGS__}; \
    struct name##Config { \
        name##Algo algo = (name##Algo)0; \
    }; \
    constexpr name##Config usual = {}, __default_##name = {};
}
