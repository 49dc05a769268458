// The options of a Matmul object, and tilings that are constants of the kernel.

constexpr uint32_t SHARED_CO1_BUFFER_SIZE = 64 * 1024;
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum IterateMode : uint8_t {
    ITERATE_MODE_NORMAL = 1,
    ITERATE_MODE_ALL = 2,
    ITERATE_MODE_BATCH = 4,
    ITERATE_MODE_N_BATCH = 8,
    ITERATE_MODE_DEFAULT = 255
};
enum class DecompressionMode { DECOMP_NONE };

// Kernels fill it by position, so the order of its fields is Huawei's.
struct MatmulConfig {
    bool doNorm, doBasicBlock, doMultiDataLoad;
    uint32_t basicM, basicN, basicK;
    bool intrinsicsCheck, isNBatch, enVecND2NZ, doSpecialBasicBlock;
    uint32_t doMTE2Preload, singleCoreM, singleCoreN, singleCoreK, stepM, stepN, baseMN, singleCoreMN;
    bool enUnitFlag = true, isPerTensor, hasAntiQuantOffset, doIBShareNorm, doSpecialMDL, enableInit = true;
    BatchMode batchMode;
    bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true,
         enableSetTail = true, enableQuantVector = true, enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true, enableUBReuse, enableL1CacheUB, intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType;
    bool enableDoubleCache, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false,
                            enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false,
                            enableKdimReorderLoad = false, isCO1Shared = false;
    uint32_t sharedCO1BufferSize = SHARED_CO1_BUFFER_SIZE;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false, enableRelu = false;
    DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};

// What all the templates start from.
constexpr MatmulConfig __matmul_config(bool takesLongRows, bool isNBatch, BatchMode batchMode, bool enUnitFlag) {
    MatmulConfig config{};
    config.intrinsicsCheck = takesLongRows;
    config.isNBatch = isNBatch;
    config.batchMode = batchMode;
    config.enUnitFlag = enUnitFlag;
    config.enableUBReuse = true;
    return config;
}
constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                       bool isVecND2NZ = false,
                                       BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true,
                                       IterateOrder iterateOrder = IterateOrder::UNDEF,
                                       ScheduleType scheduleType = ScheduleType::INNER_PRODUCT,
                                       bool enUnitFlag = true, bool enableMixDualMaster = false,
                                       BatchOutMode bmmOutMode = SINGLE_BATCH) {
    MatmulConfig config = __matmul_config(intrinsicsLimit, batchLoop, bmmMode, enUnitFlag);
    config.doNorm = true;
    config.enVecND2NZ = isVecND2NZ;
    config.enableReuse = isMsgReuse;
    config.iterateOrder = iterateOrder;
    config.scheduleType = scheduleType;
    config.enableMixDualMaster = enableMixDualMaster;
    config.bmmOutMode = bmmOutMode;
    return config;
}
constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                    uint32_t doMTE2Preload = 0, bool isVecND2NZ = false, bool isPerTensor = false,
                                    bool hasAntiQuantOffset = false, bool enUnitFlag = false,
                                    bool isMsgReuse = true, bool enableUBReuse = true,
                                    bool enableL1CacheUB = false, bool enableMixDualMaster = false,
                                    bool enableKdimReorderLoad = false,
                                    bool enableL1BankConflictOptimise = false) {
    MatmulConfig config = __matmul_config(intrinsicsLimit, batchLoop, BatchMode::NONE, enUnitFlag);
    config.doMultiDataLoad = true;
    config.doMTE2Preload = doMTE2Preload;
    config.enVecND2NZ = isVecND2NZ;
    config.isPerTensor = isPerTensor;
    config.hasAntiQuantOffset = hasAntiQuantOffset;
    config.enableReuse = isMsgReuse;
    config.enableUBReuse = enableUBReuse;
    config.enableL1CacheUB = enableL1CacheUB;
    config.enableMixDualMaster = enableMixDualMaster;
    config.enableKdimReorderLoad = enableKdimReorderLoad;
    config.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
    return config;
}
constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                           uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                           bool isPerTensor = false, bool hasAntiQuantOffset = false) {
    MatmulConfig config =
        GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
    config.doMultiDataLoad = false;
    config.doSpecialMDL = true;
    return config;
}
constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK,
                                      bool intrinsicsLimit = false, bool batchLoop = false,
                                      BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
    MatmulConfig config = __matmul_config(intrinsicsLimit, batchLoop, bmmMode, false);
    config.doBasicBlock = true;
    config.basicM = basicM;
    config.basicN = basicN;
    config.basicK = basicK;
    return config;
}
constexpr MatmulConfig GetSpecialBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK,
                                             uint32_t singleCoreM, uint32_t singleCoreN, uint32_t singleCoreK,
                                             uint32_t stepM, uint32_t stepN, bool intrinsicsLimit = false,
                                             bool batchLoop = false,
                                             BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
    MatmulConfig config = GetBasicConfig(basicM, basicN, basicK, intrinsicsLimit, batchLoop, bmmMode);
    config.doBasicBlock = false;
    config.doSpecialBasicBlock = true;
    config.singleCoreM = singleCoreM;
    config.singleCoreN = singleCoreN;
    config.singleCoreK = singleCoreK;
    config.stepM = stepM;
    config.stepN = stepN;
    config.baseMN = basicM * basicN;
    config.singleCoreMN = singleCoreM * singleCoreN;
    return config;
}
constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                            bool isVecND2NZ = false,
                                            BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool isDoubleCache = false, bool enUnitFlag = true) {
    MatmulConfig config = __matmul_config(intrinsicsLimit, batchLoop, bmmMode, enUnitFlag);
    config.doIBShareNorm = true;
    config.enVecND2NZ = isVecND2NZ;
    config.enableDoubleCache = isDoubleCache;
    return config;
}
constexpr MatmulConfig CFG_NORM = GetNormalConfig();
constexpr MatmulConfig CFG_MDL = GetMDLConfig();
constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);
constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

