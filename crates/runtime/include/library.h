// Ascend C's element-wise library functions (its "high-level API"). Each works in the buffer that it is
// given, or else in the stack: the UB that the TPipe's buffers leave free.
//
// A line such as __EVERY_FORM(Tanh, ONE, TUNED) declares a function's overloads. Its second argument picks a
// __SOURCES_ and an __OPERANDS_ macro, and its third a __HEAD_ and an __OPTIONS_ macro.

namespace AscendC {
constexpr uint32_t TMP_UB_OFFSET = (__NPU_ARCH__ == 2201 ? 184 : 248) * 1024, TMP_UB_SIZE = 8 * 1024;

template <class T, TPosition position>
__aicore__ bool PopStackBuffer(LocalTensor<T>& tensor) {
    if (!__is_in_ub(position)) __refuse("PopStackBuffer outside UB");
    void* address = __pop_stack();
    tensor = LocalTensor<T>(address, __second_result());
    return true;
}

// The first fields of a __Setting.
#define __ON_STACK false, nullptr, 0
#define __IN(buffer) true, buffer.__address, buffer.GetLength()

#define __SOURCES_ONE const LocalTensor<T>& src
#define __OPERANDS_ONE __TENSOR(src), __NOTHING, __NOTHING
#define __SOURCES_TWO const LocalTensor<T>&src, const LocalTensor<T>&other
#define __OPERANDS_TWO __TENSOR(src), __TENSOR(other), __NOTHING
#define __SOURCES_EXPONENT const LocalTensor<T>&src, T exponent
#define __OPERANDS_EXPONENT __TENSOR(src), __SCALAR(exponent), __NOTHING
#define __SOURCES_BASE T base, const LocalTensor<T>&src
#define __OPERANDS_BASE __SCALAR(base), __TENSOR(src), __NOTHING

#define __HEAD_USUAL(name) class T, bool reuses = false
#define __OPTIONS_USUAL reuses
#define __HEAD_TUNED(name) class T, bool reuses = false __CONFIG(name)
#define __OPTIONS_TUNED reuses, __ALGORITHM != 0
#define __HEAD_GELU(name) class T, bool highPrecision = false, bool highPerformance = false
#define __OPTIONS_GELU false, highPrecision, highPerformance
#define __HEAD_CONFIG_FIRST(name) const name##Config &__config = __default_##name, class T
#define __OPTIONS_CONFIG_FIRST false

#define __FUNCTION(name, count, setting, ...) \
    __function(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), __VA_ARGS__, count, setting)
