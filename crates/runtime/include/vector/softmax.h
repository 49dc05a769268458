// SoftMax and its kin. Each row has a sum and a maximum, which fill a data block each.

namespace AscendC {
struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};
struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375;
};
enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
    bool isCheckTiling;
    uint32_t oriSrcM = 0, oriSrcK = 0;
    SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
    constexpr SoftmaxConfig(bool checks) : isCheckTiling(checks) {}
    constexpr SoftmaxConfig(bool checks, uint32_t rows, uint32_t columns,
                            SoftmaxMode own = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checks), oriSrcM(rows), oriSrcK(columns), mode(own) {}
};
constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t size,
                                                 uint32_t sumSize, uint32_t room, bool isUpdate = false,
                                                 bool isBasicBlock = false, bool isDataFormatNZ = false,
                                                 bool isFlashOutputBrc = false) {
    SoftMaxTiling tiling;
    __tile_flash_v2(
        {__NPU_ARCH__, shape.srcM, shape.srcK, size, sumSize, isUpdate, isBasicBlock, isFlashOutputBrc}, room,
        isDataFormatNZ, tiling);
    return tiling;
}

// The shape of a call, and how its operands lie.
struct __SoftMaxRows {
    __Rows shape;
    bool isNz, isUnspread = false;
    // The tiling's splitM. One that was made for another shape is ignored, and the function makes its own.
    int32_t atOnce = -1;

    template <class T, class Tiling>
    __aicore__ __SoftMaxRows(__Local<T> src, const Tiling& tiling, const SoftMaxShapeInfo& given, bool nz,
                             const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG)
        : shape{given.srcM, given.oriSrcK, given.srcK}, isNz(nz) {
        if (config.oriSrcM != 0 && config.oriSrcK != 0 && !nz)
            shape = {config.oriSrcM, config.oriSrcK, __round_up(config.oriSrcK, __PER_BLOCK<T>)};
        else if (given.srcM == 0 || given.srcK == 0)
            shape = OfTensor(src.GetShapeInfo(), tiling);
        if (shape.rows > 0 && tiling.srcM == shape.rows && tiling.srcK == shape.pitch) atOnce = tiling.splitM;
    }
    template <class Tiling>
    __aicore__ __Rows OfTensor(const ShapeInfo& info, const Tiling& tiling) const {
        uint32_t rank = info.shapeDim, count = 1;
        if (rank == 0) return {tiling.srcM, tiling.srcK, tiling.srcK};
        for (uint32_t axis = 0; axis < rank; axis++) count *= info.shape[axis];
        uint32_t pitch = info.shape[rank - 1];
        uint32_t columns = info.originalShapeDim == 0 ? pitch : info.originalShape[info.originalShapeDim - 1];
        return {pitch == 0 ? 0 : count / pitch, columns, pitch};
    }

    template <class T>
    __aicore__ __View Matrix(__Local<T> tensor) const {
        if (!isNz) return __first(tensor, shape.rows * shape.pitch);
        return __view(tensor, 0, {shape.rows, 16}, {shape.pitch / 16, 16 * shape.rows}, {16, 1});
    }
    // A number for each row, as it is written and as it is read.
    template <class T>
    __aicore__ __View Out(__Local<T> tensor) const {
        return __first(tensor, shape.rows * (isUnspread ? 1 : __PER_BLOCK<T>));
    }
    template <class T>
    __aicore__ __View In(__Local<T> tensor) const {
        return __view(tensor, 0, {shape.rows, isUnspread ? 1 : __PER_BLOCK<T>});
    }
    __aicore__ __SoftMaxUse Use(uint32_t size, uint32_t sumSize, bool isUpdate = false,
                                bool isBasicBlock = false) const {
        return {__NPU_ARCH__, shape.rows, shape.pitch, size, sumSize, isUpdate, isBasicBlock, isUnspread};
    }
    // `perRow` counts floats.
    __aicore__ __Setting Scratch(const __Setting& setting, const __Room& room, uint32_t perRow) const {
        if (isNz) return __with_scratch(setting, 0, 0, room.least);
        uint32_t planned = 4 * perRow * (atOnce < 0 ? shape.rows : atOnce);
        return __with_scratch(setting, room.least, atOnce < 0 ? 4 * perRow : planned, planned);
    }
    // Its code also has a way for a single row.
    __aicore__ void RequireBasicBlock(__Op op) const {
        __require(op, "srcK (isBasicBlock)", shape.pitch, {64, __ANY_SIZE, 64, false});
        if (shape.rows > 1) __require(op, "srcM (isBasicBlock)", shape.rows, {8, __ANY_SIZE, 8, false});
    }
    __aicore__ void Run(__Op op, __Views outputs, __Views inputs, __Setting setting) const {
        if (isNz && __NPU_ARCH__ == 3002) return __lacks_form(op, "isDataFormatNZ = true", "ND");
        if (isNz && !__require(op, "srcK", shape.pitch, {0, __ANY_SIZE, 16})) return;
        if (!__require(op, "oriSrcK", shape.columns, {0, shape.pitch})) return;
        setting.rows_at_once = isNz ? -1 : atOnce;
        __run(op, outputs, inputs, shape, setting);
    }
};

