// The host's side of SoftMax and its kin.

namespace AscendC {
__SoftMaxUse __soft_max_use(const ge::Shape& shape, uint32_t size, uint32_t sumSize, bool isUpdate = false,
                            bool isBasicBlock = false, bool isUnspread = false) {
    __SizeQuery matrix = __matrix(shape, size);
    return {(uint32_t)__architecture(),
            matrix.rows,
            matrix.columns,
            size,
            sumSize,
            isUpdate,
            isBasicBlock,
            isUnspread};
}
template <class Tiling>
void __tile_soft_max(const __SoftMaxUse& use, uint32_t room, uint32_t perRow, Tiling& tiling) {
    uint32_t atOnce = __as_basic_block(__rows_that_fit(use.rows, room / 4, perRow), use.rows, use.columns);
    __split_rows(tiling, use.rows, use.columns, use.sumSize, atOnce);
}
bool IsBasicBlockInSoftMax(SoftMaxTiling& tiling, uint32_t size = 2) {
    return size != 0 && tiling.tailM == 0 && tiling.srcK >= 256 / size && tiling.srcK < 2048 &&
           tiling.srcK % 64 == 0;
}

uint32_t GetSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses) {
    return __tmp_size("SoftMax", __matrix(shape, size), __Figure::Least);
}
uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t size, bool reuses) {
    return __tmp_size("SoftMax", __matrix(shape, size), __Figure::Most);
}
void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t room, SoftMaxTiling& tiling) {
    __SoftMaxUse use = __soft_max_use(shape, size, size);
    __tile_soft_max(use, room, __soft_max_row(size, use.columns), tiling);
}
uint32_t GetLogSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses) {
    return __tmp_size("LogSoftMax", __matrix(shape, size), __Figure::Least);
}
uint32_t GetLogSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t size, bool reuses) {
    return __tmp_size("LogSoftMax", __matrix(shape, size), __Figure::Most);
}
void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t room, LogSoftMaxTiling& tiling) {
    __SoftMaxUse use = __soft_max_use(shape, size, size);
    __tile_soft_max(use, room, __soft_max_row(size, use.columns), tiling);
}

uint32_t GetSoftMaxFlashMinTmpSize(const ge::Shape& shape, uint32_t size, bool isUpdate, bool reuses) {
    return __flash_room(__soft_max_use(shape, size, size, isUpdate)).least;
}
uint32_t GetSoftMaxFlashMaxTmpSize(const ge::Shape& shape, uint32_t size, bool isUpdate, bool reuses) {
    return __flash_room(__soft_max_use(shape, size, size, isUpdate)).most;
}
void SoftMaxFlashTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t room, SoftMaxTiling& tiling,
                            bool isUpdate = false) {
    __SoftMaxUse use = __soft_max_use(shape, size, size);
    __tile_soft_max(use, room, __flash_row(size, use.columns, isUpdate), tiling);
}

uint32_t GetSoftMaxFlashV2MinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t sumSize, bool isUpdate,
                                     bool isBasicBlock = false, bool isFlashOutputBrc = false) {
    return __flash_v2_room(__soft_max_use(shape, size, sumSize, isUpdate, isBasicBlock, isFlashOutputBrc))
        .least;
}
uint32_t GetSoftMaxFlashV2MaxTmpSize(const ge::Shape& shape, uint32_t size, uint32_t sumSize, bool isUpdate,
                                     bool isBasicBlock = false, bool isFlashOutputBrc = false) {
    return __flash_v2_room(__soft_max_use(shape, size, sumSize, isUpdate, isBasicBlock, isFlashOutputBrc))
        .most;
}
void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t size, uint32_t sumSize, uint32_t room,
                              SoftMaxTiling& tiling, bool isUpdate, bool isBasicBlock = false,
                              bool isFlashOutputBrc = false) {
    __tile_flash_v2(__soft_max_use(shape, size, sumSize, isUpdate, isBasicBlock, isFlashOutputBrc), room,
                    false, tiling);
}

void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t sumSize, uint32_t& most,
                                    uint32_t& least, bool isUpdate, bool isBasicBlock = false) {
    if (sumSize != 0) __tell(__flash_v3_room(__soft_max_use(shape, size, sumSize, isUpdate)), most, least);
}
void SoftMaxFlashV3TilingFunc(const ge::Shape& shape, uint32_t size, uint32_t sumSize, uint32_t room,
                              SoftMaxTiling& tiling, bool isUpdate, bool isBasicBlock = false) {
    if (sumSize == 0) return;
    __SoftMaxUse use = __soft_max_use(shape, size, sumSize);
    uint32_t atOnce = __rows_that_fit(use.rows, room / 4, __flash_v3_row(sumSize, use.columns));
    __split_rows(tiling, use.rows, use.columns, sumSize, atOnce);
}

uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape& shape, uint32_t size, bool isFront, bool reuses) {
    return __gradient_room(__soft_max_use(shape, size, size), isFront).least;
}
uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape& shape, uint32_t size, bool isFront, bool reuses) {
    return __gradient_room(__soft_max_use(shape, size, size), isFront).most;
}
void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t room, SoftMaxTiling& tiling,
                           bool isFront = false) {
    __SoftMaxUse use = __soft_max_use(shape, size, size);
    __tile_soft_max(use, room, __gradient_row(size, use.columns, isFront), tiling);
}
}
