// Ascend C's scalar functions on the bits of a number, under their present and their earlier names.

namespace AscendC {
// How many bits of `value` are `bit`.
template <int bit>
__aicore__ int64_t GetBitCount(uint64_t value) {
    static_assert(bit == 0 || bit == 1, "countValue must be 0 or 1");
    int64_t ones = 0;
    for (; value != 0; value &= value - 1) ones++;
    return bit == 1 ? ones : 64 - ones;
}
// The lowest place at which `value` has `bit`, or -1.
template <int bit>
__aicore__ int64_t GetSFFValue(uint64_t value) {
    static_assert(bit == 0 || bit == 1, "countValue must be 0 or 1");
    uint64_t wanted = bit == 1 ? value : ~value;
    return wanted == 0 ? -1 : GetBitCount<1>((wanted ^ (wanted - 1)) >> 1);
}
__aicore__ int64_t CountLeadingZero(uint64_t value) {
    int64_t zeros = 64;
    for (; value != 0; value >>= 1) zeros--;
    return zeros;
}
// The sign bit itself does not count. With no bit that differs from it, the result is -1.
__aicore__ int64_t CountBitsCntSameAsSignBit(int64_t value) {
    uint64_t differing = value < 0 ? ~value : value;
    return differing == 0 ? -1 : CountLeadingZero(differing) - 1;
}

template <int bit>
__aicore__ int64_t ScalarGetCountOfValue(uint64_t value) {
    return GetBitCount<bit>(value);
}
template <int bit>
__aicore__ int64_t ScalarGetSFFValue(uint64_t value) {
    return GetSFFValue<bit>(value);
}
__aicore__ int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
}

// The compiler's own names.
__aicore__ int64_t bcnt0(uint64_t value) { return AscendC::GetBitCount<0>(value); }
__aicore__ int64_t bcnt1(uint64_t value) { return AscendC::GetBitCount<1>(value); }
__aicore__ int64_t sff0(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
__aicore__ int64_t sff1(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
__aicore__ int64_t clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
__aicore__ int64_t sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
__aicore__ uint64_t sbitset0(uint64_t value, int64_t place) { return value & ~(1UL << place); }
__aicore__ uint64_t sbitset1(uint64_t value, int64_t place) { return value | 1UL << place; }
