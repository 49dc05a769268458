// A template kernel's arguments, packed into its tiling key. The first lies in the lowest bits, each takes its declared
// width, and a UINT is kept as its place among the declared values (CANN's template_argument.h).

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))
constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

struct __TemplateNumber {
    uint64_t value;
    template <class T>
    constexpr __TemplateNumber(T number) : value((uint64_t)number) {}
};
// What a `…_DECL` or a `…_SEL` says of one argument.
struct __TemplateArgument {
    enum Kind { PLAIN, UINT, SHARED_KERNEL_TYPE, KERNEL_TYPE, OTHER } kind;
    uint32_t width;
    // Those of a UINT begin with their form. Ranges follow their count, and single values follow the ranges.
    std::initializer_list<__TemplateNumber> numbers;

    // The value at a place, or INVALID_TILING_KEY.
    constexpr uint64_t at(uint64_t place) const {
        const __TemplateNumber* next = numbers.begin();
        if (kind == UINT && next++->value != ASCENDC_TPL_UI_LIST) {
            for (uint64_t ranges = next++->value; ranges > 0; ranges--, next += 2) {
                if (place <= next[1].value - next[0].value) return next[0].value + place;
                place -= next[1].value - next[0].value + 1;
            }
        }
        return place < (uint64_t)(numbers.end() - next) ? next[place].value : INVALID_TILING_KEY;
    }
    constexpr uint64_t place_of(uint64_t value) const {
        uint64_t place = 0;
        while (at(place) != value && at(place) != INVALID_TILING_KEY) place++;
        return at(place) == value ? place : INVALID_TILING_KEY;
    }
};
#define __TEMPLATE_ARGUMENT(kind, width, ...) __TemplateArgument{__TemplateArgument::kind, width, {__VA_ARGS__}}
#define ASCENDC_TPL_UINT_DECL(name, width, ...) __TEMPLATE_ARGUMENT(UINT, width, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) __TEMPLATE_ARGUMENT(PLAIN, 1, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) __TEMPLATE_ARGUMENT(PLAIN, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) __TEMPLATE_ARGUMENT(SHARED_KERNEL_TYPE, 8, __VA_ARGS__)
#undef ASCENDC_TPL_ARGS_DECL
