// The instructions that spread elements out, or fetch whole data blocks.

namespace AscendC {
template <class T>
__aicore__ void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count) {
    __gather(__Op::Scatter, __scalar_number(T), dst.__address, src.__address, offsets.__address, &base,
             __by_count(count));
}
template <class T>
__aicore__ void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& offsets, uint32_t base, __ConstMask mask,
                        uint8_t repeats, uint8_t srcRepStride) {
    __gather(__Op::Scatter, __scalar_number(T), dst.__address, src.__address, offsets.__address, &base,
             __by_strides(true, mask.__of, repeats, 1, 8, 1, srcRepStride));
}

struct GatherRepeatParams {
    uint32_t blockNumber = 8;
    uint16_t dstRepStride = 8;
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
    GatherRepeatParams() {}
    GatherRepeatParams(uint8_t block, uint8_t repeat) : dstRepStride(repeat), dstBlkStride(block) {}
};
template <class T>
__aicore__ void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& offsets, uint8_t repeats,
                        const GatherRepeatParams& params) {
    uint32_t base = 0;
    __gather(__Op::Gatherb, __scalar_number(T), dst.__address, src.__address, offsets.__address, &base,
             __by_strides(false, {}, repeats, params.dstBlkStride, params.dstRepStride));
}
}
