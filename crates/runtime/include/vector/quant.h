// Quantisation to int8_t, and the ways back from it and from int32_t.

namespace AscendC {
struct AscendQuantConfig {
    uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
    constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t room)
        : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(room) {}
};
constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

// A `config` with a count and a room takes the place of the call's own counts.
template <class T>
__aicore__ void __quant(__Local<int8_t> dst, __Local<T> src, __View scale, __View offset, uint32_t count,
                        const AscendQuantConfig& config, const __Setting& setting) {
    constexpr __Op op = __Op::AscendQuant;
    bool isPerChannel = scale.kind == __OperandKind::Tensor;
    if (config.calcCount != 0 && config.workLocalSize != 0 && (!isPerChannel || config.scaleCount != 0)) {
        count = config.calcCount;
        if (isPerChannel) scale.extent0 = offset.extent0 = config.scaleCount;
    }
    uint32_t channels = scale.extent0;
    if (isPerChannel && __NPU_ARCH__ == 1001) return __lacks_form(op, "scaleTensor", "float scale");
    if (isPerChannel && !(__require(op, "scaleCount", channels, {1, __ANY_SIZE}) &&
                          __require(op, "scaleCount", channels, {32, __ANY_SIZE, 32, count > channels}) &&
                          __require(op, "calCount", count, {0, __ANY_SIZE, channels})))
        return;
    if (offset.kind == __OperandKind::Tensor &&
        !__require(op, "offsetCount", offset.extent0, {channels, channels}))
        return;
    __run_flat(op, {__first(dst, count)}, {__first(src, count), scale, offset},
               __with_scratch(setting, __quant_room(count).least, 64, 2 * (isPerChannel ? channels : count)));
}
#define __QUANT_FORMS(parameters, operands) \
    __BOTH_FORMS( \
        AscendQuant, \
        (class T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG), \
        (__Local<int8_t> dst, __Local<T> src), parameters, \
        { __quant(dst, src, __LIST operands, config, setting); })
__QUANT_FORMS((float scale, float offset), (__scalar_view(scale), __scalar_view(offset), src.GetSize()))
__QUANT_FORMS((float scale, float offset, uint32_t calCount),
              (__scalar_view(scale), __scalar_view(offset), calCount))
__QUANT_FORMS((__Local<T> scale, T offset),
              (__first(scale, scale.GetSize()), __scalar_view(offset), src.GetSize()))
__QUANT_FORMS((__Local<T> scale, T offset, uint32_t scaleCount, uint32_t calCount),
              (__first(scale, scaleCount), __scalar_view(offset), calCount))
__QUANT_FORMS((__Local<T> scale, __Local<T> offset),
              (__first(scale, scale.GetSize()), __first(offset, offset.GetSize()), src.GetSize()))
__QUANT_FORMS((__Local<T> scale, __Local<T> offset, uint32_t scaleCount, uint32_t offsetCount,
               uint32_t calCount),
              (__first(scale, scaleCount), __first(offset, offsetCount), calCount))

struct DequantParams {
    uint32_t m, n, calCount;
};
enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };
// A scale of uint64_t has a float in its lower half.
template <class S>
__aicore__ __View __scales(__Local<S> scale, uint32_t count) {
    if constexpr (sizeof(S) == 8)
        return __view(scale.template ReinterpretCast<float>(), 0, {count, 2});
    else
        return __first(scale, count);
}
template <class D, class S>
__aicore__ void __dequant(__Local<D> dst, __Local<int32_t> src, const __View& scale, DequantParams params,
                          DeQuantMode mode, const __Setting& setting) {
    constexpr __Op op = __Op::AscendDequant;
    constexpr bool hasBf16 = __NPU_ARCH__ > 2002;
    constexpr bool isWide = std::is_same_v<D, float> || (hasBf16 && std::is_same_v<D, bfloat16_t>);
    constexpr bool hasWideScale = std::is_same_v<S, float> || (hasBf16 && std::is_same_v<S, bfloat16_t>);
    if (!(isWide && hasWideScale) && !(std::is_same_v<D, half> && std::is_same_v<S, uint64_t>))
        return __lacks_form(op, "dstT, scaleT", "half, uint64_t; float or bfloat16_t, float or bfloat16_t");
    uint32_t count = params.calCount;
    if (!__require(op, "calCount", count, {1, params.n}) ||
        !__require(op, "n", params.n, {0, __ANY_SIZE, 8, params.m > 1}))
        return;
    if (mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW && params.m == 1 && count % __PER_BLOCK<D> == 0 &&
        params.n % count == 0)
        params = {params.n / count, count, count};
    uint32_t least = __dequant_room(params.m, params.n).least;
    __run_flat(op, {__rows_of(dst, params.m, count, __round_up(params.n, __PER_BLOCK<D>))},
               {__rows_of(src, params.m, count, params.n), scale}, __with_scratch(setting, least, 0, least));
}
#define __DEQUANT_HEAD class D, class S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW
#define __DEQUANT_OPERANDS __Local<D> dst, __Local<int32_t> src, __Local<S> deqScale
__BOTH_FORMS(AscendDequant, (__DEQUANT_HEAD), (__DEQUANT_OPERANDS), (DequantParams params),
             { __dequant<D, S>(dst, src, __scales(deqScale, params.calCount), params, mode, setting); })
