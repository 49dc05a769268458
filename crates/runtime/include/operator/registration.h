// The functions that IMPL_OP and its kin register for an operator, and how a run calls them.

typedef ge::graphStatus (*__TilingFunction)(gert::TilingContext*);
typedef ge::graphStatus (*__Parsing)(gert::TilingParseContext*);
typedef ge::graphStatus (*__Inference)(gert::InferShapeContext*);
typedef ge::graphStatus (*__TypeInference)(gert::InferDataTypeContext*);
typedef ge::graphStatus (*__RangeInference)(gert::InferShapeRangeContext*);

// A setting that changes nothing in a run.
#define __IGNORED(Self, name) \
    template <class... T> \
    Self& name(const T&... values) { \
        return *this; \
    }

struct __Registration {
    const char* __name;
    __Registration* __earlier;
    __TilingFunction __tiling = nullptr;
    __Parsing __parsing = nullptr;
    void* (*__new_compile_info)() = nullptr;
    __Inference __inference = nullptr;
    __Registration& Tiling(__TilingFunction function, size_t bytes = 0) {
        __tiling = function;
        return *this;
    }
    template <class CompileInfo>
    static void* __new() {
        return new CompileInfo();
    }
    template <class CompileInfo>
    __Registration& TilingParse(__Parsing function) {
        __parsing = function;
        __new_compile_info = __new<CompileInfo>;
        return *this;
    }
    __Registration& InferShape(__Inference function) {
        __inference = function;
        return *this;
    }
    __Registration& InferDataType(__TypeInference function) { return *this; }
    __Registration& InferShapeRange(__RangeInference function) { return *this; }
    __Registration& InputsDataDependency(std::initializer_list<int32_t> inputs) { return *this; }
    __Registration& HostInputs(std::initializer_list<int32_t> inputs) { return *this; }
    __Registration& OutputShapeDependOnCompute(std::initializer_list<int32_t> outputs) { return *this; }
    __Registration& NullableOutputs(std::initializer_list<int32_t> outputs) { return *this; }
    __Registration& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                               std::initializer_list<gert::TilingPlacement> places = {}) {
        return *this;
    }
    __IGNORED(__Registration, InferOutDataTypeSameWithFirstInput)
    __IGNORED(__Registration, InferFormat)
    __IGNORED(__Registration, InferSymbolShape)
    __IGNORED(__Registration, GenSimplifiedKey)
    __IGNORED(__Registration, PrivateAttr)
    __IGNORED(__Registration, OpExecuteFunc)
    __IGNORED(__Registration, Op2StageExecuteFuncs)
    __IGNORED(__Registration, ExceptionDumpParseFunc)
    __IGNORED(__Registration, CheckSupport)
    __IGNORED(__Registration, OpSelectFormat)
};
__Registration* __last_registration = nullptr;
// One file may register for a whole family of operators, and several files for one.
__Registration& __registration_of(const char* name) {
    for (__Registration* known = __last_registration; known; known = known->__earlier) {
        if (strcmp(known->__name, name) == 0) return *known;
    }
    return *(__last_registration = new __Registration{name, __last_registration});
}
#define __JOINED(a, b) a##b
#define __NUMBERED(name, number) __JOINED(name, number)
#define IMPL_OP(Operator) static __Registration& __NUMBERED(__registered_, __COUNTER__) = __registration_of(#Operator)
#define IMPL_OP_OPTILING IMPL_OP
#define IMPL_OP_INFERSHAPE IMPL_OP
// A tiling that runs on the AI CPU is the same function.
#define DEVICE_IMPL_OP_OPTILING(Operator) \
    static __Registration& __NUMBERED(__registered_, __COUNTER__) = __registration_of("")

void __run_tiling(__TilingFunction function) {
    gert::TilingContext context;
    const __Registration& registered = __registration_of(context.GetNodeType());
    ge::graphStatus status = ge::GRAPH_SUCCESS;
    if (registered.__parsing != nullptr) {
        gert::TilingParseContext parsed;
        context.__compile_info = parsed.__compile_info = registered.__new_compile_info();
        status = registered.__parsing(&parsed);
    }
    if (status == ge::GRAPH_SUCCESS) status = function(&context);
    __tiling_result({status, context.__blocks, context.__key, context.__workspaces[0],
                     context.__tiling.__data, context.__tiling.__size, gert::__saved_type});
}

// Without a `function`, it runs the registered one.
void __run_inference(__Inference function) {
    gert::InferShapeContext context;
    if (function == nullptr) function = __registration_of(context.GetNodeType()).__inference;
    for (gert::Shape& shape : context.__shapes) shape.__is_unset = true;
    if (function == nullptr || function(&context) != ge::GRAPH_SUCCESS) return;
    for (gert::Shape& shape : context.__shapes) {
        if (shape.IsScalar() && !shape.__is_unset) shape.AppendDim(1);
        __add_inferred_shape(shape.__dims, shape.__rank);
    }
}
