// Stands in for the registries of tiling strategies in the repositories' common folders, when those are not given.

namespace __common {
using Ops::Base::AiCoreParams, Ops::Base::CompileInfoCommon, Ops::Base::TilingBaseClass;
enum class __KeptBy { Name, SocVersion, Architecture };
struct __Strategy {
    std::string name;
    __KeptBy keptBy;
    std::vector<int32_t> chips;
    int32_t priority;
    TilingBaseClass* (*make)(gert::TilingContext*);
};
std::vector<__Strategy> __strategies;
template <class T>
TilingBaseClass* __make(gert::TilingContext* context) {
    return new T(context);
}
std::vector<int32_t> __chips(int32_t chip) { return {chip}; }
std::vector<int32_t> __chips(const std::vector<int32_t>& chips) { return chips; }
bool __add_strategy(const __Strategy& strategy) {
    __strategies.push_back(strategy);
    return true;
}
template <__KeptBy keptBy>
struct __Registry {
    static __Registry& GetInstance() {
        static __Registry registry;
        return registry;
    }
    // Tries the strategies in ascending priority, until one does not answer GRAPH_PARAM_INVALID.
    ge::graphStatus DoTilingImpl(gert::TilingContext* context) {
        std::set<int32_t> priorities;
        for (const __Strategy& strategy : __strategies) priorities.insert(strategy.priority);
        return DoTilingImpl(context, std::vector<int32_t>(priorities.begin(), priorities.end()));
    }
    ge::graphStatus DoTilingImpl(gert::TilingContext* context, const std::vector<int32_t>& priorities) {
        int32_t version = (int32_t)platform_ascendc::PlatformAscendC().GetSocVersion();
        return DoTilingImpl(context, priorities, keptBy == __KeptBy::SocVersion ? version : __architecture());
    }
    ge::graphStatus DoTilingImpl(gert::TilingContext* context, const std::vector<int32_t>& priorities, int32_t chip) {
        for (int32_t priority : priorities) {
            for (const __Strategy& it : __strategies) {
                bool isForChip = it.chips.empty() || std::find(it.chips.begin(), it.chips.end(), chip) != it.chips.end();
                if (it.priority != priority || it.keptBy != keptBy || !isForChip) continue;
                if (it.name != context->GetNodeType()) continue;
                ge::graphStatus status = std::unique_ptr<TilingBaseClass>(it.make(context))->DoTiling();
                if (status != ge::GRAPH_PARAM_INVALID) return status;
            }
        }
        OP_LOGE(context, "None of the registered tiling strategies applies.");
        return ge::GRAPH_FAILED;
    }
};
typedef __Registry<__KeptBy::Name> TilingRegistry;
typedef __Registry<__KeptBy::SocVersion> TilingRegistryNew;
typedef __Registry<__KeptBy::Architecture> TilingRegistryArch;
}
#define __REGISTER_STRATEGY(name, Class, keptBy, chips, priority) \
    static bool __NUMBERED(__strategy_, __COUNTER__) = \
        ::__common::__add_strategy({name, ::__common::__KeptBy::keptBy, chips, priority, ::__common::__make<Class>})
#define REGISTER_TILING_TEMPLATE(name, Class, priority) __REGISTER_STRATEGY(name, Class, Name, {}, priority)
#define REGISTER_OPS_TILING_TEMPLATE(Operator, Class, priority) REGISTER_TILING_TEMPLATE(#Operator, Class, priority)
#define REGISTER_TILING_TEMPLATE_NEW(Operator, Class, chips, priority) \
    __REGISTER_STRATEGY(#Operator, Class, SocVersion, ::__common::__chips(chips), priority)
#define REGISTER_TILING_TEMPLATE_WITH_SOCVERSION REGISTER_TILING_TEMPLATE_NEW
#define REGISTER_TILING_TEMPLATE_WITH_ARCH(Operator, Class, chips, priority) \
    __REGISTER_STRATEGY(#Operator, Class, Architecture, ::__common::__chips(chips), priority)
#define __HAS_REGISTRY(Namespace) \
    namespace Namespace { \
    using __common::AiCoreParams, __common::CompileInfoCommon, __common::TilingBaseClass; \
    using __common::TilingRegistry, __common::TilingRegistryNew, __common::TilingRegistryArch; \
    }
__HAS_REGISTRY(Ops::Math::OpTiling)
__HAS_REGISTRY(Ops::NN::Optiling)
__HAS_REGISTRY(Ops::Transformer::OpTiling)
__HAS_REGISTRY(optiling)
