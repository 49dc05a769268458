// The chip, as host code asks about it.

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3004 = 3004,
    DAV_3102 = 3102,
    DAV_3113 = 3113,
    DAV_3505 = 3505,
    DAV_3510 = 3510,
    DAV_3801 = 3801,
    DAV_5102 = 5102,
    DAV_RESV = 0xffff
};
namespace fe {
enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };
// The chip's platform file.
struct PlatFormInfos {
    bool __counts_cubes = false;
    bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
        const char* text = (const char*)__platform_fact(section.c_str(), key.c_str());
        if (text == nullptr) __refuse(("GetPlatformRes(" + section + ", " + key + ")").c_str());
        if (*text != 0) value = text;
        return *text != 0;
    }
    bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
        return GetPlatformRes(section, key, value);
    }
    uint64_t __number(const char* section, const char* key) const {
        std::string text;
        GetPlatformRes(section, key, text);
        uint64_t number = 0;
        for (char digit : text) number = 10 * number + (digit - '0');
        return number;
    }
    void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const {
        const char* keys[] = {"l0_a_size", "l0_b_size", "l0_c_size", "l1_size", "l2_size", "ub_size", "memory_size"};
        bool isShared = memory == LocalMemType::L2 || memory == LocalMemType::HBM;
        bytes = __number(isShared ? "SoCInfo" : "AICoreSpec", keys[(int)memory]);
    }
    void GetLocalMemBw(const LocalMemType& memory, uint64_t& rate) const {
        bool isShared = memory == LocalMemType::L2 || memory == LocalMemType::HBM;
        rate = isShared ? __number("AICoreMemoryRates", memory == LocalMemType::L2 ? "l2_rate" : "ddr_rate") : 0;
    }
    uint32_t GetCoreNumByType(const std::string& type) const {
        return type == "VectorCore" || type == "MIX_AIV" ? __vector_cores() : __cube_cores();
    }
    void SetCoreNumByCoreType(const std::string& type) { __counts_cubes = GetCoreNumByType(type) != __vector_cores(); }
    uint32_t GetCoreNum() const { return __counts_cubes ? __cube_cores() : __vector_cores(); }
    uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
};
}
namespace platform_ascendc {
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, ASCEND910_95 = ASCEND950,
    AS31XM1 = 6, ASCEND031, ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A,
    HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, MC62CM12A = MC62, SD3403, KIRINX90, KIRIN9030, MC32DM11A,
    ASCEND350, RESERVED_VERSION = 99999
};
struct PlatformAscendC {
    fe::PlatFormInfos __file;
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
            case CoreMemType::FB: bytes = __file.__number("AICoreSpec", "fb0_size"); break;
            default: __refuse("GetCoreMemSize(HBM)");
        }
        if (memory == CoreMemType::UB) bytes -= std::min<uint64_t>(bytes, __reserved);
    }
    void GetCoreMemBw(CoreMemType memory, uint64_t& rate) const { __file.GetLocalMemBw((fe::LocalMemType)memory, rate); }
    uint32_t GetVecRegLen() const { return __file.__number("AICoreSpec", "vector_reg_width"); }
    uint32_t GetResCubeGroupWorkSpaceSize() const { return __architecture() == 2201 ? 1 << 20 : -1; }
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }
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
