// The vector instructions that choose between lanes, or move elements from one to another.

namespace AscendC {
// Comparisons write a bit for each lane, and Select reads one.
#define __COMPARE(name, a, b, lanes) \
    __compare(__Op::name, __scalar_number(D), dst.__address, __scalar_number(T), a, b, (__CmpMode)mode, lanes)
template <class T, class D>
__aicore__ void Compare(const LocalTensor<D>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                        CMPMODE mode, uint32_t count) {
    __COMPARE(Compare, __TENSOR(a), __TENSOR(b), __by_count(count));
}
template <class T, class D, bool isSetMask = true>
__aicore__ void Compare(const LocalTensor<D>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                        CMPMODE mode, __ConstMask mask, uint8_t repeats, const BinaryRepeatParams& params) {
    __COMPARE(Compare, __TENSOR(a), __TENSOR(b), __by_binary_params(isSetMask, mask.__of, repeats, params));
}
// These three go through the compare register.
template <class T, bool isSetMask = true>
__aicore__ void Compare(const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode, __ConstMask mask,
                        const BinaryRepeatParams& params) {
    __compare(__Op::CompareToRegister, __scalar_number(T), a.__address, __scalar_number(T), __TENSOR(a),
              __TENSOR(b), (__CmpMode)mode, __by_binary_params(isSetMask, mask.__of, 1, params));
}
template <class T, SELMODE mode>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                       uint8_t repeats, const BinaryRepeatParams& params) {
    __select(__scalar_number(T), dst.__address, __NOTHING, __TENSOR(a), __TENSOR(b), (__SelMode)mode,
             __by_binary_params(false, {}, repeats, params));
}
template <class T, class D>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<D>& bits, const LocalTensor<T>& a,
                       uint8_t repeats, const BinaryRepeatParams& params) {
    __select(__scalar_number(T), dst.__address, __TENSOR(bits), __TENSOR(a), __NOTHING,
             __SelMode::TensorScalar, __by_binary_params(false, {}, repeats, params));
}
#define __SELECT(a, b, lanes) \
    __select(__scalar_number(T), dst.__address, __TENSOR(bits), a, b, (__SelMode)mode, lanes)

#if __NPU_ARCH__ == 3510
#define __COMPARE_SCALAR(name) \
    template <class U = BinaryDefaultType, class V = BinaryDefaultType, bool isSetMask = true, \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class D, class A, class B> \
    __aicore__ void name(const LocalTensor<D>& dst, const A& a, const B& b, CMPMODE mode, uint32_t count) { \
        typedef typename __ElementOf<A, B>::Type T; \
        __EITHER_SCALAR(T, a, b); \
        __COMPARE(name, first.Get(), second.Get(), __by_count(count)); \
    } \
    template <class U = BinaryDefaultType, class V = BinaryDefaultType, bool isSetMask = true, \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class D, class A, class B> \
    __aicore__ void name(const LocalTensor<D>& dst, const A& a, const B& b, CMPMODE mode, __ConstMask mask, \
                         uint8_t repeats, const UnaryRepeatParams& params) { \
        typedef typename __ElementOf<A, B>::Type T; \
        __EITHER_SCALAR(T, a, b); \
        __COMPARE(name, first.Get(), second.Get(), \
                  __by_strides(isSetMask, mask.__of, repeats, params.dstBlkStride, params.dstRepStride, \
                               params.srcBlkStride, params.srcRepStride, params.srcBlkStride, \
                               params.srcRepStride)); \
    }
// One of two tensors is the scalar only in the mode that has one.
#define __SELECT_EITHER(lanes) \
    bool hasScalar = std::is_same_v<A, B> && mode == SELMODE::VSEL_TENSOR_SCALAR_MODE; \
    __Either<T> first(a, hasScalar&& config.scalarTensorIndex == 0); \
    __Either<T> second(b, hasScalar&& config.scalarTensorIndex != 0); \
    __SELECT(first.Get(), second.Get(), lanes)
