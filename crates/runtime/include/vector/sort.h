// Sorting by descending score. From A2 on a record has 8 bytes: a score, and from byte 4 on an index. Before
// that it is a region proposal of 8 elements, whose fifth is the score.

namespace AscendC {
constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;
constexpr bool __HAS_PROPOSALS = __NPU_ARCH__ < 2201;

// Both count elements of T, although their pages say bytes.
template <class T>
__aicore__ uint32_t GetSortLen(uint32_t count) {
    return count * (__HAS_PROPOSALS ? 8 : std::is_same_v<T, half> ? 4 : 2);
}
template <class T>
__aicore__ uint32_t GetSortOffset(uint32_t place) {
    return GetSortLen<T>(place);
}
__aicore__ bool __has_repeats(__Op op, int32_t repeats) {
    return __require(op, "repeatTime", repeats, {0, 255});
}

template <class T>
__aicore__ void __sort_runs(__Op op, __Local<T> dst, __Local<T> scores, __Local<uint32_t> indices,
                            int32_t repeats) {
    if (!__has_repeats(op, repeats)) return;
    uint32_t count = 32 * repeats;
    __run(op, {__first(dst, count * 8 / sizeof(T))}, {__first(scores, count), __first(indices, count)},
          {(uint32_t)repeats, 32, 32}, __no_scratch());
}
template <class T>
__aicore__ void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                       const LocalTensor<uint32_t>& src1, int32_t repeatTime) {
    __sort_runs(__Op::Sort32, dst, src0, src1, repeatTime);
}

template <class T>
__aicore__ void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime) {
    if (!__has_repeats(__Op::RpSort16, repeatTime)) return;
    __run(__Op::RpSort16, {__first(dst, 128 * repeatTime)}, {__first(src, 128 * repeatTime)},
          {(uint32_t)repeatTime, 128, 128}, __no_scratch());
}
template <class T>
__aicore__ __View __field(__Local<T> proposals, uint32_t field, uint32_t repeats) {
    return __view(proposals, field, {16 * repeats, 8});
}
template <class T>
__aicore__ void ProposalConcat(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                               int32_t modeNumber) {
    constexpr __Op op = __Op::ProposalConcat;
    if (!__has_repeats(op, repeatTime) || !__require(op, "modeNumber", modeNumber, {0, 5})) return;
    __run_flat(op, {__field(dst, modeNumber, repeatTime)}, {__first(src, 16 * repeatTime)}, __no_scratch());
}
template <class T>
__aicore__ void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                                int32_t modeNumber) {
    constexpr __Op op = __Op::ProposalExtract;
    if (!__has_repeats(op, repeatTime) || !__require(op, "modeNumber", modeNumber, {0, 5})) return;
    __run_flat(op, {__first(dst, 16 * repeatTime)}, {__field(src, modeNumber, repeatTime)}, __no_scratch());
}

struct MrgSort4Info {
    uint16_t elementLengths[4] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;
    __aicore__ MrgSort4Info() {}
    __aicore__ MrgSort4Info(const uint16_t lengths[4], bool stopsEarly, uint16_t valid, uint16_t repeats)
        : ifExhaustedSuspension(stopsEarly), validBit(valid), repeatTimes(repeats) {
        for (int list = 0; list < 4; list++) elementLengths[list] = lengths[list];
    }
};
template <class T>
struct MrgSortSrcList {
    LocalTensor<T> src1, src2, src3, src4;
    __aicore__ MrgSortSrcList() {}
    __aicore__ MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c,
                              const LocalTensor<T>& d)
        : src1(a), src2(b), src3(c), src4(d) {}
};
template <class T>
__aicore__ void __merge_lists(__Op op, __Local<T> dst, const MrgSortSrcList<T>& src,
                              const MrgSort4Info& params) {
    // The length of a list that takes no part may be unset.
    uint16_t lengths[4] = {};
    for (int list = 0; list < 4; list++)
        if (params.validBit >> list & 1) lengths[list] = params.elementLengths[list];
    __merge(op, __scalar_number(T), dst.__address, {src.src1.__address, lengths[0]},
            {src.src2.__address, lengths[1]}, {src.src3.__address, lengths[2]},
            {src.src4.__address, lengths[3]},
            {params.validBit, params.ifExhaustedSuspension, params.repeatTimes});
}
template <class T>
__aicore__ void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
    __merge_lists(__Op::MrgSort, dst, src, params);
}
template <class T>
__aicore__ void MrgSort4(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src,
                         const MrgSort4Info& params) {
    __merge_lists(__Op::MrgSort4, dst, src, params);
}
__aicore__ void GetMrgSortResult(uint16_t& list1, uint16_t& list2, uint16_t& list3, uint16_t& list4) {
    list1 = __special<uint16_t>(__Special::Merged, 0);
    list2 = __special<uint16_t>(__Special::Merged, 2);
    list3 = __special<uint16_t>(__Special::Merged, 4);
    list4 = __special<uint16_t>(__Special::Merged, 6);
}

