
// The product, and its way out of L0C.

namespace AscendC {
struct MmadParams {
    uint16_t m = 0, n = 0, k = 0;
    bool isBias = false;
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
    uint8_t unitFlag = 0;
    bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true;
#if __NPU_ARCH__ == 3510
    bool disableGemv = false;
#endif
    MmadParams() {}
    MmadParams(uint16_t m, uint16_t n, uint16_t k, bool isBias, int32_t fmOffset, bool enSsparse,
               bool enWinogradA, bool enWinogradB)
        : m(m), n(n), k(k), isBias(isBias), fmOffset(fmOffset), enSsparse(enSsparse),
          enWinogradA(enWinogradA), enWinogradB(enWinogradB) {}
    MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool cmatrixSource, bool cmatrixInitVal)
        : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixSource(cmatrixSource),
          cmatrixInitVal(cmatrixInitVal) {}
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

__aicore__ void SetHF32Mode(bool isOn) {
    if (__NPU_ARCH__ <= 2002 && isOn) __not_on_chip("SetHF32Mode");
    __is_hf32 = isOn;
}
__aicore__ void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
__aicore__ void SetHF32TransMode(bool isToZero) { __hf32_ties_to_zero = isToZero; }
__aicore__ void SetHF32TransMode(HF32TransMode mode) {
    __hf32_ties_to_zero = mode == HF32TransMode::NEAREST_ZERO;
}
// The order in which the cube goes through its fractals changes only its speed.
__aicore__ void SetMMRowMajor() {}
__aicore__ void SetMMColumnMajor() {}
__aicore__ void SetMMLayoutTransform(bool isRowMajor) {}

#if __NPU_ARCH__ == 3510
#define __ALLOWS_GEMV(params) !params.disableGemv
#else
#define __ALLOWS_GEMV(params) true
#endif
#define __PRODUCT(params, fromZero, isSparse) \
    {__scalar_number(T), __element<U>, __element<S>, params.m, params.n, params.k, fromZero, \
     params.cmatrixSource, params.unitFlag, params.kDirectionAlign, __ALLOWS_GEMV(params), __is_hf32, \
     __hf32_ties_to_zero, isSparse}
template <class T, class U, class S>
__aicore__ void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                     const MmadParams& params) {
    __mmad(dst.__address, fm.__address, filter.__address, nullptr,
           __PRODUCT(params, params.cmatrixInitVal && !params.isBias, false));
}
// With a bias, only the 950's library looks at isBias.
template <class T, class U, class S, class V>
__aicore__ void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                     const LocalTensor<V>& bias, const MmadParams& params) {
    __mmad(dst.__address, fm.__address, filter.__address, bias.__address,
           __PRODUCT(params, params.cmatrixInitVal && !(params.isBias && __NPU_ARCH__ != 2201), false));
}
#if __NPU_ARCH__ == 3510
// The type whose product has scales. A 4-bit float always has them.
template <class T>
using __Scaled = std::conditional_t<std::is_same_v<T, fp8_e4m3fn_t>, mx_fp8_e4m3_t,
                                    std::conditional_t<std::is_same_v<T, fp8_e5m2_t>, mx_fp8_e5m2_t, T>>;
