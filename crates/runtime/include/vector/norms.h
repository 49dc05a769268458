// The normalisations apart from RmsNorm, their gradients, and Welford's algorithm.

namespace AscendC {
// A function that was given too little room to tile in has an empty tiling, and would do nothing.
template <class T>
__aicore__ bool __has_rows(__Op op, const char* name, uint32_t pitch) {
    return __require(op, name, pitch, {__PER_BLOCK<T>, __ANY_SIZE, __PER_BLOCK<T>});
}
// The scratch that a tiling has planned for. With isReuseSource, floats take their source as one of its
// tensors.
template <class Tiling>
__aicore__ __Setting __planned(__Setting setting, const Tiling& tiling, const __NormUse& use,
                               const __Room& room) {
    setting.reuses_source = use.Tensors() == 2 && __NPU_ARCH__ != 3510;
    uint32_t bytes = 4 * (tiling.firstTmpStartPos + use.Tensors() * tiling.oneTmpSize);
    return __with_scratch(setting, room.least, bytes, bytes);
}

// `gx` and `alpha` are DeepNorm's.
template <class T, class Tiling>
__aicore__ void __layer_norm(__Op op, __Local<T> dst, __Local<T> mean, __Local<T> variance, __Local<T> x,
                             __Local<T> gamma, __Local<T> beta, const T& epsilon, const __View& gx,
                             const __View& alpha, const Tiling& tiling, bool reuses,
                             const __Setting& setting) {
    uint32_t rows = tiling.bLength * tiling.sLength, pitch = tiling.hLength;
    if (std::is_same_v<T, bfloat16_t>) return __lacks_form(op, "bfloat16_t", "half, float");
    if (!__has_rows<T>(op, "tiling.hLength", pitch) ||
        !__require(op, "tiling.originalHLength", tiling.originalHLength, {1, pitch}))
        return;
    __NormUse use = {__NPU_ARCH__, rows, pitch, sizeof(T), reuses};
    __run(op, {__first(dst, rows * pitch), __first(mean, rows), __first(variance, rows)},
          {__first(x, rows * pitch), __first(gamma, pitch), __first(beta, pitch), __scalar_view(epsilon),
           __absent(), __absent(), gx, alpha},
          {rows, tiling.originalHLength, pitch}, __planned(setting, tiling, use, __norm_room(use)));
}
#define __NORM_OPERANDS \
    __Local<T> output, __Local<T> outputMean, __Local<T> outputVariance, __Local<T> inputX, \
        __Local<T> gamma, __Local<T> beta
__BOTH_FORMS(LayerNorm, (class T, bool isReuseSource = false), (__NORM_OPERANDS),
             (T epsilon, LayerNormTiling& tiling), {
                 __layer_norm(__Op::LayerNorm, output, outputMean, outputVariance, inputX, gamma, beta,
                              epsilon, __absent(), __absent(), tiling, isReuseSource, setting);
             })
// Its page calls the third output a reciprocal standard deviation, but its code and its sample give the
// variance.
__BOTH_FORMS(DeepNorm, (class T, bool isReuseSrc = false, bool isBasicBlock = false),
             (__Local<T> dst, __Local<T> mean, __Local<T> rstd, __Local<T> src, __Local<T> gx,
              __Local<T> beta, __Local<T> gamma),
             (T alpha, T epsilon, DeepNormTiling& tiling), {
                 __layer_norm(__Op::DeepNorm, dst, mean, rstd, src, gamma, beta, epsilon,
                              __first(gx, tiling.bLength * tiling.sLength * tiling.hLength),
                              __scalar_view(alpha), tiling, isReuseSrc, setting);
             })

__BOTH_FORMS(GroupNorm, (class T, bool isReuseSource = false), (__NORM_OPERANDS),
             (T epsilon, GroupNormTiling& tiling), {
                 uint32_t rows = tiling.n * tiling.g, pitch = tiling.hwAlignSize,
                          count = rows * tiling.d * pitch;
                 if (!__has_rows<T>(__Op::GroupNorm, "tiling.hwAlignSize", pitch)) return;
                 __NormUse use = {__NPU_ARCH__, rows, tiling.d * pitch, sizeof(T), isReuseSource};
                 __run(__Op::GroupNorm,
                       {__first(output, count), __first(outputMean, rows), __first(outputVariance, rows)},
                       {__first(inputX, count), __view(gamma, 0, {tiling.c, 1}, {pitch, 0}),
                        __view(beta, 0, {tiling.c, 1}, {pitch, 0}), __scalar_view(epsilon)},
                       {rows, tiling.hw, pitch}, __planned(setting, tiling, use, __norm_room(use)));
             })
// It normalises down the batch, and gamma and beta have an element for each of the batch.
__BOTH_FORMS(BatchNorm, (class T, bool isReuseSource = false, bool isBasicBlock = false), (__NORM_OPERANDS),
             (T epsilon, BatchNormTiling& tiling), {
                 uint32_t features = tiling.meanVarSize, batch = tiling.originalBLength;
                 if (!__has_rows<T>(__Op::BatchNorm, "tiling.meanVarSize", features)) return;
                 __NormUse use = {__NPU_ARCH__, features, batch, sizeof(T)};
                 __run(__Op::BatchNorm,
                       {__view(output, 0, {features, 1}, {batch, features}), __first(outputMean, features),
                        __first(outputVariance, features)},
                       {__view(inputX, 0, {features, 1}, {batch, features}), __first(gamma, batch),
                        __first(beta, batch), __scalar_view(epsilon)},
                       {features, batch, batch},
                       __planned(setting, tiling, use, __batch_norm_room(use, isBasicBlock)));
             })

struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
constexpr LayerNormConfig LNCFG_NORM = {};
struct LayerNormPara {
    uint32_t aLength, rLength, rLengthWithPadding;
};
struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
constexpr NormalizeConfig NLCFG_NORM = {}, NLCFG_NOBETA = {ReducePattern::AR, -1, true, false},
                          NLCFG_NOGAMMA = {ReducePattern::AR, -1, false, true},
                          NLCFG_NOOPT = {ReducePattern::AR, -1, true, true};
struct NormalizePara {
    uint32_t aLength, rLength, rLengthWithPadding;
};
// Checks the A rows of R that the next two take. They need gamma and beta only for the true columns.
template <class U, class T, class Para>
__aicore__ bool __has_padded_rows(__Op op, const Para& para) {
    if (!std::is_same_v<U, T> && !std::is_same_v<U, float>) __lacks_form(op, "gamma, beta", "T, float");
    return __has_rows<T>(op, "rLengthWithPadding", para.rLengthWithPadding) &&
           __require(op, "rLength", para.rLength, {1, para.rLengthWithPadding});
}
#define __PADDED(tensor) __rows_of(tensor, para.aLength, para.rLength, para.rLengthWithPadding)
#define __GAMMA_AND_BETA \
    __only_if(!config.isNoGamma, __first(gamma, para.rLength)), \
        __only_if(!config.isNoBeta, __first(beta, para.rLength))
__BOTH_FORMS(LayerNorm,
             (class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM),
             (__Local<T> output, __Local<float> outputMean, __Local<float> outputRstd, __Local<T> inputX,
              __Local<U> gamma, __Local<U> beta, float epsilon),
             (const LayerNormPara& para, const LayerNormSeparateTiling& tiling), {
                 if (!__has_padded_rows<U, T>(__Op::LayerNorm, para) ||
                     !__require(__Op::LayerNorm, "tiling.rLength", tiling.rLength, {1, __ANY_SIZE}))
                     return;
                 bool givesRstd = config.isOutputRstd || __NPU_ARCH__ != 3510;
                 __View third = __first(outputRstd, para.aLength);
                 __Room room = __separate_room(
                     {__NPU_ARCH__, para.aLength, para.rLengthWithPadding, sizeof(T)}, givesRstd);
                 uint32_t planned = 4 * (tiling.secondTmpStartPos + tiling.oneTmpSize);
                 __run(__Op::LayerNorm,
                       {__PADDED(output), __first(outputMean, para.aLength), __only_if(!givesRstd, third),
                        __only_if(givesRstd, third)},
                       {__PADDED(inputX), __GAMMA_AND_BETA, __scalar_view(epsilon)},
                       {para.aLength, para.rLength, para.rLength},
                       __with_scratch(setting, room.least, planned, planned));
             })
__BOTH_FORMS(Normalize,
             (class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM),
             (__Local<T> output, __Local<float> outputRstd, __Local<float> inputMean,
              __Local<float> inputVariance, __Local<T> inputX, __Local<U> gamma, __Local<U> beta),
             (float epsilon, const NormalizePara& para), {
                 if (!__has_padded_rows<U, T>(__Op::Normalize, para)) return;
                 __Room room = __normalize_room(
                     {__NPU_ARCH__, para.aLength, para.rLengthWithPadding, sizeof(T)}, sizeof(U));
                 __run(__Op::Normalize,
                       {__PADDED(output), __absent(), __absent(), __first(outputRstd, para.aLength)},
                       {__PADDED(inputX), __GAMMA_AND_BETA, __scalar_view(epsilon),
                        __first(inputMean, para.aLength), __first(inputVariance, para.aLength)},
                       {para.aLength, para.rLength, para.rLength},
                       __with_scratch(setting, room.least, 8 * para.rLengthWithPadding, room.least));
             })

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};
__BOTH_FORMS(LayerNormGrad, (class T, bool isReuseSource = false),
             (__Local<T> outputPdX, __Local<T> resForGamma, __Local<T> inputDy, __Local<T> inputX,
              __Local<T> inputVariance, __Local<T> inputMean, __Local<T> inputGamma),
             (T epsilon, LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& shapeInfo = {}), {
                 uint32_t rows = tiling.bLength * tiling.sLength, pitch = tiling.hLength,
                          count = rows * pitch;
                 if (shapeInfo.dataFormat != DataFormat::ND)
                     return __lacks_form(__Op::LayerNormGrad, "dataFormat", "ND");
                 if (!__has_rows<T>(__Op::LayerNormGrad, "tiling.hLength", pitch)) return;
                 __NormUse use = {__NPU_ARCH__, rows, pitch, sizeof(T), isReuseSource};
                 uint32_t least = __norm_gradient_room(use).least;
                 __run(__Op::LayerNormGrad, {__first(outputPdX, count), __first(resForGamma, count)},
                       {__first(inputX, count), __first(inputDy, count), __first(inputVariance, rows),
                        __first(inputMean, rows), __first(inputGamma, pitch), __scalar_view(epsilon)},
                       {rows, tiling.originalHLength, pitch},
                       __with_scratch(setting, least, 4 * pitch * __gradient_tensors(use), least));
             })
