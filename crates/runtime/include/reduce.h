// The vector instructions that reduce: all lanes, or each repeat, data block or pair.

namespace AscendC {
#define __REDUCE_ALL(name, withIndex, lanes) \
    __reduce(__Op::name, __scalar_number(T), dst.__address, src.__address, work.__address, withIndex, lanes)
template <class T, bool isSetMask = true>
__aicore__ void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
                          int32_t count) {
    __REDUCE_ALL(ReduceSum, false, __by_count_or_register(isSetMask, count));
}
template <class T>
__aicore__ void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
                          __ConstMask mask, int32_t repeats, int32_t repStride) {
    __REDUCE_ALL(ReduceSum, false, __by_strides(true, mask.__of, repeats, 1, 1, 1, repStride));
}
#define __REDUCE_TO_EXTREME(name) \
    template <class T> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, \
                         int32_t count, bool withIndex = false) { \
        __REDUCE_ALL(name, withIndex, __by_count(count)); \
    } \
    template <class T> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, \
                         __ConstMask mask, int32_t repeats, int32_t repStride, bool withIndex = false) { \
        __REDUCE_ALL(name, withIndex, __by_strides(true, mask.__of, repeats, 1, 1, 1, repStride)); \
    }
__REDUCE_TO_EXTREME(ReduceMax)
__REDUCE_TO_EXTREME(ReduceMin)

// Reductions of each repeat take the mask first, and those of each data block or pair the repeats.
#define __REDUCE_EACH(op, D, order) \
    __reduce_parts(op, __scalar_number(D), dst.__address, __scalar_number(T), src.__address, \
                   (__ReduceOrder)order, \
                   __by_strides(isSetMask, mask.__of, repeats, 1, dstRepStride, blkStride, repStride))
template <class T, bool isSetMask = true, class D = T>
__aicore__ void WholeReduceSum(const LocalTensor<D>& dst, const LocalTensor<T>& src, __ConstMask mask,
                               int32_t repeats, int32_t dstRepStride, int32_t blkStride, int32_t repStride) {
    __REDUCE_EACH(__Op::WholeReduceSum, D, 0);
}
template <class T, bool isSetMask = true, class D = T>
__aicore__ void RepeatReduceSum(const LocalTensor<D>& dst, const LocalTensor<T>& src, int32_t repeats,
                                int32_t lanes, int32_t dstBlkStride, int32_t blkStride, int32_t dstRepStride,
                                int32_t repStride) {
    WholeReduceSum<T, isSetMask>(dst, src, lanes, repeats, dstRepStride, blkStride, repStride);
}
#define __REDUCE_REPEATS(name) \
    template <class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __ConstMask mask, \
                         int32_t repeats, int32_t dstRepStride, int32_t blkStride, int32_t repStride, \
                         ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) { \
        __REDUCE_EACH(__Op::name, T, order); \
    }
__REDUCE_REPEATS(WholeReduceMax)
__REDUCE_REPEATS(WholeReduceMin)
#define __REDUCE_PARTS(name) \
    template <class T, bool isSetMask = true> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, \
                         __ConstMask mask, int32_t dstRepStride, int32_t blkStride, int32_t repStride) { \
        __REDUCE_EACH(__Op::name, T, 0); \
    }
__REDUCE_PARTS(BlockReduceSum)
__REDUCE_PARTS(BlockReduceMax)
__REDUCE_PARTS(BlockReduceMin)
__REDUCE_PARTS(PairReduceSum)

// The same under their newer names, which take the kind of reduction as a template argument.
#define __OP_OF(type, Prefix) \
    (type == ReduceType::SUM   ? __Op::Prefix##Sum \
     : type == ReduceType::MAX ? __Op::Prefix##Max \
                               : __Op::Prefix##Min)
template <ReduceType type, class D, class T, bool isSetMask = true>
__aicore__ void ReduceRepeat(const LocalTensor<D>& dst, const LocalTensor<T>& src, __ConstMask mask,
                             int32_t repeats, int32_t dstRepStride, int32_t blkStride, int32_t repStride,
                             ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    __REDUCE_EACH(__OP_OF(type, WholeReduce), D, order);
}
template <ReduceType type, class D, class T, bool isSetMask = true>
__aicore__ void ReduceDataBlock(const LocalTensor<D>& dst, const LocalTensor<T>& src, __ConstMask mask,
                                int32_t repeats, int32_t dstRepStride, int32_t blkStride, int32_t repStride) {
    __REDUCE_EACH(__OP_OF(type, BlockReduce), D, 0);
}
template <ReduceType type, class D, class T, bool isSetMask = true>
__aicore__ void ReducePairElem(const LocalTensor<D>& dst, const LocalTensor<T>& src, __ConstMask mask,
                               int32_t repeats, int32_t dstRepStride, int32_t blkStride, int32_t repStride) {
    if (type == ReduceType::MAX) __refuse("ReducePairElem<MAX>");
    if (type == ReduceType::MIN) __refuse("ReducePairElem<MIN>");
    __REDUCE_EACH(__Op::PairReduceSum, D, 0);
}
}
