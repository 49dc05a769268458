// The tiling, the configurations and the scratch of TopK and of the 950's Sort.

struct TopkTiling {
    __SIGNED(tmpLocalSize)
    __SIGNED(allDataSize)
    __SIGNED(innerDataSize)
    __UNSIGNED(sortRepeat)
    __SIGNED(mrgSortRepeat)
    __SIGNED(kAlignFourBytes)
    __SIGNED(kAlignTwoBytes)
    __SIGNED(maskOffset)
    __SIGNED(maskVreducev2FourBytes)
    __SIGNED(maskVreducev2TwoBytes)
    __SIGNED(mrgSortSrc1offset)
    __SIGNED(mrgSortSrc2offset)
    __SIGNED(mrgSortSrc3offset)
    __SIGNED(mrgSortTwoQueueSrc1Offset)
    __SIGNED(mrgFourQueueTailPara1)
    __SIGNED(mrgFourQueueTailPara2)
    __SIGNED(srcIndexOffset)
    __UNSIGNED(copyUbToUbBlockCount)
    __SIGNED(topkMrgSrc1MaskSizeOffset)
    __SIGNED(topkNSmallSrcIndexOffset)
    __UNSIGNED(vreduceValMask0)
    __UNSIGNED(vreduceValMask1)
    __UNSIGNED(vreduceIdxMask0)
    __UNSIGNED(vreduceIdxMask1)
    __TILING_FIELD(uint16_t, vreducehalfValMask0)
    __TILING_FIELD(uint16_t, vreducehalfValMask1)
    __TILING_FIELD(uint16_t, vreducehalfValMask2)
    __TILING_FIELD(uint16_t, vreducehalfValMask3) __TILING_FIELD(uint16_t, vreducehalfValMask4)
        __TILING_FIELD(uint16_t, vreducehalfValMask5) __TILING_FIELD(uint16_t, vreducehalfValMask6)
            __TILING_FIELD(uint16_t, vreducehalfValMask7) __SAVES(TopkTiling)
};
__EXPORT_TILING(TopkTiling)

namespace AscendC {
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
struct TopKConfig {
    TopKAlgo algo = TopKAlgo::MERGE_SORT;
    TopKOrder order = TopKOrder::UNSET;
    bool sorted = true;
};
enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};

struct __TopKUse {
    uint32_t arch, size, inner, outer;
    TopKMode mode;
    bool isInitIndex, isLargest;
};
constexpr uint32_t __top_k_bytes(const __TopKUse& use) {
    bool isSmall = use.mode == TopKMode::TOPK_NSMALL;
    uint32_t count = isSmall ? use.inner * use.outer : use.inner;
    if (use.arch == 2002) return 16 * count * use.size + (isSmall ? 0 : 4 * count);
    uint32_t indices = use.isInitIndex ? 0 : 4 * count;
    if (!isSmall) return 16 * count + indices;
    return 8 * count + indices + (use.arch == 3510 ? 0 : 64 + (use.isLargest ? 0 : 4 * count));
}
// The sizes are those of a value and of an index.
constexpr uint32_t __sort_bytes(const SortConfig& config, uint32_t count, uint32_t size, uint32_t indexSize,
                                bool reuses) {
    if (config.type == SortType::MERGE_SORT) return 8 * count;
    bool makesIndices = config.hasDstIndex && !config.hasSrcIndex;
    uint32_t copies = reuses ? 0 : size + (config.hasSrcIndex ? indexSize : 0);
    uint32_t each = size == 1 ? (makesIndices ? 5 : 7) : 7 + copies + (makesIndices ? 4 : 0);
    return each * __round_up(count, 32) + 512;
}
}
