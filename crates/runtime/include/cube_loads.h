
// The loads from L1 into L0A and L0B.

namespace AscendC {
struct LoadData2DParams {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint8_t sid = 0;
    uint16_t dstGap = 0;
    bool ifTranspose = false;
    uint8_t addrMode = 0;
    LoadData2DParams() {}
    LoadData2DParams(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint8_t sid,
                     uint16_t dstGap, bool ifTranspose, uint8_t addrMode)
        : startIndex(startIndex), repeatTimes(repeatTimes), srcStride(srcStride), sid(sid), dstGap(dstGap),
          ifTranspose(ifTranspose), addrMode(addrMode) {}
};
typedef LoadData2DParams LoadData2dParams;
struct LoadData2DParamsV2 {
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
    LoadData2DParamsV2() {}
    LoadData2DParamsV2(uint32_t mStartPosition, uint32_t kStartPosition, uint16_t mStep, uint16_t kStep,
                       int32_t srcStride, uint16_t dstStride, bool ifTranspose, uint8_t sid)
        : mStartPosition(mStartPosition), kStartPosition(kStartPosition), mStep(mStep), kStep(kStep),
          srcStride(srcStride), dstStride(dstStride), ifTranspose(ifTranspose), sid(sid) {}
};
struct LoadData2DMxParams {
    uint16_t xStartPosition = 0, yStartPosition = 0;
    uint8_t xStep = 0, yStep = 0;
    uint16_t srcStride = 0, dstStride = 0;
    LoadData2DMxParams() {}
    LoadData2DMxParams(uint16_t xStartPosition, uint16_t yStartPosition, uint8_t xStep, uint8_t yStep,
                       uint16_t srcStride, uint16_t dstStride)
        : xStartPosition(xStartPosition), yStartPosition(yStartPosition), xStep(xStep), yStep(yStep),
          srcStride(srcStride), dstStride(dstStride) {}
};
struct LoadData2dTransposeParams {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
    uint8_t addrMode = 0;
    LoadData2dTransposeParams() {}
    LoadData2dTransposeParams(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint16_t dstGap,
                              uint16_t dstFracGap, uint8_t addrMode = 0)
        : startIndex(startIndex), repeatTimes(repeatTimes), srcStride(srcStride), dstGap(dstGap),
          dstFracGap(dstFracGap), addrMode(addrMode) {}
};
struct LoadData2dTransposeParamsV2 {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
    uint8_t addrMode = 0;
    LoadData2dTransposeParamsV2() {}
    LoadData2dTransposeParamsV2(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint16_t dstGap,
                                uint16_t dstFracGap, uint16_t srcFracGap, uint8_t addrMode = 0)
        : startIndex(startIndex), repeatTimes(repeatTimes), srcStride(srcStride), dstGap(dstGap),
          dstFracGap(dstFracGap), srcFracGap(srcFracGap), addrMode(addrMode) {}
};

#define __LOAD_2D_V2(Src) \
    template <class T> \
    __aicore__ void LoadData(const LocalTensor<T>& dst, const Src<T>& src, const LoadData2DParamsV2& params) { \
        __load_2d_v2(__element<T>, dst.__address, src.__address, \
                     {params.mStartPosition, params.kStartPosition, params.mStep, params.kStep, \
                      params.srcStride, params.dstStride, params.ifTranspose}); \
    }
__LOAD_2D_V2(LocalTensor)
__LOAD_2D_V2(GlobalTensor)
#if __NPU_ARCH__ == 3510
template <class T, class U = T>
__aicore__ void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src,
                         const LocalTensor<fp8_e8m0_t>& scales, const LoadData2DParamsV2& params,
                         const LoadData2DMxParams& mx) {
    __load_scaled(__element<T>, dst.__address, src.__address, scales.__address,
                  {params.mStartPosition, params.kStartPosition, params.mStep, params.kStep, params.srcStride,
                   params.dstStride, params.ifTranspose},
                  {mx.xStartPosition, mx.yStartPosition, mx.xStep, mx.yStep, mx.srcStride, mx.dstStride});
}
#endif
#define __LOAD_2D(Src) \
    template <class T> \
    __aicore__ void LoadData(const LocalTensor<T>& dst, const Src<T>& src, const LoadData2DParams& params) { \
        __load_2d(__element<T>, dst.__address, src.__address, \
                  {params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, \
                   params.ifTranspose, params.addrMode != 0}); \
    }
