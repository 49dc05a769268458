// The host's side of the library's changes of layout, and of its filters.

namespace AscendC {
void GetPadMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least) {
    __tell(__pad_room(shape.GetDim(0) * shape.GetDim(1)), most, least);
}
void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& shape,
                           uint32_t size, uint32_t& most, uint32_t& least) {
    most = least = 0;
    if (__architecture() != 2201 && __architecture() != 3510) GetPadMaxMinTmpSize(shape, size, most, least);
}
// It fills the shape and the scratch. The counts of loops, which only Huawei's own code reads, stay 0.
template <class Tiling>
void __tile_padding(const ge::Shape& shape, uint32_t room, uint32_t size, Tiling& tiling) {
    tiling.srcHeight = shape.GetDim(0);
    tiling.srcWidth = shape.GetDim(1);
    tiling.tmpBuffer1BlockNum = room / 1024;
    tiling.tmpBuffer1RowNum = tiling.widthTiling = 16 * tiling.tmpBuffer1BlockNum;
    tiling.tmpBuffer2Offset = tiling.tmpBuffer1BlockNum * 512 / size;
}
void PadTilingFunc(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t room, uint32_t size,
                   PadTiling& tiling) {
    __tile_padding(shape, room, size, tiling);
    tiling.srcOriWidth = unpadded.GetDim(1);
}
void UnPadTilingFunc(const ge::Shape& shape, uint32_t room, uint32_t size, UnPadTiling& tiling) {
    __tile_padding(shape, room, size, tiling);
}

void GetTransposeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t type, uint32_t& most,
                               uint32_t& least) {
    __tell(__transpose_room(type, type <= 2 ? shape.GetDim(2) : 0, size), most, least);
}
void GetConfusionTransposeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t type, uint32_t& most,
                                        uint32_t& least) {
    GetTransposeMaxMinTmpSize(shape, size, type, most, least);
}
// It fills the parameters that hold the shape, in Huawei's places. Those that follow from them stay 0.
void GetTransposeTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, uint32_t type,
                            ConfusionTransposeTiling& tiling) {
    size_t rank = shape.GetDimNum();
    if (type >= 13) {
        tiling.param0 = rank == 3 ? shape.GetDim(0) : 1;
        tiling.param1 = shape.GetDim(rank - 2);
        tiling.param2 = shape.GetDim(rank - 1);
        return;
    }
    tiling.param0 = 32 / size;
    tiling.param1 = shape.GetDim(0);
    tiling.param2 = shape.GetDim(1);
    if (type == 0 || type > 6) return;
    uint32_t rows = __round_up(shape.GetDim(2), 16);
    tiling.param3 = type <= 2 ? __round_up(shape.GetDim(3), 16) : shape.GetDim(3);
    if (type <= 2)
        tiling.param4 = rows;
    else if (type == 3)
        tiling.param7 = rows / 16;
    else
        tiling.param6 = rows / 16;
}
void GetConfusionTransposeTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, uint32_t type,
                                     ConfusionTransposeTiling& tiling) {
    GetTransposeTilingInfo(shape, room, size, type, tiling);
}
void GetConfusionTransposeOnlyTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size,
                                         ConfusionTransposeTiling& tiling) {
    GetTransposeTilingInfo(shape, room, size, 7, tiling);
}

bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& src,
                               const ge::Shape& dst, ge::DataType type, const TransDataConfig& config,
                               uint32_t& most, uint32_t& least) {
    const ge::Shape& plain = config.srcFormat == DataFormat::NCDHW ? src : dst;
    most = least = __trans_data_bytes(
        config, {(uint32_t)plain.GetDim(0), (uint32_t)plain.GetDim(1), (uint32_t)plain.GetDim(2),
                 (uint32_t)(plain.GetDim(3) * plain.GetDim(4))});
    return true;
}

uint32_t GetDropOutMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses) {
    return __drop_out_room(shape.GetShapeSize()).least;
}
uint32_t GetDropOutMaxTmpSize(const ge::Shape& shape, uint32_t size, bool reuses) {
    return __drop_out_room(shape.GetShapeSize()).most;
}
void GetDropOutMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most,
                             uint32_t& least) {
    __tell(__drop_out_room(shape.GetShapeSize()), most, least);
}

#define __SELECT_QUERY \
    const ge::Shape &src0, const ge::Shape &src1, uint32_t size, const ge::Shape &mask, uint32_t maskSize, \
        bool reusesMask
#define __SELECT_ROOM \
    __room_to_select(src0.GetShapeSize() == 1 ? src1 : src0, mask, reusesMask ? 0 : maskSize)
__Room __room_to_select(const ge::Shape& src, const ge::Shape& mask, uint32_t copiedSize) {
    uint32_t pitch = __matrix(mask, 1).columns, count = src.GetShapeSize();
    return __select_room(count, pitch != __matrix(src, 1).columns && pitch > 1 ? count * copiedSize : 0);
}
uint32_t GetSelectMinTmpSize(__SELECT_QUERY) {
    return __SELECT_ROOM
    .least;
}
uint32_t GetSelectMaxTmpSize(__SELECT_QUERY) {
    return __SELECT_ROOM
    .most;
}
void GetSelectMaxMinTmpSize(__SELECT_QUERY, uint32_t& most, uint32_t& least) {
    __tell(__SELECT_ROOM, most, least);
}
uint32_t GetSelectWithBytesMaskMinTmpSize(__SELECT_QUERY) {
    return __SELECT_ROOM
    .least;
}
uint32_t GetSelectWithBytesMaskMaxTmpSize(__SELECT_QUERY) {
    return __SELECT_ROOM
    .most;
}
void GetSelectWithBytesMaskMaxMinTmpSize(__SELECT_QUERY, uint32_t& most, uint32_t& least) {
    __tell(__SELECT_ROOM, most, least);
}

void GetReduceXorSumMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& most,
                                  uint32_t& least) {
    most = least = __xor_sum_bytes(shape.GetShapeSize() * size, reuses);
}
}