__BOTH_FORMS(LayerNormGradBeta, (class T, bool isReuseSource = false),
             (__Local<T> outputPdGamma, __Local<T> outputPdBeta, __Local<T> resForGamma, __Local<T> inputDy),
             (const LayerNormGradBetaTiling& tiling), {
                 uint32_t rows = tiling.bsLength, pitch = tiling.hLength;
                 if (!__has_rows<T>(__Op::LayerNormGradBeta, "tiling.hLength", pitch)) return;
                 uint32_t planned = 4 * (tiling.resForGammaTmpTensorPos + tiling.oneCalSize);
                 __run(__Op::LayerNormGradBeta, {__first(outputPdGamma, pitch), __first(outputPdBeta, pitch)},
                       {__first(resForGamma, rows * pitch), __first(inputDy, rows * pitch)},
                       {rows, pitch, pitch},
                       __with_scratch(setting,
                                      __parameter_gradient_room({__NPU_ARCH__, rows, pitch, sizeof(T)}).least,
                                      isReuseSource ? 0 : planned, planned));
             })

struct WelfordUpdateConfig {
    bool isInplace;
    constexpr WelfordUpdateConfig(bool inPlace) : isInplace(inPlace) {}
};
constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};
struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;
};
// With isInplace, the lanes past abComputeLength are copied.
__BOTH_FORMS(WelfordUpdate,
             (class T, class U, bool isReuseSource = false,
              const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG),
             (__Local<U> outputMean, __Local<U> outputVariance, __Local<U> inputMean,
              __Local<U> inputVariance, __Local<T> inputX),
             (const WelfordUpdateParam& para), {
                 constexpr __Op op = __Op::WelfordUpdate;
                 if (!std::is_same_v<U, float>) return __lacks_form(op, "U", "float");
                 __require(op, "rnLength", para.rnLength, {1, 1, 1, false});
                 __require(op, "abLength", para.abLength, {0, __ANY_SIZE, __PER_BLOCK<T>, false});
                 if (!__require(op, "abComputeLength", para.abComputeLength, {1, para.abLength})) return;
                 uint32_t count = config.isInplace ? para.abLength : para.abComputeLength;
                 __Room room =
                     __welford_update_room({__NPU_ARCH__, 1, para.abComputeLength, sizeof(T), isReuseSource});
                 __run(op, {__first(outputMean, count), __first(outputVariance, count)},
                       {__first(inputX, para.abComputeLength), __first(inputMean, count),
                        __first(inputVariance, count), __scalar_view(para.nRec)},
                       {1, para.abComputeLength, count},
                       __with_scratch(setting, room.least, room.least, room.least));
             })

