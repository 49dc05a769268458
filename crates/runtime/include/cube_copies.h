// The copies into the cube's memories, and those that turn ND into NZ or back.

enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

namespace AscendC {
// The 950 has wider strides. Elsewhere one that passes 65,535 is cut short without a word.
#if __NPU_ARCH__ == 3510
#define __NZ_EXTENT uint32_t
#define __NZ_STRIDE uint64_t
#else
#define __NZ_EXTENT uint16_t
#define __NZ_STRIDE uint16_t
#endif
struct Nd2NzParams {
    uint16_t ndNum = 0, nValue = 0;
    __NZ_EXTENT dValue = 0;
    __NZ_STRIDE srcNdMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    __NZ_EXTENT dstNzMatrixStride = 0;
    Nd2NzParams() {}
    Nd2NzParams(uint16_t ndNum, uint16_t nValue, __NZ_EXTENT dValue, __NZ_STRIDE srcNdMatrixStride,
                __NZ_STRIDE srcDValue, uint16_t dstNzC0Stride, uint16_t dstNzNStride,
                __NZ_EXTENT dstNzMatrixStride)
        : ndNum(ndNum), nValue(nValue), dValue(dValue), srcNdMatrixStride(srcNdMatrixStride),
          srcDValue(srcDValue), dstNzC0Stride(dstNzC0Stride), dstNzNStride(dstNzNStride),
          dstNzMatrixStride(dstNzMatrixStride) {}
};
struct Dn2NzParams {
    uint16_t dnNum = 0, nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcDnMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;
    Dn2NzParams() {}
    Dn2NzParams(uint16_t dnNum, uint16_t nValue, uint32_t dValue, uint64_t srcDnMatrixStride,
                uint64_t srcDValue, uint16_t dstNzC0Stride, uint16_t dstNzNStride, uint32_t dstNzMatrixStride)
        : dnNum(dnNum), nValue(nValue), dValue(dValue), srcDnMatrixStride(srcDnMatrixStride),
          srcDValue(srcDValue), dstNzC0Stride(dstNzC0Stride), dstNzNStride(dstNzNStride),
          dstNzMatrixStride(dstNzMatrixStride) {}
};
struct Nz2NdParamsFull {
    uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0;
    uint16_t dstNdMatrixStride = 1;
    Nz2NdParamsFull() {}
    Nz2NdParamsFull(uint16_t ndNum, uint16_t nValue, uint16_t dValue, uint16_t srcNdMatrixStride,
                    uint16_t srcNStride, uint16_t dstDStride, uint16_t dstNdMatrixStride)
        : ndNum(ndNum), nValue(nValue), dValue(dValue), srcNdMatrixStride(srcNdMatrixStride),
          srcNStride(srcNStride), dstDStride(dstDStride), dstNdMatrixStride(dstNdMatrixStride) {}
};

#define __TO_NZ(params, count, stride) \
    params.count, params.nValue, params.dValue, params.stride, params.srcDValue, params.dstNzC0Stride, \
        params.dstNzNStride, params.dstNzMatrixStride
#if __NPU_ARCH__ == 3510
template <class T, bool enableSmallC0 = false>
__aicore__ void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
    __copy_to_nz(__element<T>, dst.__address, src.__address,
                 {__TO_NZ(params, ndNum, srcNdMatrixStride), false, enableSmallC0});
}
template <class T, bool enableSmallC0 = false>
__aicore__ void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Dn2NzParams& params) {
    __copy_to_nz(__element<T>, dst.__address, src.__address,
                 {__TO_NZ(params, dnNum, srcDnMatrixStride), true, enableSmallC0});
}
#else
template <class T>
__aicore__ void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
    __copy_to_nz(__element<T>, dst.__address, src.__address, {__TO_NZ(params, ndNum, srcNdMatrixStride)});
}
#endif
template <class T>
__aicore__ void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params) {
    __copy_to_nz(__element<T>, dst.__address, src.__address, {__TO_NZ(params, ndNum, srcNdMatrixStride)});
}
template <class T>
__aicore__ void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                         const Nz2NdParamsFull& params) {
    __copy_from_nz(__element<T>, dst.__address, src.__address,
                   {params.ndNum, params.nValue, params.dValue, params.srcNdMatrixStride, params.srcNStride,
                    params.dstDStride, params.dstNdMatrixStride});
}

