//! Runs a compiled kernel on the cores of the device. The library's headers reduce the Ascend C API to intrinsics,
//! which become the device's calls here.

mod buffers;
mod copies;
mod instance;
mod journal;
mod matmul;
mod snapshot;
mod system;
mod vector;

use alloc::{rc::Rc, vec::Vec};

use ascend_device::{Chip, DType, Device, KernelKind, Launch};

pub(crate) use self::journal::append;
pub use self::journal::{Journal, Printed, Usage};
pub use self::snapshot::{Snapshot, Variable};
use crate::compiler::Compiler;
use crate::diagnostic::{Diagnostic, Kind, Result, say};
use crate::host::Passed;
use crate::limits::MAX_SPARE_TILES;
use crate::vm::{FunctionId, Memory, Op, Pointer, Scalar, Trap, Value, named_functions};

named_functions! {
    /// A function of the library that reaches outside the interpreter.
    Intrinsic {
        Printf "printf", Fprintf "fprintf",
        // A core and its launch.
        BlockIdx "__block_idx", GetBlockIdx "__get_block_idx", BlockNum "__block_num", SubBlockIdx "__sub_block_idx",
        TaskRatio "__task_ratio", CoreType "__core_type", TilingKey "__tiling_key", Workspace "__workspace",
        KernelType "__kernel_type", TilingStruct "__tiling_struct", Exit "__exit", SystemCycle "__system_cycle",
        CleanCache "__clean_cache",
        // Buffers.
        Pipe "__pipe", DeclareQueue "__declare_queue", InitBuffer "__init_buffer", TakeBuffer "__take_buffer",
        BufferBytes "__buffer_bytes", EnQue "__en_que", FreeTensor "__free_tensor", QueueStatus "__queue_status",
        StaticTensor "__static_tensor", Adopt "__adopt",
        // Copies and synchronisation.
        Copy "__copy", CopyBursts "__copy_bursts", CopyPad "__copy_pad", SetAtomic "__set_atomic", Flag "__flag",
        PipeBarrier "__pipe_barrier", SyncAll "__sync_all", SyncAllInSoftware "__sync_all_in_software",
        // The vector unit and the cube.
        Vector "__vector", SetVector "__set_vector", TopOfUb "__top_of_ub", Matmul "__matmul",
        // The host.
        MatmulTiling "__matmul_tiling",
        Platform "__platform", Definition "__definition", TensorFact "__tensor_fact", Attribute "__attribute_value",
        TemplateKey "__template_key", TilingResult "__tiling_result", DeviceMalloc "__device_malloc",
        HostMalloc "__host_malloc",
        DeviceFree "__device_free", Memcpy "__acl_memcpy", Memset "__acl_memset", CreateStream "__create_stream",
        DestroyStream "__destroy_stream", Synchronize "__synchronize", ReadFile "__read_file", WriteFile "__write_file",
        HasFile "__has_file", HoldFile "__hold_file", WriteAt "__write_at",
    }
}

/// The type of a tensor of `scalar`, if the device has one.
pub fn dtype_of(scalar: Scalar) -> Option<DType> {
    DType::ALL
        .iter()
        .copied()
        .find(|dtype| scalar_of(*dtype) == scalar || (*dtype, scalar) == (DType::Int8, Scalar::Char))
}

pub fn scalar_of(dtype: DType) -> Scalar {
    Scalar::ALL.into_iter().find(|scalar| scalar.name() == dtype.cpp_name()).unwrap_or(Scalar::U8)
}

/// The part of a workspace that the library keeps for itself: `GetLibApiWorkSpaceSize`.
pub fn system_workspace(chip: &Chip) -> u64 {
    if chip.arch.is_split() { 16 << 20 } else { 2 << 20 }
}

/// Where the library's and the user's parts of a workspace start. One that is too small for both is all the user's.
pub fn workspaces(pointer: u64, bytes: u64, chip: &Chip) -> [u64; 2] {
    let reserved = Some(system_workspace(chip)).filter(|reserved| bytes >= *reserved).unwrap_or(0);
    [pointer, crate::vm::pointer::advance(pointer, reserved as i64)]
}

/// A kernel with its arguments, as all its instances start.
pub struct Invocation {
    pub image: Rc<Compiler>,
    pub kernel: FunctionId,
    pub arguments: Vec<Value>,
    /// The globals, and the structs among the arguments.
    pub memory: Memory,
    pub tiling_key: u64,
    /// What `GetSysWorkSpacePtr` and `GetUserWorkspace` give.
    pub workspaces: [u64; 2],
    /// What the allocations among the arguments are called.
    pub names: Vec<(u32, Rc<str>)>,
    /// The run only finds out how the tensors are used, and takes a value that it does not know for 0.
    pub is_probe: bool,
    pub journal: Journal,
    /// The most tiles that one core may begin.
    pub most_tiles: u64,
}