template <class T, class A, class B>
__aicore__ void __mmad_mx(T* dst, A* fm, B* filter, const void* bias, const MmadParams& params) {
    typedef __Scaled<A> U;
    typedef __Scaled<B> S;
    static_assert(__element<U> >= __element<fp4x2_e2m1_t>, "MmadMx takes 8-bit and 4-bit floats.");
    __mmad(dst, fm, filter, bias, __PRODUCT(params, params.cmatrixInitVal && !params.isBias, false));
}
template <class T, class U, class S>
__aicore__ void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                       const MmadParams& params) {
    __mmad_mx(dst.__address, fm.__address, filter.__address, nullptr, params);
}
template <class T, class U, class S, class V>
__aicore__ void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                       const LocalTensor<V>& bias, const MmadParams& params) {
    __mmad_mx(dst.__address, fm.__address, filter.__address, bias.__address, params);
}
#endif
template <class T = int32_t, class U = int8_t>
__aicore__ void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm,
                               const LocalTensor<U>& filter, const MmadParams& params) {
    typedef U S;
    __mmad(dst.__address, fm.__address, filter.__address, nullptr,
           __PRODUCT(params, params.cmatrixInitVal, true));
}

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };
struct FixpipeConfig {
    CO2Layout format;
    bool isToUB;
    constexpr FixpipeConfig(CO2Layout format, bool isToUB = false) : format(format), isToUB(isToUB) {}
};
constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
    FixpipeParamsV220() {}
    FixpipeParamsV220(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride, bool reluEn)
        : nSize(nSize), mSize(mSize), srcStride(srcStride), dstStride(dstStride), reluEn(reluEn) {}
    FixpipeParamsV220(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride, bool reluEn,
                      QuantMode_t quantPre, int64_t deqScalar, uint16_t ndNum, uint16_t srcNdStride,
                      uint16_t dstNdStride, uint8_t unitFlag, bool isChannelSplit = false)
        : nSize(nSize), mSize(mSize), srcStride(srcStride), dstStride(dstStride), reluEn(reluEn),
          quantPre(quantPre), deqScalar(deqScalar), ndNum(ndNum), srcNdStride(srcNdStride),
          dstNdStride(dstNdStride), unitFlag(unitFlag), isChannelSplit(isChannelSplit) {}
};
typedef FixpipeParamsV220 FixpipeParamsM300, FixpipeParamsM310;
#if __NPU_ARCH__ == 3510
struct Nz2NdParams {
    uint16_t ndNum = 1, srcNdStride = 0;
    uint32_t dstNdStride = 0;
    Nz2NdParams() {}
    Nz2NdParams(uint16_t ndNum, uint16_t srcNdStride, uint32_t dstNdStride)
        : ndNum(ndNum), srcNdStride(srcNdStride), dstNdStride(dstNdStride) {}
};
struct Nz2DnParams {
    uint16_t dnNum = 1, srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    uint16_t srcNzC0Stride = 0;
    Nz2DnParams() {}
    Nz2DnParams(uint16_t dnNum, uint16_t srcNzMatrixStride, uint32_t dstDnMatrixStride,
                uint16_t srcNzC0Stride)
        : dnNum(dnNum), srcNzMatrixStride(srcNzMatrixStride), dstDnMatrixStride(dstDnMatrixStride),
          srcNzC0Stride(srcNzC0Stride) {}
};
template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0, reluScalar = 0, vectorRelu = 0;
    ReluMode preReluMode = ReluMode::NO_RELU;
    ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
    uint8_t unitFlag = 0, dualDstCtl = 0;
    bool reluEn = false, subBlockId = false, isChannelSplit = false;
    std::conditional_t<format == CO2Layout::NZ, uint8_t,
                       std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>
        params = {};
    FixpipeParamsArch3510() {}
    FixpipeParamsArch3510(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride)
        : nSize(nSize), mSize(mSize), srcStride(srcStride), dstStride(dstStride) {}
};
template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
    FixpipeParamsC310() {}
    FixpipeParamsC310(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride)
        : FixpipeParamsArch3510<format>(nSize, mSize, srcStride, dstStride) {}
};
#endif

// Fixpipe's registers. Fixpipe sets them for itself, and so for a later DataCopy too.
__OutletBatch __outlet_batch;
__OutletScales __outlet_scales;
__aicore__ void SetFixpipePreQuantFlag(uint64_t config) {
    __outlet_scales.has_scalar = true;
    __outlet_scales.scalar = config;
}
__aicore__ void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, __NZ_EXTENT dstNdStride) {
    __outlet_batch = {true, ndNum, srcNdStride, dstNdStride};
}
template <class T, bool setRelu = false>
__aicore__ void SetFixPipeConfig(const LocalTensor<T>& scales, bool isUnitFlag = false) {
    if (!setRelu) __outlet_scales.tensor = scales.__address;
    if (isUnitFlag) __clear_unit_flags();
}
template <class T>
__aicore__ void SetFixPipeConfig(const LocalTensor<T>& relu, const LocalTensor<T>& scales,
                                 bool isUnitFlag = false) {
    SetFixPipeConfig(scales, isUnitFlag);
}

