// The vector instructions whose lanes are independent of each other. Most have the overloads of a whole
// family, so one line declares them: see __UNARY, __BINARY and __WITH_SCALAR.

namespace AscendC {
// Those of one tensor.
#define __UNARY(name) \
    template <class T> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) { \
        __unary(__Op::name, __scalar_number(T), dst.__address, src.__address, __by_count(count)); \
    } \
    template <class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __Mask mask, uint8_t repeats, \
                         const UnaryRepeatParams& params) { \
        __unary(__Op::name, __scalar_number(T), dst.__address, src.__address, \
                __by_unary_params(isSetMask, mask.__of, repeats, params)); \
    }
__UNARY(Abs)
__UNARY(Relu)
__UNARY(Not)
template <class T>
__aicore__ void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    __unary(__Op::Neg, __scalar_number(T), dst.__address, src.__address, __by_count(count));
}

// Those of two tensors. The destination's type is D, and the rest are the template's type parameters.
#define __BINARY_INTO(name, op, Mask, D, ...) \
    template <__VA_ARGS__> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, \
                         int32_t count) { \
        __binary(__Op::op, __scalar_number(D), dst.__address, __scalar_number(T), a.__address, b.__address, \
                 __by_count(count)); \
    } \
    template <__VA_ARGS__, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, \
                         Mask mask, uint8_t repeats, const BinaryRepeatParams& params) { \
        __binary(__Op::op, __scalar_number(D), dst.__address, __scalar_number(T), a.__address, b.__address, \
                 __by_binary_params(isSetMask, mask.__of, repeats, params)); \
    }
#define __BINARY(name) __BINARY_INTO(name, name, __Mask, T, class T)
__BINARY(Add)
__BINARY(Sub)
__BINARY(Mul)
__BINARY(Max)
__BINARY(Min)
__BINARY(And)
__BINARY(Or)
__BINARY(FusedMulAdd)
__BINARY(MulAddRelu)
__BINARY(AddRelu)
__BINARY(SubRelu)
__BINARY_INTO(FusedMulAddRelu, MulAddRelu, __Mask, T, class T)
__BINARY_INTO(MulAddDst, MulAddDst, __ConstMask, D, class D, class T)

// Those that flush subnormal numbers on the 950, unless their algorithm is one of the bits of `keeping`.
#if __NPU_ARCH__ == 3510
#define __FTZ_ALGORITHMS INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE
#define __ROOT_ALGORITHMS \
    INTRINSIC, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE
__ALGORITHMS(Exp, DEFAULT_EXP_CONFIG, __FTZ_ALGORITHMS)
__ALGORITHMS(Ln, DEFAULT_LN_CONFIG, __FTZ_ALGORITHMS)
__ALGORITHMS(Reciprocal, DEFAULT_RECIPROCAL_CONFIG, __FTZ_ALGORITHMS)
__ALGORITHMS(Sqrt, DEFAULT_SQRT_CONFIG, __ROOT_ALGORITHMS)
__ALGORITHMS(Rsqrt, DEFAULT_RSQRT_CONFIG, __ROOT_ALGORITHMS)
__ALGORITHMS(Div, DEFAULT_DIV_CONFIG, INTRINSIC, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE,
             PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
#endif
#define __BY_ALGORITHM(name, keeping, a, b, lanes) \
    if constexpr ((keeping >> __ALGORITHM & 1) != 0) \
        __keeping_subnormals(__Op::name, __scalar_number(T), dst.__address, a, b, lanes); \
    else \
        __binary(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), a, b, lanes)
#define __FLUSHING(name, keeping) \
    template <class T __CONFIG(name)> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) { \
        __BY_ALGORITHM(name, keeping, src.__address, nullptr, __by_count(count)); \
    } \
    template <class T, bool isSetMask = true __CONFIG(name)> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __Mask mask, uint8_t repeats, \
                         const UnaryRepeatParams& params) { \
        __BY_ALGORITHM(name, keeping, src.__address, nullptr, \
                       __by_unary_params(isSetMask, mask.__of, repeats, params)); \
    }
