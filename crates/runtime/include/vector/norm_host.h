// The host's side of the normalisations, apart from RmsNorm.

namespace AscendC {
// Of a shape that starts with B, S and H.
__NormUse __norm_use(const ge::Shape& shape, uint32_t size, bool reuses) {
    return {(uint32_t)__architecture(), (uint32_t)(shape.GetDim(0) * shape.GetDim(1)),
            (uint32_t)shape.GetDim(2), size, reuses};
}
// Of A and R.
__NormUse __padded_use(const ge::Shape& shape, uint32_t size) {
    uint32_t columns = shape.GetDim(__architecture() == 3510 ? shape.GetDimNum() - 1 : 1);
    return {(uint32_t)__architecture(), (uint32_t)shape.GetDim(0),
            __round_up(columns, size == 0 ? 1 : 32 / size), size};
}
// Fills the __NORM_ROUNDS for so many rows at once, whose temporary tensors begin at float `start`.
template <class Tiling>
void __plan_rounds(Tiling& tiling, const __NormUse& use, uint32_t room, uint32_t start, uint32_t atOnce) {
    tiling.inputXSize = use.rows * use.columns;
    tiling.meanVarSize = use.rows;
    tiling.varianceTmpTensorSize = use.SummaryBytes() / 4;
    tiling.tmpBufSize = room / 4;
    tiling.oneTmpSize = tiling.inputRoundSize = atOnce * use.columns;
    tiling.firstTmpStartPos = start;
    tiling.secondTmpStartPos = start + tiling.oneTmpSize;
    tiling.loopRound = use.rows / atOnce;
    tiling.meanVarRoundSize = atOnce;
    tiling.meanVarTailSize = use.rows % atOnce;
    tiling.meanVarTailPos = use.rows - tiling.meanVarTailSize;
    tiling.inputTailSize = tiling.meanVarTailSize * use.columns;
    tiling.inputTailPos = tiling.inputXSize - tiling.inputTailSize;
}
// For halves, the means and variances lie before the temporary tensors.
uint32_t __summary_floats(const __NormUse& use) { return use.size == 4 ? 0 : use.SummaryBytes() / 2; }
uint32_t __norm_rows_that_fit(const __NormUse& use, uint32_t room) {
    return __smaller((room / 4 - __summary_floats(use)) / use.Tensors() / use.columns, use.rows);
}
template <class Tiling>
void __plan_norm(Tiling& tiling, const __NormUse& use, uint32_t room, uint32_t atOnce) {
    __plan_rounds(tiling, use, room, __summary_floats(use), atOnce);
    tiling.numberOfTmpBuf = use.Tensors();
    tiling.meanTmpTensorPos = 0;
    tiling.meanTmpTensorSize = tiling.varianceTmpTensorPos = use.SummaryBytes() / 4;
    tiling.thirdTmpStartPos = tiling.secondTmpStartPos + tiling.oneTmpSize;
    tiling.bshCurLength = tiling.oneTmpSize;
    tiling.bsCurLength = atOnce;
}
template <class Tiling>
void __note_lengths(Tiling& tiling, const ge::Shape& shape, uint32_t trueColumns) {
    tiling.bLength = shape.GetDim(0);
    tiling.sLength = shape.GetDim(1);
    tiling.hLength = shape.GetDim(2);
    tiling.originalHLength = trueColumns;
}

void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most,
                               uint32_t& least) {
    __tell(__norm_room(__norm_use(shape, size, reuses)), most, least);
}
// The shape is B, S, H and the true H. With too little room it leaves the tiling as it is.
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool reuses,
                              LayerNormTiling& tiling) {
    __NormUse use = __norm_use(shape, size, reuses);
    uint32_t atOnce = __norm_rows_that_fit(use, room);
    if (atOnce == 0) return;
    __note_lengths(tiling, shape, shape.GetDim(3));
    __plan_norm(tiling, use, room, atOnce);
    tiling.lastDimValueBack = 1.0f / tiling.originalHLength;
}
void GetLayerNormNDTillingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool reuses,
                               LayerNormTiling& tiling) {
    GetLayerNormNDTilingInfo(shape, room, size, reuses, tiling);
}

