// An operator's definition: its ports, its attributes and its chips.

namespace ops {
enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class DependScope { ALL, TILING };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };
struct ScalarVar {
    double __value;
    template <class T>
    ScalarVar(ScalarType type, T value) : __value(value) {}
};
struct OpParamDef {
    int __index;
    OpParamDef& ParamType(Option option) {
        __Presence presence = option == OPTIONAL  ? __Presence::Optional
                              : option == DYNAMIC ? __Presence::Dynamic
                                                  : __Presence::Required;
        __set_port_presence(__index, presence);
        return *this;
    }
    OpParamDef& DataType(std::vector<ge::DataType> types) {
        __mark_port(__index, __PortMark::NewTypes);
        for (auto type : types) __add_port_type(__index, type);
        return *this;
    }
    OpParamDef& DataTypeList(std::vector<ge::DataType> types) {
        DataType(types);
        __mark_port(__index, __PortMark::Independent);
        return *this;
    }
    OpParamDef& DataTypeForBinQuery(std::vector<ge::DataType> types) { return *this; }
    OpParamDef& FormatForBinQuery(std::vector<ge::Format> formats) { return *this; }
    OpParamDef& Follow(const char* name, FollowType what = FollowType::ALL) {
        bool isAll = what == FollowType::ALL;
        __follow_port(__index, name, isAll || what == FollowType::DTYPE, isAll || what == FollowType::SHAPE);
        return *this;
    }
    OpParamDef& Scalar() {
        __mark_port(__index, __PortMark::Scalar);
        return *this;
    }
    OpParamDef& ScalarList() {
        __mark_port(__index, __PortMark::ScalarList);
        return *this;
    }
    OpParamDef& InitValue(uint64_t zero) {
        __mark_port(__index, __PortMark::Cleared);
        return *this;
    }
    OpParamDef& InitValue(const ScalarVar& value) {
        __mark_port(__index, value.__value == 0 ? __PortMark::Cleared : __PortMark::Filled);
        return *this;
    }
    OpParamDef& InitValue(const std::vector<ScalarVar>& values) {
        for (const ScalarVar& value : values) InitValue(value);
        return *this;
    }
    OpParamDef& OutputShapeDependOnCompute() {
        __mark_port(__index, __PortMark::ShapedByKernel);
        return *this;
    }
    OpParamDef& Format(std::vector<ge::Format> formats) {
        __mark_port(__index, __PortMark::NewFormats);
        for (auto format : formats) __add_port_format(__index, format);
        return *this;
    }
    OpParamDef& FormatList(std::vector<ge::Format> formats) {
        __mark_port(__index, __PortMark::AnyFormat);
        return Format(formats);
    }
    OpParamDef& UnknownShapeFormat(std::vector<ge::Format> formats) { return *this; }
    OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL) { return *this; }
    OpParamDef& AutoContiguous() { return *this; }
    OpParamDef& IgnoreContiguous() { return *this; }
    __IGNORED(OpParamDef, To)
    __IGNORED(OpParamDef, Comment)
    __IGNORED(OpParamDef, Version)
};
struct OpAttrDef {
    int __index;
    // An optional list without a default is empty.
    bool __is_optional = false;
    template <class T>
    OpAttrDef& __is(bool isList) {
        __set_attribute_type(__index, __scalar_number(T), isList);
        return *this;
    }
    template <class T>
    OpAttrDef& __is(bool isList, const T* values, size_t count) {
        __is<T>(isList);
        __set_attribute_default(__index, values, count);
        return *this;
    }
    template <class T>
    OpAttrDef& __is_list(const std::vector<T>& all) {
        T* values = new T[all.size()];
        std::copy(all.begin(), all.end(), values);
        return __is(true, values, all.size());
    }
    OpAttrDef& AttrType(Option option) {
        __is_optional = option == OPTIONAL;
        return *this;
    }
#define __ATTRIBUTE_KIND(Name, T) \
    OpAttrDef& Name() { return __is<T>(false); } \
    OpAttrDef& Name(T value) { return __is(false, &value, 1); } \
    OpAttrDef& List##Name() { return __is_optional ? __is_list(std::vector<T>()) : __is<T>(true); } \
    OpAttrDef& List##Name(std::vector<T> all) { return __is_list(all); }
    __ATTRIBUTE_KIND(Int, int64_t)
    __ATTRIBUTE_KIND(Float, float)
    __ATTRIBUTE_KIND(Bool, bool)
    OpAttrDef& ListListInt() { __unsupported("ListListInt"); }
    OpAttrDef& String() { return __is<char>(false); }
    OpAttrDef& String(const char* text) { return __is(false, text, strlen(text)); }
    __IGNORED(OpAttrDef, Comment)
    __IGNORED(OpAttrDef, Version)
};
struct OpAICoreConfig {
    int __index;
    OpAICoreConfig(const char* soc = nullptr) : __index(__add_config(-1)) {}
    OpAICoreConfig(const OpAICoreConfig& other) : __index(__add_config(other.__index)) {}
    OpAICoreConfig& operator=(const OpAICoreConfig& other) {
        __index = __add_config(other.__index);
        return *this;
    }
    OpParamDef& Input(const char* name) { return *new OpParamDef{__add_port(__index, name, false)}; }
    OpParamDef& Output(const char* name) { return *new OpParamDef{__add_port(__index, name, true)}; }
    __IGNORED(OpAICoreConfig, DynamicCompileStaticFlag)
    __IGNORED(OpAICoreConfig, DynamicFormatFlag)
    __IGNORED(OpAICoreConfig, DynamicRankSupportFlag)
    __IGNORED(OpAICoreConfig, DynamicShapeSupportFlag)
    __IGNORED(OpAICoreConfig, NeedCheckSupportFlag)
    __IGNORED(OpAICoreConfig, PrecisionReduceFlag)
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
        __extend_config(__index, key, value);
        return *this;
    }
};
struct OpAICoreDef {
    OpAICoreDef& SetTiling(__TilingFunction function) {
        __set_tiling_function((void*)function);
        return *this;
    }
    OpAICoreDef& AddConfig(const char* soc) { return AddConfig(soc, OpAICoreConfig()); }
    OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config) {
        __add_chip(soc, config.__index);
        return *this;
    }
    __IGNORED(OpAICoreDef, SetCheckSupport)
    __IGNORED(OpAICoreDef, SetOpSelectFormat)
    __IGNORED(OpAICoreDef, SetOpSupportInfo)
    __IGNORED(OpAICoreDef, SetOpSpecInfo)
    __IGNORED(OpAICoreDef, SetParamGeneralize)
    __IGNORED(OpAICoreDef, SetTilingParse)
    __IGNORED(OpAICoreDef, LaunchWithZeroEleOutputTensors)
};
// What the operator does on the AI CPU or on the host is no part of a run.
struct OpAICPUDef {
    __IGNORED(OpAICPUDef, Engine)
    __IGNORED(OpAICPUDef, FlagPartial)
    __IGNORED(OpAICPUDef, ComputeCost)
    __IGNORED(OpAICPUDef, FlagAsync)
    __IGNORED(OpAICPUDef, OpKernelLib)
    __IGNORED(OpAICPUDef, KernelSo)
    __IGNORED(OpAICPUDef, FunctionName)
    __IGNORED(OpAICPUDef, UserDefined)
    __IGNORED(OpAICPUDef, ExtendCfgInfo)
};
typedef OpAICPUDef OpHostCPUDef;
enum class HcclServerType { AICPU, AICORE, CCU, MAX };
struct OpMC2Def {
    OpMC2Def& HcclGroup(const char* group) { return *this; }
    OpMC2Def& HcclGroup(std::vector<const char*> groups) { return *this; }
    __IGNORED(OpMC2Def, HcclServerType)
};
struct OpDef {
    OpAICoreDef __core;
    explicit OpDef(const char* name) { __name_operator(name); }
    OpParamDef& Input(const char* name) { return *new OpParamDef{__add_port(-1, name, false)}; }
    OpParamDef& Output(const char* name) { return *new OpParamDef{__add_port(-1, name, true)}; }
    OpAttrDef& Attr(const char* name) { return *new OpAttrDef{__add_attribute(name)}; }
    OpAICoreDef& AICore() { return __core; }
    OpAICPUDef& AICPU() { return *new OpAICPUDef; }
    OpHostCPUDef& HostCPU() { return AICPU(); }
    OpMC2Def& MC2() { __unsupported("MC2"); }
    OpDef& SetInferShape(__Inference function) {
        __set_inference_function((void*)function);
        return *this;
    }
    OpDef& EnableFallBack() { return *this; }
    template <class Section>
    OpDef& Comment(Section section, const char* text) {
        return *this;
    }
    __IGNORED(OpDef, FormatMatchMode)
    OpDef& SetInferDataType(__TypeInference function) { return *this; }
    OpDef& SetInferShapeRange(__RangeInference function) { return *this; }
};
}
void __add_registered(const char* name) {
    const __Registration& registered = __registration_of(name);
    if (registered.__tiling != nullptr) __set_tiling_function((void*)registered.__tiling);
    if (registered.__inference != nullptr) __set_inference_function((void*)registered.__inference);
}
#define OP_ADD(Operator, ...) \
    void __define_operator() { \
        Operator definition(#Operator); \
        __add_registered(#Operator); \
    }
#define REGISTER_OP_AICORE_CONFIG(Operator, soc, ...) \
    static bool __NUMBERED(__configured_, __COUNTER__) = (__add_chip(#soc, (__VA_ARGS__)().__index), true)