#define __STACK_FORM(name, sources, head) \
    template <__HEAD_##head(name)> \
    __aicore__ void name(const LocalTensor<T>& dst, __SOURCES_##sources, uint32_t count) { \
        __Setting setting = {__ON_STACK, __OPTIONS_##head}; \
        __FUNCTION(name, count, setting, __OPERANDS_##sources); \
    }
#define __COUNT_FORMS(name, sources, head) \
    __STACK_FORM(name, sources, head) \
    template <__HEAD_##head(name)> \
    __aicore__ void name(const LocalTensor<T>& dst, __SOURCES_##sources, const LocalTensor<uint8_t>& work, \
                         uint32_t count) { \
        __Setting setting = {__IN(work), __OPTIONS_##head}; \
        __FUNCTION(name, count, setting, __OPERANDS_##sources); \
    }
// Without a count it takes all of its source.
#define __WHOLE_FORM(name, sources, head) \
    template <__HEAD_##head(name)> \
    __aicore__ void name(const LocalTensor<T>& dst, __SOURCES_##sources) { \
        __Setting setting = {__ON_STACK, __OPTIONS_##head}; \
        __FUNCTION(name, src.GetSize(), setting, __OPERANDS_##sources); \
    }
#define __EVERY_FORM(name, sources, head) \
    __COUNT_FORMS(name, sources, head) \
    __WHOLE_FORM(name, sources, head) \
    template <__HEAD_##head(name)> \
    __aicore__ void name(const LocalTensor<T>& dst, __SOURCES_##sources, const LocalTensor<uint8_t>& work) { \
        __Setting setting = {__IN(work), __OPTIONS_##head}; \
        __FUNCTION(name, src.GetSize(), setting, __OPERANDS_##sources); \
    }

// Every algorithm gives the mathematical function here.
__ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
__ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
__ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
__ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
constexpr SinConfig defaultSinConfig = {}, __default_Sin = {};
constexpr CosConfig defaultCosConfig = {}, __default_Cos = {};
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
constexpr FmodConfig DEFAULT_FMOD_CONFIG = {}, __default_Fmod = {};
#define __REUSE_CONFIG(name, usual) \
    struct name##Config { \
        bool isReuseSource; \
    }; \
    constexpr name##Config usual = {false}, __default_##name = {false};
__REUSE_CONFIG(Rint, DEFAULT_RINT_CONFIG)
__REUSE_CONFIG(Clamp, DEFAULT_CLAMP_CONFIG)
__REUSE_CONFIG(BitwiseAnd, DEFAULT_BITWISE_AND_CONFIG)
__REUSE_CONFIG(BitwiseOr, DEFAULT_BITWISE_OR_CONFIG)
__REUSE_CONFIG(BitwiseXor, DEFAULT_BITWISE_XOR_CONFIG)
__REUSE_CONFIG(BitwiseNot, DEFAULT_BITWISE_NOT_CONFIG)

__EVERY_FORM(Sigmoid, ONE, USUAL)
__EVERY_FORM(Tanh, ONE, TUNED)
__EVERY_FORM(Erf, ONE, TUNED)
__EVERY_FORM(Erfc, ONE, USUAL)
__EVERY_FORM(Log2, ONE, USUAL)
__EVERY_FORM(Sin, ONE, TUNED)
__EVERY_FORM(Cos, ONE, TUNED)
__EVERY_FORM(Tan, ONE, USUAL)
__EVERY_FORM(Asin, ONE, USUAL)
__EVERY_FORM(Acos, ONE, USUAL)
__EVERY_FORM(Atan, ONE, TUNED)
__EVERY_FORM(Sinh, ONE, USUAL)
__EVERY_FORM(Cosh, ONE, USUAL)
__EVERY_FORM(Asinh, ONE, USUAL)
__EVERY_FORM(Acosh, ONE, USUAL)
__EVERY_FORM(Atanh, ONE, USUAL)
__EVERY_FORM(Trunc, ONE, USUAL)
__EVERY_FORM(Frac, ONE, USUAL)
__EVERY_FORM(Sign, ONE, USUAL)
__EVERY_FORM(Power, TWO, TUNED)
__EVERY_FORM(Power, EXPONENT, TUNED)
__EVERY_FORM(Power, BASE, TUNED)
__EVERY_FORM(Fmod, TWO, TUNED)
__EVERY_FORM(Xor, TWO, USUAL)
__EVERY_FORM(GeGLU, TWO, USUAL)
__COUNT_FORMS(ReGlu, TWO, USUAL)
__COUNT_FORMS(Gelu, ONE, GELU)
__COUNT_FORMS(FasterGelu, ONE, GELU)
__COUNT_FORMS(FasterGeluV2, ONE, GELU)
__COUNT_FORMS(Lgamma, ONE, USUAL)
__COUNT_FORMS(Digamma, ONE, USUAL)
__COUNT_FORMS(Ceil, ONE, USUAL)
__COUNT_FORMS(Floor, ONE, USUAL)
__COUNT_FORMS(Round, ONE, USUAL)
__COUNT_FORMS(Rint, ONE, CONFIG_FIRST)
__STACK_FORM(Silu, ONE, USUAL)
__STACK_FORM(Log, ONE, USUAL)
__WHOLE_FORM(Log, ONE, USUAL)
__STACK_FORM(Log10, ONE, USUAL)
__WHOLE_FORM(Log10, ONE, USUAL)
__STACK_FORM(BitwiseAnd, TWO, CONFIG_FIRST)
__STACK_FORM(BitwiseOr, TWO, CONFIG_FIRST)
__STACK_FORM(BitwiseXor, TWO, CONFIG_FIRST)
__STACK_FORM(BitwiseNot, ONE, CONFIG_FIRST)

// Those whose parameters follow no such pattern.
template <class T, bool reuses = false>
__aicore__ void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, T beta) {
    __Setting setting = {__ON_STACK};
    __FUNCTION(Swish, count, setting, __TENSOR(src), __SCALAR(beta), __NOTHING);
}

// With no terms it is the basic instruction.
template <class T>
__aicore__ void __taylor_exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t terms,
                             uint32_t count, const __Setting& setting) {
    if (terms == 0)
        return __unary(__Op::Exp, __scalar_number(T), dst.__address, src.__address, __by_count(count));
    __FUNCTION(TaylorExp, count, setting, __OPERANDS_ONE);
}
template <class T, uint8_t terms, bool reuses = false>
__aicore__ void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    __taylor_exp(dst, src, terms, count, {__ON_STACK, reuses});
}
template <class T, uint8_t terms, bool reuses = false>
__aicore__ void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
                    uint32_t count) {
    __taylor_exp(dst, src, terms, count, {__IN(work), reuses});
}

template <class D, class T, bool reuses = false>
__aicore__ void Axpy(const LocalTensor<D>& dst, const LocalTensor<T>& src, T scalar,
                     const LocalTensor<uint8_t>& work, uint32_t count) {
    __function(__Op::LibraryAxpy, __scalar_number(D), dst.__address, __scalar_number(T), __TENSOR(src),
               __SCALAR(scalar), __NOTHING, count, {__IN(work)});
}

template <class T>
__aicore__ void __swiglu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, T beta,
                         uint32_t count, const __Setting& setting) {
    __FUNCTION(SwiGLU, count, setting, __TENSOR(a), __TENSOR(b), __SCALAR(beta));
}
template <class T, bool reuses = false>
__aicore__ void SwiGLU(LocalTensor<T>& dst, LocalTensor<T>& a, LocalTensor<T>& b, float beta) {
    __swiglu(dst, a, b, (T)beta, a.GetSize(), {__ON_STACK});
}
template <class T, bool reuses = false>
__aicore__ void SwiGLU(LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, float beta,
                       uint32_t count) {
    __swiglu(dst, a, b, (T)beta, count, {__ON_STACK});
}
template <class T, bool reuses = false>
__aicore__ void SwiGLU(LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, float beta,
                       const LocalTensor<uint8_t>& work) {
    __swiglu(dst, a, b, (T)beta, a.GetSize(), {__IN(work)});
}
template <class T, bool reuses = false>
__aicore__ void SwiGLU(LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, float beta,
                       const LocalTensor<uint8_t>& work, uint32_t count) {
    __swiglu(dst, a, b, (T)beta, count, {__IN(work)});
}

template <const ClampConfig& __config = DEFAULT_CLAMP_CONFIG, class T, class Low, class High>
__aicore__ void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Low& low, const High& high,
                      uint32_t count) {
    __Either<T> least(low, false), most(high, false);
    __Setting setting = {__ON_STACK};
    __FUNCTION(Clamp, count, setting, __TENSOR(src), least.Get(), most.Get());
}
#define __CLAMP_AT(name) \
    template <class T, bool reuses = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, T limit, uint32_t count) { \
        __Setting setting = {__ON_STACK}; \
        __FUNCTION(name, count, setting, __TENSOR(src), __SCALAR(limit), __NOTHING); \
    } \
    template <class T, bool reuses = false> \
    __aicore__ void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                         const LocalTensor<uint8_t>& work, T limit, uint32_t count) { \
        __Setting setting = {__IN(work)}; \
        __FUNCTION(name, count, setting, __TENSOR(src), __SCALAR(limit), __NOTHING); \
    }
