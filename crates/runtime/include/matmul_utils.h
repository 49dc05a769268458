// Helpers that come with Huawei's Matmul headers, and that operators call. Kernels without those headers often have
// their own of the same names, so they do not see these.

namespace AscendC {
template <class T>
__aicore__ T Ceil(T a, T b) {
    return (a + b - 1) / b;
}
template <class T>
__aicore__ T CeilAlign(T a, T b) {
    return (a + b - 1) / b * b;
}
template <class T>
constexpr T Align(T a, T b) {
    return b == 0 ? 0 : (a + b - 1) / b * b;
}
template <class T>
constexpr T AlignDown(T a, T b) {
    return b == 0 ? 0 : a / b * b;
}
// These two have only 16 bits, as Huawei's do.
__aicore__ uint16_t CeilDiv(uint16_t a, uint16_t b) { return (a + b - 1) / b; }
__aicore__ uint16_t CeilAlign(uint16_t a, uint16_t b) { return CeilDiv(a, b) * b; }
}
