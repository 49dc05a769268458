// Ascend C's library functions of a matrix. They take their scratch as those of library.h do.

namespace AscendC {
#define __OF_MATRIX(op, output, byColumn, rows, setting) \
    __matrix_function(op, __scalar_number(T), dst.__address, src.__address, output, byColumn, rows, setting)

struct SumParams {
    uint32_t outter = 1, inner = 0, n = 0;
};
typedef SumParams MeanParams;
template <class T>
__aicore__ void __of_rows(__Op op, const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const SumParams& params, const __Setting& setting) {
    __Rows rows = {params.outter, params.n, params.inner};
    __OF_MATRIX(op, nullptr, false, rows, setting);
}
#define __OF_ROWS(name, widens, ...) \
    template <class T, __VA_ARGS__> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params) { \
        __of_rows(__Op::name, dst, src, params, {__ON_STACK, false, widens}); \
    } \
    template <class T, __VA_ARGS__> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                         const LocalTensor<uint8_t>& work, const SumParams& params) { \
        __of_rows(__Op::name, dst, src, params, {__IN(work), false, widens}); \
    }
__OF_ROWS(Sum, false, int32_t axis = -1, bool reuses = false, bool isBasicBlock = false)
__OF_ROWS(Mean, (sizeof(Accumulator) > sizeof(T)), class Accumulator = T, bool reuses = false,
          bool isBasicBlock = false, int32_t axis = -1)

enum class ReducePattern : uint32_t { AR, RA };
namespace Pattern {
namespace Reduce {
struct AR {
    static constexpr bool __by_column = false;
};
struct RA {
    static constexpr bool __by_column = true;
};
}
}
template <class T>
__aicore__ void __by_pattern(__Op op, const LocalTensor<T>& dst, const LocalTensor<T>& src, bool byColumn,
                             const uint32_t* shape, bool isPadded, const __Setting& setting) {
    uint32_t pitch = isPadded ? AlignUp(shape[1], 32 / sizeof(T)) : shape[1];
    __Rows rows = {shape[0], shape[1], pitch};
    __OF_MATRIX(op, nullptr, byColumn, rows, setting);
}
#define __BY_PATTERN(name, op) \
    template <class T, class Axes, bool reuses = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, \
                         bool isPadded) { \
        __by_pattern(__Op::op, dst, src, Axes::__by_column, shape, isPadded, {__ON_STACK, reuses}); \
    } \
    template <class T, class Axes, bool reuses = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                         const LocalTensor<uint8_t>& work, const uint32_t* shape, bool isPadded) { \
        __by_pattern(__Op::op, dst, src, Axes::__by_column, shape, isPadded, {__IN(work), reuses}); \
    }
__BY_PATTERN(ReduceSum, RowSum)
__BY_PATTERN(ReduceMean, RowMean)
__BY_PATTERN(ReduceMax, RowMax)
__BY_PATTERN(ReduceMin, RowMin)
__BY_PATTERN(ReduceProd, RowProduct)
__BY_PATTERN(ReduceAny, RowAny)
__BY_PATTERN(ReduceAll, RowAll)

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
constexpr CumSumConfig defaultCumSumConfig = {true, false, true};
struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};
template <class T>
__aicore__ void __cum_sum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
                          const CumSumConfig& config, const CumSumInfo& shape, const __Setting& setting) {
    __Rows rows = {shape.outter, shape.inner, shape.inner};
    const T* last = config.outputLastRow ? lastRow.__address : nullptr;
    __OF_MATRIX(__Op::CumSum, last, !config.isLastAxis, rows, setting);
}
template <class T, const CumSumConfig& config = defaultCumSumConfig>
__aicore__ void CumSum(LocalTensor<T>& dst, LocalTensor<T>& lastRow, const LocalTensor<T>& src,
                       const CumSumInfo& shape) {
    __cum_sum(dst, lastRow, src, config, shape, {__ON_STACK});
}
template <class T, const CumSumConfig& config = defaultCumSumConfig>
__aicore__ void CumSum(LocalTensor<T>& dst, LocalTensor<T>& lastRow, const LocalTensor<T>& src,
                       LocalTensor<uint8_t>& work, const CumSumInfo& shape) {
    __cum_sum(dst, lastRow, src, config, shape, {__IN(work)});
}

// A plain copy spreads a column over one column, and a single element is a column of one row.
template <class T>
__aicore__ void __broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t rank, int32_t axis,
                            const uint32_t* dstShape, const uint32_t* srcShape, const __Setting& setting) {
    if (rank > 2) __refuse("Broadcast of more than two dimensions");
    uint32_t columns = rank == 1 ? 1 : dstShape[1];
    uint32_t total = dstShape[0] * columns;
    uint32_t sources = srcShape[0] * (rank == 1 ? 1 : srcShape[1]);
    __Rows rows = {dstShape[0], columns, columns};
    if (sources == total) rows = {total, 1, 1};
    if (sources == 1) rows = {1, total, total};
    if (sources == total || sources == 1) axis = 1;
    __OF_MATRIX(__Op::Broadcast, nullptr, axis == 0, rows, setting);
}
#define __BROADCAST(name) \
    template <class T, int32_t rank, int32_t axis, bool reuses = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, \
                         const uint32_t* srcShape) { \
        __broadcast(dst, src, rank, axis, dstShape, srcShape, {__ON_STACK}); \
    } \
    template <class T, int32_t rank, int32_t axis, bool reuses = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, \
                         const uint32_t* srcShape, LocalTensor<uint8_t>& work) { \
        __broadcast(dst, src, rank, axis, dstShape, srcShape, {__IN(work)}); \
    }
__BROADCAST(Broadcast)
__BROADCAST(BroadCast)

template <class T>
__aicore__ void __normalise(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
                            T epsilon, const RmsNormTiling& tiling, __Setting setting) {
    setting.rows_at_once = tiling.mainBsLength;
    __Rows rows = {tiling.loopRound * tiling.mainBsLength + tiling.tailBsLength, tiling.originalHLength,
                   tiling.hLength};
    __rms_norm(__scalar_number(T), dst.__address, src.__address, gamma.__address, __SCALAR(epsilon), rows,
               setting);
}
template <class T, bool isBasicBlock = false>
__aicore__ void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
                        T epsilon, const RmsNormTiling& tiling) {
    __normalise(dst, src, gamma, epsilon, tiling, {__ON_STACK});
}
template <class T, bool isBasicBlock = false>
__aicore__ void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
                        const LocalTensor<uint8_t>& work, T epsilon, const RmsNormTiling& tiling) {
    __normalise(dst, src, gamma, epsilon, tiling, {__IN(work)});
}
}
