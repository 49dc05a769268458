// The instructions that do two things at once, most of which compute and then cast to a narrower type.

namespace AscendC {
__BINARY_INTO(AddReluCast, AddReluCast, __Mask, D, class D, class T)
__BINARY_INTO(SubReluCast, SubReluCast, __Mask, D, class D, class T)
__BINARY_INTO(MulCast, MulCast, __Mask, D, class D, class T)
__BINARY_INTO(AddDeqRelu, AddDeqRelu, __Mask, D, class D, class T)
template <bool isSetMask>
__aicore__ void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& a,
                           const LocalTensor<int32_t>& b, __Mask mask, uint8_t repeats,
                           const BinaryRepeatParams& params) {
    AddDeqRelu<half, int32_t, isSetMask>(dst, a, b, mask, repeats, params);
}

#define __BY_COUNT_ONLY(name) \
    template <class T> \
    __aicore__ void name(__Local<T> dst, __Local<T> src0, __Local<T> src1, uint32_t count) { \
        __binary(__Op::name, __scalar_number(T), dst.__address, __scalar_number(T), src0.__address, \
                 src1.__address, __by_count(count)); \
    }
__BY_COUNT_ONLY(Prelu)
__BY_COUNT_ONLY(AbsSub)

struct VdeqInfo {
    float vdeqScale[16] = {};
    int16_t vdeqOffset[16] = {};
    bool vdeqSignMode[16] = {};
    __aicore__ VdeqInfo() {}
    __aicore__ VdeqInfo(const float scales[16], const int16_t offsets[16], const bool signs[16]) {
        for (int lane = 0; lane < 16; lane++) {
            vdeqScale[lane] = scales[lane];
            vdeqOffset[lane] = offsets[lane];
            vdeqSignMode[lane] = signs[lane];
        }
    }
};
// What the register DEQSCALE holds for int16_t: one word of parameters, or the address of 16.
bool __has_deq_word = false;
uint64_t __deq_word = 0;
void* __deq_table = nullptr;
__aicore__ uint64_t __deq_word_of(float scale, int16_t offset, bool isSigned) {
    return __bits(scale) | (uint64_t)(offset & 0x1FF) << 37 | (uint64_t)isSigned << 46;
}
__aicore__ void SetDeqScale(float scale, int16_t offset, bool signMode) {
    __has_deq_word = true;
    __deq_word = __deq_word_of(scale, offset, signMode);
    __deq_table = nullptr;
}
template <class T>
__aicore__ void SetDeqScale(__Local<T> vdeq, const VdeqInfo& info) {
    if ASCEND_IS_AIC
        return;
    for (int lane = 0; lane < 16; lane++)
        vdeq.SetValue(lane,
                      __deq_word_of(info.vdeqScale[lane], info.vdeqOffset[lane], info.vdeqSignMode[lane]));
    PipeBarrier<PIPE_ALL>();
    __has_deq_word = false;
    __deq_table = (void*)vdeq.__address;
}
// Each data block of the source fills half of one of the destination, whose type stands for signMode.
// Each repeat has `count` lanes.
template <class D, class T>
__aicore__ void __dequant_shorts(__Local<D> dst, __Local<T> src, uint32_t count, uint32_t repeats,
                                 const UnaryRepeatParams& params, bool isVecDeq, bool isUpper) {
    constexpr __Op op = __Op::CastDequant;
    if ASCEND_IS_AIC
        return;
    if (sizeof(D) != 1) return __lacks_form(op, "dst", "int8_t, uint8_t");
    if (isVecDeq ? __deq_table == nullptr : !__has_deq_word)
        return __lacks_form(op, isVecDeq ? "isVecDeq = true" : "isVecDeq = false",
                            isVecDeq ? "SetDeqScale(vdeq, vdeqInfo); CastDequant"
                                     : "SetDeqScale(scale, offset, signMode); CastDequant");
    LocalTensor<float> table(__deq_table, 0);
    uint32_t bits = __deq_word, rest = __deq_word >> 32;
    float scale = *(float*)&bits;
    for (uint32_t done = 0; done < count;) {
        uint32_t lanes = __smaller(16, count - done), blocks = (count - done) / lanes;
        uint32_t to = 32 * params.dstBlkStride, from = 16 * params.srcBlkStride;
        __run_flat(
            op,
            {__view(dst, done / 16 * to + 16 * isUpper, {repeats, 32U * params.dstRepStride}, {blocks, to},
                    {lanes, 1})},
            {__view(src, done / 16 * from, {repeats, 16U * params.srcRepStride}, {blocks, from}, {lanes, 1}),
             isVecDeq ? __view(table, 0, {lanes, 2}) : __scalar_view(scale),
             isVecDeq ? __view(table.ReinterpretCast<uint32_t>(), 1, {lanes, 2}) : __scalar_view(rest)},
            __no_scratch());
        done += blocks * lanes;
    }
}
// From int32_t to half it is Cast, which multiplies by SetDeqScale.
#define __CAST_DEQUANT(name) \
    template <class D, class T, bool isVecDeq = true, bool halfBlock = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, uint32_t count) { \
        if constexpr (sizeof(T) != 4) \
            __dequant_shorts(dst, src, count, 1, UnaryRepeatParams(), isVecDeq, halfBlock); \
        else \
            Cast(dst, src, RoundMode::CAST_RINT, count); \
    } \
    template <class D, class T, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true> \
    __aicore__ void name(const LocalTensor<D>& dst, const LocalTensor<T>& src, __ConstMask mask, \
                         uint8_t repeats, const UnaryRepeatParams& params) { \
        if constexpr (sizeof(T) == 4) \
            Cast<D, T, isSetMask>(dst, src, RoundMode::CAST_RINT, mask, repeats, params); \
        else if (!isSetMask || mask.__of.selector != __Selector::Lanes) \
            __refuse("CastDequant(int16_t, mask[])"); \
        else if (__require(__Op::CastDequant, "mask", mask.__of.low, {0, 128})) \
            __dequant_shorts(dst, src, mask.__of.low, repeats, params, isVecDeq, halfBlock); \
    }
__CAST_DEQUANT(CastDequant)
__CAST_DEQUANT(CastDeq)
}