struct WelfordFinalizeConfig {
    bool isCorrection;
    constexpr WelfordFinalizeConfig(bool corrects) : isCorrection(corrects) {}
};
constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {false};
struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec, rRecWithCorrection;
};
// Without `counts` or a tail, every lane has seen rnLength elements.
__aicore__ void __finalize(__Local<float> mean, __Local<float> variance, __Local<float> means,
                           __Local<float> squares, const __View& counts, const WelfordFinalizePara& para,
                           bool corrects, const __Setting& setting) {
    constexpr __Op op = __Op::WelfordFinalize;
    uint32_t count = para.abLength;
    bool hasCounts = counts.kind == __OperandKind::Tensor;
    bool isEven = !hasCounts && (para.tailCountLength == 0 || para.tailCount == 0);
    if (!__require(op, "abLength", count, {8, __ANY_SIZE, 8, false})) return;
    if (!hasCounts && !__require(op, "headCountLength + tailCountLength",
                                 para.headCountLength + para.tailCountLength, {count, count, 1, !isEven}))
        return;
    float meanFactor = isEven ? para.abRec / para.rnLength : para.rRec;
    __Room room = __welford_finalize_room(__NPU_ARCH__, count);
    __run(op, {__first(mean, 1), __first(variance, 1)},
          {__first(means, count), __first(squares, count),
           hasCounts ? counts : __scalar_view(isEven ? para.rnLength : para.headCount),
           __scalar_view(para.tailCount), __scalar_view(meanFactor),
           __scalar_view(corrects ? para.rRecWithCorrection : para.rRec)},
          {1, hasCounts || isEven ? count : para.headCountLength, count},
          __with_scratch(setting, room.least, room.least, room.least));
}
#if __NPU_ARCH__ == 3510
#define __FINALIZE_HEAD \
    bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG
#define __CORRECTS config.isCorrection
#else
#define __FINALIZE_HEAD bool isReuseSource = false
#define __CORRECTS false
#endif
#define __FINALIZE_OPERANDS \
    __Local<float> outputMean, __Local<float> outputVariance, __Local<float> inputMean, \
        __Local<float> inputVariance
__BOTH_FORMS(WelfordFinalize, (__FINALIZE_HEAD), (__FINALIZE_OPERANDS), (WelfordFinalizePara & para), {
    __finalize(outputMean, outputVariance, inputMean, inputVariance, __absent(), para, __CORRECTS, setting);
})
__BOTH_FORMS(WelfordFinalize, (__FINALIZE_HEAD), (__FINALIZE_OPERANDS, __Local<int32_t> counts),
             (WelfordFinalizePara & para), {
                 __finalize(outputMean, outputVariance, inputMean, inputVariance,
                            __first(counts, para.abLength), para, __CORRECTS, setting);
             })
}
