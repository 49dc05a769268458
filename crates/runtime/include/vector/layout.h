// The library's changes of layout: padding, transposes of NZ, and the formats of convolutions.

namespace AscendC {
struct PadParams {
    uint16_t leftPad = 0, rightPad = 0;
    int32_t padValue = 0;
    __aicore__ PadParams() {}
    __aicore__ PadParams(uint16_t left, uint16_t right, int32_t value)
        : leftPad(left), rightPad(right), padValue(value) {}
};
struct UnPadParams {
    uint16_t leftPad = 0, rightPad = 0;
    __aicore__ UnPadParams() {}
    __aicore__ UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}
};
// Rows of whole data blocks keep their length, and only the columns after the true ones are filled.
template <class T>
__aicore__ void __pad(__Local<T> dst, __Local<T> src, const PadParams& params, const PadTiling& tiling,
                      const __Setting& setting) {
    constexpr __Op op = __Op::Pad;
    uint32_t rows = tiling.srcHeight, width = tiling.srcWidth, pitch = __round_up(width, __PER_BLOCK<T>);
    bool isAligned = width == pitch;
    uint32_t left = isAligned ? 0 : params.leftPad, right = params.rightPad,
             end = isAligned ? tiling.srcOriWidth : left + width;
    if (!__require(op, "tiling.srcWidth", width, {1, __ANY_SIZE})) return;
    if (isAligned) __require(op, "leftPad", params.leftPad, {0, 0, 1, false});
    if (!__require(op, "width + leftPad + rightPad", end + right, {isAligned ? 0 : pitch, pitch})) return;
    T value = (T)params.padValue;
    uint32_t planned = isAligned ? 0 : 1024 * tiling.tmpBuffer1BlockNum;
    __run_flat(
        op,
        {__view(dst, left, {rows, pitch}, {width, 1}), __view(dst, 0, {rows, pitch}, {left, 1}),
         __view(dst, end, {rows, pitch}, {right, 1})},
        {__first(src, rows * width), __scalar_view(value), __scalar_view(value)},
        __with_scratch(setting, isAligned ? 0 : 1024, isAligned ? 0 : __larger(planned, 1024), planned));
}
__BOTH_FORMS(Pad, (class T), (__Local<T> dst, __Local<T> src, PadParams& padParams), (PadTiling & tiling),
             { __pad(dst, src, padParams, tiling, setting); })
__BOTH_FORMS(
    UnPad, (class T), (__Local<T> dst, __Local<T> src, UnPadParams& unPadParams), (UnPadTiling & tiling), {
        uint32_t rows = tiling.srcHeight, pitch = tiling.srcWidth, width = pitch - unPadParams.rightPad;
        if (!__require(__Op::UnPad, "tiling.srcWidth", pitch, {__PER_BLOCK<T>, __ANY_SIZE, __PER_BLOCK<T>}) ||
            !__require(__Op::UnPad, "rightPad", unPadParams.rightPad, {0, pitch}))
            return;
        __require(__Op::UnPad, "leftPad", unPadParams.leftPad, {0, 0, 1, false});
        uint32_t bytes = __NPU_ARCH__ == 2002 ? 1024 * __larger(tiling.tmpBuffer1BlockNum, 1) : 0;
        __run_flat(__Op::UnPad, {__first(dst, rows * width)}, {__rows_of(src, rows, width, pitch)},
                   __with_scratch(setting, __smaller(bytes, 1024), bytes, bytes));
    })