__FLUSHING(Exp, 0b100)
__FLUSHING(Ln, 0b100)
__FLUSHING(Reciprocal, 0b100)
__FLUSHING(Sqrt, 0b11010)
__FLUSHING(Rsqrt, 0b11010)
template <class T __CONFIG(Div)>
__aicore__ void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                    int32_t count) {
    __BY_ALGORITHM(Div, 0b110000, a.__address, b.__address, __by_count(count));
}
template <class T, bool isSetMask = true __CONFIG(Div)>
__aicore__ void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, __Mask mask,
                    uint8_t repeats, const BinaryRepeatParams& params) {
    __BY_ALGORITHM(Div, 0b110000, a.__address, b.__address,
                   __by_binary_params(isSetMask, mask.__of, repeats, params));
}

// Those of a tensor and a scalar. T is deduced from both, so they must agree unless T is spelled out.
#define __WITH_SCALAR_OF(name, Scalar, ...) \
    template <__VA_ARGS__, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Scalar scalar, \
                         int32_t count) { \
        __with_scalar(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), src.__address, \
                      &scalar, __by_count_or_register(isSetMask, count)); \
    } \
    template <__VA_ARGS__, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Scalar scalar, __Mask mask, \
                         uint8_t repeats, const UnaryRepeatParams& params) { \
        __with_scalar(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), src.__address, \
                      &scalar, __by_unary_params(isSetMask, mask.__of, repeats, params)); \
    }
// The scalar's type may also be spelled out after T, if it is T.
template <class T, class U>
using __Agreed = std::enable_if_t<std::is_same_v<T, U>, T>;
#define __AGREED __Agreed<T, U>
#define __WITH_SPELLED_SCALAR(name) __WITH_SCALAR_OF(name, __AGREED, class T, class U)
#define __WITH_SCALAR(name) __WITH_SCALAR_OF(name, T, class T) __WITH_SPELLED_SCALAR(name)
#define __WITH_ANY_SCALAR(name) \
    template <class U = BinaryDefaultType, bool isSetMask = true, \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B> \
    __aicore__ void name(const LocalTensor<T>& dst, const A& a, const B& b, int32_t count) { \
        __EITHER_SCALAR(T, a, b); \
        __with_operands(__Op::name, __scalar_number(T), dst.__address, first.Get(), second.Get(), \
                        __by_count_or_register(isSetMask, count)); \
    } \
    template <class U = BinaryDefaultType, bool isSetMask = true, \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B> \
    __aicore__ void name(const LocalTensor<T>& dst, const A& a, const B& b, __Mask mask, uint8_t repeats, \
                         const UnaryRepeatParams& params) { \
        __EITHER_SCALAR(T, a, b); \
        __Lanes lanes = __by_strides(isSetMask, mask.__of, repeats, params.dstBlkStride, \
                                     params.dstRepStride, params.srcBlkStride, params.srcRepStride, \
                                     params.srcBlkStride, params.srcRepStride); \
        __with_operands(__Op::name, __scalar_number(T), dst.__address, first.Get(), second.Get(), lanes); \
    }
#if __NPU_ARCH__ == 3510
#define __ARITHMETIC_WITH_SCALAR(name) \
    __WITH_ANY_SCALAR(name) \
    __WITH_SPELLED_SCALAR(name)
#else
#define __ARITHMETIC_WITH_SCALAR(name) __WITH_SCALAR(name)
#endif
__ARITHMETIC_WITH_SCALAR(Adds)
__ARITHMETIC_WITH_SCALAR(Muls)
__ARITHMETIC_WITH_SCALAR(Maxs)
__ARITHMETIC_WITH_SCALAR(Mins)
__WITH_ANY_SCALAR(Subs)
__WITH_ANY_SCALAR(Divs)
__WITH_ANY_SCALAR(Ands)
__WITH_ANY_SCALAR(Ors)
__WITH_SCALAR(LeakyRelu)
__WITH_SCALAR(ShiftLeft)
__WITH_SCALAR(ShiftRight)
template <class T, bool isSetMask = true>
__aicore__ void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalar, __Mask mask,
                           uint8_t repeats, const UnaryRepeatParams& params, bool rounds) {
    __with_scalar(rounds && std::is_signed_v<T> ? __Op::ShiftRightRounded : __Op::ShiftRight,
                  __scalar_number(T), dst.__address, __scalar_number(T), src.__address, &scalar,
                  __by_unary_params(isSetMask, mask.__of, repeats, params));
}
template <class D, class T>
__aicore__ void Axpy(const LocalTensor<D>& dst, const LocalTensor<T>& src, T scalar, int32_t count) {
    __with_scalar(__Op::Axpy, __scalar_number(D), dst.__address, __scalar_number(T), src.__address, &scalar,
                  __by_count(count));
}
template <class D, class T, bool isSetMask = true>
__aicore__ void Axpy(const LocalTensor<D>& dst, const LocalTensor<T>& src, T scalar, __Mask mask,
                     uint8_t repeats, const UnaryRepeatParams& params) {
    __with_scalar(__Op::Axpy, __scalar_number(D), dst.__address, __scalar_number(T), src.__address, &scalar,
                  __by_unary_params(isSetMask, mask.__of, repeats, params));
}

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

