// How a template kernel's build unpacks its arguments from the tiling key. The build reads the two constants.

struct __TemplateValues {
    uint64_t count = 0, kernel_type = INVALID_TILING_KEY, values[64] = {};
};
constexpr __TemplateValues __unpack_key(uint64_t key, std::initializer_list<__TemplateArgument> declared) {
    __TemplateValues unpacked;
    for (const __TemplateArgument& argument : declared) {
        uint64_t field = argument.width < 64 ? key % (1UL << argument.width) : key;
        unpacked.values[unpacked.count++] = argument.kind == __TemplateArgument::UINT ? argument.at(field) : field;
        if (argument.kind == __TemplateArgument::SHARED_KERNEL_TYPE) unpacked.kernel_type = field;
        key >>= argument.width;
    }
    return unpacked;
}
// Whether ASCENDC_TPL_SEL has the values, so that a kernel is built for them, and of which type.
struct __TemplateChoice {
    uint64_t is_built = false, kernel_type = INVALID_TILING_KEY;
};
constexpr __TemplateChoice __choice_of(const __TemplateValues& unpacked, std::initializer_list<__TemplateArgument> row) {
    __TemplateChoice choice;
    const uint64_t* value = unpacked.values;
    for (const __TemplateArgument& argument : row) {
        if (argument.kind == __TemplateArgument::KERNEL_TYPE) choice.kernel_type = argument.at(0);
        if (argument.kind >= __TemplateArgument::KERNEL_TYPE) continue;
        // A type may be given as that of a port.
        bool isAny = argument.kind == __TemplateArgument::PLAIN && argument.at(0) >= ASCENDC_TPL_INPUT(0);
        if (argument.place_of(*value++) == INVALID_TILING_KEY && !isAny) return {};
    }
    choice.is_built = true;
    return choice;
}
constexpr __TemplateChoice __first_built(std::initializer_list<__TemplateChoice> choices) {
    for (const __TemplateChoice& choice : choices) {
        if (choice.is_built) return choice;
    }
    return {};
}
#define ASCENDC_TPL_ARGS_DECL(Operator, ...) \
    constexpr __TemplateValues __template_values = __unpack_key(__tiling_key(), {__VA_ARGS__});
#undef ASCENDC_TPL_SEL
#define ASCENDC_TPL_SEL(...) constexpr __TemplateChoice __template_choice = __first_built({__VA_ARGS__});
#define ASCENDC_TPL_ARGS_SEL(...) __choice_of(__template_values, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_SEL(name, ...) __TEMPLATE_ARGUMENT(UINT, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) __TEMPLATE_ARGUMENT(KERNEL_TYPE, 0, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) __TEMPLATE_ARGUMENT(OTHER, 0, 0)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) __TEMPLATE_ARGUMENT(OTHER, 0, 0)
