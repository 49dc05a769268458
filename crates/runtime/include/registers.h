// The control register, the modes of atomic copies under the compiler's names, and scalar atomics.

namespace AscendC {
// The runtime starts a kernel with infinities and NaN turned on, in bit 48. Bit 60 lets that bit count on the
// 950.
constexpr uint64_t __KEEPS_INFINITY = 1UL << 48;
constexpr uint64_t __FIRST_CONTROL = __KEEPS_INFINITY | (__NPU_ARCH__ == 3510 ? 1UL << 60 : 0);
uint64_t __control = __FIRST_CONTROL;
__aicore__ void __set_control(uint64_t bits) {
    if (((bits ^ __FIRST_CONTROL) & ~__KEEPS_INFINITY) != 0 || __NPU_ARCH__ <= 2002)
        __refuse("CTRL ≠ CTRL[48]");
    __control = bits;
    __set_saturation((bits & __KEEPS_INFINITY) == 0);
}
template <int8_t first, int8_t last>
constexpr uint64_t __FIELD = (~0UL >> (63 - last)) & (~0UL << first);
template <int8_t startBit, int8_t endBit>
__aicore__ void SetCtrlSpr(int64_t value) {
    static_assert(__NPU_ARCH__ == 3510 || (startBit == 48 && endBit == 48), "this chip only has CTRL[48]");
    constexpr uint64_t field = __FIELD<startBit, endBit>;
    __set_control((__control & ~field) | ((uint64_t)value << startBit & field));
}
template <int8_t startBit, int8_t endBit>
__aicore__ int64_t GetCtrlSpr() {
    return (__control & __FIELD<startBit, endBit>) >> startBit;
}
template <int8_t startBit, int8_t endBit>
__aicore__ void ResetCtrlSpr() {
    if constexpr (__NPU_ARCH__ != 3510) __not_on_chip("ResetCtrlSpr");
    SetCtrlSpr<startBit, endBit>((1UL << 60) >> startBit);
}

enum class SaturationMode : uint8_t { FLOAT, CAST };
template <SaturationMode mode>
__aicore__ void SetSaturationFlag(bool saturates) {
    if (mode == SaturationMode::FLOAT) return SetCtrlSpr<48, 48>(!saturates);
    if (!saturates) __refuse("SetSaturationFlag<CAST>(false)");
}
template <SaturationMode mode>
__aicore__ bool GetSaturationFlag() {
    return mode == SaturationMode::CAST || GetCtrlSpr<48, 48>() == 0;
}

struct AscendCUtils {
    static constexpr int32_t GetBitSize(int32_t bytes) { return 8 * bytes; }
    static constexpr int32_t GetC0Size() { return 32; }
    static constexpr int32_t GetC0Count(int32_t elementBytes) { return 32 / elementBytes; }
    static constexpr int32_t GetDefaultBlockNum() { return 8; }
    static __aicore__ int64_t GetRsvdCnt() {
        int64_t kept = 0;
        if ASCEND_IS_NOT_AIC __get_special(__Special::Kept, 0, __scalar_number(int64_t), &kept);
        return kept;
    }
    static __aicore__ void SetOverflow(uint64_t keepsInfinity) { SetCtrlSpr<48, 48>(keepsInfinity == 1); }
    template <class T, bool isSetMask = true>
    static __aicore__ void SetMask(uint64_t high, uint64_t low) {
        if (isSetMask) __set_mask(high, low);
    }
    template <class T, bool isSetMask = true>
    static __aicore__ void SetMask(int32_t lanes) {
        if (isSetMask) SetVectorMask<T>(lanes);
    }
    template <bool isSetMask = true>
    static __aicore__ void ResetMask() {
        if (isSetMask) AscendC::ResetMask();
    }
    template <class T>
    static __aicore__ void SetMaskCount() {
        __set_mask_count();
    }
    template <class T>
    static __aicore__ void SetMaskNorm() {
        __set_mask_norm();
    }
};

template <class T>
__aicore__ T __update(__Update update, T* address, T value, T expected = 0) {
    uint64_t old = 0;
    __scalar_atomic(update, __scalar_number(T), address, __bits(value), __bits(expected), &old);
    return *(T*)&old;
}
#define __SCALAR_ATOMIC(Name, update) \
    template <class T> \
    __aicore__ T Name(T* address, T value) { \
        return __update(__Update::update, address, value); \
    }
__SCALAR_ATOMIC(AtomicAdd, Add)
__SCALAR_ATOMIC(AtomicMin, Min)
__SCALAR_ATOMIC(AtomicMax, Max)
__SCALAR_ATOMIC(AtomicExch, Exchange)
template <class T>
__aicore__ T AtomicCas(T* address, T expected, T value) {
    return __update(__Update::ExchangeIf, address, value, expected);
}

template <class T>
__aicore__ void SetAtomicType() {
    __enable_atomic(__atomic_kind, __scalar_number(T));
}
}

__aicore__ int64_t get_ctrl() { return AscendC::__control; }
__aicore__ void set_ctrl(uint64_t bits) { AscendC::__set_control(bits); }

// The type turns atomic copies on, and the kind stays as it was last set.
__aicore__ void __choose_atomic(__Atomic kind) {
    AscendC::__atomic_kind = kind;
    if (AscendC::__atomic_type >= 0) __set_atomic(kind, AscendC::__atomic_type);
}
__aicore__ void set_atomic_add() { __choose_atomic(__Atomic::Add); }
__aicore__ void set_atomic_max() { __choose_atomic(__Atomic::Max); }
__aicore__ void set_atomic_min() { __choose_atomic(__Atomic::Min); }
__aicore__ void set_atomic_none() { AscendC::DisableDmaAtomic(); }
__aicore__ void set_atomic_f32() { AscendC::SetAtomicType<float>(); }
__aicore__ void set_atomic_f16() { AscendC::SetAtomicType<half>(); }
__aicore__ void set_atomic_bf16() { AscendC::SetAtomicType<bfloat16_t>(); }
__aicore__ void set_atomic_s32() { AscendC::SetAtomicType<int32_t>(); }
__aicore__ void set_atomic_s16() { AscendC::SetAtomicType<int16_t>(); }
__aicore__ void set_atomic_s8() { AscendC::SetAtomicType<int8_t>(); }
