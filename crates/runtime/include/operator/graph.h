// The graph engine's statuses and formats, and its element types and formats as sizes and as text.

typedef char char_t;
typedef double float64_t;
namespace ge {
using ::char_t, ::float32_t, ::float64_t;
typedef uint32_t graphStatus, Status;
constexpr graphStatus GRAPH_SUCCESS = 0, SUCCESS = 0, GRAPH_FAILED = 0xffffffff, FAILED = 0xffffffff,
                      GRAPH_NOT_CHANGED = 1343242304, GRAPH_PARAM_INVALID = 50331649,
                      PARAM_INVALID = 1343225857;
enum Format {
    FORMAT_NCHW, FORMAT_NHWC, FORMAT_ND, FORMAT_NC1HWC0, FORMAT_FRACTAL_Z, FORMAT_NC1C0HWPAD,
    FORMAT_NHWC1C0, FORMAT_FSR_NCHW, FORMAT_FRACTAL_DECONV, FORMAT_C1HWNC0, FORMAT_FRACTAL_DECONV_TRANSPOSE,
    FORMAT_FRACTAL_DECONV_SP_STRIDE_TRANS, FORMAT_NC1HWC0_C04, FORMAT_FRACTAL_Z_C04, FORMAT_CHWN,
    FORMAT_FRACTAL_DECONV_SP_STRIDE8_TRANS, FORMAT_HWCN, FORMAT_NC1KHKWHWC0, FORMAT_BN_WEIGHT,
    FORMAT_FILTER_HWCK, FORMAT_HASHTABLE_LOOKUP_LOOKUPS, FORMAT_HASHTABLE_LOOKUP_KEYS,
    FORMAT_HASHTABLE_LOOKUP_VALUE, FORMAT_HASHTABLE_LOOKUP_OUTPUT, FORMAT_HASHTABLE_LOOKUP_HITS,
    FORMAT_C1HWNCoC0, FORMAT_MD, FORMAT_NDHWC, FORMAT_FRACTAL_ZZ, FORMAT_FRACTAL_NZ, FORMAT_NCDHW,
    FORMAT_DHWCN, FORMAT_NDC1HWC0, FORMAT_FRACTAL_Z_3D, FORMAT_CN, FORMAT_NC, FORMAT_DHWNC,
    FORMAT_FRACTAL_Z_3D_TRANSPOSE, FORMAT_FRACTAL_ZN_LSTM, FORMAT_FRACTAL_Z_G, FORMAT_RESERVED, FORMAT_ALL,
    FORMAT_NULL, FORMAT_ND_RNN_BIAS, FORMAT_FRACTAL_ZN_RNN, FORMAT_NYUV, FORMAT_NYUV_A, FORMAT_NCL,
    FORMAT_FRACTAL_Z_WINO, FORMAT_C1HWC0, FORMAT_FRACTAL_NZ_C0_16, FORMAT_FRACTAL_NZ_C0_32,
    FORMAT_FRACTAL_NZ_C0_2, FORMAT_FRACTAL_NZ_C0_4, FORMAT_FRACTAL_NZ_C0_8, FORMAT_END, FORMAT_MAX = 0xff
};
constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
// The size of a type of less than a byte is this plus its bits.
constexpr int32_t kDataTypeSizeBitOffset = 1000;
struct Operator;
struct AscendString {
    std::string __text;
    AscendString(const char* text = "") : __text(text ? text : "") {}
    const char* GetString() const { return __text.c_str(); }
    size_t GetLength() const { return __text.size(); }
    bool operator==(const AscendString& other) const { return __text == other.__text; }
    bool operator!=(const AscendString& other) const { return __text != other.__text; }
    bool operator<(const AscendString& other) const { return __text < other.__text; }
};
int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
int32_t GetSubFormat(int32_t format) { return (format & 0xffff00) >> 8; }
bool HasSubFormat(int32_t format) { return GetSubFormat(format) > 0; }
int32_t GetFormatFromSub(int32_t primary, int32_t sub) { return (primary & 0xff) | (sub & 0xffff) << 8; }
int GetSizeByDataType(DataType type) {
    switch (type) {
        case DT_UINT1: return kDataTypeSizeBitOffset + 1;
        case DT_INT2: case DT_UINT2: return kDataTypeSizeBitOffset + 2;
        case DT_INT4: case DT_FLOAT4_E2M1: case DT_FLOAT4_E1M2: return kDataTypeSizeBitOffset + 4;
        case DT_FLOAT6_E3M2: case DT_FLOAT6_E2M3: return kDataTypeSizeBitOffset + 6;
        case DT_INT8: case DT_UINT8: case DT_BOOL: case DT_QINT8: case DT_QUINT8: case DT_HIFLOAT8:
        case DT_FLOAT8_E5M2: case DT_FLOAT8_E4M3FN: case DT_FLOAT8_E8M0: return 1;
        case DT_FLOAT16: case DT_BF16: case DT_INT16: case DT_UINT16: case DT_QINT16: case DT_QUINT16: return 2;
        case DT_FLOAT: case DT_INT32: case DT_UINT32: case DT_QINT32: case DT_COMPLEX32: return 4;
        case DT_INT64: case DT_UINT64: case DT_DOUBLE: case DT_COMPLEX64: return 8;
        case DT_COMPLEX128: return 16;
        default: return -1;
    }
}
int64_t GetSizeInBytes(int64_t count, DataType type) {
    int size = GetSizeByDataType(type);
    return size > kDataTypeSizeBitOffset ? (count * (size - kDataTypeSizeBitOffset) + 7) / 8 : count * size;
}
// One of the words of `names`, which each end in a space.
std::string __word(const char* names, size_t index) {
    for (; index > 0 && *names != 0; names++) index -= *names == ' ';
    std::string word;
    for (; *names != 0 && *names != ' '; names++) word += *names;
    return word.empty() ? std::string("UNDEFINED") : word;
}
struct TypeUtils {
    static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
        bytes = GetSizeByDataType(type);
        return GetSizeByDataType(type) > 0;
    }
    static std::string DataTypeToSerialString(DataType type) {
        return type == DT_BF16 ? std::string("DT_BFLOAT16") : "DT_" + __word(__DTYPE_NAMES, type);
    }
    static std::string FormatToSerialString(Format format) {
        return __word(__FORMAT_NAMES, GetPrimaryFormat(format));
    }
    static DataType SerialStringToDataType(const std::string& text) {
        int type = 0;
        while (type < DT_MAX && DataTypeToSerialString((DataType)type) != text) type++;
        return type < DT_MAX ? (DataType)type : DT_UNDEFINED;
    }
    static Format SerialStringToFormat(const std::string& text) {
        int format = 0;
        while (format < FORMAT_END && FormatToSerialString((Format)format) != text) format++;
        return format < FORMAT_END ? (Format)format : FORMAT_RESERVED;
    }
    static Format DataFormatToFormat(const std::string& text) { return SerialStringToFormat(text); }
    static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
    static AscendString FormatToAscendString(Format format) { return FormatToSerialString(format).c_str(); }
    static DataType AscendStringToDataType(const AscendString& text) { return SerialStringToDataType(text.__text); }
    static Format AscendStringToFormat(const AscendString& text) { return SerialStringToFormat(text.__text); }
};
const char* GetFormatName(Format format) {
    return (new std::string(TypeUtils::FormatToSerialString(format)))->c_str();
}
}
