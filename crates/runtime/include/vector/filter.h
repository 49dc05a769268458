// The library's filters, which go by a mask with a row for each row of the source.

namespace AscendC {
struct DropOutShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
    __aicore__ DropOutShapeInfo() {}
};
constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2, DROPOUT_MODE_BIT_ALIGN = 3,
                   DROPOUT_MODE_BIT_MISALIGN = 4;
// In mode 0, a mask whose rows are shorter than the source's has bits.
template <class T>
__aicore__ void __drop_out(__Local<T> dst, __Local<T> src, __Local<uint8_t> mask, float keepProb,
                           const DropOutShapeInfo& info, uint32_t mode, const __Setting& setting) {
    uint32_t rows = info.firstAxis, columns = info.srcLastAxis, count = rows * columns;
    bool hasBits = mode == 0 ? info.maskLastAxis < columns : mode >= DROPOUT_MODE_BIT_ALIGN;
    bool isPacked = mode == DROPOUT_MODE_BYTE_ALIGN || mode == DROPOUT_MODE_BIT_ALIGN;
    uint32_t pitch = isPacked ? columns : info.maskLastAxis * (hasBits ? 8 : 1);
    if (!__require(__Op::DropOut, "dropOutMode", mode, {0, 4}) ||
        !__require(__Op::DropOut, "srcLastAxis", columns, {0, pitch}))
        return;
    __View kept = __rows_of(mask, rows, columns, pitch);
    kept.bits = hasBits ? 1 : 0;
    T scale = (T)(1.0f / keepProb);
    __run_flat(
        __Op::DropOut, {__first(dst, count)}, {__first(src, count), kept, __scalar_view(scale)},
        __with_scratch(setting, __drop_out_room(count).least, hasBits ? 0 : 64, hasBits ? 0 : 2 * count));
}
__BOTH_FORMS(DropOut, (class T, bool isInitBitMode = false, uint32_t dropOutMode = 0),
             (__Local<T> dst, __Local<T> src, __Local<uint8_t> mask),
             (float keepProb, const DropOutShapeInfo& info),
             { __drop_out(dst, src, mask, keepProb, info, dropOutMode, setting); })

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
    __aicore__ SelectWithBytesMaskShapeInfo() {}
};
// A mask of 0 picks the first source.
template <class T, class U>
__aicore__ void __select_by_bytes(__Local<T> dst, const __View& clear, const __View& set, __Local<U> mask,
                                  __Local<uint8_t> work, const SelectWithBytesMaskShapeInfo& info,
                                  bool reusesMask) {
    constexpr __Op op = __Op::SelectWithBytesMask;
    uint32_t rows = info.firstAxis, columns = info.srcLastAxis, pitch = info.maskLastAxis,
             count = rows * columns;
    if (!std::is_integral_v<U> || sizeof(U) > 4)
        return __lacks_form(op, "mask", "bool, 8-, 16- and 32-bit integers");
    __require(op, "srcLastAxis", columns, {0, __ANY_SIZE, __PER_BLOCK<T>, false});
    if (!__require(op, "maskLastAxis", pitch, {columns, __ANY_SIZE}) ||
        !__require(op, "maskLastAxis", pitch,
                   {0, __ANY_SIZE, __larger(16, __PER_BLOCK<U>), pitch != columns && rows > 1}))
        return;
    __Room room = __select_room(count, pitch == columns || reusesMask ? 0 : count * sizeof(U));
    __run_flat(op, {__first(dst, count)}, {clear, set, __rows_of(mask, rows, columns, pitch)},
               __with_scratch({__IN(work)}, room.least, 512, room.least));
}
#define __SELECT_BY_BYTES(name) \
    template <class T, class U, bool isReuseMask = true> \
    __aicore__ void name(__Local<T> dst, __Local<T> src0, T src1, __Local<U> mask, \
                         __Local<uint8_t> sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) { \
        __select_by_bytes(dst, __first(src0, info.firstAxis * info.srcLastAxis), __scalar_view(src1), mask, \
                          sharedTmpBuffer, info, isReuseMask); \
    } \
    template <class T, class U, bool isReuseMask = true> \
    __aicore__ void name(__Local<T> dst, T src0, __Local<T> src1, __Local<U> mask, \
                         __Local<uint8_t> sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) { \
        __select_by_bytes(dst, __scalar_view(src0), __first(src1, info.firstAxis * info.srcLastAxis), mask, \
                          sharedTmpBuffer, info, isReuseMask); \
    }
__SELECT_BY_BYTES(Select)
__SELECT_BY_BYTES(SelectWithBytesMask)

__BOTH_FORMS(ReduceXorSum, (class T, bool isReuseSource = false),
             (LocalTensor<T> & dst, __Local<T> src0, __Local<T> src1), (uint32_t count), {
                 uint32_t bytes = __xor_sum_bytes(count * sizeof(T), isReuseSource);
                 __run(__Op::ReduceXorSum, {__first(dst, 1)}, {__first(src0, count), __first(src1, count)},
                       {1, count, count}, __with_scratch(setting, bytes, 0, bytes));
             })
}
