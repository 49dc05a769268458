// Copies between GM and UB along several dimensions.

namespace AscendC {
struct SliceInfo {
    uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
    SliceInfo() {}
    SliceInfo(uint32_t startIndex, uint32_t endIndex, uint32_t stride, uint32_t burstLen, uint32_t shapeValue = 0)
        : startIndex(startIndex), endIndex(endIndex), stride(stride), burstLen(burstLen),
          shapeValue(shapeValue) {}
};

// The first dimension has bursts with `stride` elements between them, and each further one has single rows so.
template <class T, class Dst, class Src>
__aicore__ void __copy_slices(const Dst& dst, const Src& src, const SliceInfo to[], const SliceInfo from[],
                              uint32_t rank) {
    if (rank < 1 || rank > 8) __fail("DataCopy with SliceInfo: 1 <= dimValue && dimValue <= 8");
    __Dimensions dimensions;
    uint32_t burst = from[0].burstLen * 32 / sizeof(T);
    dimensions.at[0] = {1, 1, burst};
    uint64_t srcStart = 0, dstStart = 0, srcPitch = 1, dstPitch = 1;
    for (uint32_t i = 0; i < rank; i++) {
        uint64_t length = i == 0 ? burst : 1;
        uint32_t count = (from[i].endIndex - from[i].startIndex + 1 + from[i].stride) / (length + from[i].stride);
        // In UB the library counts the gap in whole data blocks.
        uint64_t srcGap = from[i].stride, dstGap = to[i].stride;
        uint64_t& gapInUb = std::is_same_v<Dst, LocalTensor<T>> ? dstGap : srcGap;
        if (i == 0) gapInUb -= gapInUb % (32 / sizeof(T));
        if (i > 0 && count != (to[i].endIndex - to[i].startIndex + 1 + to[i].stride) / (1 + to[i].stride))
            __refuse("DataCopy between slices of different shapes");
        dimensions.at[i + 1] = {(length + srcGap) * srcPitch, (length + dstGap) * dstPitch, count};
        srcStart += from[i].startIndex * srcPitch;
        dstStart += to[i].startIndex * dstPitch;
        if (from[0].shapeValue == 0 && i + 1 < rank) __refuse("DataCopy with a SliceInfo that has no shapeValue");
        srcPitch *= from[i].shapeValue;
        dstPitch *= to[i].shapeValue;
    }
    __copy_dimensions(__element<T>, dst.__address + dstStart, src.__address + srcStart, dimensions, false, 0);
}
template <class T>
__aicore__ void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo to[],
                         const SliceInfo from[], uint32_t dimValue = 1) {
    __copy_slices<T>(dst, src, to, from, dimValue);
}
template <class T>
__aicore__ void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo to[],
                         const SliceInfo from[], uint32_t dimValue = 1) {
    __copy_slices<T>(dst, src, to, from, dimValue);
}

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xffff;
    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
    bool ascOptimize = false;
};
typedef NdDmaConfig MultiCopyConfig;
constexpr NdDmaConfig kDefaultNdDmaConfig = {}, kDefaultMultiCopyConfig = {};
template <uint8_t dim>
struct MultiCopyLoopInfo {
    static_assert(dim >= 1 && dim <= 5, "A copy has from 1 to 5 dimensions.");
    uint64_t loopSrcStride[dim] = {};
    uint32_t loopDstStride[dim] = {}, loopSize[dim] = {};
    uint8_t loopLpSize[dim] = {}, loopRpSize[dim] = {};
};
template <class T, uint8_t dim>
struct MultiCopyParams {
    MultiCopyLoopInfo<dim> loopInfo;
    T constantValue;
};
template <uint8_t dim>
using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;
template <class T, uint8_t dim>
using NdDmaParams = MultiCopyParams<T, dim>;

#if __NPU_ARCH__ == 3510
template <class T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
__aicore__ void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                         const MultiCopyParams<T, dim>& params) {
    const auto& loops = params.loopInfo;
    __Dimensions dimensions;
    bool isPadded = false;
    for (int i = 0; i < dim; i++) {
        uint8_t left = config.loopLpSize == config.unsetPad ? loops.loopLpSize[i] : config.loopLpSize;
        uint8_t right = config.loopRpSize == config.unsetPad ? loops.loopRpSize[i] : config.loopRpSize;
        dimensions.at[i] = {loops.loopSrcStride[i], loops.loopDstStride[i], loops.loopSize[i], left, right};
        isPadded |= left + right > 0;
    }
    uint64_t value = isPadded && !config.isNearestValueMode ? __bits(*(__Moved<T>*)&params.constantValue) : 0;
    __copy_dimensions(__element<T>, dst.__address, src.__address, dimensions, config.isNearestValueMode, value);
}

// Until it is reset, each DataCopy and DataCopyPad in one direction runs inside two loops. Their strides count bytes.
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };
struct LoopModeParams {
    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
    LoopModeParams() {}
    LoopModeParams(uint32_t inner, uint32_t outer, uint64_t innerSrc, uint64_t innerDst, uint64_t outerSrc,
                   uint64_t outerDst)
        : loop1Size(inner), loop2Size(outer), loop1SrcStride(innerSrc), loop1DstStride(innerDst),
          loop2SrcStride(outerSrc), loop2DstStride(outerDst) {}
};
__aicore__ void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType direction) {
    if ((uint64_t)loops.loop1Size * loops.loop2Size > 65536)
        __refuse("SetLoopModePara with more than 65,536 turns");
    __set_copy_loops(direction == DataCopyMVType::OUT_TO_UB,
                     {loops.loop1Size, loops.loop1SrcStride, loops.loop1DstStride},
                     {loops.loop2Size, loops.loop2SrcStride, loops.loop2DstStride});
}
__aicore__ void ResetLoopModePara(DataCopyMVType direction) {
    __reset_copy_loops(direction == DataCopyMVType::OUT_TO_UB);
}
#endif
// The model has no cache for these copies to go stale in.
__aicore__ void NdDmaDci() {}
}