#define __OUTLET(params) \
    __element<T>, __scalar_number(U), params.nSize, params.mSize, params.srcStride, params.dstStride, \
        params.quantPre
// On A2 and A3 a result reaches L1 in NZ, whatever the configuration. On the 950 a stride of NZ counts elements.
template <class T, class U>
__aicore__ void __fixpipe_with(T* dst, U* src, const void* scales, const FixpipeParamsV220& params,
                               const FixpipeConfig& config, bool isLocal) {
    __Arrangement format = isLocal && __NPU_ARCH__ == 2201 ? __Arrangement::Nz : (__Arrangement)config.format;
    if (format == __Arrangement::Nd) SetFixpipeNz2ndFlag(params.ndNum, params.srcNdStride, params.dstNdStride);
    __fixpipe(dst, src,
              {__OUTLET(params), params.reluEn, params.unitFlag, params.isChannelSplit && !isLocal, format,
               __NPU_ARCH__ != 3510, __Receivers::First},
              __outlet_batch, {true, params.deqScalar, scales});
}
#define __FIXPIPE(Dst, Params, isLocal) \
    template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR> \
    __aicore__ void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const Params& params) { \
        __fixpipe_with(dst.__address, src.__address, __outlet_scales.tensor, params, config, isLocal); \
    } \
    template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, class S = uint64_t> \
    __aicore__ void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales, \
                            const Params& params) { \
        static_assert(std::is_same_v<S, uint64_t>, "The scales are a tensor of uint64_t."); \
        __fixpipe_with(dst.__address, src.__address, scales.__address, params, config, isLocal); \
    }
#if __NPU_ARCH__ == 3510
template <class T, class U, CO2Layout format>
__aicore__ void __fixpipe_with(T* dst, U* src, const void* scales,
                               const FixpipeParamsArch3510<format>& params, const FixpipeConfig& config,
                               bool isLocal) {
    if (params.preReluMode > ReluMode::NORMAL_RELU || params.preClipReluMode != ClipReluMode::NOCLIP_RELU)
        __refuse("Fixpipe with a leaky or a clipped ReLU");
    const auto& batch = params.params;
    if constexpr (format == CO2Layout::ROW_MAJOR) {
        SetFixpipeNz2ndFlag(batch.ndNum, batch.srcNdStride, batch.dstNdStride);
    } else if constexpr (format == CO2Layout::COLUMN_MAJOR) {
        __outlet_batch = {true, batch.dnNum, batch.srcNzMatrixStride, batch.dstDnMatrixStride,
                          batch.srcNzC0Stride};
    }
    __Receivers receivers = !config.isToUB           ? __Receivers::Nobody
                            : params.dualDstCtl == 1 ? __Receivers::ByRows
                            : params.dualDstCtl == 2 ? __Receivers::ByColumns
                                                     : (__Receivers)params.subBlockId;
    bool hasRelu = params.reluEn || params.preReluMode == ReluMode::NORMAL_RELU;
    __fixpipe(dst, src,
              {__OUTLET(params), hasRelu, params.unitFlag, params.isChannelSplit && !isLocal,
               (__Arrangement)format, false, receivers},
              __outlet_batch, {true, params.deqScalar, scales});
}
__FIXPIPE(GlobalTensor, FixpipeParamsArch3510<config.format>, false)
__FIXPIPE(LocalTensor, FixpipeParamsArch3510<config.format>, true)
#endif
__FIXPIPE(GlobalTensor, FixpipeParamsV220, false)
__FIXPIPE(LocalTensor, FixpipeParamsV220, true)

