// Ascend C's library functions (its "high-level API"), apart from Matmul. None needs its temporary buffer here,
// and their further template arguments change nothing.
//
// One line declares most of them: see __FUNCTION_OF_ONE and __FUNCTION_OF_TWO.

namespace AscendC {
#define __FUNCTION_OF_ONE(name) \
    template <class T, bool __option = false, auto __config = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) { \
        __unary(__Op::name, __scalar_number(T), dst.__address, src.__address, __by_count(count)); \
    } \
    template <class T, bool __option = false, auto __config = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                         const LocalTensor<uint8_t>& work, uint32_t count) { \
        name(dst, src, count); \
    } \
    template <class T, bool __option = false, auto __config = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                         const LocalTensor<uint8_t>& work = {}) { \
        name(dst, src, min(dst.GetSize(), src.GetSize())); \
    }
__FUNCTION_OF_ONE(Sigmoid)
__FUNCTION_OF_ONE(Tanh)
__FUNCTION_OF_ONE(Silu)
__FUNCTION_OF_ONE(Gelu)
__FUNCTION_OF_ONE(FasterGelu)
__FUNCTION_OF_ONE(Erf)
__FUNCTION_OF_ONE(Log)
__FUNCTION_OF_ONE(Log2)
__FUNCTION_OF_ONE(Log10)
__FUNCTION_OF_ONE(Sin)
__FUNCTION_OF_ONE(Cos)
__FUNCTION_OF_ONE(Tan)
__FUNCTION_OF_ONE(Asin)
__FUNCTION_OF_ONE(Acos)
__FUNCTION_OF_ONE(Atan)
__FUNCTION_OF_ONE(Sinh)
__FUNCTION_OF_ONE(Cosh)
__FUNCTION_OF_ONE(Asinh)
__FUNCTION_OF_ONE(Acosh)
__FUNCTION_OF_ONE(Atanh)
__FUNCTION_OF_ONE(Ceil)
__FUNCTION_OF_ONE(Floor)
__FUNCTION_OF_ONE(Round)
__FUNCTION_OF_ONE(Rint)
__FUNCTION_OF_ONE(Trunc)
__FUNCTION_OF_ONE(Frac)
__FUNCTION_OF_ONE(Sign)

#define __FUNCTION_OF_TWO(name) \
    template <class T, bool __option = false, auto __config = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& other, \
                         uint32_t count) { \
        __binary(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), src.__address, \
                 other.__address, __by_count(count)); \
    } \
    template <class T, bool __option = false, auto __config = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& other, \
                         const LocalTensor<uint8_t>& work, uint32_t count) { \
        name(dst, src, other, count); \
    } \
    template <class T, bool __option = false, auto __config = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& other, \
                         const LocalTensor<uint8_t>& work = {}) { \
        name(dst, src, other, min(dst.GetSize(), src.GetSize())); \
    }
__FUNCTION_OF_TWO(Power)
__FUNCTION_OF_TWO(Fmod)
__FUNCTION_OF_TWO(Xor)

