// The tilings and the scratch of the library's changes of layout, its filters and its quantisation.

struct PadTiling {
    __UNSIGNED(srcHeight)
    __UNSIGNED(srcWidth)
    __UNSIGNED(srcOriWidth)
    __UNSIGNED(widthWithoutLastBlock)
    __UNSIGNED(blocksPerRow)
    __UNSIGNED(heightTiling)
    __UNSIGNED(heightFractal)
    __UNSIGNED(heightFractalTail)
    __UNSIGNED(mainLoopOffset)
    __UNSIGNED(tailBlockOffset)
    __UNSIGNED(tmpBuffer1BlockNum)
    __UNSIGNED(tmpBuffer1RowNum)
    __UNSIGNED(tmpBuffer2Offset)
    __UNSIGNED(widthTiling)
    __UNSIGNED(widthFractal)
    __UNSIGNED(widthFractalTail)
    __UNSIGNED(widthFractalTailAlingned)
    __UNSIGNED(brcbTiling)
    __UNSIGNED(brcbFractal)
    __UNSIGNED(brcbFractalTail)
    __UNSIGNED(maxRepeatTimes)
    __UNSIGNED(brcbTilingRepeatTimes)
    __UNSIGNED(brcbTilingRepeatTimesTail)
    __UNSIGNED(brcbFractalTailRepeatTimes)
    __UNSIGNED(brcbFractalTailRepeatTimesTail)
    __UNSIGNED(reserved)
    __SAVES(PadTiling)
};
__EXPORT_TILING(PadTiling)
struct UnPadTiling {
    __UNSIGNED(srcHeight)
    __UNSIGNED(srcWidth)
    __UNSIGNED(tmpBuffer1BlockNum)
    __UNSIGNED(tmpBuffer1RowNum)
    __UNSIGNED(tmpBuffer2Offset)
    __UNSIGNED(widthTiling)
    __UNSIGNED(widthFractal)
    __UNSIGNED(widthFractalTail)
    __SAVES(UnPadTiling)
};
__EXPORT_TILING(UnPadTiling)
struct ConfusionTransposeTiling {
    __UNSIGNED(param0)
    __UNSIGNED(param1)
    __UNSIGNED(param2)
    __UNSIGNED(param3)
    __UNSIGNED(param4)
    __UNSIGNED(param5)
    __UNSIGNED(param6)
    __UNSIGNED(param7)
    __UNSIGNED(param8)
    __UNSIGNED(param9)
    __UNSIGNED(param10)
    __UNSIGNED(param11)
    __UNSIGNED(param12)
    __UNSIGNED(param13)
    __UNSIGNED(param14)
    __UNSIGNED(param15)
    __UNSIGNED(param16)
    __UNSIGNED(param17)
    __SAVES(ConfusionTransposeTiling)
};
__EXPORT_TILING(ConfusionTransposeTiling)

namespace AscendC {
// Two tensors of fractals, with a data block for each element.
constexpr __Room __pad_room(uint32_t count) { return {64 * __round_up(count, 16), 1024}; }
// `type` is the value of a TransposeType.
constexpr __Room __transpose_room(uint32_t type, uint32_t rows, uint32_t size) {
    if (type == 1 || type == 2) return {__round_up(rows, 16) * 16 * size, 256 * size};
    return type >= 3 && type <= 6 ? __Room{512 * size, 512 * size} : __Room{0, 0};
}

struct TransDataConfig {
    DataFormat srcFormat, dstFormat;
};
struct __Ncdhw {
    uint32_t n, c, d, hw;
};
constexpr uint32_t __trans_data_bytes(const TransDataConfig& config, const __Ncdhw& shape) {
    uint32_t plane = 2 * shape.d * __round_up(shape.hw, 16), image = __round_up(shape.c, 16) * plane;
    uint32_t batch = __round_up(shape.n, 16);
    if (config.dstFormat == DataFormat::NDC1HWC0) return plane + image;
    if (config.srcFormat == DataFormat::NDC1HWC0) return image + 512;
    if (config.dstFormat == DataFormat::FRACTAL_Z_3D)
        return __larger(shape.c * plane, 2 * shape.d * shape.hw * batch) + batch * image;
    return batch * image * (shape.n % 16 == 0 && shape.c % 16 == 0 ? 1 : 2);
}

constexpr __Room __drop_out_room(uint32_t count) { return {__larger(8 * count, 512), 512}; }
// `packed` is the bytes of a copy of the mask without its padding, where one is made.
constexpr __Room __select_room(uint32_t count, uint32_t packed) {
    return {__larger(1024, 2 * __round_up(count, 32) + 512) + __round_up(packed, 32),
            __larger(1024, 2 * __round_up(__smaller(count, 4096), 32) + 512) + __round_up(packed, 32)};
}
constexpr uint32_t __xor_sum_bytes(uint32_t bytes, bool reuses) {
    return (reuses ? 2 : 3) * __larger(bytes, 256);
}

constexpr __Room __quant_room(uint32_t count) { return {__round_up(__larger(2 * count, 512), 32), 512}; }
constexpr __Room __dequant_room(uint32_t rows, uint32_t columns) {
    return {4 * (72 + (rows + 1) * columns), 4 * (72 + 2 * columns)};
}
// For a result of bfloat16_t. One of halves needs none.
constexpr __Room __antiquant_room(uint32_t rows, uint32_t count, uint32_t scales, bool isTranspose) {
    uint32_t perChannel = isTranspose ? 320 * scales : 8 * scales + 256 * rows;
    return scales == 1 ? __Room{4 * count, 1024} : __Room{perChannel, perChannel};
}
}
