// The chip, as host code asks about it.

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3510 = 3510
};
namespace fe {
struct PlatFormInfos {};
}
namespace platform_ascendc {
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910_93,
    RESERVED_VERSION
};
struct PlatformAscendC {
    uint32_t __reserved = 0;
    PlatformAscendC() = default;
    explicit PlatformAscendC(const fe::PlatFormInfos* platform) {}
    uint32_t GetCoreNum() const { return __vector_cores(); }
    uint32_t GetCoreNumAic() const { return __cube_cores(); }
    uint32_t GetCoreNumAiv() const { return __vector_cores(); }
    uint32_t GetLibApiWorkSpaceSize() const { return __system_workspace_bytes(); }
    SocVersion GetSocVersion() const {
        switch (GetCurNpuArch()) {
            case NpuArch::DAV_1001: return SocVersion::ASCEND910;
            case NpuArch::DAV_2201: return SocVersion::ASCEND910B;
            case NpuArch::DAV_2002: return SocVersion::ASCEND310P;
            case NpuArch::DAV_3002: return SocVersion::ASCEND310B;
            default: return SocVersion::ASCEND950;
        }
    }
    // The 310P's extra vector cores are not modelled.
    uint32_t GetCoreNumVector() const { return 0; }
    NpuArch GetCurNpuArch() const { return (NpuArch)__architecture(); }
    void ReserveLocalMemory(ReservedSize size) { __reserved = 8192 << (int)size; }
    void GetCoreMemSize(CoreMemType memory, uint64_t& bytes) const {
        switch (memory) {
            case CoreMemType::L0_A: bytes = __memory_bytes(__Memory::L0A); break;
            case CoreMemType::L0_B: bytes = __memory_bytes(__Memory::L0B); break;
            case CoreMemType::L0_C: bytes = __memory_bytes(__Memory::L0C); break;
            case CoreMemType::L1: bytes = __memory_bytes(__Memory::L1); break;
            case CoreMemType::L2: bytes = __memory_bytes(__Memory::L2); break;
            case CoreMemType::UB: bytes = __memory_bytes(__Memory::Ub); break;
            case CoreMemType::BT: bytes = __memory_bytes(__Memory::BiasTable); break;
            default: __refuse("GetCoreMemSize(HBM, FB)");
        }
        if (memory == CoreMemType::UB) bytes -= std::min<uint64_t>(bytes, __reserved);
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        if (cubes == 0 || vectors == 0 || cubes > vectors) return slices;
        uint32_t ratio = vectors / cubes;
        uint32_t blocks = (slices + ratio - 1) / ratio;
        return ratio == 2 && blocks > cubes ? 0 : blocks;
    }
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        return CalcTschBlockDim(slices, cubes, vectors);
    }
};
PlatformAscendC __the_platform;
// The chip is the scenario's, whichever one the program names.
struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance(const char* soc = nullptr) { return &__the_platform; }
};
}
