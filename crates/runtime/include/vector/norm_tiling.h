// The tilings and the scratch of the normalisations, apart from RmsNorm.

// How a norm walks through its input: in rounds of whole rows, with a few temporary tensors of floats.
#define __NORM_ROUNDS \
    __UNSIGNED(varianceTmpTensorPos) \
    __UNSIGNED(varianceTmpTensorSize) \
    __UNSIGNED(tmpBufSize) \
    __UNSIGNED(oneTmpSize) \
    __UNSIGNED(firstTmpStartPos) \
    __UNSIGNED(secondTmpStartPos) \
    __UNSIGNED(thirdTmpStartPos) \
    __UNSIGNED(loopRound) \
    __UNSIGNED(inputRoundSize) \
    __UNSIGNED(inputTailSize) \
    __UNSIGNED(inputTailPos) \
    __UNSIGNED(meanVarRoundSize) \
    __UNSIGNED(meanVarTailSize) \
    __UNSIGNED(meanVarTailPos)
#define __NORM_PLAN \
    __UNSIGNED(inputXSize) \
    __UNSIGNED(meanVarSize) \
    __UNSIGNED(numberOfTmpBuf) \
    __UNSIGNED(meanTmpTensorPos) \
    __UNSIGNED(meanTmpTensorSize) \
    __NORM_ROUNDS __UNSIGNED(bshCurLength) \
    __UNSIGNED(bsCurLength)
struct LayerNormTiling {
    __UNSIGNED(bLength)
    __UNSIGNED(sLength)
    __UNSIGNED(hLength)
    __UNSIGNED(originalHLength)
    __NORM_PLAN
    __TILING_FIELD(float, lastDimValueBack)
    __SAVES(LayerNormTiling)
};
__EXPORT_TILING(LayerNormTiling)
struct DeepNormTiling {
    __UNSIGNED(bLength)
    __UNSIGNED(sLength)
    __UNSIGNED(hLength)
    __UNSIGNED(originalHLength)
    __NORM_PLAN
    __TILING_FIELD(float, lastDimValueBack)
    __SAVES(DeepNormTiling)
};
__EXPORT_TILING(DeepNormTiling)
struct GroupNormTiling {
    __UNSIGNED(n)
    __UNSIGNED(c)
    __UNSIGNED(hw)
    __UNSIGNED(g)
    __UNSIGNED(d)
    __UNSIGNED(hwAlignSize)
    __UNSIGNED(dhwAlignSize)
    __NORM_PLAN __TILING_FIELD(float, factor) __TILING_FIELD(bool, smallShape) __SAVES(GroupNormTiling)
};
__EXPORT_TILING(GroupNormTiling)
struct LayerNormSeparateTiling {
    __UNSIGNED(aLength)
    __UNSIGNED(rLength)
    __UNSIGNED(halfAddRepeatTimes)
    __UNSIGNED(rHeadLength)
    __TILING_FIELD(float, k2Rec) __TILING_FIELD(float, k2RRec) __UNSIGNED(inputXSize)
    __UNSIGNED(meanVarSize)
    __UNSIGNED(numberOfTmpBuf)
    __NORM_ROUNDS __UNSIGNED(arCurLength)
    __UNSIGNED(aCurLength)
    __TILING_FIELD(float, rValueBack)
    __SAVES(LayerNormSeparateTiling)
};
__EXPORT_TILING(LayerNormSeparateTiling)
struct BatchNormTiling {
    __UNSIGNED(originalBLength)
    __UNSIGNED(meanVarSize)
    __UNSIGNED(meanTmpTensorPos)
    __UNSIGNED(varianceTmpTensorPos)
    __UNSIGNED(tmpBufSize)
    __UNSIGNED(oneTmpSize)
    __UNSIGNED(firstTmpStartPos)
    __UNSIGNED(secondTmpStartPos)
    __UNSIGNED(thirdTmpStartPos)
    __UNSIGNED(loopRound)
    __UNSIGNED(inputTailSize)
    __UNSIGNED(inputTailPos)
    __UNSIGNED(meanVarTailSize)
    __UNSIGNED(meanVarTailPos)
    __UNSIGNED(bshCurLength)
    __UNSIGNED(shCurLength)
    __TILING_FIELD(float, firstDimValueBack) __UNSIGNED(castHalfRepStride)
    __UNSIGNED(shCurLengthBlockNum)
    __UNSIGNED(castHalfOutRepStride)
    __SAVES(BatchNormTiling)
};
__EXPORT_TILING(BatchNormTiling)
struct LayerNormGradTiling {
    __UNSIGNED(stackBufferSize)
    __UNSIGNED(bLength)
    __UNSIGNED(sLength)
    __UNSIGNED(hLength)
    __UNSIGNED(originalHLength)
    __UNSIGNED(oneCalSize)
    __UNSIGNED(nohCalSize)
    __UNSIGNED(loopNum)
    __UNSIGNED(tailSize)
    __UNSIGNED(nohTailSize)
    __UNSIGNED(tmpTensorBSHPos)
    __UNSIGNED(tmpTensorBSHSize)
    __UNSIGNED(pdVarTensorPos)
    __UNSIGNED(pdVarTensorSize)
    __UNSIGNED(pdMeanTensorPos)
    __UNSIGNED(pdMeanTensorSize)
    __UNSIGNED(x1TensorPos)
    __UNSIGNED(x1TensorSize)
    __UNSIGNED(x2TensorPos)
    __UNSIGNED(x2TensorSize)
    __UNSIGNED(x3TensorPos)
    __UNSIGNED(x3TensorSize)
    __UNSIGNED(tmpTensorPos)
    __UNSIGNED(tmpTensorSize)
    __UNSIGNED(tmpTensor1Pos)
    __UNSIGNED(tmpTensor1Size)
    __UNSIGNED(tmpTensor2Pos)
    __UNSIGNED(tmpTensor2Size)
    __UNSIGNED(lastDimValueBack)
    __UNSIGNED(lastDimValueBackMulTwo)
    __SAVES(LayerNormGradTiling)
};
__EXPORT_TILING(LayerNormGradTiling)
struct LayerNormGradBetaTiling {
    __UNSIGNED(stackBufferSize)
    __UNSIGNED(bLength)
    __UNSIGNED(sLength)
    __UNSIGNED(hLength)
    __UNSIGNED(originalHLength)
    __UNSIGNED(bshLength)
    __UNSIGNED(bsLength)
    __UNSIGNED(oneCalSize)
    __UNSIGNED(numberOfTmpBuf)
    __UNSIGNED(loopRound)
    __UNSIGNED(inputTailSize)
    __UNSIGNED(inputTailPos)
    __UNSIGNED(bsTailSize)
    __UNSIGNED(bshCurLength)
    __UNSIGNED(bsCurLength)
    __UNSIGNED(gammaTempTensorPos)
    __UNSIGNED(betaTempTensorPos)
    __UNSIGNED(inputDyTmpTensorPos)
    __UNSIGNED(resForGammaTmpTensorPos)
    __UNSIGNED(reserved)
    __SAVES(LayerNormGradBetaTiling)
};
__EXPORT_TILING(LayerNormGradBetaTiling)

