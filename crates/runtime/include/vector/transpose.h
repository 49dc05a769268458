// The basic calls that change a layout: TransDataTo5HD, the enhanced Transpose, and interleaving.

namespace AscendC {
constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
struct TransDataTo5HDParams {
    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;
    constexpr TransDataTo5HDParams() {}
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstStride,
                                   uint16_t srcStride)
        : dstHighHalf(dstHigh),
          srcHighHalf(srcHigh),
          repeatTimes(repeats),
          dstRepStride(dstStride),
          srcRepStride(srcStride) {}
};
template <class T>
__aicore__ void TransDataTo5HD(uint64_t dstList[16], uint64_t srcList[16],
                               const TransDataTo5HDParams& params) {
    __transpose_blocks(__scalar_number(T), {dstList, params.dstRepStride, params.dstHighHalf},
                       {srcList, params.srcRepStride, params.srcHighHalf}, params.repeatTimes);
}
template <class T>
__aicore__ void TransDataTo5HD(const LocalTensor<T> (&dstList)[16], const LocalTensor<T> (&srcList)[16],
                               const TransDataTo5HDParams& params) {
    uint64_t to[16], from[16];
    for (int i = 0; i < 16; i++) {
        to[i] = (uint64_t)dstList[i].__address;
        from[i] = (uint64_t)srcList[i].__address;
    }
    TransDataTo5HD<T>(to, from, params);
}
// The lists lie in UB.
template <class T>
__aicore__ void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                               const TransDataTo5HDParams& params) {
    if ASCEND_IS_AIC
        return;
    uint64_t to[16], from[16];
    for (int i = 0; i < 16; i++) {
        to[i] = dst.GetValue(i);
        from[i] = src.GetValue(i);
    }
    TransDataTo5HD<T>(to, from, params);
}

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
#if __NPU_ARCH__ == 3510
    TRANSPOSE_ND2ND_021,
    TRANSPOSE_ND2ND_102,
    TRANSPOSE_ND2ND_210,
    TRANSPOSE_ND2NZ_WITH_INTLV
#endif
};
struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
    constexpr TransposeParamsExt() {}
    constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
};
template <class T>
__aicore__ void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const LocalTensor<uint8_t>& sharedTmpBuffer, const TransposeParamsExt& params) {
    constexpr __Op op = __Op::Transpose4D;
    TransposeType type = params.transposeType;
    if (type == TransposeType::TRANSPOSE_TYPE_NONE) return;
    if (type == TransposeType::TRANSPOSE_ND2ND_B16) {
        __require(op, "hSize", params.hSize, {16, 16, 1, false});
        __require(op, "wSize", params.wSize, {16, 16, 1, false});
        return Transpose(dst, src);
    }
    bool toNhwc = type == TransposeType::TRANSPOSE_NCHW2NHWC;
    if (!toNhwc && type != TransposeType::TRANSPOSE_NHWC2NCHW)
        return __lacks_form(op, "transposeType",
                            "TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW");
    uint32_t n = params.nSize, c = params.cSize, hw = params.hSize * params.wSize;
    __require(op, "cSize", c, {0, 4095});
    __require(op, "hSize * wSize", hw, {0, 4095, __PER_BLOCK<T>, __NPU_ARCH__ != 3510});
    // So many fractals of 16 data blocks, or of 32 for bytes.
    uint32_t bytes = __NPU_ARCH__ == 2002 ? 0 : (toNhwc ? c + 2 : 2 * c + 1) * (sizeof(T) == 1 ? 1024 : 512);
    __View nchw = __view(toNhwc ? src : dst, 0, {n, c * hw}, {hw, 1}, {c, hw});
    __View nhwc = __first(toNhwc ? dst : src, n * c * hw);
    __run_flat(op, {toNhwc ? nhwc : nchw}, {toNhwc ? nchw : nhwc},
               __with_scratch({__IN(sharedTmpBuffer)}, bytes, bytes, bytes));
}

template <class T>
__aicore__ void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                           const LocalTensor<T>& src1, int32_t count) {
    if (!__require(__Op::Interleave, "count", count, {0, __ANY_SIZE, 2})) return;
    uint32_t pairs = count / 2;
    for (uint32_t part = 0; part < 2; part++) {
        const LocalTensor<T>& dst = part == 0 ? dst0 : dst1;
        __run_flat(__Op::Interleave, {__view(dst, 0, {pairs, 2}), __view(dst, 1, {pairs, 2})},
                   {__view(src0, part * pairs, {pairs, 1}), __view(src1, part * pairs, {pairs, 1})},
                   __no_scratch());
    }
}
// Deals `pairs` pairs of `src` out to the two destinations, from their element `start` on.
template <class T>
__aicore__ void __deal(__Local<T> dst0, __Local<T> dst1, uint32_t start, __Local<T> src, uint32_t pairs) {
    __run_flat(__Op::DeInterleave, {__view(dst0, start, {pairs, 1}), __view(dst1, start, {pairs, 1})},
               {__view(src, 0, {pairs, 2}), __view(src, 1, {pairs, 2})}, __no_scratch());
}
template <class T>
__aicore__ void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                             const LocalTensor<T>& src, int32_t srcCount) {
    if (__require(__Op::DeInterleave, "srcCount", srcCount, {0, __ANY_SIZE, 2}))
        __deal(dst0, dst1, 0, src, srcCount / 2);
}
template <class T>
__aicore__ void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                             const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count) {
    if (!__require(__Op::DeInterleave, "count", count, {0, __ANY_SIZE, 2})) return;
    __deal(dst0, dst1, 0, src0, count / 2);
    __deal(dst0, dst1, count / 2, src1, count / 2);
}
}
