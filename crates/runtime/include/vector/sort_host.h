// The host's side of sorting and TopK.

namespace AscendC {
uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t size) {
    return __architecture() == 2201 || __architecture() == 3510 ? 0 : 8 * count * size;
}
uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t size) {
    if (__architecture() != 2201 && __architecture() != 3510) return 8 * count * size;
    return count * size * (size == 4 ? 2 : 4);
}
uint32_t __sorted_size(ge::DataType type) {
    if (type == ge::DT_INT8 || type == ge::DT_UINT8) return 1;
    if (type == ge::DT_INT64 || type == ge::DT_UINT64) return 8;
    return type == ge::DT_FLOAT || type == ge::DT_INT32 || type == ge::DT_UINT32 ? 4 : 2;
}
void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType valueType, ge::DataType indexType, bool reuses,
                          const SortConfig& config, uint32_t& most, uint32_t& least) {
    most = least = __sort_bytes(config, shape.GetShapeSize(), __sorted_size(valueType),
                                __sorted_size(indexType), reuses);
}

bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outer,
                          bool reuses, bool isInitIndex, TopKMode mode, bool isLargest, uint32_t size,
                          uint32_t& most, uint32_t& least) {
    most = least = __top_k_bytes(
        {(uint32_t)__architecture(), size, (uint32_t)inner, (uint32_t)outer, mode, isInitIndex, isLargest});
    return true;
}
// For the 950's RADIX_SELECT.
bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outer, int32_t k, bool reuses, bool isInitIndex,
                          TopKMode mode, bool isLargest, ge::DataType type, const TopKConfig& config,
                          uint32_t& most, uint32_t& least) {
    uint32_t size = __sorted_size(type);
    bool isUnsigned =
        type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 || type == ge::DT_UINT64;
    most = size * __larger(inner, size == 8 ? 256 : 0) + __larger(4 * inner, 512);
    if (!reuses && !(isUnsigned && isLargest)) most += size * inner;
    if (!isInitIndex) most += 4 * inner * (mode == TopKMode::TOPK_NSMALL ? outer : 1);
    if (config.sorted) most += __sort_bytes({SortType::RADIX_SORT, true, true, true}, k, size, 4, false);
    least = most;
    return true;
}
// It fills the sizes. The offsets and masks that only Huawei's own code reads stay 0.
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outer,
                    int32_t k, uint32_t size, bool isInitIndex, TopKMode mode, bool isLargest,
                    TopkTiling& tiling) {
    if (size == 0) return false;
    uint32_t arch = __architecture(), bytes, least;
    bool isSmall = mode == TopKMode::TOPK_NSMALL;
    GetTopKMaxMinTmpSize(platform, inner, outer, false, isInitIndex, mode, isLargest, size, bytes, least);
    // The negated values are counted in their own type here.
    if (arch == 2201 && isSmall && !isLargest) bytes -= (4 - size) * inner * outer;
    tiling.tmpLocalSize = bytes / size;
    tiling.allDataSize = inner * outer;
    tiling.innerDataSize = inner * (isSmall ? outer : 1) * (arch == 2002 ? 8 : 8 / size);
    tiling.kAlignFourBytes = __round_up(k, 8);
    tiling.kAlignTwoBytes = isSmall ? 0 : __round_up(k, 16);
    tiling.maskOffset = outer * (isSmall ? k : __round_up(k, 32 / size));
    return true;
}
}