// The source of the first six types is B batches of N heads, each S rows of D in NZ. Only the order of the
// destination differs.
template <class T>
__aicore__ void __transpose_heads(__Local<T> dst, __Local<T> src, uint32_t type,
                                  const ConfusionTransposeTiling& tiling, const __Setting& setting) {
    uint32_t n = tiling.param2, d = tiling.param3,
             s = type <= 2 ? tiling.param4 : 16 * (type == 3 ? tiling.param7 : tiling.param6);
    if (d % 16 != 0) __refuse("Transpose(TRANSPOSE_NZ2…_012_…, H / N % 16 != 0)");
    __Room room = __transpose_room(type, s, sizeof(T));
    for (uint32_t batch = 0; batch < tiling.param1; batch++) {
        uint32_t start = batch * n * s * d;
        __View from = __view(src, start, {n, s * d}, {d / 16, 16 * s}, {s, 16}, {16, 1});
        __View to = type == 2   ? __view(dst, start, {n, 16}, {d / 16, 16 * n}, {s, n * d}, {16, 1})
                    : type == 4 ? __view(dst, start, {n, s * d}, {d / 16, 16}, {s, d}, {16, 1})
                    : type == 1 || type == 5 ? __view(dst, start, {n, d}, {d / 16, 16}, {s, n * d}, {16, 1})
                                             : __view(dst, start, {n * s * d, 1});
        __run_flat(__Op::ConfusionTranspose, {to}, {from},
                   __with_scratch(setting, room.least, room.least, room.least));
    }
}
template <class T>
__aicore__ void __transpose(__Local<T> dst, __Local<T> src, TransposeType named,
                            const ConfusionTransposeTiling& tiling, const __Setting& setting) {
    constexpr __Op op = __Op::ConfusionTranspose;
    uint32_t type = (uint32_t)named, a = type == 7 ? 1 : tiling.param0, b = tiling.param1, c = tiling.param2;
    if (!__require(op, "tiling.param1", b, {1, __ANY_SIZE})) return;
    if (type >= 1 && type <= 6) return __transpose_heads(dst, src, type, tiling, setting);
    if (type == 16) __refuse("Transpose(TRANSPOSE_ND2NZ_WITH_INTLV)");
    if (type != 7 && type < 13)
        return __lacks_form(op, "transposeType", "TRANSPOSE_NZ2…, TRANSPOSE_ND2ND_ONLY");
    if (type == 7 && !(__require(op, "H", b, {16, __ANY_SIZE, 16}) &&
                       __require(op, "W", c, {0, __ANY_SIZE, __PER_BLOCK<T>})))
        return;
    __Axis first = {a, b * c}, second = {b, c}, third = {c, 1};
    __View from = type == 14   ? __view(src, 0, second, first, third)
                  : type == 15 ? __view(src, 0, third, second, first)
                               : __view(src, 0, first, third, second);
    __run_flat(op, {__first(dst, a * b * c)}, {from}, __no_scratch());
}
__BOTH_FORMS(Transpose, (class T), (__Local<T> dst, __Local<T> src),
             (TransposeType type, ConfusionTransposeTiling& tiling),
             { __transpose(dst, src, type, tiling, setting); })
__BOTH_FORMS(ConfusionTranspose, (class T), (__Local<T> dst, __Local<T> src),
             (TransposeType type, ConfusionTransposeTiling& tiling),
             { __transpose(dst, src, type, tiling, setting); })

template <class T, class U>
struct TransDataParams {
    T srcLayout;
    U dstLayout;
};
// It moves 16 channels at a time. NCDHW has each plane padded to 16, and the others have zeros past C and N.
template <class T>
__aicore__ void __trans_data(__Local<T> dst, __Local<T> src, const TransDataConfig& config,
                             const __Ncdhw& shape, __Setting setting) {
    constexpr __Op op = __Op::TransData;
    bool isFromPlain = config.srcFormat == DataFormat::NCDHW;
    DataFormat other = isFromPlain ? config.dstFormat : config.srcFormat;
    bool isFractal = other == DataFormat::FRACTAL_Z_3D;
    if ((!isFromPlain && config.dstFormat != DataFormat::NCDHW) ||
        (!isFractal && other != DataFormat::NDC1HWC0))
        return __lacks_form(op, "config", "NCDHW ↔ NDC1HWC0, NCDHW ↔ FRACTAL_Z_3D");
    uint32_t n = shape.n, d = shape.d, hw = shape.hw, plane = __round_up(hw, 16),
             groups = (shape.c + 15) / 16;
    uint32_t point = isFractal ? 16 * __round_up(n, 16) : 16, layer = groups * hw * point;
    uint32_t bytes = __trans_data_bytes(config, shape);
    setting = __with_scratch(setting, bytes, 0, bytes);
    T zero = 0;
    if (isFromPlain && (shape.c % 16 != 0 || (isFractal && n % 16 != 0)))
        __run_flat(op, {__first(dst, (isFractal ? 1 : n) * d * layer)}, {__scalar_view(zero)}, setting);
    for (uint32_t group = 0; group < groups; group++) {
        uint32_t channels = __smaller(16, shape.c - 16 * group);
        __View plain = __view(isFromPlain ? src : dst, 16 * group * d * plane, {n, shape.c * d * plane},
                              {d, plane}, {hw, 1}, {channels, d * plane});
        __View blocked = __view(isFromPlain ? dst : src, group * hw * point, {n, isFractal ? 16 : d * layer},
                                {d, layer}, {hw, point}, {channels, 1});
        __run_flat(op, {isFromPlain ? blocked : plain}, {isFromPlain ? plain : blocked}, setting);
    }
}
template <class Shape>
__aicore__ __Ncdhw __ncdhw(const Shape& shape) {
    return {(uint32_t)Std::get<0>(shape), (uint32_t)Std::get<1>(shape), (uint32_t)Std::get<2>(shape),
            (uint32_t)(Std::get<3>(shape) * Std::get<4>(shape))};
}
__BOTH_FORMS(TransData, (const TransDataConfig& config, class T, class U, class S),
             (__Local<T> dst, __Local<T> src), (const TransDataParams<U, S>& params), {
                 __trans_data(dst, src, config,
                              config.srcFormat == DataFormat::NCDHW ? __ncdhw(params.srcLayout.GetShape())
                                                                    : __ncdhw(params.dstLayout.GetShape()),
                              setting);
             })
}