template <class T, bool __option = false, auto __config = false>
__aicore__ void Power(const LocalTensor<T>& dst, const LocalTensor<T>& src, __same<T> exponent,
                      uint32_t count) {
    __with_scalar(__Op::Power, __scalar_number(T), dst.__address, __scalar_number(T), src.__address,
                  &exponent, __by_count(count));
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void Power(const LocalTensor<T>& dst, const LocalTensor<T>& src, __same<T> exponent,
                      const LocalTensor<uint8_t>& work, uint32_t count) {
    Power(dst, src, exponent, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void Power(const LocalTensor<T>& dst, const LocalTensor<T>& src, __same<T> exponent,
                      const LocalTensor<uint8_t>& work = {}) {
    Power(dst, src, exponent, min(dst.GetSize(), src.GetSize()));
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void Power(const LocalTensor<T>& dst, __same<T> base, const LocalTensor<T>& src, uint32_t count) {
    __scalar_with(__Op::Power, __scalar_number(T), dst.__address, &base, src.__address, __by_count(count));
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void Power(const LocalTensor<T>& dst, __same<T> base, const LocalTensor<T>& src,
                      const LocalTensor<uint8_t>& work, uint32_t count) {
    Power(dst, base, src, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void Power(const LocalTensor<T>& dst, __same<T> base, const LocalTensor<T>& src,
                      const LocalTensor<uint8_t>& work = {}) {
    Power(dst, base, src, min(dst.GetSize(), src.GetSize()));
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, __same<T> beta) {
    __with_scalar(__Op::Swish, __scalar_number(T), dst.__address, __scalar_number(T), src.__address, &beta,
                  __by_count(count));
}

// Library functions that are made of other instructions.
template <class T, uint8_t terms, bool reuses = false>
__aicore__ void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
                    uint32_t count) {
    Exp(dst, src, count);
}
template <class D, class T, bool reuses = false>
__aicore__ void Axpy(const LocalTensor<D>& dst, const LocalTensor<T>& src, __same<T> scalar,
                     const LocalTensor<uint8_t>& work, uint32_t count) {
    Axpy(dst, src, scalar, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                      uint32_t count) {
    Gelu(dst, b, count);
    Mul(dst, a, dst, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                      const LocalTensor<uint8_t>& work, uint32_t count) {
    GeGLU(dst, a, b, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                      const LocalTensor<uint8_t>& work = {}) {
    GeGLU(dst, a, b, a.GetSize());
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                       float beta, uint32_t count) {
    Swish(dst, b, count, beta);
    Mul(dst, a, dst, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                       float beta, const LocalTensor<uint8_t>& work, uint32_t count) {
    SwiGLU(dst, a, b, beta, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                       float beta, const LocalTensor<uint8_t>& work = {}) {
    SwiGLU(dst, a, b, beta, a.GetSize());
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void Arange(const LocalTensor<T>& dst, __same<T> first, __same<T> step, int32_t count) {
    CreateVecIndex(dst, 0, count);
    Muls(dst, dst, step, count);
    Adds(dst, dst, first, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void ArithProgression(const LocalTensor<T>& dst, __same<T> first, __same<T> step, int32_t count) {
    Arange(dst, first, step, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void BitwiseAnd(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                           uint32_t count) {
    And(dst, a, b, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void BitwiseOr(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                          uint32_t count) {
    Or(dst, a, b, count);
}
template <class T, bool __option = false, auto __config = false>
__aicore__ void BitwiseNot(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    Not(dst, src, count);
}

#define __CLAMP_BETWEEN(Low, Above, High, Below) \
    template <class T, bool __option = false, auto __config = false> \
    __aicore__ void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, Low low, High high, \
                          uint32_t count) { \
        Above(dst, src, low, count); \
        Below(dst, dst, high, count); \
    }
__CLAMP_BETWEEN(const LocalTensor<T>&, Max, const LocalTensor<T>&, Min)
__CLAMP_BETWEEN(const LocalTensor<T>&, Max, __same<T>, Mins)
__CLAMP_BETWEEN(__same<T>, Maxs, const LocalTensor<T>&, Min)
__CLAMP_BETWEEN(__same<T>, Maxs, __same<T>, Mins)
#define __CLAMP_AT(name) \
    template <class T, bool __option = false, auto __config = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __same<T> limit, \
                         uint32_t count) { \
        __with_scalar(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), src.__address, \
                      &limit, __by_count(count)); \
    } \
    template <class T, bool __option = false, auto __config = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                         const LocalTensor<uint8_t>& work, __same<T> limit, uint32_t count) { \
        name(dst, src, limit, count); \
    }
__CLAMP_AT(ClampMax)
__CLAMP_AT(ClampMin)

// Library functions of a matrix.
#define __OF_ROWS(name, Second) \
    template <class T, Second, bool reuses = false, bool isBasicBlock = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params) { \
        __reduce_rows(__Op::name, __scalar_number(T), dst.__address, src.__address, false, \
                      {params.outter, params.n, params.inner}); \
    } \
    template <class T, Second, bool reuses = false, bool isBasicBlock = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                         const LocalTensor<uint8_t>& work, const SumParams& params) { \
        name(dst, src, params); \
    }
__OF_ROWS(Sum, int32_t axis = -1)
__OF_ROWS(Mean, class Accumulator = T)

#define __BROADCAST(name) \
    template <class T, int32_t rank, int32_t axis, bool reuses = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, \
                         const uint32_t* srcShape, const LocalTensor<uint8_t>& work = {}) { \
        uint32_t rows = dstShape[0]; \
        uint32_t columns = rank == 1 ? 1 : dstShape[rank - 1]; \
        if (srcShape[axis] == dstShape[axis]) { \
            __broadcast(__scalar_number(T), dst.__address, src.__address, 1, {rows * columns, 1, 1}); \
        } else { \
            __broadcast(__scalar_number(T), dst.__address, src.__address, axis, {rows, columns, columns}); \
        } \
    }
__BROADCAST(Broadcast)
__BROADCAST(BroadCast)

template <class T, bool reuses = false, bool isBasicBlock = false, bool isNz = false, class S = T>
__aicore__ void SoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
                        const LocalTensor<T>& src, const SoftMaxTiling& tiling,
                        const SoftMaxShapeInfo& shape = {}) {
    if constexpr (isNz) __unsupported("SoftMax<isDataFormatNZ = true>");
    __Rows rows = {shape.srcM, shape.oriSrcK, shape.srcK};
    if (shape.srcM == 0) rows = {tiling.srcM, tiling.srcK, tiling.srcK};
    __soft_max(__scalar_number(T), dst.__address, src.__address, sum.__address, max.__address,
               sizeof(S) > sizeof(T), rows);
}
template <class T, bool reuses = false, bool isBasicBlock = false, bool isNz = false, class S = T>
__aicore__ void SoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
                        const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
                        const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T, reuses, isBasicBlock, isNz>(dst, sum, max, src, tiling, shape);
}
template <class T, bool reuses = false, bool isBasicBlock = false, bool isNz = false, class S = T>
__aicore__ void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
                        const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T>(dst, LocalTensor<T>(), LocalTensor<T>(), src, tiling, shape);
}
template <class T, bool reuses = false, bool isBasicBlock = false, bool isNz = false, class S = T>
__aicore__ void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint8_t>& work, const SoftMaxTiling& tiling,
                        const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T>(dst, src, tiling, shape);
}
template <class T, class S, bool isNz = false, uint8_t step = 0>
__aicore__ bool AdjustSoftMaxRes(const LocalTensor<T>& results, const LocalTensor<S>& max, uint32_t bits,
                                 __same<T> value, const SoftMaxShapeInfo& shape) {
    if constexpr (isNz || step != 0) __unsupported("AdjustSoftMaxRes<isDataFormatNZ, stepSizeMode>");
    bool isAdjusted = false;
    for (uint32_t row = 0; row < shape.srcM; row++) {
        if (__bits(max.GetValue(row * 32 / sizeof(S))) != bits) continue;
        Duplicate(results[row * shape.srcK], value, shape.srcK);
        isAdjusted = true;
    }
    return isAdjusted;
}

// On a cube core the library's Fill does nothing.
template <class T>
__aicore__ void Fill(const GlobalTensor<T>& tensor, uint64_t count, __same<T> value) {
    if ASCEND_IS_AIC
        return;
    constexpr uint32_t most = 8192 / sizeof(T);
    T* buffer = (T*)__top_of_ub(most * sizeof(T));
    __pipe_barrier(PIPE_ALL);
    __fill(__Op::Duplicate, __scalar_number(T), buffer, &value, __by_count(min(count, most)));
    __pipe_barrier(PIPE_ALL);
    for (uint64_t done = 0; done < count; done += most) {
        uint32_t bytes = min(count - done, most) * sizeof(T);
        __copy_pad(__scalar_number(T), tensor.__address + done, buffer, {1, bytes, 0, 0});
    }
    __pipe_barrier(PIPE_ALL);
}
template <class T>
__aicore__ void InitOutput(const GlobalTensor<T>& tensor, uint32_t count, __same<T> value = 0) {
    Fill(tensor, count, value);
}
template <class T>
__aicore__ void InitGlobalMemory(const GlobalTensor<T>& tensor, uint64_t count, __same<T> value) {
    Fill(tensor, count, value);
}
}