// The sums have the source's type, or are floats.
#define __SUMS_OF_T \
    class S = T, std::enable_if_t < std::is_same_v<S, T> || std::is_same_v<S, float>, int > = 0
#define __SOFT_MAX_CONFIG const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG
#define __SOFT_MAX_HEAD class T, bool isReuseSource = false, bool isBasicBlock = false
#define __TILING_AND_SHAPE const SoftMaxTiling &tiling, const SoftMaxShapeInfo &shape = {}

__BOTH_FORMS(SoftMax, (__SOFT_MAX_HEAD, bool isNz = false, __SOFT_MAX_CONFIG, __SUMS_OF_T),
             (__Local<T> dst, __Local<S> sum, __Local<S> max, __Local<T> src), (__TILING_AND_SHAPE), {
                 __SoftMaxRows rows(src, tiling, shape, isNz, config);
                 rows.Run(__Op::SoftMax, {rows.Matrix(dst), rows.Out(sum), rows.Out(max)}, {rows.Matrix(src)},
                          setting);
             })
__BOTH_FORMS(SoftMax, (__SOFT_MAX_HEAD, __SOFT_MAX_CONFIG), (__Local<T> dst, __Local<T> src),
             (__TILING_AND_SHAPE), {
                 __SoftMaxRows rows(src, tiling, shape, false, config);
                 rows.Run(__Op::SoftMax, {rows.Matrix(dst)}, {rows.Matrix(src)}, setting);
             })
template <class T, bool isReuseSource = false, bool isNz = false>
__aicore__ void LogSoftMax(__Local<T> dst, __Local<T> sum, __Local<T> max, __Local<T> src,
                           __Local<uint8_t> sharedTmpBuffer, const LogSoftMaxTiling& tiling,
                           const SoftMaxShapeInfo& shape = {}) {
    __SoftMaxRows rows(src, tiling, shape, isNz);
    rows.Run(__Op::LogSoftMax, {rows.Matrix(dst), rows.Out(sum), rows.Out(max)}, {rows.Matrix(src)},
             {__IN(sharedTmpBuffer)});
}
// Only halves need scratch, to be widened in.
__BOTH_FORMS(SimpleSoftMax, (__SOFT_MAX_HEAD, bool isNz = false, __SOFT_MAX_CONFIG, __SUMS_OF_T),
             (__Local<T> dst, __Local<S> inSum, __Local<S> inMax, __Local<T> src), (__TILING_AND_SHAPE), {
                 __SoftMaxRows rows(src, tiling, shape, isNz, config);
                 rows.Run(__Op::SimpleSoftMax, {rows.Matrix(dst)},
                          {rows.Matrix(src), rows.In(inSum), rows.In(inMax)},
                          rows.Scratch(setting, {0, 0}, sizeof(T) == 2 ? rows.shape.pitch : 0));
             })

#define __FLASH_OPERANDS \
    __Local<S> sum, __Local<S> max, __Local<T> src, __Local<T> expMax, __Local<S> inSum, __Local<S> inMax
#define __FLASH(op, reduceMax, room, perRow) \
    rows.Run( \
        op, \
        {rows.Matrix(dst), rows.Out(sum), rows.Out(max), __only_if(isUpdate, rows.Out(expMax)), reduceMax}, \
        {rows.Matrix(src), __only_if(isUpdate, rows.In(inSum)), __only_if(isUpdate, rows.In(inMax))}, \
        rows.Scratch(setting, room, perRow))
__BOTH_FORMS(SoftmaxFlash, (__SOFT_MAX_HEAD, __SUMS_OF_T), (__Local<T> dst, __FLASH_OPERANDS),
             (const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& shape = {}), {
                 __SoftMaxRows rows(src, tiling, shape, false);
                 __FLASH(__Op::SoftmaxFlash, __absent(),
                         __flash_room(rows.Use(sizeof(T), sizeof(T), isUpdate)),
                         __flash_row(sizeof(T), rows.shape.pitch, isUpdate));
             })

#define __FLASH_V2_HEAD \
    bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false, bool isNz = false, \
         __SOFT_MAX_CONFIG
#define __FLASH_V2(reduceMax) \
    __SoftMaxRows rows(src, tiling, shape, isNz, config); \
    if (isBasicBlock && !isNz) rows.RequireBasicBlock(__Op::SoftmaxFlashV2); \
    rows.isUnspread = config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC && !isNz; \
    __FLASH(__Op::SoftmaxFlashV2, reduceMax, \
            __flash_v2_room(rows.Use(sizeof(T), sizeof(S), isUpdate, isBasicBlock)), \
            __smaller(__flash_v2_row(sizeof(T), sizeof(S), rows.shape.pitch, true), \
                      __flash_v2_row(sizeof(T), sizeof(S), rows.shape.pitch, false)))