__BOTH_FORMS(AscendDequant, (__DEQUANT_HEAD), (__Local<D> dst, __Local<int32_t> src, S deqScale),
             (DequantParams params),
             { __dequant<D, S>(dst, src, __scalar_view(deqScale), params, mode, setting); })
__BOTH_FORMS(AscendDequant, (__DEQUANT_HEAD), (__DEQUANT_OPERANDS), (uint32_t calCount), {
    __dequant<D, S>(dst, src, __scales(deqScale, calCount), {1, src.GetSize(), calCount}, mode, setting);
})
template <__DEQUANT_HEAD>
__aicore__ void AscendDequant(__DEQUANT_OPERANDS) {
    AscendDequant<D, S, mode>(dst, src, deqScale, deqScale.GetSize());
}
template <__DEQUANT_HEAD>
__aicore__ void AscendDequant(__DEQUANT_OPERANDS, __Local<uint8_t> sharedTmpBuffer) {
    AscendDequant<D, S, mode>(dst, src, deqScale, sharedTmpBuffer, deqScale.GetSize());
}

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};
// The source is K rows of N, or N rows of K if it is transposed. K is cut into groups that share a parameter.
struct __Channels {
    uint32_t k, n, groups = 1;
    bool isTranspose;
    template <class T>
    __aicore__ __Channels(__Local<T> src, uint32_t length, bool transposed)
        : k(length), n(length == 0 ? 0 : src.GetSize() / length), isTranspose(transposed) {}
    template <class T>
    __aicore__ void CountGroups(__Local<T> scale, const AntiQuantShapeInfo& given) {
        ShapeInfo own = scale.GetShapeInfo();
        groups = isTranspose ? given.scaleWidth : given.scaleHeight;
        if (groups == 0) groups = own.shapeDim == 2 ? own.shape[isTranspose] : 1;
    }
    template <class T>
    __aicore__ __View Of(__Local<T> parameters) const {
        if (isTranspose) return __view(parameters, 0, {n, groups}, {groups, 1}, {k / groups, 0});
        return __view(parameters, 0, {groups, n}, {k / groups, 0}, {n, 1});
    }
};
template <class T, class D>
__aicore__ void __antiquant(__Local<D> dst, __Local<T> src, const __View& scale, const __View& offset,
                            const __Channels& shape, const __Setting& setting) {
    constexpr __Op op = __Op::AscendAntiQuant;
    bool isPerChannel = scale.kind == __OperandKind::Tensor, isBf16 = std::is_same_v<D, bfloat16_t>;
    if (!std::is_same_v<D, half> && !(isBf16 && __NPU_ARCH__ > 2002))
        return __lacks_form(op, "dst", "half, bfloat16_t");
    if (std::is_same_v<T, int4b_t> && __NPU_ARCH__ != 2201) return __lacks_form(op, "int4b_t", "int8_t");
    if (isPerChannel && !__require(op, "k", shape.k, {1, __ANY_SIZE, shape.groups})) return;
    if (shape.isTranspose) __require(op, "k", shape.k, {0, __ANY_SIZE, 32, false});
    uint32_t count = isPerChannel ? shape.k * shape.n : src.GetSize();
    __Room room =
        __antiquant_room(shape.k, count, isPerChannel ? shape.groups * shape.n : 1, shape.isTranspose);
    uint32_t least = isBf16 ? room.least : 0;
    __run_flat(op, {__first(dst, count)}, {__first(src, count), scale, offset},
               __with_scratch(setting, least, 0, least));
}
#define __ANTIQUANT_HEAD class T, class D, bool isTranspose
#define __ANTIQUANT_TAIL uint32_t k, const AntiQuantShapeInfo &shapeInfo = {}
__BOTH_FORMS(AscendAntiQuant, (__ANTIQUANT_HEAD),
             (__Local<D> dst, __Local<T> src, __Local<D> offset, __Local<D> scale), (__ANTIQUANT_TAIL), {
                 __Channels shape(src, k, isTranspose);
                 shape.CountGroups(scale, shapeInfo);
                 __antiquant(dst, src, shape.Of(scale), shape.Of(offset), shape, setting);
             })
__BOTH_FORMS(AscendAntiQuant, (__ANTIQUANT_HEAD), (__Local<D> dst, __Local<T> src, D offset, D scale),
             (__ANTIQUANT_TAIL), {
                 __antiquant(dst, src, __scalar_view(scale), __scalar_view(offset),
                             __Channels(src, k, isTranspose), setting);
             })