void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t gammaSize, uint32_t size, bool reuses,
                               bool givesRstd, bool isOnlyOutput, uint32_t& most, uint32_t& least) {
    __tell(__normalize_room(__padded_use(shape, size), gammaSize), most, least);
}
void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, bool givesRstd,
                               bool isOnlyOutput, uint32_t& most, uint32_t& least) {
    __tell(__separate_room(__padded_use(shape, size), givesRstd), most, least);
}
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool reuses,
                              bool givesRstd, LayerNormSeparateTiling& tiling) {
    __NormUse use = __padded_use(shape, size);
    if (use.arch == 3510) {
        // It folds a row at the last power of two.
        tiling.rLength = shape.GetDim(shape.GetDimNum() - 1);
        for (tiling.oneTmpSize = 6; 2UL << tiling.oneTmpSize <= tiling.rLength;) tiling.oneTmpSize++;
        tiling.rHeadLength = 1 << tiling.oneTmpSize;
        tiling.k2Rec =
            1.0f / (tiling.rHeadLength < tiling.rLength ? 2 * tiling.rHeadLength : tiling.rHeadLength);
        tiling.k2RRec = 1.0f / tiling.k2Rec / tiling.rLength;
        return;
    }
    uint32_t start = use.SummaryBytes() / 4,
             atOnce = __smaller((room / 4 - start) / 2 / use.columns, use.rows);
    if (atOnce == 0) return;
    __plan_rounds(tiling, use, room, start, atOnce);
    tiling.aLength = use.rows;
    tiling.rLength = shape.GetDim(1);
    tiling.numberOfTmpBuf = 2;
    tiling.arCurLength = tiling.oneTmpSize;
    tiling.aCurLength = atOnce;
    tiling.rValueBack = 1.0f / tiling.rLength;
}

bool GetDeepNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, bool isBasicBlock,
                              uint32_t& most, uint32_t& least) {
    __NormUse use = __norm_use(shape, size, reuses);
    if (isBasicBlock && (use.columns == 0 || use.columns % 64 != 0 || use.rows % 8 != 0)) return false;
    __tell(__norm_room(use), most, least);
    return true;
}
bool GetDeepNormTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t room, uint32_t size,
                           bool reuses, bool isBasicBlock, DeepNormTiling& tiling) {
    uint32_t most = 0, least = 0, trueColumns = unpadded.GetDim(2);
    __NormUse use = __norm_use(shape, size, reuses);
    if (!GetDeepNormMaxMinTmpSize(shape, size, reuses, isBasicBlock, most, least) || room < least)
        return false;
    if (shape.GetDim(0) != unpadded.GetDim(0) || shape.GetDim(1) != unpadded.GetDim(1)) return false;
    if (use.columns * size % 32 != 0 || use.columns > 2040 || trueColumns == 0 || trueColumns > use.columns)
        return false;
    uint32_t atOnce = __norm_rows_that_fit(use, room);
    if (atOnce == 0 || (isBasicBlock && trueColumns != use.columns)) return false;
    __note_lengths(tiling, shape, trueColumns);
    __plan_norm(tiling, use, room, isBasicBlock && atOnce >= 8 ? atOnce / 8 * 8 : atOnce);
    tiling.lastDimValueBack = 1.0f / trueColumns;
    return true;
}

// A row is a group of channels, each padded to whole data blocks.
__NormUse __group_use(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t groups) {
    uint32_t channel = __round_up(shape.GetDim(2) * shape.GetDim(3), 32 / size);
    return {(uint32_t)__architecture(), (uint32_t)shape.GetDim(0) * groups,
            (uint32_t)shape.GetDim(1) / groups * channel, size, reuses};
}
void GetGroupNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t groups,
                               uint32_t& most, uint32_t& least) {
    __tell(__norm_room(__group_use(shape, size, reuses, groups)), most, least);
}
void GetGroupNormNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool reuses,
                              uint32_t groups, GroupNormTiling& tiling) {
    __NormUse use = __group_use(shape, size, reuses, groups);
    room = room / 32 * 32;
    uint32_t channels = shape.GetDim(1), channel = use.columns / (channels / groups);
    uint32_t atOnce = (room / 4 - __summary_floats(use)) / use.Tensors() / use.columns;
    // A small row is summed in equal repeats, of which one instruction has at most 255.
    uint32_t blocks = 8;
    while (use.columns / 8 % blocks != 0) blocks--;
    bool isSmall = channel <= 64 && use.columns <= 64 * blocks;
    if (isSmall) atOnce = __smaller(atOnce, 255 / (use.columns / 8 / blocks) / 8 * 8);
    if (atOnce == 0 || (size == 2 && atOnce * use.columns < channels)) return;
    __plan_norm(tiling, use, room, __smaller(atOnce, use.rows));
    tiling.n = shape.GetDim(0);
    tiling.c = channels;
    tiling.hw = shape.GetDim(2) * shape.GetDim(3);
    tiling.g = groups;
    tiling.d = channels / groups;
    tiling.hwAlignSize = channel;
    tiling.dhwAlignSize = use.columns;
    tiling.factor = 1.0f / (tiling.d * tiling.hw);
    tiling.smallShape = isSmall;
}

