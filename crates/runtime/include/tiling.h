// The tiling structs of the high-level APIs, which host and kernel share.

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };

struct TCubeTiling {
    __SIGNED(usedCoreNum)
    __SIGNED(M)
    __SIGNED(N)
    __SIGNED(Ka)
    __SIGNED(Kb)
    __SIGNED(singleCoreM)
    __SIGNED(singleCoreN)
    __SIGNED(singleCoreK)
    __SIGNED(baseM)
    __SIGNED(baseN)
    __SIGNED(baseK)
    __SIGNED(depthA1)
    __SIGNED(depthB1)
    __SIGNED(stepM)
    __SIGNED(stepN)
    __SIGNED(isBias)
    __SIGNED(transLength)
    __SIGNED(iterateOrder)
    __SIGNED(shareMode)
    __SIGNED(shareL1Size)
    __SIGNED(shareL0CSize)
    __SIGNED(shareUbSize)
    __SIGNED(batchM)
    __SIGNED(batchN)
    __SIGNED(singleBatchM)
    __SIGNED(singleBatchN)
    __SIGNED(stepKa)
    __SIGNED(stepKb)
    __SIGNED(depthAL1CacheUB)
    __SIGNED(depthBL1CacheUB)
    __SIGNED(dbL0A)
    __SIGNED(dbL0B)
    __SIGNED(dbL0C)
    __SIGNED(ALayoutInfoB)
    __SIGNED(ALayoutInfoS)
    __SIGNED(ALayoutInfoN)
    __SIGNED(ALayoutInfoG)
    __SIGNED(ALayoutInfoD)
    __SIGNED(BLayoutInfoB)
    __SIGNED(BLayoutInfoS)
    __SIGNED(BLayoutInfoN)
    __SIGNED(BLayoutInfoG)
    __SIGNED(BLayoutInfoD)
    __SIGNED(CLayoutInfoB)
    __SIGNED(CLayoutInfoS1)
    __SIGNED(CLayoutInfoN)
    __SIGNED(CLayoutInfoG)
    __SIGNED(CLayoutInfoS2)
    __SIGNED(BatchNum)
    __SIGNED(mxTypePara)
    __SAVES(TCubeTiling)
};
#define __SOFT_MAX_TILING(Name) \
    struct Name { \
        __UNSIGNED(srcM) \
        __UNSIGNED(srcK) \
        __UNSIGNED(srcSize) \
        __UNSIGNED(outMaxM) \
        __UNSIGNED(outMaxK) \
        __UNSIGNED(outMaxSize) \
        __UNSIGNED(splitM) \
        __UNSIGNED(splitK) \
        __UNSIGNED(splitSize) \
        __UNSIGNED(reduceM) \
        __UNSIGNED(reduceK) \
        __UNSIGNED(reduceSize) \
        __UNSIGNED(rangeM) \
        __UNSIGNED(tailM) \
        __UNSIGNED(tailSplitSize) \
        __UNSIGNED(tailReduceSize) \
        __SAVES(Name) \
    };
__SOFT_MAX_TILING(SoftMaxTiling)
__SOFT_MAX_TILING(LogSoftMaxTiling)
namespace optiling {
using ::LogSoftMaxTiling;
using ::SoftMaxTiling;
using ::TCubeTiling;
}
namespace AscendC {
namespace tiling {
using ::LogSoftMaxTiling;
using ::SoftMaxTiling;
using ::TCubeTiling;
}
}