// The parts that GetMMConfig puts together.
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
struct MatmulShapeParams {
    uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
    constexpr void __put(MatmulConfig& config) const {
        config.singleCoreM = singleCoreM;
        config.singleCoreN = singleCoreN;
        config.singleCoreK = singleCoreK;
        config.basicM = basicM;
        config.basicN = basicN;
        config.basicK = basicK;
    }
};
struct MatmulQuantParams {
    bool isPerTensor, hasAntiQuantOffset;
    constexpr void __put(MatmulConfig& config) const {
        config.isPerTensor = isPerTensor;
        config.hasAntiQuantOffset = hasAntiQuantOffset;
    }
};
struct MatmulBatchParams {
    bool isNBatch;
    BatchMode batchMode;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
    constexpr void __put(MatmulConfig& config) const {
        config.isNBatch = isNBatch;
        config.batchMode = batchMode;
        config.isBiasBatch = isBiasBatch;
        config.bmmOutMode = bmmOutMode;
    }
};
struct MatmulFuncParams {
    bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
    uint32_t doMTE2Preload;
    IterateOrder iterateOrder;
    ScheduleType scheduleType;
    bool enableReuse = true, enableUBReuse, isPartialOutput = false, isA2B2Shared = false,
         isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false,
         enableRelu = false;
    DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
    constexpr void __put(MatmulConfig& config) const {
        config.intrinsicsCheck = intrinsicsCheck;
        config.enVecND2NZ = enVecND2NZ;
        config.enableDoubleCache = enableDoubleCache;
        config.enableL1CacheUB = enableL1CacheUB;
        config.doMTE2Preload = doMTE2Preload;
        config.iterateOrder = iterateOrder;
        config.scheduleType = scheduleType;
        config.enableReuse = enableReuse;
        config.enableUBReuse = enableUBReuse;
        config.isPartialOutput = isPartialOutput;
        config.isA2B2Shared = isA2B2Shared;
        config.isEnableChannelSplit = isEnableChannelSplit;
        config.enableKdimReorderLoad = enableKdimReorderLoad;
        config.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
        config.enableRelu = enableRelu;
    }
};
struct MatmulBiasParams {
    bool enableSetBias = true;
    constexpr void __put(MatmulConfig& config) const { config.enableSetBias = enableSetBias; }
};
template <MatmulConfigMode mode, class... Parts>
constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
    MatmulConfig config = mode == MatmulConfigMode::CONFIG_MDL          ? GetMDLConfig()
                          : mode == MatmulConfigMode::CONFIG_SPECIALMDL ? GetSpecialMDLConfig()
                          : mode == MatmulConfigMode::CONFIG_IBSHARE    ? GetIBShareNormConfig()
                                                                        : GetNormalConfig();
    (parts.__put(config), ...);
    return config;
}