// The library sends the bursts to GM, and takes the matrix from there. Here it comes straight from UB, which is the
// same where each burst is one of its rows.
#define __PAD_TO_NZ(Params) \
    template <class T> \
    __aicore__ void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& bursts, \
                                const Nd2NzParams& matrix) { \
        if (bursts.blockLen + bursts.dstStride != matrix.srcDValue * sizeof(T) || \
            bursts.blockLen < matrix.dValue * sizeof(T) || bursts.blockCount < matrix.nValue) \
            __refuse("DataCopyPad(UB → L1) with bursts other than the matrix's rows"); \
        __ToNz rows = {__TO_NZ(matrix, ndNum, srcNdMatrixStride)}; \
        rows.src_d_value = ((bursts.blockLen + 31) / 32 + bursts.srcStride) * 32 / sizeof(T); \
        __copy_to_nz(__element<T>, dst.__address, src.__address, rows); \
    }
__PAD_TO_NZ(DataCopyParams)
__PAD_TO_NZ(DataCopyExtParams)

#define __BURSTS(params) {params.blockCount, params.blockLen, params.srcStride, params.dstStride}
// From L1 to the bias table, which widens a 16-bit bias.
template <class T, class U>
__aicore__ void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params) {
    __copy_bias(__scalar_number(T), dst.__address, __scalar_number(U), src.__address, __BURSTS(params));
}
template <class T, uint8_t subBlockId = 0>
__aicore__ void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                               const DataCopyParams& params) {
    __copy_to_sub_block(__scalar_number(__Moved<T>), dst.__address, src.__address, __BURSTS(params),
                        subBlockId);
}
template <class T, uint8_t subBlockId = 0>
__aicore__ void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    DataCopyL1ToUB<T, subBlockId>(dst, src, DataCopyParams(1, count * sizeof(T) / 32, 0, 0));
}

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };
struct DataCopyEnhancedParams {
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0, deqTensorAddr = 0;
    DataCopyEnhancedParams() {}
    DataCopyEnhancedParams(BlockMode blockMode, DeqScale deqScale, uint64_t deqValue, uint8_t sidStoreMode,
                           bool isRelu, pad_t padMode, uint64_t padValue)
        : blockMode(blockMode), deqScale(deqScale), deqValue(deqValue), sidStoreMode(sidStoreMode),
          isRelu(isRelu), padMode(padMode), padValue(padValue) {}
};
#define __ENHANCED_COPY(Dst, Src) \
    template <class T, class U> \
    __aicore__ void DataCopy(const Dst<T>& dst, const Src<U>& src, const DataCopyParams& params, \
                             const DataCopyEnhancedParams& more) { \
        __copy_fractals(__scalar_number(T), dst.__address, __scalar_number(U), src.__address, \
                        __BURSTS(params), \
                        {(__BlockMode)more.blockMode, (__DeqScale)more.deqScale, more.deqValue, more.isRelu}); \
    }
__ENHANCED_COPY(LocalTensor, GlobalTensor)
__ENHANCED_COPY(GlobalTensor, LocalTensor)
__ENHANCED_COPY(LocalTensor, LocalTensor)
template <class T, class U>
__aicore__ void BroadCastVecToMM(const LocalTensor<T>& dst, const LocalTensor<U>& src, int32_t blockCount,
                                 uint8_t blockLen, uint8_t srcGap, uint8_t dstGap) {
    if (!std::is_same_v<T, U>) __refuse("BroadCastVecToMM between two types");
    __broadcast_to_l0c(__scalar_number(T), dst.__address, src.__address,
                       {(uint16_t)blockCount, blockLen, srcGap, dstGap});
}

template <class T>
struct InitConstValueParams {
    uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue = 0;
    InitConstValueParams() {}
    InitConstValueParams(uint16_t repeatTimes, uint16_t blockNum, uint16_t dstGap, T initValue)
        : repeatTimes(repeatTimes), blockNum(blockNum), dstGap(dstGap), initValue(initValue) {}
    InitConstValueParams(uint16_t repeatTimes, T initValue)
        : repeatTimes(repeatTimes), initValue(initValue) {}
};
template <class T, class U = T>
__aicore__ void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
    static_assert(std::is_same_v<T, U>, "The value must have the type of the tensor's elements.");
    __fill_blocks(__scalar_number(T), dst.__address, params.repeatTimes, params.blockNum, params.dstGap,
                  __bits(params.initValue));
}
template <class T, class U = T>
__aicore__ void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
    Fill<T, U>(dst, params);
}
}
