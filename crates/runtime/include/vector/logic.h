// The element-wise library functions that only the 950 has: tests, truth values, and a little mathematics.

namespace AscendC {
__REUSE_CONFIG(IsNan, DEFAULT_IS_NAN_CONFIG)
__REUSE_CONFIG(IsInf, DEFAULT_IS_INF_CONFIG)
__REUSE_CONFIG(Fma, DEFAULT_FMA_CONFIG)
__REUSE_CONFIG(SinCos, DEFAULT_SINCOS_CONFIG)
__REUSE_CONFIG(LogicalNot, DEFAULT_LOGICAL_NOT_CONFIG)
__REUSE_CONFIG(LogicalAnd, DEFAULT_LOGICAL_AND_CONFIG)
__REUSE_CONFIG(LogicalOr, DEFAULT_LOGICAL_OR_CONFIG)
__REUSE_CONFIG(LogicalXor, DEFAULT_LOGICAL_XOR_CONFIG)

// A test gives bools, or ones and zeros of its source's type.
template <class D, class T>
__aicore__ void __test(__Op op, __Local<D> dst, __Local<T> src, uint32_t count) {
    if (!std::is_same_v<D, bool> && !std::is_same_v<D, T>) return __lacks_form(op, "dst", "bool, T");
    __run_flat(op, {__first(dst, count)}, {__first(src, count)}, __no_scratch());
}
template <class T, class D>
__aicore__ void IsFinite(__Local<D> dst, __Local<T> src, uint32_t count) {
    __test(__Op::IsFinite, dst, src, count);
}
__BOTH_FORMS(IsNan, (const IsNanConfig& config = DEFAULT_IS_NAN_CONFIG, class D, class T),
             (__Local<D> dst, __Local<T> src), (uint32_t count), { __test(__Op::IsNan, dst, src, count); })
__BOTH_FORMS(IsInf, (const IsInfConfig& config = DEFAULT_IS_INF_CONFIG, class D, class T),
             (__Local<D> dst, __Local<T> src), (uint32_t count), { __test(__Op::IsInf, dst, src, count); })

template <class D>
__aicore__ void __logical(__Op op, __Local<D> dst, const __View& a, const __View& b, uint32_t count) {
    if (!std::is_same_v<D, bool>) return __lacks_form(op, "dst", "bool");
    __run_flat(op, {__first(dst, count)}, {a, b}, __no_scratch());
}
template <const LogicalNotConfig& config = DEFAULT_LOGICAL_NOT_CONFIG, class D, class T>
__aicore__ void LogicalNot(__Local<D> dst, __Local<T> src, uint32_t count) {
    __logical(__Op::LogicalNot, dst, __first(src, count), __absent(), count);
}
#define __LOGICAL(name) \
    template <const name##Config& config = __default_##name, class D, class T> \
    __aicore__ void name(__Local<D> dst, __Local<T> src0, __Local<T> src1, uint32_t count) { \
        __logical(__Op::name, dst, __first(src0, count), __first(src1, count), count); \
    }
__LOGICAL(LogicalAnd)
__LOGICAL(LogicalOr)
__LOGICAL(LogicalXor)
#define __LOGICAL_WITH_SCALAR(name, Config, usual) \
    struct Config { \
        bool isReuseSource; \
        int8_t scalarTensorIndex; \
    }; \
    constexpr Config usual = {false, 1}; \
    template <const Config& config = usual, class D, class A, class B> \
    __aicore__ void name(__Local<D> dst, const A& src0, const B& src1, uint32_t count) { \
        typedef typename __ElementOf<A, B>::Type T; \
        __EITHER_SCALAR(T, src0, src1); \
        __logical(__Op::name, dst, __either_view(first, count), __either_view(second, count), count); \
    }
__LOGICAL_WITH_SCALAR(LogicalAnds, LogicalAndsConfig, DEFAULT_LOGICAL_ANDS_CONFIG)
__LOGICAL_WITH_SCALAR(LogicalOrs, LogicalOrsConfig, DEFAULT_LOGICAL_ORS_CONFIG)

template <class T, class A, class B, class C>
__aicore__ void Where(__Local<T> dst, const A& src0, const B& src1, __Local<C> condition, uint32_t count) {
    if (!std::is_same_v<C, bool>) return __lacks_form(__Op::Where, "condition", "bool");
    __Either<T> set(src0, false), clear(src1, false);
    __run_flat(__Op::Where, {__first(dst, count)},
               {__either_view(clear, count), __either_view(set, count), __first(condition, count)},
               __no_scratch());
}

__BOTH_FORMS(Fma, (const FmaConfig& config = DEFAULT_FMA_CONFIG, class T),
             (__Local<T> dst, __Local<T> src0, __Local<T> src1, __Local<T> src2), (uint32_t count), {
                 __run_flat(__Op::Fma, {__first(dst, count)},
                            {__first(src0, count), __first(src1, count), __first(src2, count)},
                            __with_scratch(setting, 0, 0, 0));
             })
__BOTH_FORMS(SinCos, (const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T),
             (__Local<T> dst0, __Local<T> dst1, __Local<T> src), (uint32_t count), {
                 __run_flat(__Op::SinCos, {__first(dst0, count), __first(dst1, count)}, {__first(src, count)},
                            __with_scratch(setting, 8 * __round_up(count, 32) + 32, 0, 0));
             })
__EVERY_FORM(Hypot, TWO, USUAL)

constexpr uint16_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];
struct PhiloxRandomParams {
    uint32_t stride, row, column;
};
template <class T>
__aicore__ void __philox(__Local<T> dst, const PhiloxKey& key, const PhiloxCounter& counter, uint32_t rounds,
                         const PhiloxRandomParams& params) {
    if (rounds != 7 && rounds != 10) return __lacks_form(__Op::PhiloxRandom, "Rounds", "7, 10");
    uint32_t asFloats = std::is_same_v<T, float>;
    __run(__Op::PhiloxRandom, {__first(dst, params.row * params.column)},
          {__scalar_view(key[0]), __scalar_view(key[1]), __scalar_view(counter[0]), __scalar_view(counter[1]),
           __scalar_view(counter[2]), __scalar_view(counter[3]), __scalar_view(rounds),
           __scalar_view(params.stride), __scalar_view(asFloats)},
          {params.row, params.column, params.column}, __no_scratch());
}
template <uint16_t Rounds = 7, class T>
__aicore__ void PhiloxRandom(__Local<T> dst, const PhiloxKey& key, const PhiloxCounter& counter,
                             uint16_t count) {
    __philox(dst, key, counter, Rounds, {count, 1, count});
}
template <uint16_t Rounds = 7, class T>
__aicore__ void PhiloxRandom(__Local<T> dst, const PhiloxKey& key, const PhiloxCounter& counter,
                             const PhiloxRandomParams& params) {
    if (__require(__Op::PhiloxRandom, "stride", params.stride, {0, UINT32_MAX, 4}) &&
        __require(__Op::PhiloxRandom, "column", params.column, {4, params.stride, 4}))
        __philox(dst, key, counter, Rounds, params);
}
}
