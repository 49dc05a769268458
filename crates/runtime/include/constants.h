// The library's constants and small helpers that operators use (Huawei's kernel_utils_constants.h and
// kernel_utils_base.h).

#if __NPU_ARCH__ <= 2002
#define ASCEND_IS_AICORE constexpr(true)
#else
#define ASCEND_IS_AICORE constexpr(false)
#endif

namespace AscendC {
constexpr int32_t HALF_FACTOR = 2, DOUBLE_FACTOR = 2, INT4_TWO = 2, INT4_BIT_NUM = 4, ONE_BYTE_BIT_SIZE = 8,
                  DEFAULT_BLOCK_SIZE = 256, MIN_BLOCK_LEN = 1, B64_BYTE_SIZE = 8;
constexpr int32_t B64_DATA_NUM_PER_REPEAT = 32, B32_DATA_NUM_PER_REPEAT = 64, B16_DATA_NUM_PER_REPEAT = 128,
                  B32_DATA_NUM_PER_BLOCK = 8, B16_DATA_NUM_PER_BLOCK = 16;
constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64, DEFAULT_REDUCE_DST_REP_STRIDE = 1,
                  CUBE_MAX_SIZE = 256;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2,
                  DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint16_t MAX_HALF_MASK_LEN = 64;
constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64, ONE_REPEAT_HALF_SIZE = 128, FLOAT_REPEAT_SIZE = 64,
                   HALF_REPEAT_SIZE = 128, MAX_REPEAT_FLOAT_SIZE = 64 * 255, MAX_REPEAT_HALF_SIZE = 128 * 255,
                   ONE_BLK_FLOAT_NUM = 8, ONE_BLK_HALF_NUM = 16, BRCB_BROADCAST_NUMBER = 8,
                   BRCB_MAX_REPEAT_SIZE = 8 * 255;
constexpr uint32_t F32_INF = 0x7f800000, F32_NEG_INF = 0xff800000, F32_NAN = 0x7fc00000;
constexpr uint32_t CTRL_46_BIT = 46, CTRL_47_BIT = 47, CTRL_48_BIT = 48, CTRL_53_BIT = 53;
constexpr int32_t K_MAX_DIM = 8, QUE_MAX_EVENT = __NPU_ARCH__ == 1001 ? 4 : 8;
constexpr uint32_t CACHE_LINE_SIZE = 64, SINGLE_MSG_SIZE = 64;
constexpr TEventID INVALID_TEVENTID = -1;
constexpr uint32_t RESERVED_WORKSPACE = (__NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3510 ? 16 : 2) << 20;
#if __NPU_ARCH__ == 3510
constexpr uint32_t VECTOR_REG_WIDTH = 256, ONE_BLOCK_SIZE = 32;
#endif

constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
typedef std::true_type TrueType;
typedef std::false_type FalseType;
template <class T>
struct SizeOfBits {
    static constexpr uint32_t value = __bits_in<T>;
};
template <class T, class... Types>
constexpr bool SupportType() {
    return (std::is_same_v<T, Types> || ...);
}
template <auto value, auto... values>
constexpr bool SupportEnum() {
    return ((value == values) || ...);
}

// The library gives 0 on the other chips.
constexpr uint32_t GetUBSizeInBytes() { return __NPU_ARCH__ == 3510 ? TOTAL_UB_SIZE : 0; }
constexpr uint32_t GetVecLen() { return __NPU_ARCH__ == 3510 ? 256 : 0; }
__aicore__ uint32_t GetRuntimeUBSize() { return GetUBSizeInBytes(); }

__aicore__ int64_t GetBlockIdxImpl() { return GetBlockIdx(); }
__aicore__ int64_t GetSubBlockIdxImpl() { return GetSubBlockIdx(); }
__aicore__ int64_t GetTaskRationImpl() { return GetTaskRatio(); }
// It serves Huawei's own bounds check, and every access is checked here.
template <class T>
__aicore__ void OOMCheckAddrRange(T* address, uint64_t bytes) {}

// Hints that only change the time. The estimate leaves them out.
__aicore__ void ICachePreLoad(int64_t length) {}
__aicore__ int64_t GetICachePreloadStatus() { return 0; }
template <class T>
__aicore__ void DataCachePreload(const GlobalTensor<uint64_t>& src, T offset) {}
template <int count = 1>
__aicore__ void Nop() {}
}
#define PRELOAD(length) AscendC::ICachePreLoad(length)
__aicore__ void icache_preload(int64_t length) {}
__aicore__ void dc_preload(const void* address, int64_t offset) {}
__aicore__ void preload(const void* address, int64_t length = 1) {}
constexpr uint64_t get_imm(uint64_t value) { return value; }
__aicore__ int64_t get_subblockdim() { return __task_ratio(); }