// The library's forms, which hide the kind of record.
template <class T, bool isExhaustedSuspension = false>
__aicore__ void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList,
                        const uint16_t elementCountList[4], uint32_t sortedNum[4], uint16_t validBit,
                        int32_t repeatTime) {
    __Op op = __HAS_PROPOSALS ? __Op::MrgSort4 : __Op::MrgSort;
    if (!__has_repeats(op, repeatTime)) return;
    __merge_lists(op, dst, sortList,
                  MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, repeatTime));
    for (int list = 0; list < 4 && isExhaustedSuspension; list++)
        sortedNum[list] = __special<uint16_t>(__Special::Merged, 2 * list);
}
template <class T>
__aicore__ void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& tmp,
                       int32_t repeatTime) {
    if (__HAS_PROPOSALS) ProposalConcat(tmp, src, repeatTime, 4);
    concat = __HAS_PROPOSALS ? tmp : src;
}
// Where proposals keep an index: in their label, or for halves in y1 and the label.
template <class T>
__aicore__ __View __index_fields(__Local<T> proposals, uint32_t repeats) {
    if (sizeof(T) == 4) return __field(proposals, 5, repeats);
    return __view(proposals, 1, {16 * repeats, 8}, {2, 4});
}
template <class T, bool isFullSort>
__aicore__ void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat,
                     const LocalTensor<uint32_t>& index, LocalTensor<T>& tmp, int32_t repeatTime) {
    if constexpr (__HAS_PROPOSALS) {
        if (!__has_repeats(__Op::MergeProposals, repeatTime)) return;
        if (index.GetSize() != 0)
            __run_flat(__Op::ProposalConcat, {__index_fields(concat, repeatTime)},
                       {__first(index.template ReinterpretCast<T>(), 64 * repeatTime / sizeof(T))},
                       __no_scratch());
        RpSort16(dst, concat, repeatTime);
    } else {
        __sort_runs(__Op::SortRuns, dst, concat, index, repeatTime);
    }
    if (!isFullSort || repeatTime <= 0) return;
    // It copies all the records to `tmp` before each round of merges.
    uint32_t elements = GetSortLen<T>((__HAS_PROPOSALS ? 16 : 32) * repeatTime), bytes = elements * sizeof(T);
    __run_flat(__HAS_PROPOSALS ? __Op::MergeProposals : __Op::MergeRuns, {__first(dst, elements)},
               {__first(dst, elements)}, __with_scratch({true, tmp.__address, bytes}, 0, 0, bytes));
}
template <class T>
__aicore__ void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
                        const LocalTensor<T>& sorted, int32_t repeatTime) {
    constexpr __Op op = __Op::Extract;
    if (!__has_repeats(op, repeatTime)) return;
    if constexpr (__HAS_PROPOSALS) {
        __View indices = __first(dstIndex.template ReinterpretCast<T>(), 64 * repeatTime / sizeof(T));
        __run_flat(op, {__first(dstValue, 16 * repeatTime), __only_if(dstIndex.GetSize() != 0, indices)},
                   {__field(sorted, 4, repeatTime), __index_fields(sorted, repeatTime)}, __no_scratch());
    } else {
        uint32_t count = 32 * repeatTime;
        __run_flat(op, {__first(dstValue, count), __first(dstIndex, count)},
                   {__view(sorted, 0, {count, 8 / sizeof(T)}),
                    __view(sorted.template ReinterpretCast<uint32_t>(), 1, {count, 2})},
                   __no_scratch());
    }
}
}