namespace AscendC {
// A call, as far as its scratch depends on it. `columns` includes a row's padding.
struct __NormUse {
    uint32_t arch, rows, columns, size;
    bool reuses = false;
    constexpr uint32_t Tensors() const { return reuses && size == 4 ? 2 : 3; }
    constexpr uint32_t RowBytes() const { return __round_up(4 * columns, 32); }
    constexpr uint32_t SummaryBytes() const { return __round_up(4 * rows, 32); }
};
// LayerNorm with a variance, DeepNorm and GroupNorm.
constexpr __Room __norm_room(const __NormUse& use) {
    return {use.Tensors() * __round_up(4 * use.rows * use.columns, 32) + 2 * use.SummaryBytes(),
            use.Tensors() * use.RowBytes() + 2 * use.SummaryBytes()};
}
constexpr __Room __normalize_room(const __NormUse& use, uint32_t gammaSize) {
    if (use.arch == 3510) return {0, 0};
    return {2 * use.RowBytes() + 8 * __round_up(use.rows, 8) * use.columns,
            __larger(use.SummaryBytes(), (gammaSize == 4 ? 2 : 4) * use.RowBytes())};
}
constexpr __Room __separate_room(const __NormUse& use, bool givesRstd) {
    uint32_t on950 = 4 * (__round_up((use.columns + 63) / 64, 128) + (givesRstd ? 1 : 2) * use.rows);
    if (use.arch == 3510) return {on950, on950};
    __Room inner = __normalize_room(use, use.size);
    return {inner.most + use.SummaryBytes(), inner.least + use.SummaryBytes()};
}
// Its rows are the features, and its columns the batch.
constexpr __Room __batch_norm_room(const __NormUse& use, bool isBasicBlock) {
    uint32_t fewest = isBasicBlock ? 64 : 32 / use.size;
    return {3 * __round_up(4 * use.rows * use.columns, 32) + 2 * use.SummaryBytes(),
            3 * 4 * fewest * use.columns + 2 * use.SummaryBytes()};
}
constexpr uint32_t __gradient_tensors(const __NormUse& use) { return use.size == 2 ? 9 : use.reuses ? 4 : 6; }
constexpr __Room __norm_gradient_room(const __NormUse& use) {
    uint32_t on950 = use.Tensors() == 2 ? 0 : 2 * use.RowBytes(),
             row = __gradient_tensors(use) * use.columns * use.size;
    if (use.arch == 3510) return {on950, on950};
    return {row * __larger(use.rows, use.columns), row * __smaller(use.rows, use.columns)};
}
constexpr __Room __parameter_gradient_room(const __NormUse& use) {
    uint32_t row = (use.size == 2 ? 4 : 2) * 4 * use.columns;
    return {use.rows * row, row};
}
constexpr __Room __welford_update_room(const __NormUse& use) {
    uint32_t least = use.arch == 3510 ? 0 : 256 * (use.size == 2 ? 3 : use.reuses ? 1 : 2);
    return {(use.rows * use.columns + 63) / 64 * least, least};
}
constexpr __Room __welford_finalize_room(uint32_t arch, uint32_t count) {
    uint32_t power = 1;
    while (power <= count / 2) power *= 2;
    uint32_t on950 = 4 * (count + __round_up(power / 64, 128));
    return arch == 3510 ? __Room{on950, on950} : __Room{512 + 8 * __larger(count, 64), 1024};
}
}
