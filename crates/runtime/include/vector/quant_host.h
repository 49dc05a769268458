// The host's side of quantisation. The 950's newer names ask for the same as the older ones.

namespace AscendC {
void GetAscendQuantMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least) {
    __tell(__quant_room(shape.GetShapeSize()), most, least);
}
void GetAscendQuantTmpBufferFactorSize(uint32_t& factor, uint32_t& extra) { __tell({2, 0}, factor, extra); }
void GetQuantizeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least) {
    GetAscendQuantMaxMinTmpSize(shape, size, most, least);
}
void GetQuantizeTmpBufferFactorSize(uint32_t& factor, uint32_t& extra) {
    GetAscendQuantTmpBufferFactorSize(factor, extra);
}

void GetAscendDequantMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least) {
    __SizeQuery matrix = __matrix(shape, size);
    if (shape.GetDimNum() == 1 || shape.GetDimNum() == 2)
        __tell(__dequant_room(matrix.rows, matrix.columns), most, least);
}
void GetAscendDequantTmpBufferFactorSize(const ge::Shape& shape, uint32_t& factor, uint32_t& extra) {
    size_t rank = shape.GetDimNum();
    factor = rank == 2 ? 1 : rank == 1 ? 2 : 0;
    extra = rank == 2 ? 72 + shape.GetDim(1) : rank == 1 ? 72 : 0;
}
void GetDequantizeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least) {
    GetAscendDequantMaxMinTmpSize(shape, size, most, least);
}
void GetDequantizeTmpBufferFactorSize(const ge::Shape& shape, uint32_t& factor, uint32_t& extra) {
    GetAscendDequantTmpBufferFactorSize(shape, factor, extra);
}

#define __ANTIQUANT_QUERY \
    const ge::Shape &src, const ge::Shape &scale, bool isTranspose, ge::DataType from, ge::DataType to
#define __ANTIQUANT_ROOM \
    (to == ge::DT_FLOAT16 \
         ? __Room{0, 0} \
         : __antiquant_room(src.GetDim(0), src.GetShapeSize(), scale.GetShapeSize(), isTranspose))
uint32_t GetAscendAntiQuantMinTmpSize(__ANTIQUANT_QUERY) {
    return __ANTIQUANT_ROOM
    .least;
}
uint32_t GetAscendAntiQuantMaxTmpSize(__ANTIQUANT_QUERY) {
    return __ANTIQUANT_ROOM
    .most;
}
void GetAscendAntiQuantMaxMinTmpSize(__ANTIQUANT_QUERY, uint32_t& most, uint32_t& least) {
    __tell(__ANTIQUANT_ROOM, most, least);
}
void GetAntiQuantizeMaxMinTmpSize(__ANTIQUANT_QUERY, uint32_t& most, uint32_t& least) {
    __tell(__ANTIQUANT_ROOM, most, least);
}
void GetAscendAntiQuantTmpBufferFactorSize(__ANTIQUANT_QUERY, uint32_t& factor, uint32_t& extra) {
    bool isPerTensor = scale.GetShapeSize() == 1;
    factor = isPerTensor && to != ge::DT_FLOAT16;
    extra = isPerTensor ? 0 : __ANTIQUANT_ROOM
    .least;
}
void GetAntiQuantizeTmpBufferFactorSize(const ge::Shape& src, const ge::Shape& scale, ge::DataType from,
                                        ge::DataType to, uint32_t& factor, uint32_t& extra) {
    GetAscendAntiQuantTmpBufferFactorSize(src, scale, false, from, to, factor, extra);
}
}