__NormUse __batch_use(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t size) {
    return {(uint32_t)__architecture(), (uint32_t)(shape.GetDim(1) * shape.GetDim(2)),
            (uint32_t)unpadded.GetDim(0), size};
}
bool GetBatchNormMaxMinTmpSize(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t size, bool reuses,
                               uint32_t& most, uint32_t& least, bool isBasicBlock = false) {
    __NormUse use = __batch_use(shape, unpadded, size);
    if (isBasicBlock && (use.rows % 64 != 0 || use.columns % 8 != 0)) return false;
    __tell(__batch_norm_room(use, isBasicBlock), most, least);
    return true;
}
bool GetBatchNormNDTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t room, uint32_t size,
                              bool reuses, BatchNormTiling& tiling, bool isBasicBlock = false) {
    uint32_t most = 0, least = 0;
    if (shape.GetDimNum() != 3 || unpadded.GetDimNum() != 3) return false;
    if (!GetBatchNormMaxMinTmpSize(shape, unpadded, size, reuses, most, least, isBasicBlock) || room < least)
        return false;
    __NormUse use = __batch_use(shape, unpadded, size);
    uint32_t step = isBasicBlock ? 64 : 32 / size, atOnce = __norm_rows_that_fit(use, room) / step * step;
    if (use.rows * size % 32 != 0 || atOnce == 0) return false;
    tiling.originalBLength = use.columns;
    tiling.meanVarSize = use.rows;
    tiling.meanTmpTensorPos = 0;
    tiling.varianceTmpTensorPos = use.SummaryBytes() / 4;
    tiling.tmpBufSize = room / 4;
    tiling.oneTmpSize = tiling.bshCurLength = atOnce * use.columns;
    tiling.firstTmpStartPos = __summary_floats(use);
    tiling.secondTmpStartPos = tiling.firstTmpStartPos + tiling.oneTmpSize;
    tiling.thirdTmpStartPos = tiling.secondTmpStartPos + tiling.oneTmpSize;
    tiling.loopRound = use.rows / atOnce;
    tiling.meanVarTailSize = use.rows % atOnce;
    tiling.inputTailSize = tiling.meanVarTailSize * use.columns;
    tiling.inputTailPos = tiling.meanVarTailPos = use.rows - tiling.meanVarTailSize;
    tiling.shCurLength = atOnce;
    tiling.firstDimValueBack = 1.0f / use.columns;
    tiling.castHalfRepStride = 4;
    tiling.shCurLengthBlockNum = atOnce / 8;
    tiling.castHalfOutRepStride = use.rows / 16;
    return true;
}

void GetLayerNormGradMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most,
                                   uint32_t& least) {
    __tell(__norm_gradient_room(__norm_use(shape, size, reuses)), most, least);
}
// The places of its nine temporary tensors, which only Huawei's own code reads, stay 0.
void GetLayerNormGradNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool reuses,
                                  LayerNormGradTiling& tiling) {
    __NormUse use = __norm_use(shape, size, reuses);
    __note_lengths(tiling, shape, shape.GetDim(3));
    tiling.stackBufferSize = room;
    tiling.nohCalSize =
        use.arch == 3510 ? 1 : __round_up(room / 4 / __gradient_tensors(use) / use.columns, 32 / size);
    tiling.oneCalSize = use.arch == 3510 ? 1 : tiling.nohCalSize * use.columns;
    tiling.loopNum = use.rows * use.columns / tiling.oneCalSize;
    tiling.tailSize = use.rows * use.columns % tiling.oneCalSize;
    tiling.nohTailSize = tiling.tailSize / use.columns;
    tiling.lastDimValueBack = __bits(1.0f / tiling.originalHLength);
    tiling.lastDimValueBackMulTwo = __bits(2.0f / tiling.originalHLength);
}
void GetLayerNormGradBetaMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most,
                                       uint32_t& least) {
    __tell(__parameter_gradient_room(__norm_use(shape, size, reuses)), most, least);
}
void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool reuses,
                                      LayerNormGradBetaTiling& tiling) {
    __NormUse use = __norm_use(shape, size, reuses);
    __note_lengths(tiling, shape, shape.GetDim(3));
    uint32_t sums = size == 2 ? 2 * use.columns : 0;
    tiling.stackBufferSize = room / 4;
    tiling.numberOfTmpBuf = size == 2 ? 2 : 1;
    tiling.bsLength = use.rows;
    tiling.bshLength = use.rows * use.columns;
    tiling.bsCurLength = __smaller((room / 4 - sums) / tiling.numberOfTmpBuf / use.columns, use.rows);
    tiling.oneCalSize = tiling.bshCurLength = tiling.bsCurLength * use.columns;
    tiling.loopRound = use.rows / tiling.bsCurLength;
    tiling.bsTailSize = use.rows % tiling.bsCurLength;
    tiling.inputTailSize = tiling.bsTailSize * use.columns;
    tiling.inputTailPos = tiling.bshLength - tiling.inputTailSize;
    tiling.betaTempTensorPos = sums / 2;
    tiling.inputDyTmpTensorPos = sums;
    tiling.resForGammaTmpTensorPos = size == 2 ? sums + tiling.oneCalSize : 0;
}

void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t meanSize, bool reuses,
                                   bool isInplace, uint32_t& most, uint32_t& least) {
    __NormUse use = {(uint32_t)__architecture(), (uint32_t)shape.GetDim(0), (uint32_t)shape.GetDim(1), size,
                     reuses};
    __tell(__welford_update_room(use), most, least);
}
void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most,
                                     uint32_t& least) {
    uint32_t count = shape.GetDim(__architecture() == 3510 ? shape.GetDimNum() - 1 : 0);
    __tell(__welford_finalize_room(__architecture(), count), most, least);
}
}