__LOAD_2D(LocalTensor)
__LOAD_2D(GlobalTensor)

// The library passes addrMode on in neither form.
template <class T>
__aicore__ void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                      const LoadData2dTransposeParams& params) {
    __load_transposed(__element<T>, dst.__address, src.__address,
                      {params.startIndex, params.repeatTimes, params.srcStride, params.dstGap,
                       params.dstFracGap});
}
template <class T>
__aicore__ void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                      const LoadData2dTransposeParamsV2& params) {
    __load_transposed(__element<T>, dst.__address, src.__address,
                      {params.startIndex, params.repeatTimes, params.srcStride, params.dstGap,
                       params.dstFracGap, params.srcFracGap});
}
template <class T = int8_t, class U = uint8_t>
__aicore__ void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                   const LocalTensor<U>& index, const LoadData2DParams& params) {
    static_assert(std::is_same_v<T, int8_t> && std::is_same_v<U, uint8_t>, "It takes int8_t and uint8_t.");
    __load_sparse(dst.__address, src.__address, index.__address, params.startIndex, params.repeatTimes);
}

constexpr int32_t PAD_SIZE = 4;
struct IsResetLoad3dConfig {
    bool isSetFMatrix = true, isSetPadding = true;
    constexpr IsResetLoad3dConfig(bool setsFMatrix, bool setsPadding)
        : isSetFMatrix(setsFMatrix), isSetPadding(setsPadding) {}
};
constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};
enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };
// The padding of an 8-bit float is given by its bits.
template <class T>
using __Padded = std::conditional_t<__bits_in<T> == 8, __Moved<T>, T>;
template <class T>
struct LoadData3DParamsV1 {
    uint16_t l1H = 0, l1W = 0, c1Index = 0;
    uint8_t fetchFilterW = 0, fetchFilterH = 0;
    int16_t leftTopW = 0, leftTopH = 0;
    uint8_t strideW = 0, strideH = 0, filterW = 0, filterH = 0, dilationFilterW = 0, dilationFilterH = 0;
    uint8_t jumpStride = 0, repeatMode = 0, repeatTime = 0, cSize = 0;
    __Padded<T> padValue = 0;
    uint8_t padList[4] = {};
    LoadData3DParamsV1() {}
    LoadData3DParamsV1(const uint8_t pads[4],
                       uint16_t l1H, uint16_t l1W, uint16_t c1Index, uint8_t fetchFilterW,
                       uint8_t fetchFilterH, int16_t leftTopW, int16_t leftTopH, uint8_t strideW,
                       uint8_t strideH, uint8_t filterW, uint8_t filterH, uint8_t dilationFilterW,
                       uint8_t dilationFilterH, uint8_t jumpStride, uint8_t repeatMode, uint8_t repeatTime,
                       uint8_t cSize, __Padded<T> padValue)
        : l1H(l1H), l1W(l1W), c1Index(c1Index), fetchFilterW(fetchFilterW), fetchFilterH(fetchFilterH),
          leftTopW(leftTopW), leftTopH(leftTopH), strideW(strideW), strideH(strideH), filterW(filterW),
          filterH(filterH), dilationFilterW(dilationFilterW), dilationFilterH(dilationFilterH),
          jumpStride(jumpStride), repeatMode(repeatMode), repeatTime(repeatTime), cSize(cSize),
          padValue(padValue) {
        for (int i = 0; i < 4; i++) padList[i] = pads[i];
    }
};
template <class T>
struct LoadData3DParamsV2 {
    uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    __Padded<T> padValue = 0;
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint8_t padList[4] = {};
    LoadData3DParamsV2() {}
    LoadData3DParamsV2(const uint8_t pads[4],
                       uint16_t l1H, uint16_t l1W, uint16_t channelSize, uint16_t kExtension,
                       uint16_t mExtension, uint16_t kStartPt, uint16_t mStartPt, uint8_t strideW,
                       uint8_t strideH, uint8_t filterW, uint8_t filterH, uint8_t dilationFilterW,
                       uint8_t dilationFilterH, bool enTranspose, bool enSmallK, __Padded<T> padValue,
                       bool filterSizeW = false, bool filterSizeH = false, bool fMatrixCtrl = false)
        : l1H(l1H), l1W(l1W), channelSize(channelSize), kExtension(kExtension), mExtension(mExtension),
          kStartPt(kStartPt), mStartPt(mStartPt), strideW(strideW), strideH(strideH), filterW(filterW),
          filterH(filterH), dilationFilterW(dilationFilterW), dilationFilterH(dilationFilterH),
          enTranspose(enTranspose), enSmallK(enSmallK), padValue(padValue), filterSizeW(filterSizeW),
          filterSizeH(filterSizeH), fMatrixCtrl(fMatrixCtrl) {
        for (int i = 0; i < 4; i++) padList[i] = pads[i];
    }
};
struct LoadData3DParamsV2Pro {
    uint16_t channelSize = 0;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0, filterConfig = 0x10101010101;
    LoadData3DParamsV2Pro() {}
    LoadData3DParamsV2Pro(uint16_t channelSize, bool enTranspose, bool enSmallK, bool filterSizeW,
                          bool filterSizeH, bool fMatrixCtrl, uint64_t extConfig, uint64_t filterConfig)
        : channelSize(channelSize), enTranspose(enTranspose), enSmallK(enSmallK), filterSizeW(filterSizeW),
          filterSizeH(filterSizeH), fMatrixCtrl(fMatrixCtrl), extConfig(extConfig),
          filterConfig(filterConfig) {}
};
struct LoadDataRepeatParam {
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0, reserved = 0;
    LoadDataRepeatParam() {}
    LoadDataRepeatParam(uint16_t repeatStride, uint8_t repeatTime, uint8_t repeatMode)
        : repeatStride(repeatStride), repeatTime(repeatTime), repeatMode(repeatMode) {}
};
struct LoadDataRepeatParamWithStride {
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0;
    uint16_t dstStride = 0;
    LoadDataRepeatParamWithStride() {}
    LoadDataRepeatParamWithStride(uint16_t repeatStride, uint8_t repeatTime, uint8_t repeatMode,
                                  uint16_t dstStride)
        : repeatStride(repeatStride), repeatTime(repeatTime), repeatMode(repeatMode), dstStride(dstStride) {}
};