// Fills, copies and casts.
template <class T>
__aicore__ void Duplicate(const LocalTensor<T>& dst, T scalar, int32_t count) {
    __fill(__Op::Duplicate, __scalar_number(T), dst.__address, &scalar, __by_count(count));
}
template <class T, bool isSetMask = true>
__aicore__ void Duplicate(const LocalTensor<T>& dst, T scalar, __Mask mask, uint8_t repeats,
                          uint16_t blkStride, uint8_t repStride) {
    __fill(__Op::Duplicate, __scalar_number(T), dst.__address, &scalar,
           __by_strides(isSetMask, mask.__of, repeats, blkStride, repStride));
}
template <class T>
__aicore__ void CreateVecIndex(const LocalTensor<T>& dst, T first, uint32_t count) {
    __fill(__Op::CreateVecIndex, __scalar_number(T), dst.__address, &first, __by_count(count));
}
template <class T>
__aicore__ void CreateVecIndex(LocalTensor<T>& dst, T first, __Mask mask, uint8_t repeats, uint16_t blkStride,
                               uint8_t repStride) {
    __fill(__Op::CreateVecIndex, __scalar_number(T), dst.__address, &first,
           __by_strides(true, mask.__of, repeats, blkStride, repStride));
}
template <class T, bool isSetMask = true>
__aicore__ void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    __unary(__Op::Copy, __scalar_number(T), dst.__address, src.__address, __by_count(count));
}
template <class T, bool isSetMask = true>
__aicore__ void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, __ConstMask mask, uint8_t repeats,
                     const CopyRepeatParams& params) {
    __unary(__Op::Copy, __scalar_number(T), dst.__address, src.__address,
            __by_strides(isSetMask, mask.__of, repeats, params.dstStride, params.dstRepeatSize,
                         params.srcStride, params.srcRepeatSize));
}
template <class D, class T>
__aicore__ void __cast_lanes(const LocalTensor<D>& dst, const LocalTensor<T>& src, RoundMode mode,
                             const __Lanes& lanes) {
    constexpr bool packs = std::is_same_v<D, int4b_t>;
    if constexpr (packs || std::is_same_v<T, int4b_t>) {
        typedef std::conditional_t<packs, T, D> Wide;
        if constexpr (__NPU_ARCH__ == 3510 && !std::is_same_v<Wide, half>) __unsupported("Cast<int4b_t>");
        __cast(packs ? __Op::CastToInt4 : __Op::CastFromInt4, __scalar_number(Wide), dst.__address,
               __scalar_number(Wide), src.__address, (__RoundMode)mode, lanes);
    } else {
        __cast(__Op::Cast, __scalar_number(D), dst.__address, __scalar_number(T), src.__address,
               (__RoundMode)mode, lanes);
    }
}
template <class D, class T>
__aicore__ void Cast(const LocalTensor<D>& dst, const LocalTensor<T>& src, RoundMode mode, uint32_t count) {
    __cast_lanes(dst, src, mode, __by_count(count));
}
template <class D, class T, bool isSetMask = true>
__aicore__ void Cast(const LocalTensor<D>& dst, const LocalTensor<T>& src, RoundMode mode, __ConstMask mask,
                     uint8_t repeats, const UnaryRepeatParams& params) {
    __cast_lanes(dst, src, mode, __by_unary_params(isSetMask, mask.__of, repeats, params));
}

// The 950 also takes a tensor where the others take a scalar.
#if __NPU_ARCH__ == 3510
template <class T>
__aicore__ void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {
    Duplicate(dst, src.GetValue(0), count);
}
#define __SHIFT_BY_TENSOR(name) \
    template <class T, class U> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits, \
                         int32_t count) { \
        static_assert(sizeof(T) == sizeof(U), "the numbers of bits are as wide as the source"); \
        __binary(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), src.__address, \
                 bits.__address, __by_count(count)); \
    }
__SHIFT_BY_TENSOR(ShiftLeft)
__SHIFT_BY_TENSOR(ShiftRight)
#endif
}
