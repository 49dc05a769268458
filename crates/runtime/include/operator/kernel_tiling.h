// The rarer ways in which an operator's kernel reads its tiling. As in a build for any shape, a pointer leads into GM.

#define __tiling_data_ptr__ __gm__
#define REGISTER_NONE_TILING
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling) \
    __attribute_of_entry("tiling_struct", __type_number(type)); \
    __gm__ type* name = (__gm__ type*)(tiling);
#define COPY_TILING_WITH_STRUCT(type, from, name) \
    type __copy_of_##name = *(type*)&(from); \
    const type* name = &__copy_of_##name;
#define COPY_TILING_WITH_ARRAY(type, count, from, name) \
    type __copy_of_##name[count]; \
    for (size_t __index = 0; __index < (count); __index++) __copy_of_##name[__index] = (from)[__index]; \
    const type(*name)[count] = &__copy_of_##name;
template <class... Key>
__aicore__ constexpr bool __is_among(uint64_t key, Key... keys) {
    return ((key == keys) || ...);
}
#define TILING_KEY_LIST(...) __is_among(__tiling_key(), __VA_ARGS__)
