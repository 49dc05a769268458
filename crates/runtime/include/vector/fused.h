// The instructions that compute and then cast to a narrower type.

namespace AscendC {
__BINARY_INTO(AddReluCast, AddReluCast, __Mask, D, class D, class T)
__BINARY_INTO(SubReluCast, SubReluCast, __Mask, D, class D, class T)
__BINARY_INTO(MulCast, MulCast, __Mask, D, class D, class T)
__BINARY_INTO(AddDeqRelu, AddDeqRelu, __Mask, D, class D, class T)
template <bool isSetMask>
__aicore__ void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& a,
                           const LocalTensor<int32_t>& b, __Mask mask, uint8_t repeats,
                           const BinaryRepeatParams& params) {
    AddDeqRelu<half, int32_t, isSetMask>(dst, a, b, mask, repeats, params);
}

// From int32_t to half it is Cast, which multiplies by SetDeqScale.
#define __CAST_DEQUANT(name) \
    template <class D, class T, bool isVecDeq = true, bool halfBlock = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, uint32_t count) { \
        if constexpr (sizeof(T) != 4) __unsupported("CastDequant<int8_t, int16_t>"); \
        Cast(dst, src, RoundMode::CAST_RINT, count); \
    } \
    template <class D, class T, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, __ConstMask mask, \
                         uint8_t repeats, const UnaryRepeatParams& params) { \
        if constexpr (sizeof(T) != 4) __unsupported("CastDequant<int8_t, int16_t>"); \
        Cast<D, T, isSetMask>(dst, src, RoundMode::CAST_RINT, mask, repeats, params); \
    }
__CAST_DEQUANT(CastDequant)
__CAST_DEQUANT(CastDeq)
}