__CLAMP_AT(ClampMax)
__CLAMP_AT(ClampMin)

// Library functions that are made of other instructions.
template <class T>
__aicore__ void Arange(const LocalTensor<T>& dst, T first, T step, int32_t count) {
    __composite(__Op::Arange, __scalar_number(T));
    CreateVecIndex(dst, (T)0, count);
    Muls(dst, dst, step, count);
    Adds(dst, dst, first, count);
}
template <class T>
__aicore__ void ArithProgression(const LocalTensor<T>& dst, T first, T step, int32_t count) {
    Arange(dst, first, step, count);
}

// It goes through the stack, whose contents are then lost. On a cube core it does nothing.
template <class T>
__aicore__ void Fill(GlobalTensor<T>& tensor, uint64_t count, T value) {
    if ASCEND_IS_AIC
        return;
    __pipe_barrier(PIPE_ALL);
    __composite(__Op::Fill, __scalar_number(T));
    T* buffer = (T*)__pop_stack();
    uint64_t most = min(__second_result(), 8192U) / sizeof(T);
    __fill(__Op::Duplicate, __scalar_number(T), buffer, &value, __by_count(min(count, most)));
    __pipe_barrier(PIPE_ALL);
    for (uint64_t done = 0; done < count; done += most) {
        uint32_t bytes = min(count - done, most) * sizeof(T);
#if __NPU_ARCH__ < 2201
        // With no DataCopyPad, what is left over after whole data blocks is written one by one.
        __copy(__scalar_number(T), tensor.__address + done, buffer, bytes / 32 * 32 / sizeof(T));
        for (uint32_t i = bytes / 32 * 32 / sizeof(T); i < bytes / sizeof(T); i++)
            tensor.SetValue(done + i, value);
#else
        __copy_pad(__scalar_number(T), tensor.__address + done, buffer, {1, bytes, 0, 0});
#endif
    }
    __pipe_barrier(PIPE_ALL);
    __composite(__Op::Fill, __scalar_number(T));
}
template <class T>
__aicore__ void InitOutput(GlobalTensor<T> tensor, uint32_t count, T value = 0) {
    Fill(tensor, count, value);
}
template <class T>
__aicore__ void InitGlobalMemory(GlobalTensor<T>& tensor, uint64_t count, T value) {
    Fill(tensor, count, value);
}
}