template <class U = BinaryDefaultType, class D, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T,
          class A, class B>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<D>& bits, const A& a, const B& b,
                       SELMODE mode, uint32_t count) {
    __SELECT_EITHER(__by_count(count));
}
template <class U = BinaryDefaultType, class D, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B>
__aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<D>& bits, const A& a, const B& b,
                       SELMODE mode, __Mask mask, uint8_t repeats, const BinaryRepeatParams& params) {
    __SELECT_EITHER(__by_binary_params(isSetMask, mask.__of, repeats, params));
}
#else
#define __COMPARE_SCALAR(name) \
    template <class T, class D> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode, \
                         uint32_t count) { \
        __COMPARE(name, __TENSOR(src), __SCALAR(scalar), __by_count(count)); \
    } \
    template <class T, class D, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode, \
                         __ConstMask mask, uint8_t repeats, const UnaryRepeatParams& params) { \
        __COMPARE(name, __TENSOR(src), __SCALAR(scalar), \
                  __by_unary_params(isSetMask, mask.__of, repeats, params)); \
    }
#define __SELECT_FROM(Second, kind) \
    template <class T, class D> \
    __aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<D>& bits, const LocalTensor<T>& a, \
                           Second b, SELMODE mode, uint32_t count) { \
        __SELECT(__TENSOR(a), __##kind(b), __by_count(count)); \
    } \
    template <class T, class D, bool isSetMask = true> \
    __aicore__ void Select(const LocalTensor<T>& dst, const LocalTensor<D>& bits, const LocalTensor<T>& a, \
                           Second b, SELMODE mode, __Mask mask, uint8_t repeats, \
                           const BinaryRepeatParams& params) { \
        __SELECT(__TENSOR(a), __##kind(b), __by_binary_params(isSetMask, mask.__of, repeats, params)); \
    }
__SELECT_FROM(const LocalTensor<T>&, TENSOR)
__SELECT_FROM(T, SCALAR)
#endif
__COMPARE_SCALAR(CompareScalar)
__COMPARE_SCALAR(Compares)

// Instructions that move elements between lanes.
template <class T>
__aicore__ void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count) {
    __gather(__Op::Gather, __scalar_number(T), dst.__address, src.__address, offsets.__address, &base,
             __by_count(count));
}
template <class T>
__aicore__ void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& offsets, uint32_t base, __ConstMask mask, uint8_t repeats,
                       uint16_t repStride) {
    __gather(__Op::Gather, __scalar_number(T), dst.__address, src.__address, offsets.__address, &base,
             __by_strides(true, mask.__of, repeats, 1, repStride));
}
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
__aicore__ __Lanes __by_gather_params(bool counts, uint32_t lanes, const GatherMaskParams& params) {
    return __by_strides(true, {counts ? __Selector::Lanes : __Selector::Bits, lanes, 0}, params.repeatTimes,
                        1, 8, params.src0BlockStride, params.src0RepeatStride, 1, params.src1RepeatStride);
}
template <class T, class D, GatherMaskMode __version = GatherMaskMode::VERSION_V1>
__aicore__ void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LocalTensor<D>& pattern, bool counts, uint32_t lanes,
                           const GatherMaskParams& params, uint64_t& kept) {
    kept = __gather_mask(__scalar_number(T), dst.__address, src.__address, pattern.__address,
                         __by_gather_params(counts, lanes, params));
}
template <class T, GatherMaskMode __version = GatherMaskMode::VERSION_V1>
__aicore__ void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counts,
                           uint32_t lanes, const GatherMaskParams& params, uint64_t& kept) {
    kept = __gather_fixed_mask(__scalar_number(T), dst.__address, src.__address, pattern,
                               __by_gather_params(counts, lanes, params));
}
template <class T>
__aicore__ void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats,
                     const BrcbRepeatParams& params) {
    __unary(__Op::Brcb, __scalar_number(T), dst.__address, src.__address,
            __by_strides(false, {}, repeats, params.dstBlkStride, params.dstRepStride));
}
template <class T>
__aicore__ void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    __unary(__Op::Transpose, __scalar_number(T), dst.__address, src.__address, __by_count(256));
}
}
