// The host's side of the library functions: how much scratch each asks for. The figures are the device's,
// by the name of an __Op.

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
#ifndef __NPU_ARCH__
enum class ReducePattern : uint32_t { AR, RA };
#endif

void __bounds(const char* op, const __SizeQuery& query, uint32_t& most, uint32_t& least) {
    most = __tmp_size(op, query, __Figure::Most);
    least = __tmp_size(op, query, __Figure::Least);
}
void __factors(const char* op, const __SizeQuery& query, uint32_t& factor, uint32_t& extra) {
    factor = __tmp_size(op, query, __Figure::Factor);
    extra = __tmp_size(op, query, __Figure::Extra);
}
__SizeQuery __flat(const ge::Shape& shape, uint32_t size, bool reuses = false) {
    return {size, 1, (uint32_t)shape.GetShapeSize(), reuses};
}
// All axes but the last make up the rows.
__SizeQuery __matrix(const ge::Shape& shape, uint32_t size, bool reuses = false, bool byColumn = false) {
    uint32_t columns = shape.GetDimNum() == 0 ? 1 : shape.GetDim(shape.GetDimNum() - 1);
    return {size, columns == 0 ? 0 : (uint32_t)(shape.GetShapeSize() / columns), columns, reuses, byColumn};
}

#define __ASKS_BOUNDS(name, op) \
    void Get##name##MaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most, \
                                  uint32_t& least) { \
        __bounds(#op, __flat(shape, size, reuses), most, least); \
    }
#define __ASKS_FACTOR(name, op) \
    void Get##name##TmpBufferFactorSize(uint32_t size, uint32_t& factor, uint32_t& extra) { \
        __factors(#op, {size}, factor, extra); \
    }
#define __ASKS_AS(name, op) \
    __ASKS_BOUNDS(name, op) \
    __ASKS_FACTOR(name, op)
#define __ASKS(name) __ASKS_AS(name, name)
__ASKS(Tanh)
__ASKS(Erf)
__ASKS(Erfc)
__ASKS(Lgamma)
__ASKS(Digamma)
__ASKS(Log)
__ASKS(Log2)
__ASKS(Log10)
__ASKS(Sin)
__ASKS(Cos)
__ASKS(Tan)
__ASKS(Asin)
__ASKS(Acos)
__ASKS(Atan)
__ASKS(Sinh)
__ASKS(Cosh)
__ASKS(Asinh)
__ASKS(Acosh)
__ASKS(Atanh)
__ASKS(Ceil)
__ASKS(Floor)
__ASKS(Trunc)
__ASKS(Frac)
__ASKS(Sign)
__ASKS(Xor)
__ASKS(Fmod)
__ASKS(GeGLU)
__ASKS_AS(Clamp, ClampMax)
__ASKS_AS(Axpy, LibraryAxpy)
__ASKS_BOUNDS(Sigmoid, Sigmoid)
__ASKS_BOUNDS(ReGlu, ReGlu)
__ASKS_FACTOR(Exp, TaylorExp)
__ASKS_FACTOR(SwiGLU, SwiGLU)
__ASKS_FACTOR(Mean, Mean)

// The newer ones are told the platform.
#define __ASKS_ON_PLATFORM(name, op, isPrecise) \
    void Get##name##MaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& shape, \
                                  uint32_t size, bool reuses, uint32_t& most, uint32_t& least) { \
        __bounds(#op, {size, 1, (uint32_t)shape.GetShapeSize(), reuses, false, isPrecise}, most, least); \
    } \
    void Get##name##TmpBufferFactorSize(const platform_ascendc::PlatformAscendC& platform, uint32_t size, \
                                        uint32_t& factor, uint32_t& extra) { \
        __factors(#op, {size, 1, 1, false, false, isPrecise}, factor, extra); \
    }
__ASKS_ON_PLATFORM(Round, Round, false)
__ASKS_ON_PLATFORM(SinCos, Sin, true)
// These work in the 950's registers, as Rint does, and ask for nothing.
#define __ASKS_NOTHING(name) __ASKS_ON_PLATFORM(name, Rint, false)
__ASKS_NOTHING(Rint)
__ASKS_NOTHING(BitwiseAnd)
__ASKS_NOTHING(BitwiseOr)
__ASKS_NOTHING(BitwiseXor)
__ASKS_NOTHING(BitwiseNot)
__ASKS_NOTHING(LogicalAnd)
__ASKS_NOTHING(LogicalAnds)
__ASKS_NOTHING(LogicalOr)
__ASKS_NOTHING(LogicalOrs)
__ASKS_NOTHING(LogicalXor)
__ASKS_NOTHING(LogicalNot)
__ASKS_NOTHING(IsNan)
__ASKS_NOTHING(IsInf)
__ASKS_NOTHING(Fma)
__ASKS_NOTHING(Where)
__ASKS_AS(Hypot, Rint)

// On the 950, Sin and Cos need scratch only to reduce their argument.
#define __ASKS_BY_ALGORITHM(name) \
    void Get##name##MaxMinTmpSize(const name##Config& config, const ge::Shape& shape, uint32_t size, \
                                  bool reuses, uint32_t& most, uint32_t& least) { \
        __bounds(#name, {size, 1, (uint32_t)shape.GetShapeSize(), reuses, false, true}, most, least); \
        if (config.algo != name##Algo::RADIAN_REDUCTION) most = least = 0; \
    } \
    void Get##name##TmpBufferFactorSize(const name##Config& config, uint32_t size, uint32_t& factor, \
                                        uint32_t& extra) { \
        __factors(#name, {size, 1, 1, false, false, true}, factor, extra); \
        if (config.algo != name##Algo::RADIAN_REDUCTION) factor = extra = 0; \
    }
__ASKS_BY_ALGORITHM(Sin)
__ASKS_BY_ALGORITHM(Cos)

bool GetExpMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most,
                         uint32_t& least) {
    __bounds("TaylorExp", __flat(shape, size, reuses), most, least);
    return true;
}
void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least,
                            bool reuses) {
    __bounds("SwiGLU", __flat(shape, size), most, least);
}
void GetSiluTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most, uint32_t& least) {
    __bounds("Silu", __flat(shape, size), most, least);
}
void GetSwishTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most, uint32_t& least) {
    __bounds("Swish", __flat(shape, size), most, least);
}
void GetArangeMaxMinTmpSize(uint32_t& most, uint32_t& least) { __bounds("Arange", {4}, most, least); }
void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least) {
    GetArangeMaxMinTmpSize(most, least);
}
void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least) {
    __bounds("Gelu", __flat(shape, size), most, least);
}
uint32_t GetGeluMinTmpSize(const ge::Shape& shape, uint32_t size) {
    return __tmp_size("Gelu", __flat(shape, size), __Figure::Least);
}
uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t size) {
    return __tmp_size("Gelu", __flat(shape, size), __Figure::Most);
}

