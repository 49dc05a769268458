// The kernel utilities of opbase, which CANN installs.

namespace Ops::Base {
template <class T>
__aicore__ T CeilDiv(T a, T b) {
    typedef std::conditional_t<sizeof(T) <= 2, uint32_t, uint64_t> Wide;
    return ((Wide)a + (Wide)b - 1) / (Wide)b;
}
template <class T>
__aicore__ T CeilAlign(T a, T b) {
    return CeilDiv(a, b) * b;
}
template <class T>
__aicore__ T FloorDiv(T a, T b) {
    return a / b;
}
template <class T>
__aicore__ T FloorAlign(T a, T b) {
    return a / b * b;
}
__aicore__ constexpr uint32_t GetUbBlockSize() { return 32; }
__aicore__ constexpr uint32_t GetVRegSize() { return 256; }
}