#if __NPU_ARCH__ == 2201
// The older form, whose bursts are columns of fractals, and whose strides are the gaps between them.
struct QuantParams {
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    QuantParams() {}
    QuantParams(QuantMode_t quantPre, uint64_t deqScalar = 0) : quantPre(quantPre), deqScalar(deqScalar) {}
};
struct Nz2NdParams {
    bool nz2ndEn = false;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0, originalNSize = 0;
    Nz2NdParams() {}
    Nz2NdParams(bool nz2ndEn, uint16_t ndNum, uint16_t srcNdStride, uint16_t dstNdStride, uint16_t nSize)
        : nz2ndEn(nz2ndEn), ndNum(ndNum), srcNdStride(srcNdStride), dstNdStride(dstNdStride),
          originalNSize(nSize) {}
};
template <class T = int32_t>
struct FixpipeParams {
    uint16_t cburstNum = 1, burstLen = 1, srcStride = 0;
    uint32_t dstStride = 0;
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    uint8_t unitFlag = 0;
    FixpipeParams() {}
    FixpipeParams(uint16_t count, uint16_t length, uint16_t srcStride, uint32_t dstStride)
        : cburstNum(count), burstLen(length), srcStride(srcStride), dstStride(dstStride) {}
};
template <class T, class U>
__aicore__ void __fixpipe_with(T* dst, U* src, const void* scales, const FixpipeParams<U>& old,
                               const FixpipeConfig&, bool isLocal) {
    const Nz2NdParams& nd = old.nz2ndParams;
    uint16_t rows = old.burstLen / 2;
    FixpipeParamsV220 params(nd.nz2ndEn ? nd.originalNSize : old.cburstNum * 16, rows,
                             (old.srcStride + (rows + 15) / 16) * 16,
                             old.dstStride + (nd.nz2ndEn ? 0 : old.burstLen * sizeof(T) / 4), old.reluEn,
                             old.quantParams.quantPre, old.quantParams.deqScalar, nd.ndNum, nd.srcNdStride,
                             nd.dstNdStride, old.unitFlag);
    __fixpipe_with(dst, src, scales, params, nd.nz2ndEn ? CFG_ROW_MAJOR : CFG_NZ, isLocal);
}
__FIXPIPE(GlobalTensor, FixpipeParams<U>, false)
__FIXPIPE(LocalTensor, FixpipeParams<U>, true)
#endif

struct DataCopyCO12DstParams {
    uint16_t nSize = 0, mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false, nz2ndEn = false;
    uint8_t sid = 0, unitFlag = 0, clipReluPre = 0, eltWiseOp = 0;
    DataCopyCO12DstParams() {}
    DataCopyCO12DstParams(uint16_t nSize, uint16_t mSize, uint32_t dstStride, uint16_t srcStride,
                          QuantMode_t quantPre, uint8_t reluPre, bool channelSplit, bool nz2ndEn)
        : nSize(nSize), mSize(mSize), dstStride(dstStride), srcStride(srcStride), quantPre(quantPre),
          reluPre(reluPre), channelSplit(channelSplit), nz2ndEn(nz2ndEn) {}
};
#define __COPY_FROM_L0C(Dst) \
    template <class T, class U> \
    __aicore__ void DataCopy(const Dst<T>& dst, const LocalTensor<U>& src, \
                             const DataCopyCO12DstParams& params) { \
        if (params.reluPre > 1 || params.clipReluPre != 0 || params.eltWiseOp != 0) \
            __refuse("DataCopy from L0C with a leaky or a clipped ReLU, or with eltWiseOp"); \
        __fixpipe(dst.__address, src.__address, \
                  {__OUTLET(params), params.reluPre == 1, params.unitFlag, params.channelSplit, \
                   params.nz2ndEn ? __Arrangement::Nd : __Arrangement::Nz, true, __Receivers::First}, \
                  __outlet_batch, __outlet_scales); \
    }
__COPY_FROM_L0C(GlobalTensor)
__COPY_FROM_L0C(LocalTensor)
}
