// The chip, as host code asks about it.

enum __Fact { __L0A, __L0B, __L0C, __L1, __L2, __UB, __BT, __CUBE_CORES, __VECTOR_CORES, __SYSTEM_WORKSPACE, __SOC };
uint64_t __platform(int fact);

namespace fe { struct PlatFormInfos {}; }
namespace platform_ascendc {
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, BT };
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_95 = ASCEND950, ASCEND910_93, RESERVED_VERSION };
struct PlatformAscendC {
    PlatformAscendC() = default;
    explicit PlatformAscendC(const fe::PlatFormInfos* platform) {}
    uint32_t GetCoreNum() const { return __platform(__VECTOR_CORES); }
    uint32_t GetCoreNumAic() const { return __platform(__CUBE_CORES); }
    uint32_t GetCoreNumAiv() const { return __platform(__VECTOR_CORES); }
    uint32_t GetLibApiWorkSpaceSize() const { return __platform(__SYSTEM_WORKSPACE); }
    SocVersion GetSocVersion() const { return (SocVersion)__platform(__SOC); }
    void GetCoreMemSize(CoreMemType memory, uint64_t& bytes) const { bytes = __platform((int)memory); }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        if (cubes == 0 || vectors == 0 || cubes > vectors) return slices;
        return (slices + vectors / cubes - 1) / (vectors / cubes);
    }
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const { return CalcTschBlockDim(slices, cubes, vectors); }
};
PlatformAscendC __the_platform;
// The chip is the scenario's, whichever one the program names.
struct PlatformAscendCManager { static PlatformAscendC* GetInstance(const char* soc = nullptr) { return &__the_platform; } };
}