// The registers of the 3D loads. There is a feature map for each FmatrixMode.
__FeatureMap __feature_maps[2];
__LoadSettings __load_settings;
uint32_t __load_pad_value = 0;
__aicore__ void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[4], const FmatrixMode& mode) {
    __feature_maps[mode == FmatrixMode::FMATRIX_RIGHT] = {true,       l1H,        l1W,       padList[0],
                                                          padList[1], padList[2], padList[3]};
}
template <class T>
__aicore__ void SetLoadDataPaddingValue(T value) {
    __load_pad_value = __bits((std::conditional_t<std::is_same_v<T, int4b_t>, int8_t, T>)value);
}
__aicore__ void SetLoadDataBoundary(uint32_t bytes) {
    if (__NPU_ARCH__ == 3510) __refuse("SetLoadDataBoundary on the 950");
    __load_settings.boundary = bytes;
}
__aicore__ void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
    if (__NPU_ARCH__ <= 2002) __not_on_chip("SetLoadDataRepeat");
    __load_settings.stride = params.repeatStride * (__NPU_ARCH__ == 3002 && params.repeatMode == 1 ? 2 : 1);
    __load_settings.times = params.repeatTime;
    __load_settings.is_along_k = params.repeatMode == 1;
}
__aicore__ void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params) {
    if (__NPU_ARCH__ != 3510) __not_on_chip("SetLoadDataRepeatWithStride");
    __load_settings = {params.repeatStride, params.repeatTime, params.repeatMode == 1, params.dstStride};
}

