// How a tiling function packs a template kernel's arguments.

uint64_t __pack_key(std::initializer_list<__TemplateArgument> declared, std::initializer_list<__TemplateNumber> values) {
    uint64_t key = 0, shift = 0;
    for (size_t index = 0; index < declared.size() && index < values.size(); index++) {
        const __TemplateArgument& argument = declared.begin()[index];
        uint64_t value = values.begin()[index].value;
        uint64_t field = argument.kind == __TemplateArgument::UINT ? argument.place_of(value) : value;
        OP_CHECK_IF(field == INVALID_TILING_KEY,
                    OP_LOGE(0, "Template argument %zu is %lu, which ASCENDC_TPL_UINT_DECL does not list.", index + 1, value),
                    return INVALID_TILING_KEY);
        key |= field << shift;
        shift += argument.width;
    }
    OP_CHECK_IF(shift > 64, OP_LOGE(0, "The template arguments take %lu bits, of 64.", shift), return INVALID_TILING_KEY);
    return key;
}
#define ASCENDC_TPL_ARGS_DECL(Operator, ...) \
    static uint64_t __template_key(std::initializer_list<__TemplateNumber> __values) { \
        return __pack_key({__VA_ARGS__}, __values); \
    }
#define GET_TPL_TILING_KEY(...) __template_key({__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