// The shape {1} stands for a scalar.
bool __stands_for_scalar(const ge::Shape& shape) { return shape.GetDimNum() == 1 && shape.GetDim(0) == 1; }
void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool isInteger, uint32_t size,
                           bool reuses, uint32_t& most, uint32_t& least) {
    __SizeQuery query = __flat(__stands_for_scalar(base) ? exponent : base, size);
    query.is_integer = isInteger;
    query.has_scalar = __stands_for_scalar(base) || __stands_for_scalar(exponent);
    __bounds("Power", query, most, least);
}
void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool isInteger, uint32_t size,
                                 uint32_t& factor, uint32_t& extra) {
    __SizeQuery query = {size};
    query.is_integer = isInteger;
    query.has_scalar = !baseIsTensor || !exponentIsTensor;
    __factors("Power", query, factor, extra);
}

// The functions of a matrix.
void GetSumMaxMinTmpSize(uint32_t count, uint32_t size, bool reuses, uint32_t& most, uint32_t& least) {
    __bounds("Sum", {size, 1, count}, most, least);
}
void GetMeanMaxMinTmpSize(uint32_t count, uint32_t size, uint32_t sumSize, bool reuses, uint32_t& most,
                          uint32_t& least) {
    __bounds("Mean", {size, 1, count, false, false, sumSize > size}, most, least);
}
void GetCumSumMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool isLastAxis, bool reuses,
                            uint32_t& most, uint32_t& least) {
    __bounds("CumSum", __matrix(shape, size, reuses, !isLastAxis), most, least);
}
// It knows the sizes of three types, and takes any other for a byte.
#define __REDUCTION_ASKS(name, op) \
    void Get##name##MaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern, \
                                  bool isPadded, bool reuses, uint32_t& most, uint32_t& least) { \
        uint32_t size = type == ge::DT_FLOAT || type == ge::DT_INT32 ? 4 : type == ge::DT_FLOAT16 ? 2 : 1; \
        __bounds(#op, __matrix(shape, size, reuses, pattern == ReducePattern::RA), most, least); \
    }
__REDUCTION_ASKS(ReduceSum, RowSum)
__REDUCTION_ASKS(ReduceMean, RowMean)
__REDUCTION_ASKS(ReduceMax, RowMax)
__REDUCTION_ASKS(ReduceMin, RowMin)
__REDUCTION_ASKS(ReduceProd, RowProduct)
__REDUCTION_ASKS(ReduceAny, RowAny)
__REDUCTION_ASKS(ReduceAll, RowAll)
void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& src,
                               const ge::Shape& dst, uint32_t size, bool reuses, uint32_t& most,
                               uint32_t& least) {
    uint32_t total = dst.GetShapeSize();
    __SizeQuery query = {size, 1, total};
    if (src.GetShapeSize() == total)
        query = {size, total, 1};
    else if (src.GetShapeSize() != 1)
        query = __matrix(dst, size, false, __matrix(src, size).columns != 1);
    __bounds("Broadcast", query, most, least);
}

