// What the tilings and the scratch formulas of the library's families share. Host and kernel both read them,
// so a call is held to the very figure that its Get…TmpSize gives.

#define __EXPORT_TILING(Name) \
    namespace optiling { \
    using ::Name; \
    } \
    namespace AscendC { \
    namespace tiling { \
    using ::Name; \
    } \
    }

// The figures of a Get…MaxMinTmpSize, in bytes.
struct __Room {
    uint32_t most, least;
};
constexpr uint32_t __round_up(uint32_t value, uint32_t step) { return (value + step - 1) / step * step; }
constexpr uint32_t __larger(uint32_t a, uint32_t b) { return a > b ? a : b; }
constexpr uint32_t __smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }
constexpr void __tell(const __Room& room, uint32_t& most, uint32_t& least) {
    most = room.most;
    least = room.least;
}