template <__ANTIQUANT_HEAD>
__aicore__ void AscendAntiQuant(__Local<D> dst, __Local<T> src, __Local<D> scale,
                                __Local<uint8_t> sharedTmpBuffer, __ANTIQUANT_TAIL) {
    __Channels shape(src, k, isTranspose);
    shape.CountGroups(scale, shapeInfo);
    __antiquant(dst, src, shape.Of(scale), __absent(), shape, {__IN(sharedTmpBuffer)});
}
template <__ANTIQUANT_HEAD>
__aicore__ void AscendAntiQuant(__Local<D> dst, __Local<T> src, D scale, __Local<uint8_t> sharedTmpBuffer,
                                __ANTIQUANT_TAIL) {
    __antiquant(dst, src, __scalar_view(scale), __absent(), __Channels(src, k, isTranspose),
                {__IN(sharedTmpBuffer)});
}

// The 950's three functions share their policies, which say how many elements have one scale.
#define __POLICY(Policy, Params) \
    enum class Policy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP }; \
    struct Params { \
        uint32_t m, n, groupSize = 0; \
    };
__POLICY(QuantizePolicy, QuantizeParams)
__POLICY(DequantizePolicy, DequantizeParams)
__POLICY(AntiQuantizePolicy, AntiQuantizeParams)
struct QuantizeConfig {
    QuantizePolicy policy;
    bool hasOffset;
    RoundMode roundMode = RoundMode::CAST_RINT;
    int32_t kDim = 1;
};
struct DequantizeConfig {
    DequantizePolicy policy;
    bool hasOffset = false;
    int32_t kDim = 1;
};
struct AntiQuantizeConfig {
    AntiQuantizePolicy policy;
    bool hasOffset;
    int32_t kDim = 1;
};
template <class S, class Config, class Params>
__aicore__ __View __by_policy(const S& scalar, const Config& config, const Params& params) {
    return __scalar_view(scalar);
}
template <class S, class Config, class Params>
__aicore__ __View __by_policy(__Local<S> tensor, const Config& config, const Params& params) {
    typedef decltype(config.policy) Policy;
    uint32_t m = params.m, n = params.n, size = __larger(params.groupSize, 1);
    if (config.policy == Policy::PER_TENSOR) return __scales(tensor, 1);
    if (config.policy == Policy::PER_CHANNEL) return __scales(tensor, n);
    if (config.policy == Policy::PER_TOKEN) return __view(tensor, 0, {m, 1}, {n, 0});
    if (config.kDim == 0)
        return __view(tensor, 0, {(m + size - 1) / size, n}, {__smaller(size, m), 0}, {n, 1});
    if (n % size != 0) __refuse("PER_GROUP, n % groupSize != 0");
    return __view(tensor, 0, {m * n / size, 1}, {size, 0});
}
template <class D, class T, class S, class O, class Config, class Params>
__aicore__ void __quantize(__Op op, __Local<D> dst, __Local<T> src, const S& scale, const O& offset,
                           const Config& config, const Params& params, RoundMode mode) {
    if (op == __Op::Quantize && std::is_arithmetic_v<D> && !std::is_same_v<D, int8_t>)
        return __lacks_form(op, "dst", "int8_t");
    if (config.policy == decltype(config.policy)::PER_GROUP &&
        !__require(op, "groupSize", params.groupSize, {32, __ANY_SIZE, 32}))
        return;
    uint32_t step = 32 / __smaller(sizeof(D), sizeof(T)), count = params.m * params.n;
    __require(op, "n", params.n, {0, __ANY_SIZE, step, false});
    __run(op, {__first(dst, count)},
          {__first(src, count), __by_policy(scale, config, params),
           __only_if(config.hasOffset, __by_policy(offset, config, params))},
          {1, 1, 1}, __no_scratch(), {(__RoundMode)mode, false});
}
__BOTH_FORMS(Quantize, (const QuantizeConfig& config, class D, class T, class S, class O),
             (__Local<D> dst, __Local<T> src),
             (const S& scale, const O& offset, const QuantizeParams& params),
             { __quantize(__Op::Quantize, dst, src, scale, offset, config, params, config.roundMode); })
__BOTH_FORMS(Dequantize, (const DequantizeConfig& config, class D, class T, class S, class O),
             (__Local<D> dst, __Local<T> src, const S& scale, const O& offset),
             (const DequantizeParams& params),
             { __quantize(__Op::Dequantize, dst, src, scale, offset, config, params, RoundMode::CAST_RINT); })
__BOTH_FORMS(AntiQuantize, (const AntiQuantizeConfig& config, class D, class T, class S, class O),
             (__Local<D> dst, __Local<T> src, const S& scale, const O& offset),
             (const AntiQuantizeParams& params), {
                 __quantize(__Op::AntiQuantize, dst, src, scale, offset, config, params,
                            RoundMode::CAST_RINT);
             })
}
