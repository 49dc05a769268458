// The host's calls: the runtime, the platform, and an operator's definition and tiling function.

import { type Fact, entries } from './rows';

const BYTES: Fact = ['Sizes are in bytes, and `room` is at least `bytes`.', '大小以字节为单位，`room` 不能小于 `bytes`。'];

export const HOST_CALLS = entries(
  ['aclInit aclFinalize', ['Begins or ends the use of the runtime.', '初始化或去初始化运行时。']],
  ['aclrtSetDevice aclrtResetDevice', ['Takes a device, or gives it back.', '指定或释放 Device。']],
  ['aclrtCreateContext aclrtDestroyContext', ['Makes or ends a context on a device.', '创建或销毁 Device 上的 Context。']],
  ['aclrtCreateStream aclrtDestroyStream', ['Makes or ends a stream.', '创建或销毁 Stream。'], ['The work of one stream runs in order. Two streams have no order.', '同一 Stream 中的任务按顺序执行，不同 Stream 之间没有顺序。']],
  ['aclrtSynchronizeStream aclrtSynchronizeStreamWithTimeout aclrtSynchronizeDevice', ['Waits for the work of a stream, or of them all.', '等待一个或所有 Stream 上的任务完成。'], ['A launch returns at once, so this comes before its output is copied.', '启动核函数后会立即返回，因此须先调用它，再拷回结果。']],
  ['aclrtMalloc', ['Allocates GM. Its contents are arbitrary.', '分配 GM，其内容不确定。'], ['The size is in bytes, and above 0. The host cannot read or write it directly.', '大小以字节为单位，须大于 0。Host 侧不能直接读写。']],
  ['aclrtMallocHost', ["Allocates the host's memory, in bytes. A kernel cannot reach it.", '分配 Host 内存，以字节为单位。核函数不能访问。']],
  ['aclrtFree aclrtFreeHost', ['Frees what `aclrtMalloc` or `aclrtMallocHost` gave, each its own.', '分别释放 `aclrtMalloc` 和 `aclrtMallocHost` 分配的内存。'], ['Call it once, after all work that uses the memory has ended.', '应在使用该内存的任务全部结束后调用一次。']],
  ['aclrtMemcpy', ['Copies between host and device, and returns when that is done.', '在 Host 和 Device 之间同步拷贝。'], BYTES, ['It does not wait for a kernel.', '它不会等待核函数结束。']],
  ['aclrtMemset', ['Fills memory with one byte.', '用一个字节填充内存。'], BYTES],
  ['aclrtMemcpyAsync aclrtMemsetAsync', ['Queues a copy or a fill on a stream, and returns at once.', '把拷贝或填充任务放入 Stream，并立即返回。'], BYTES],
  ['ACLRT_LAUNCH_KERNEL', ['Launches a kernel. The number of blocks and the stream come before its arguments.', '启动核函数；核数和 Stream 写在核函数的参数之前。']],
  ['aclFloat16ToFloat aclFloatToFloat16', ['Converts between `float` and the bits of a half.', '在 `float` 和 half 的比特表示之间转换。']],
  ['ReadFile WriteFile', ["Reads or writes a file of the program's folder. Sizes are in bytes.", '读写程序文件夹中的文件，大小以字节为单位。']],

  ['.GetCoreNumAiv', ['The number of vector cores, which a vector kernel is spread over.', 'Vector 核的个数；Vector 核函数应按它切分。']],
  ['.GetCoreNumAic', ['The number of cube cores.', 'Cube 核的个数。']],
  ['.GetCoreNum', ["The platform's number of vector cores. For a matmul tiler, the cores that it has used.", '平台的 Vector 核个数；对矩阵乘 Tiling 而言，是实际使用的核数。']],
  ['.GetCoreMemSize', ["The bytes of one of a core's memories.", '单核某级存储的字节数。'], ['`bytes` must be a `uint64_t`.', '`bytes` 必须是 `uint64_t`。'], ['On the 910B, the size of UB includes 8 KiB that some calls use as scratch.', '在 910B 上，UB 的大小包含部分接口用作临时空间的 8 KiB。']],
  ['.GetLibApiWorkSpaceSize', ["The bytes of the system's workspace. Add your own to them.", '系统 Workspace 的字节数；用户所需的大小应加在其上。']],

  ['.SetBlockDim .SetSimdNumBlocks', ['How many blocks are launched: 1 to 65,535.', '设置启动的 block 数：1 到 65,535。'], ['Blocks beyond the cores run in later rounds. A mix kernel may have none such.', '超出物理核数的 block 会在之后分批执行；Mix 核函数不允许超出。']],
  ['.SetTilingKey', ['Chooses the branch that `TILING_KEY_IS` takes.', '设置 TilingKey，决定 `TILING_KEY_IS` 走哪个分支。']],
  ['.GetWorkspaceSizes', ["The array to write the workspace's size into, in bytes.", '返回用于填写 Workspace 大小的数组，以字节为单位。']],
  ['.GetInputShape .GetOutputShape .GetInputTensor .GetInputDesc .GetOutputDesc .GetOptionalInputShape .GetOptionalInputTensor', ["An input or an output, by its place in the operator's definition.", '按算子定义中的顺序获取输入或输出的信息。'], ['It is null if there is no such tensor.', '没有该张量时返回空指针。']],
  ['.GetStorageShape .GetOriginShape', ['The shape as it is stored, or as the model sees it. For ND they are the same.', '实际存放的形状，或模型中的原始形状；ND 格式下两者相同。']],
  ['.GetShapeSize', ['The number of elements, not of bytes.', '元素个数，而非字节数。']],
  ['.GetDim .GetDimNum', ['The extent of one axis, or the number of axes.', '某一维的长度，或维数。']],
  ['.GetDataType', ['The type of the elements.', '元素的数据类型。']],
  ['GetSizeByDataType', ['The bytes of one element.', '一个元素的字节数。']],
  ['.GetAttrs .GetAttrPointer', ["The attributes, by their place in the operator's definition.", '按算子定义中的顺序获取属性。']],
  ['.GetPlatformInfo', ['What `PlatformAscendC` is made from.', '用于构造 `PlatformAscendC` 的平台信息。']],
  ['.GetRawTilingData', ['The buffer that the kernel gets as its tiling.', '作为 Tiling 传给核函数的缓冲。']],
  ['.GetTilingData', ['The tiling buffer as a struct, to be filled in.', '把 Tiling 缓冲当作结构体返回，供直接填写。']],
  ['.SaveToBuffer', ['Copies the tiling into the buffer that the kernel gets.', '把 Tiling 写入传给核函数的缓冲。'], ['Follow it with `SetDataSize`.', '之后须调用 `SetDataSize`。']],
  ['.SetDataSize', ['How many bytes of the tiling the kernel gets.', '设置传给核函数的 Tiling 字节数。']],
  ['BEGIN_TILING_DATA_DEF', ['Begins the struct that the tiling function fills and the kernel reads.', '开始定义由 Tiling 函数填写、核函数读取的结构体。']],
  ['TILING_DATA_FIELD_DEF TILING_DATA_FIELD_DEF_ARR', ['A field of the tiling, with `set_name` and `get_name`.', '定义一个 Tiling 字段，并生成 `set_name` 和 `get_name`。']],
  ['TILING_DATA_FIELD_DEF_STRUCT', ['A field of the tiling that is itself a struct.', '定义一个结构体类型的 Tiling 字段。']],
  ['REGISTER_TILING_DATA_CLASS', ["Makes the struct the operator's tiling.", '把该结构体注册为算子的 Tiling。']],
  ['OP_ADD', ["Registers the operator's definition.", '注册算子定义。']],
);