// A field that is not -1 takes the place of the run-time tiling's.
// clang-format off
#define __STATIC_TILING_FIELDS(F) \
    F(usedCoreNum) F(M) F(N) F(Ka) F(Kb) F(singleCoreM) F(singleCoreN) F(singleCoreK) F(baseM) F(baseN) F(baseK) \
    F(depthA1) F(depthB1) F(stepM) F(stepN) F(isBias) F(transLength) F(iterateOrder) F(shareMode) F(shareL1Size) \
    F(shareL0CSize) F(shareUbSize) F(stepKa) F(stepKb) F(depthAL1CacheUB) F(depthBL1CacheUB) F(dbL0A) F(dbL0B) \
    F(dbL0C) F(ALayoutInfoB) F(ALayoutInfoS) F(ALayoutInfoN) F(ALayoutInfoG) F(ALayoutInfoD) F(BLayoutInfoB) \
    F(BLayoutInfoS) F(BLayoutInfoN) F(BLayoutInfoG) F(BLayoutInfoD) F(CLayoutInfoB) F(CLayoutInfoS1) \
    F(CLayoutInfoN) F(CLayoutInfoG) F(CLayoutInfoS2) F(BatchNum) F(mxTypePara)
// clang-format on
#define __OPEN_FIELD(name) int32_t name = -1;
#define __PUT_FIELD(name) \
    if (name != -1) tiling.name = name;
struct MatmulApiStaticTiling {
    __STATIC_TILING_FIELDS(__OPEN_FIELD)
    MatmulConfig cfg = CFG_NORM;
    __aicore__ void __put(TCubeTiling& tiling) const { __STATIC_TILING_FIELDS(__PUT_FIELD) }
};

namespace AscendC {
constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }
constexpr bool IsFullStaticTiling(const MatmulConfig& config) { return false; }
constexpr bool IsFullStaticTiling(const MatmulApiStaticTiling& tiling) { return tiling.singleCoreM != -1; }

// The plan for L1 is this project's own, like the host's: one block along M and N, and as much of K as fits twice.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1Size = __NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3510
                                                                        ? 512 * 1024
                                                                        : 1024 * 1024) {
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;
    int32_t aBytes = __bytes_of<typename A::T>(config.basicM * config.basicK);
    int32_t bBytes = __bytes_of<typename B::T>(config.basicN * config.basicK);
    tiling.baseM = config.basicM;
    tiling.baseN = config.basicN;
    tiling.baseK = config.basicK;
    tiling.dbL0A = 2 * aBytes <= 64 * 1024 ? 2 : 1;
    tiling.dbL0B = 2 * bBytes <= 64 * 1024 ? 2 : 1;
    tiling.isBias = config.enableSetBias;
    if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return tiling;
    tiling.M = tiling.singleCoreM = config.singleCoreM;
    tiling.N = tiling.singleCoreN = config.singleCoreN;
    tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
    int32_t biasBytes = tiling.isBias * config.basicN * 4;
    int32_t room = (l1Size - biasBytes) / (aBytes + bBytes);
    int32_t blocks = (config.singleCoreK + config.basicK - 1) / config.basicK;
    int32_t buffers = room > 1 ? 2 : 1;
    int32_t step = room < 2 ? 1 : blocks < room / 2 ? blocks : room / 2;
    tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
    tiling.stepKa = tiling.stepKb = step;
    tiling.depthA1 = tiling.depthB1 = step * buffers;
    tiling.iterateOrder = tiling.transLength = tiling.shareMode = tiling.shareUbSize = 0;
    tiling.shareL1Size = step * buffers * (aBytes + bBytes) + biasBytes;
    tiling.shareL0CSize = config.basicM * config.basicN * 4;
    return tiling;
}
}