__BOTH_FORMS(SoftmaxFlashV2, (class T, __FLASH_V2_HEAD, __SUMS_OF_T), (__Local<T> dst, __FLASH_OPERANDS),
             (__TILING_AND_SHAPE), { __FLASH_V2(__absent()); })
// In any other mode this form does nothing on the chip.
__BOTH_FORMS(SoftmaxFlashV2,
             (class T, __FLASH_V2_HEAD, class S = T, std::enable_if_t<std::is_same_v<S, T>, int> = 0),
             (__Local<T> dst, __Local<T> reduceMax, __FLASH_OPERANDS), (__TILING_AND_SHAPE), {
                 if (config.mode != SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC)
                     return __lacks_form(__Op::SoftmaxFlashV2, "outReduceMax, SOFTMAX_NORMAL",
                                         "SOFTMAX_OUTPUT_WITHOUT_BRC");
                 __FLASH_V2(__only_if(isUpdate, rows.Out(reduceMax)));
             })

__BOTH_FORMS(SoftmaxFlashV3, (class T, class S, __FLASH_V2_HEAD),
             (__Local<T> dst, __Local<S> mean, __Local<S> sum, __Local<S> max, __Local<T> src,
              __Local<T> expMax, __Local<S> inMean, __Local<S> inSum, __Local<S> inMax),
             (const SoftMaxTiling& tiling, const SoftMaxParams& params), {
                 constexpr __Op op = __Op::SoftmaxFlashV3;
                 __SoftMaxRows rows(src, tiling, {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK},
                                    false);
                 if (!std::is_same_v<S, float>) return __lacks_form(op, "U", "float");
                 __require(op, "srcM", rows.shape.rows, {0, __ANY_SIZE, 8, false});
                 __require(op, "srcK", rows.shape.pitch, {512, __ANY_SIZE, 64});
                 __require(op, "oriSrcK", rows.shape.columns, {rows.shape.pitch, rows.shape.pitch});
                 __require(op, "splitMeanCnt", params.splitMeanCnt, {8, 8});
                 __require(op, "loopCnt", params.loopCnt, {isUpdate, UINT32_MAX});
                 rows.Run(op,
                          {rows.Matrix(dst), rows.Out(sum), rows.Out(max),
                           __only_if(isUpdate, rows.Out(expMax)), rows.Out(mean)},
                          {rows.Matrix(src), __only_if(isUpdate, rows.In(inSum)),
                           __only_if(isUpdate, rows.In(inMax)), __only_if(isUpdate, rows.In(inMean)),
                           __scalar_view(params.alpha), __scalar_view(params.loopCnt)},
                          rows.Scratch(setting, __flash_v3_room(rows.Use(sizeof(T), sizeof(S), isUpdate)),
                                       rows.shape.pitch + 64 + 4 * __PER_BLOCK<S>));
             })

template <class T>
__aicore__ void __gradient(__Op op, __Local<T> dst, __Local<T> grad, __Local<T> src,
                           const __SoftMaxRows& rows, bool isFront, const __Setting& setting) {
    rows.Run(op, {__only_if(!isFront, rows.Matrix(dst)), __only_if(isFront, rows.Out(dst))},
             {rows.Matrix(src), rows.Matrix(grad)},
             rows.Scratch(setting, __gradient_room(rows.Use(sizeof(T), sizeof(T)), isFront),
                          __gradient_row(sizeof(T), rows.shape.pitch, true)));
}
__BOTH_FORMS(SoftmaxGrad, (class T, bool isReuseSource = false, bool isNz = false),
             (__Local<T> dst, __Local<T> grad, __Local<T> src),
             (const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {}), {
                 __gradient(__Op::SoftmaxGrad, dst, grad, src, __SoftMaxRows(src, tiling, shape, isNz),
                            isFront, setting);
             })
__BOTH_FORMS(SoftmaxGradFront, (class T, bool isBasicBlock = false, bool isNz = false),
             (__Local<T> dst, __Local<T> grad, __Local<T> src), (__TILING_AND_SHAPE), {
                 __gradient(__Op::SoftmaxGradFront, dst, grad, src, __SoftMaxRows(src, tiling, shape, isNz),
                            true, setting);
             })

template <class T, class S, bool isNz = false, uint8_t stepSizeMode = 0>
__aicore__ bool AdjustSoftMaxRes(const LocalTensor<T>& results, const LocalTensor<S>& max, uint32_t from,
                                 T to, const SoftMaxShapeInfo& shape) {
    if ASCEND_IS_AIC
        return false;
    bool isAdjusted = false;
    for (uint32_t row = 0; row < shape.srcM; row++) {
        if (__bits(max.GetValue(stepSizeMode == 0 ? row * __PER_BLOCK<S> : row)) != from) continue;
        if (!isNz) Duplicate(results[row * shape.srcK], to, shape.srcK);
        for (uint32_t strip = 0; isNz && strip < shape.srcK / 16; strip++)
            Duplicate(results[(strip * shape.srcM + row) * 16], to, 16);
        isAdjusted = true;
    }
    return isAdjusted;
}
}