#define __LOAD_3D_HEAD \
    template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
#define __SET_3D_REGISTERS(params) \
    if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT); \
    if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
__LOAD_3D_HEAD
__aicore__ void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LoadData3DParamsV1<U>& params) {
    __SET_3D_REGISTERS(params)
    if (__load_settings.boundary != 0) __refuse("SetLoadDataBoundary with LoadData3DParamsV1");
    __load_windows_v1(__element<T>, dst.__address, src.__address, __feature_maps[0],
                      {params.strideW, params.strideH, params.filterW, params.filterH, params.dilationFilterW,
                       params.dilationFilterH, __load_pad_value},
                      {params.c1Index, params.fetchFilterW, params.fetchFilterH, params.leftTopW,
                       params.leftTopH, params.jumpStride, params.repeatMode == 1, params.repeatTime,
                       params.cSize == 1});
}
__LOAD_3D_HEAD
__aicore__ void __load_3d_v2(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                             const LoadData3DParamsV2<U>& params) {
    __SET_3D_REGISTERS(params)
    if (params.enSmallK) __refuse("LoadData with enSmallK");
    __load_windows(__element<T>, dst.__address, src.__address, __feature_maps[params.fMatrixCtrl],
                   {params.strideW, params.strideH, (uint16_t)(params.filterW + 256 * params.filterSizeW),
                    (uint16_t)(params.filterH + 256 * params.filterSizeH), params.dilationFilterW,
                    params.dilationFilterH, __load_pad_value},
                   {params.channelSize, params.kExtension, params.mExtension, params.kStartPt,
                    params.mStartPt, params.enTranspose},
                   __load_settings);
}
__LOAD_3D_HEAD
__aicore__ void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LoadData3DParamsV2<U>& params) {
    // Only the 950 has this stride. Its library goes by enTranspose, even for L0B.
    __load_settings.dst_stride = ((params.enTranspose ? params.kExtension : params.mExtension) + 15) / 16;
    __load_3d_v2<T, config, U>(dst, src, params);
}
__LOAD_3D_HEAD
__aicore__ void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                   const LoadData3DParamsV2<U>& params) {
    if (__NPU_ARCH__ != 3510) return __not_on_chip("LoadDataWithStride");
    __load_3d_v2<T, config, U>(dst, src, params);
}
template <class T>
__aicore__ void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LoadData3DParamsV2Pro& params) {
    uint64_t filter = params.filterConfig, part = params.extConfig;
    if (params.enSmallK) __refuse("LoadData with enSmallK");
    __load_windows(__element<T>, dst.__address, src.__address, __feature_maps[params.fMatrixCtrl],
                   {(uint8_t)filter, (uint8_t)(filter >> 8),
                    (uint16_t)((uint8_t)(filter >> 16) + 256 * params.filterSizeW),
                    (uint16_t)((uint8_t)(filter >> 24) + 256 * params.filterSizeH), (uint8_t)(filter >> 32),
                    (uint8_t)(filter >> 40), __load_pad_value},
                   {params.channelSize, (uint16_t)part, (uint16_t)(part >> 16), (uint16_t)(part >> 32),
                    (uint16_t)(part >> 48), params.enTranspose},
                   __load_settings);
}
}
