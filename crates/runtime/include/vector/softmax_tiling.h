// The scratch and the tilings of SoftMax and its kin. They work on as many rows at once as fit.

namespace AscendC {
// The floats of scratch that one row takes before the 950. `size` is that of the source's elements.
constexpr uint32_t __soft_max_row(uint32_t size, uint32_t columns) { return 32 / size + columns + 64; }
constexpr uint32_t __flash_row(uint32_t size, uint32_t columns, bool isUpdate) {
    return isUpdate ? 4 * (32 / size) + 2 * columns : __soft_max_row(size, columns);
}
constexpr uint32_t __flash_v2_row(uint32_t size, uint32_t sumSize, uint32_t columns, bool isBasicBlock) {
    uint32_t perBlock = 32 / sumSize;
    if (isBasicBlock) return perBlock + (size == 2 ? columns : 0) + (columns == 1024 ? 128 : 64);
    return size == 2 ? 2 * perBlock + columns + 64 : perBlock + 64;
}
constexpr uint32_t __flash_v3_row(uint32_t sumSize, uint32_t columns) {
    return 5 * (32 / sumSize) + 2 * columns + 64;
}
constexpr uint32_t __gradient_row(uint32_t size, uint32_t columns, bool isFront) {
    return size == 2 ? 32 + 3 * columns + 64 : (isFront ? 8 : 16) + columns + 64;
}

// A call, as far as its scratch depends on it. `sumSize` is that of the sums' elements.
struct __SoftMaxUse {
    uint32_t arch, rows, columns, size, sumSize;
    bool isUpdate = false, isBasicBlock = false, isUnspread = false;
};
constexpr __Room __soft_max_room_on_950(const __SoftMaxUse& use, uint32_t perRow) {
    uint32_t floor = use.rows * (perRow + use.columns) + 256 + __round_up(use.rows, 8);
    uint32_t plain = use.rows * (32 / use.sumSize + use.columns);
    return {4 * __larger(floor, plain + 64 * use.rows), 4 * __larger(floor, plain)};
}
constexpr __Room __flash_room(const __SoftMaxUse& use) {
    uint32_t row = 4 * __flash_row(use.size, use.columns, use.isUpdate);
    if (use.arch != 3510) return {use.rows * row, row};
    uint32_t plain = 4 * use.rows * (32 / use.size + use.columns);
    return use.isUpdate ? __Room{plain + 256 * use.rows, plain} : __soft_max_room_on_950(use, 8);
}
constexpr __Room __flash_v2_room(const __SoftMaxUse& use) {
    uint32_t rows = use.rows, columns = use.columns, perBlock = 32 / use.sumSize;
    bool hasBasicRows = use.isBasicBlock && columns % 64 == 0, isBasic = hasBasicRows && rows % 8 == 0;
    if (use.arch == 3510 && !use.isUpdate)
        return {__soft_max_room_on_950(use, 8).most,
                __soft_max_room_on_950(use, use.isBasicBlock ? 4 : 8).least};
    if (use.arch == 3510) {
        uint32_t least = use.size == 4 ? __round_up(rows, 64) + rows * 2 * perBlock
                                       : __round_up(2 * rows, 128) +
                                             rows * ((use.sumSize == 2 ? 2 : 3) * perBlock + columns);
        uint32_t row =
            __flash_v2_row(use.size, use.sumSize, columns, isBasic) - (isBasic && columns == 1024 ? 64 : 0);
        return {4 * (rows <= 2 ? least : rows * row), 4 * least};
    }
    uint32_t fewest = use.isUnspread ? __smaller(32 / use.size, rows) : hasBasicRows ? 8 : 1;
    while (isBasic && rows * columns >= 64 * 256) rows /= 2;
    return {4 * rows * __flash_v2_row(use.size, use.sumSize, columns, isBasic),
            4 * fewest * __flash_v2_row(use.size, use.sumSize, columns, hasBasicRows)};
}
constexpr __Room __flash_v3_room(const __SoftMaxUse& use) {
    uint32_t row = 4 * __flash_v3_row(use.sumSize, use.columns);
    uint32_t all = 4 * use.rows * (64 + use.columns + (use.isUpdate ? 32 / use.sumSize : 0));
    return use.arch == 3510 ? __Room{all, all} : __Room{use.rows * row, row};
}
constexpr __Room __gradient_room(const __SoftMaxUse& use, bool isFront) {
    uint32_t row = 4 * __gradient_row(use.size, use.columns, isFront);
    uint32_t on950 = 4 * (isFront ? __round_up(use.rows, 64) : __round_up(2 * use.rows, 128));
    return {use.rows * row, use.arch == 3510 ? on950 : row};
}

// How many rows fit into `floats`. Unless that is all of them, it is a multiple of `step`.
constexpr uint32_t __rows_that_fit(uint32_t rows, uint32_t floats, uint32_t perRow, uint32_t step = 8) {
    uint32_t atOnce = floats / perRow;
    return atOnce >= rows ? rows : atOnce > step ? atOnce / step * step : atOnce;
}
// A basic block prefers a multiple of 8 rows that divides them all, and has fewer than 256 repeats.
constexpr uint32_t __as_basic_block(uint32_t atOnce, uint32_t rows, uint32_t columns) {
    if (atOnce <= 8 || rows % 8 != 0 || columns % 64 != 0) return atOnce;
    atOnce = atOnce / 8 * 8;
    while (rows % atOnce != 0) atOnce -= 8;
    while (atOnce * columns >= 64 * 256) atOnce /= 2;
    return atOnce;
}
template <class Tiling>
constexpr void __split_rows(Tiling& tiling, uint32_t rows, uint32_t columns, uint32_t sumSize,
                            uint32_t atOnce) {
    uint32_t perBlock = 32 / sumSize;
    tiling.srcM = tiling.outMaxM = rows;
    tiling.srcK = tiling.splitK = columns;
    tiling.srcSize = rows * columns;
    tiling.outMaxK = tiling.reduceK = perBlock;
    tiling.outMaxSize = rows * perBlock;
    tiling.splitM = tiling.reduceM = atOnce;
    tiling.splitSize = atOnce * columns;
    tiling.reduceSize = atOnce * perBlock;
    tiling.rangeM = atOnce == 0 ? 0 : rows / atOnce;
    tiling.tailM = atOnce == 0 ? 0 : rows % atOnce;
    tiling.tailSplitSize = tiling.tailM * columns;
    tiling.tailReduceSize = tiling.tailM * perBlock;
}
constexpr void __tile_flash_v2(const __SoftMaxUse& use, uint32_t room, bool isNz, SoftMaxTiling& tiling) {
    bool isBasic = use.isBasicBlock && !isNz && use.columns % 64 == 0 && use.rows % 8 == 0;
    uint32_t perRow = isNz ? 48 + use.columns : __flash_v2_row(use.size, use.sumSize, use.columns, isBasic);
    uint32_t atOnce = __smaller(room / 4 / perRow, use.rows);
    if (isBasic) atOnce = __as_basic_block(atOnce, use.rows, use.columns);
    atOnce = __rows_that_fit(use.rows, atOnce, 1, use.isUnspread && use.size == 2 ? 16 : 8);
    __split_rows(tiling, use.rows, use.columns, use.sumSize, atOnce);
}
}