impl Invocation {
    pub fn new(image: Rc<Compiler>, kernel: FunctionId, journal: Journal) -> Self {
        let memory = image.memory.fork();
        Self {
            image,
            kernel,
            arguments: Vec::new(),
            memory,
            tiling_key: 0,
            workspaces: [0; 2],
            names: Vec::new(),
            is_probe: false,
            journal,
            most_tiles: MAX_SPARE_TILES,
        }
    }

    /// Adds the next argument.
    pub fn pass(&mut self, passed: &Passed) -> core::result::Result<(), Trap> {
        let bits = match passed {
            Passed::Bits(bits) => *bits,
            Passed::Struct(bytes) => {
                let address = self.memory.allocate_static(bytes.len() as u64)?;
                self.memory.write(address, bytes).map(|()| address)?
            }
        };
        self.arguments.push(bits.into());
        Ok(())
    }

    pub fn launch(mut self, device: &mut Device, launch: Launch) {
        let is_workspace = |number| {
            let is_it = |bits: &u64| matches!(Pointer::from_bits(*bits), Pointer::Gm { allocation, .. } if allocation == number);
            self.workspaces.iter().any(is_it)
        };
        let tensors =
            self.names.iter().filter(|it| !is_workspace(it.0)).filter_map(|it| device.allocation(it.0));
        self.most_tiles = tensors.fold(self.most_tiles, |most, (_, _, bytes)| most.saturating_add(bytes));
        let invocation = Rc::new(self);
        device.launch(launch, move |core| instance::Instance::new(core, invocation.clone()).run());
    }
}

/// The constant arguments of each call of `intrinsic` that `kernel` can reach.
pub fn constant_calls<const N: usize>(
    image: &Compiler,
    kernel: FunctionId,
    intrinsic: Intrinsic,
) -> Vec<[u64; N]> {
    let routines =
        image.reached(kernel).into_iter().filter_map(|function| image.routines[function.0 as usize].as_ref());
    let calls = routines
        .flat_map(|routine| routine.code.windows(N + 1))
        .filter(|window| matches!(window[N].op, Op::Intrinsic(it, _) if it == intrinsic));
    calls
        .map(|call| {
            core::array::from_fn(
                |index| if let Op::Constant(bits) = call[index].op { bits } else { u64::MAX },
            )
        })
        .collect()
}

/// What cores a kernel runs on: as its qualifier says, or a macro in it, or else what it does.
pub fn kernel_kind(image: &Compiler, kernel: FunctionId, tiling_key: u64) -> Result<KernelKind> {
    const KINDS: [KernelKind; 6] = [
        KernelKind::Vector,
        KernelKind::Cube,
        KernelKind::Mix0To1,
        KernelKind::Mix1To0,
        KernelKind::Mix1To1,
        KernelKind::Mix1To2,
    ];
    let stated = constant_calls::<2>(image, kernel, Intrinsic::KernelType);
    let stated = [tiling_key, u64::MAX].into_iter().find_map(|key| stated.iter().find(|call| call[0] == key));
    let calls = |intrinsic| !constant_calls::<0>(image, kernel, intrinsic).is_empty();
    let kind = match image
        .function(kernel)
        .signature
        .specifiers
        .kind
        .or(stated.and_then(|call| KINDS.get(call[1] as usize).copied()))
    {
        Some(kind) => kind,
        None if calls(Intrinsic::Matmul) && image.is_cube_only => KernelKind::Cube,
        None if calls(Intrinsic::Matmul) => KernelKind::Mix1To2,
        None if calls(Intrinsic::SyncAll) => KernelKind::Mix0To1,
        None => KernelKind::Vector,
    };
    match image.cube_macro {
        Some(at) if !matches!(kind, KernelKind::Vector | KernelKind::Mix0To1) => {
            let message = say!(
                "Choosing the cube's or the vector core's code with the preprocessor is not supported.",
                "暂不支持用预处理指令区分 Cube 核与 Vector 核的代码。"
            );
            Err(Diagnostic::new(Kind::Unsupported, at, message)
                .hint(say!("Write `if ASCEND_IS_AIC`.", "请改用 `if ASCEND_IS_AIC`。")))
        }
        _ => Ok(kind),
    }
}
