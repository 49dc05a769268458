// The shape that a tensor can carry, which some library functions read. The host names formats too.

namespace AscendC {
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[8] = {}, originalShape[8] = {};
    DataFormat dataFormat = DataFormat::ND;
    ShapeInfo() {}
    ShapeInfo(uint8_t rank, const uint32_t* extents, uint8_t originalRank, const uint32_t* originalExtents,
              DataFormat format)
        : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format) {
        for (int axis = 0; axis < rank; axis++) shape[axis] = extents[axis];
        for (int axis = 0; axis < originalRank; axis++) originalShape[axis] = originalExtents[axis];
    }
    ShapeInfo(uint8_t rank, const uint32_t* extents, DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, extents, rank, extents, format) {}
};
inline uint64_t GetShapeSize(const ShapeInfo& info) {
    uint64_t size = 1;
    for (int axis = 0; axis < info.shapeDim; axis++) size *= info.shape[axis];
    return size;
}
}