// A basic block has a multiple of 8 rows, each a multiple of 64 elements below 2,048.
bool __is_basic_block(const __SizeQuery& matrix) {
    return matrix.rows % 8 == 0 && matrix.columns % 64 == 0 && matrix.columns < 2048;
}
bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least,
                             bool isBasicBlock = false) {
    if (isBasicBlock && !__is_basic_block(__matrix(shape, size))) return false;
    __bounds("RmsNorm", __matrix(shape, size), most, least);
    return true;
}
bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t room, uint32_t size,
                          RmsNormTiling& tiling, bool isBasicBlock = false) {
    uint32_t most = 0, least = 0;
    if (shape.GetDimNum() != 3 || unpadded.GetDimNum() != 3) return false;
    if (!GetRmsNormMaxMinTmpSize(shape, size, most, least, isBasicBlock) || room < least) return false;
    uint32_t rows = __matrix(shape, size).rows, columns = shape.GetDim(2), trueColumns = unpadded.GetDim(2);
    if (shape.GetDim(0) != unpadded.GetDim(0) || shape.GetDim(1) != unpadded.GetDim(1)) return false;
    if (trueColumns == 0 || trueColumns > columns || columns * size % 32 != 0) return false;
    uint32_t perRow = size == 4 ? columns : 2 * columns;
    uint32_t atOnce = 1;
    while (atOnce < rows && (atOnce + 1) * perRow + (atOnce + 8) / 8 * 8 <= room / 4) atOnce++;
    if (isBasicBlock && atOnce >= 8) atOnce = atOnce / 8 * 8;
    if (!isBasicBlock && atOnce > 255) atOnce = 255;
    tiling.bLength = shape.GetDim(0);
    tiling.sLength = shape.GetDim(1);
    tiling.hLength = columns;
    tiling.originalHLength = trueColumns;
    tiling.reciprocalOfHLength = 1.0 / trueColumns;
    tiling.mainBshLength = atOnce * columns;
    tiling.mainBsLength = atOnce;
    tiling.mainBsLengthAlign = (atOnce + 7) / 8 * 8;
    tiling.loopRound = rows / atOnce;
    tiling.tailBsLength = rows % atOnce;
    tiling.tailBshLength = tiling.tailBsLength * columns;
    tiling.inputTailPos = rows * columns - tiling.tailBshLength;
    return true;
}
}
