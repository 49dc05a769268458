// TopK, and the 950's Sort of plain values.

namespace AscendC {
struct TopKInfo {
    int32_t outter = 1, inner, n;
};
constexpr TopKConfig defaultTopKConfig = {};

template <class T>
__aicore__ void __top_k(__Local<T> values, __Local<int32_t> indices, __Local<T> src,
                        __Local<int32_t> srcIndices, const __View& finished, int32_t k,
                        const TopkTiling& tiling, const TopKInfo& info, const __TopKUse& use,
                        const TopKConfig& config, __Setting setting) {
    constexpr __Op op = __Op::TopK;
    bool isSmall = use.mode == TopKMode::TOPK_NSMALL, merges = config.algo == TopKAlgo::MERGE_SORT;
    uint32_t rows = info.outter, inner = info.inner;
    if (merges && !std::is_same_v<T, half> && !std::is_same_v<T, float>)
        return __lacks_form(op, "MERGE_SORT", "half, float");
    if (!__require(op, "inner", info.inner, {32, isSmall ? 32 : __ANY_SIZE, 32}) ||
        !__require(op, "inner", info.inner, {32, merges ? 4096 : __ANY_SIZE, 32, false}) ||
        !__require(op, "n", info.n, {1, inner}) || !__require(op, "k", k, {1, (uint32_t)info.n}) ||
        !__require(op, "tiling.tmpLocalSize", tiling.tmpLocalSize, {merges && __NPU_ARCH__ != 3510, 1 << 30}))
        return;
    // The 310P sorts the padding too, which the kernel has to fill.
    uint32_t length = __NPU_ARCH__ == 2002 ? inner : info.n;
    uint32_t asked = merges ? __top_k_bytes(use) : 0,
             used = __smaller(asked, tiling.tmpLocalSize * sizeof(T));
    bool isLargest = config.order == TopKOrder::UNSET ? use.isLargest : config.order == TopKOrder::LARGEST;
    __run(op,
          {__rows_of(values, rows, k, isSmall ? k : __round_up(k, __PER_BLOCK<T>)),
           __rows_of(indices, rows, k, isSmall ? k : __round_up(k, 8))},
          {__rows_of(src, rows, length, inner),
           __only_if(use.isInitIndex, __rows_of(srcIndices, rows, length, isSmall ? inner : 0)), finished},
          {rows, length, length}, __with_scratch(setting, asked, used, used),
          {__RoundMode::Rint, !isLargest});
}
#if __NPU_ARCH__ == 3510
#define __TOP_K_CONFIG , const TopKConfig& config = defaultTopKConfig
#define __TOP_K_CONFIGURED config
#else
#define __TOP_K_CONFIG
#define __TOP_K_CONFIGURED defaultTopKConfig
#endif
__BOTH_FORMS(TopK,
             (class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
              TopKMode topkMode = TopKMode::TOPK_NORMAL __TOP_K_CONFIG),
             (__Local<T> dstValue, __Local<int32_t> dstIndex, __Local<T> src, __Local<int32_t> srcIndex,
              __Local<bool> finish),
             (int32_t k, const TopkTiling& tiling, const TopKInfo& info, bool isLargest = true), {
                 __TopKUse use = {
                     __NPU_ARCH__, sizeof(T), (uint32_t)info.inner, (uint32_t)info.outter, topkMode,
                     isInitIndex,  isLargest};
                 __top_k(dstValue, dstIndex, src, srcIndex,
                         __only_if(isHasfinish, __first(finish, info.outter)), k, tiling, info, use,
                         __TOP_K_CONFIGURED, setting);
             })

constexpr SortConfig DEFAULT_SORT_CONFIG = {};
template <class T>
__aicore__ void __sort_values(__Local<T> dst, const __View& dstIndex, __Local<T> src, const __View& srcIndex,
                              uint32_t indexSize, uint32_t count, SortConfig config, bool reuses,
                              __Setting setting) {
    if (config.type == SortType::MERGE_SORT &&
        !__require(__Op::SortValues, "calCount", count, {0, __ANY_SIZE, 32}))
        return;
    config.hasSrcIndex = srcIndex.kind == __OperandKind::Tensor;
    config.hasDstIndex = dstIndex.kind == __OperandKind::Tensor;
    setting = __with_scratch(setting, __sort_bytes(config, count, sizeof(T), indexSize, reuses), 0, 0);
    __run(__Op::SortValues, {__first(dst, count), dstIndex}, {__first(src, count), srcIndex},
          {1, count, count}, setting, {__RoundMode::Rint, !config.isDescend});
}
#define __SORT_HEAD bool isReuseSource = false, const SortConfig &config = DEFAULT_SORT_CONFIG
__BOTH_FORMS(Sort, (class T, __SORT_HEAD), (LocalTensor<T> & dst, __Local<T> src), (uint32_t count),
             { __sort_values(dst, __absent(), src, __absent(), 0, count, config, isReuseSource, setting); })
__BOTH_FORMS(Sort, (class T, __SORT_HEAD),
             (LocalTensor<T> & dst, LocalTensor<uint32_t>& dstIndex, __Local<T> src), (uint32_t count), {
                 __sort_values(dst, __first(dstIndex, count), src, __absent(), 4, count, config,
                               isReuseSource, setting);
             })
__BOTH_FORMS(Sort, (class T, class U, __SORT_HEAD),
             (__Local<T> dst, __Local<U> dstIndex, __Local<T> src, __Local<U> srcIndex), (uint32_t count), {
                 __sort_values(dst, __first(dstIndex, count), src, __first(srcIndex, count), sizeof(U), count,
                               config, isReuseSource, setting);
             })
}
