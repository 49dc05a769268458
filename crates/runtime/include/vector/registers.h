// The calls that read or set the vector unit's special registers.

namespace AscendC {
template <class T>
__aicore__ T __special(__Special which, uint8_t offset = 0) {
    T value = 0;
    if ASCEND_IS_NOT_AIC
        __get_special(which, offset, __scalar_number(T), &value);
    return value;
}

// The sum of the latest ReduceSum by count.
template <class T>
__aicore__ T GetReduceRepeatSumSpr() {
    if (__NPU_ARCH__ != 2201 && __NPU_ARCH__ != 3510)
        __lacks_form(__Op::ReduceSum, "GetAccVal", "dst.GetValue(0)");
    return __special<T>(__Special::Sum);
}
template <class T>
__aicore__ T GetAccVal() {
    return GetReduceRepeatSumSpr<T>();
}
__aicore__ int64_t GetAccVal() { return GetReduceRepeatSumSpr<int64_t>(); }

// The extreme of the latest reduction. The index has the bits of an integer, whatever T is.
template <class T>
__aicore__ void GetReduceRepeatMaxMinSpr(T& value, T& index) {
    if (__NPU_ARCH__ != 2201)
        __lacks_form(__Op::ReduceMax, "GetReduceMaxMinCount(value, index)", "dst.GetValue");
    value = __special<T>(__Special::Extreme);
    index = __special<T>(__Special::Extreme, 4);
}
template <class T>
__aicore__ void GetReduceRepeatMaxMinSpr(T& value) {
    if (__NPU_ARCH__ != 2002) __lacks_form(__Op::ReduceMax, "GetReduceMaxMinCount(value)", "dst.GetValue");
    value = __special<T>(__Special::Extreme);
}
template <class T>
__aicore__ void GetReduceMaxMinCount(T& value, T& index) {
    GetReduceRepeatMaxMinSpr(value, index);
}
template <class T>
__aicore__ void GetReduceMaxMinCount(T& value) {
    GetReduceRepeatMaxMinSpr(value);
}
// The older form gives the bits of both.
template <class T, std::enable_if_t<!std::is_integral_v<T>, int> = 0>
__aicore__ void GetReduceMaxMinCount(uint32_t& value, uint32_t& index) {
    GetReduceRepeatMaxMinSpr(value, index);
}
__aicore__ int64_t GetGatherMaskRemainCount() { return __special<int64_t>(__Special::Kept); }

template <class T>
__aicore__ void SetCmpMask(const LocalTensor<T>& src) {
    __unary(__Op::SetCmpMask, __scalar_number(T), src.__address, nullptr, __by_count(0));
}
template <class T>
__aicore__ void GetCmpMask(const LocalTensor<T>& dst) {
    __unary(__Op::GetCmpMask, __scalar_number(T), dst.__address, nullptr, __by_count(0));
}
}
