// The plain copies, and their atomic modes.

namespace AscendC {
// A struct of parameters is made of none of its fields, or of all.
struct DataCopyParams {
    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcStride = 0, srcGap;
    };
    union {
        uint16_t dstStride = 0, dstGap;
    };
    DataCopyParams() {}
    DataCopyParams(uint16_t count, uint16_t length, uint16_t src, uint16_t dst)
        : blockCount(count), blockLen(length) {
        srcStride = src;
        dstStride = dst;
    }
};
#if __NPU_ARCH__ == 3510
#define __STRIDE int64_t
#else
#define __STRIDE uint32_t
#endif
struct DataCopyExtParams {
    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    __STRIDE srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
    DataCopyExtParams() {}
    DataCopyExtParams(uint16_t count, uint32_t length, __STRIDE src, __STRIDE dst, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(src), dstStride(dst), rsv(reserved) {}
};
struct DataCopyPadParams {
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    uint64_t paddingValue = 0;
    DataCopyPadParams() {}
    DataCopyPadParams(bool pads, uint8_t left, uint8_t right, uint64_t value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}
};
template <class T>
struct DataCopyPadExtParams {
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue = 0;
    DataCopyPadExtParams() {}
    DataCopyPadExtParams(bool pads, uint8_t left, uint8_t right, T value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}
};
enum class PaddingMode : uint8_t { Normal, Compact };

#define __DATA_COPY(Dst, Src) \
    template <class T> \
    __aicore__ void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count) { \
        __copy(__scalar_number(__Moved<T>), dst.__address, src.__address, count); \
    } \
    template <class T> \
    __aicore__ void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params) { \
        __copy_bursts(__scalar_number(__Moved<T>), dst.__address, src.__address, params.blockCount, \
                      params.blockLen, params.srcStride, params.dstStride); \
    }
__DATA_COPY(LocalTensor, GlobalTensor)
__DATA_COPY(GlobalTensor, LocalTensor)
__DATA_COPY(LocalTensor, LocalTensor)

// What fills the padding of a copy that brings no value of its own.
bool __has_pad_value = false;
uint64_t __pad_value = 0;
template <class T, TPosition position = TPosition::MAX>
__aicore__ void SetPadValue(T value) {
    __has_pad_value = true;
    __pad_value = __bits(value);
}

#if __NPU_ARCH__ == 3510
#define __PAD_HEAD class T, PaddingMode mode = PaddingMode::Normal
#define __IS_COMPACT (mode == PaddingMode::Compact)
#else
#define __PAD_HEAD class T
#define __IS_COMPACT false
#endif
#define __BURSTS_OF(params) \
    {params.blockCount, params.blockLen, (uint64_t)params.srcStride, (uint64_t)params.dstStride, __IS_COMPACT}
// The padding has 32 bits. All that matters of a wider value is whether it is 0.
#define __DATA_COPY_PAD(Params, Padding) \
    template <__PAD_HEAD> \
    __aicore__ void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params, \
                                const Padding& pad) { \
        uint64_t bits = pad.isPad ? __bits(pad.paddingValue) : __pad_value; \
        if constexpr (sizeof(T) == 8) bits |= bits >> 32; \
        __Padding padding = {pad.isPad || __has_pad_value, pad.leftPadding, pad.rightPadding, \
                             (uint32_t)bits}; \
        __copy_pad_with(__scalar_number(__Moved<T>), dst.__address, src.__address, __BURSTS_OF(params), \
                        padding); \
    } \
    template <__PAD_HEAD> \
    __aicore__ void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, \
                                const Params& params) { \
        __copy_pad(__scalar_number(__Moved<T>), dst.__address, src.__address, __BURSTS_OF(params)); \
    }
__DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>)
__DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)

// The two fields of the control register for atomic copies. A type of -1 turns them off.
__Atomic __atomic_kind = __Atomic::Add;
int __atomic_type = -1;
__aicore__ void __enable_atomic(__Atomic kind, int type) {
    __set_atomic(__atomic_kind = kind, __atomic_type = type);
}
template <class T>
__aicore__ void SetAtomicAdd() {
    __enable_atomic(__Atomic::Add, __scalar_number(T));
}
template <class T>
__aicore__ void SetAtomicMax() {
    __enable_atomic(__Atomic::Max, __scalar_number(T));
}
template <class T>
__aicore__ void SetAtomicMin() {
    __enable_atomic(__Atomic::Min, __scalar_number(T));
}
__aicore__ void DisableDmaAtomic() {
    __atomic_type = -1;
    __disable_atomic();
}
__aicore__ void SetAtomicNone() { DisableDmaAtomic(); }
__aicore__ void InitSocState() { DisableDmaAtomic(); }
}
