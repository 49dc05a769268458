//! The rows behind the Matmul object. Its state is the device's, and C++ holds only its number.

use alloc::string::String;

use ascend_device::isa::{Address, Atomic};
use ascend_device::matmul_client::{
    Axes, BatchMode, Batches, Completion, Declaration, Form, Format, Given, Home, Iteration, Layout,
    MatrixType, NarrowFloat, Options, Outcome, Output, Policy, Purpose, Tiling,
};
use ascend_device::{DType, MatmulClient, MatmulConfig, MatmulTemplate};
use cxx_base::Scalar;
use cxx_base::diagnostic::{Kind, Result, say};
use cxx_vm::Trap;

use crate::binding::{Call, Declarations, RawPointer, Word, enumeration, record};
use crate::instance::Instance;

/// As many as `REGIST_MATMUL_OBJ` takes.
const MAX_REGISTERED: usize = 4;
/// With those that a cube core makes for itself. Each keeps its own contents of the cube's memories.
const MAX_OBJECTS: usize = 32;
/// The place of `ALayoutInfoB` in `TCubeTiling`. The other axes of the three layouts follow.
const FIRST_AXIS: usize = 33;
/// The place of `dbL0C`.
const DB_L0C: usize = 32;

/// What [`Instance::declare_matmul`] has given an object. It is negative before that.
#[derive(Clone, Copy)]
pub(super) struct MatmulId(i32);

impl Word for MatmulId {
    const SCALAR: Scalar = Scalar::I32;

    fn cxx_type(_: &mut Declarations) -> String {
        "int32_t".into()
    }

    fn from_bits(bits: u64, _: &Call) -> Result<Self> {
        Ok(Self(bits as i32))
    }
}

/// `None` for a null pointer. The struct is that of `tiling.h`, and must lie in the interpreter's memory.
impl Word for Option<Tiling> {
    const SCALAR: Scalar = Scalar::U64;

    fn cxx_type(_: &mut Declarations) -> String {
        "const TCubeTiling*".into()
    }

    fn from_bits(bits: u64, call: &Call) -> Result<Self> {
        if bits == 0 {
            return Ok(None);
        }
        let place = |index: usize| cxx_vm::pointer::advance(bits, 4 * index as i64);
        let mut tiling = Tiling::default();
        for (index, _, value) in tiling.cube.fields_mut() {
            // Huawei's sample `matmul_s4` leaves `dbL0C` unwritten, and no result depends on it.
            *value = if index == DB_L0C {
                call.peek(place(index))?.0
            } else {
                call.fields(place(index), 4)?.next()?
            };
        }
        for (first, Axes { b, s, n, g, d }) in (FIRST_AXIS..).step_by(5).zip(&mut tiling.axes) {
            for (index, value) in (first..).zip([b, s, n, g, d]) {
                // Only a batch reads them, and to that one that is unwritten is missing.
                let (axis, is_written) = call.peek(place(index))?;
                *value = if is_written { axis } else { 0 };
            }
        }
        Ok(Some(tiling))
    }
}

record! {
    /// A `MatmulType`.
    pub(super) struct DeclaredMatrix as __MatrixType {
        dtype: DType,
        home: Home,
        format: Format,
        layout: Layout,
        is_transposed: bool,
        is_shared: bool,
        is_packed: bool,
        has_callback: bool,
        narrow: Option<NarrowFloat>,
        has_scales: bool,
        scale_home: Home,
        scale_format: Format,
    }
}

record! {
    /// What the other template arguments of a `Matmul` say.
    pub(super) struct MatmulOptions as __MatmulOptions {
        bias: DType,
        policy: Policy,
        batch_mode: BatchMode,
        is_direct: bool,
        is_mdl: bool,
        takes_long_rows: bool,
        pairs_blocks: bool,
        is_partial: bool,
        is_dual_master: bool,
        shares_l0: bool,
        splits_channels: bool,
        rotates_k: bool,
        rectifies: bool,
        reuses_bias: bool,
        has_constant_shape: bool,
        assumes_bias: bool,
    }
}

record! {
    /// The numbers that `IterateBatch` is given.
    pub(super) struct GivenBatches as __MatmulBatches {
        count_a: u32,
        count_b: u32,
        stride_a: u32,
        stride_b: u32,
        round: u32,
    }
}

enumeration!(Completion as enum class __Completion {
    Synchronous => Completion::Synchronous,
    Signalled => Completion::Signalled,
    Unsignalled => Completion::Unsignalled,
});

enumeration!(Purpose as enum class __Purpose {
    A => Purpose::A,
    B => Purpose::B,
    Bias => Purpose::Bias,
    QuantVector => Purpose::QuantVector,
    SparseIndex => Purpose::SparseIndex,
    ScaleA => Purpose::ScaleA,
    ScaleB => Purpose::ScaleB,
});

enumeration!(Option<NarrowFloat> as enum class __MatmulFloat {
    None => None,
    E4M3 => Some(NarrowFloat::E4M3),
    E5M2 => Some(NarrowFloat::E5M2),
    HiFloat8 => Some(NarrowFloat::HiFloat8),
    E2M1 => Some(NarrowFloat::E2M1),
    E1M2 => Some(NarrowFloat::E1M2),
});

enumeration!(Home as enum class __MatmulHome {
    Gm => Home::Gm,
    Ub => Home::Ub,
    L1 => Home::L1,
    L0C => Home::L0C,
});

enumeration!(Policy as enum class __MatmulPolicy {
    Default => Policy::Default,
    SplitM => Policy::SplitM,
    SplitN => Policy::SplitN,
    UpperTriangle => Policy::UpperTriangle,
    LowerTriangle => Policy::LowerTriangle,
    NBuffer33 => Policy::NBuffer33,
});

// These three are in the order of `CubeFormat`, `LayoutMode` and `BatchMode`.
enumeration!(Format as enum class __CubeFormat {
    Nd => Format::Nd,
    Nz => Format::Nz,
    Zn => Format::Inner,
    Zz => Format::Inner,
    Nn => Format::Inner,
    NdAlign => Format::NdAlign,
    Scalar => Format::Scalar,
    Vector => Format::Vector,
    ColumnMajor => Format::ColumnMajor,
});

enumeration!(Layout as enum class __LayoutMode {
    None => Layout::None,
    Bsngd => Layout::Bsngd,
    Sbngd => Layout::Sbngd,
    Bngs1s2 => Layout::Bngs1s2,
    Normal => Layout::Normal,
});

enumeration!(BatchMode as enum class __BatchMode {
    None => BatchMode::AllFit,
    AllFit => BatchMode::AllFit,
    OneFits => BatchMode::OneFits,
    NoneFits => BatchMode::NoneFits,
});

impl DeclaredMatrix {
    fn matrix_type(&self) -> MatrixType {
        let Self { home, format, layout, is_shared, has_callback, narrow, .. } = *self;
        let scales = self.has_scales.then_some((self.scale_home, self.scale_format));
        MatrixType { home, format, layout, is_shared, has_callback, narrow, scales }
    }
}

impl MatmulOptions {
    fn form(&self, [a, b, c]: [&DeclaredMatrix; 3]) -> Form {
        let mut config = MatmulConfig::new(a.dtype);
        config.output = c.dtype;
        config.bias = self.bias;
        config.trans_a = a.is_transposed;
        config.trans_b = b.is_transposed;
        config.is_packed = [a.is_packed, b.is_packed];
        config.template = if self.is_mdl { MatmulTemplate::Mdl } else { MatmulTemplate::Norm };
        let options = Options {
            takes_long_rows: self.takes_long_rows,
            pairs_blocks: self.pairs_blocks,
            is_partial: self.is_partial,
            is_dual_master: self.is_dual_master,
            shares_l0: self.shares_l0,
            splits_channels: self.splits_channels,
            rotates_k: self.rotates_k,
            rectifies: self.rectifies,
            reuses_bias: self.reuses_bias,
            batch_mode: self.batch_mode,
            has_constant_shape: self.has_constant_shape,
            assumes_bias: self.assumes_bias,
        };
        let inputs = [a.matrix_type(), b.matrix_type()];
        Form { config, inputs, c: c.matrix_type(), policy: self.policy, options, is_direct: self.is_direct }
    }
}

impl Instance {
    /// Gives the number that the object will have, once [`Self::regist_matmuls`] has made it.
    pub(super) fn declare_matmul(
        &mut self,
        a: DeclaredMatrix,
        b: DeclaredMatrix,
        c: DeclaredMatrix,
        options: MatmulOptions,
        tiling: Option<Tiling>,
    ) -> Result<i32> {
        let number = self.matmuls.len() + self.declared_matmuls.len();
        if number >= MAX_REGISTERED && !options.is_direct {
            let message = say!(
                "A kernel can have at most {MAX_REGISTERED} Matmul objects.",
                "一个核函数最多只能有 {MAX_REGISTERED} 个 Matmul 对象。"
            );
            return Err(self.fault(Kind::BadAccess, message));
        }
        if number >= MAX_OBJECTS {
            let message = say!(
                "A core that makes more than {MAX_OBJECTS} Matmul objects is not supported.",
                "暂不支持一个核创建超过 {MAX_OBJECTS} 个 Matmul 对象。"
            );
            return Err(self.fault(Kind::Unsupported, message));
        }
        self.declared_matmuls.push(Declaration { form: options.form([&a, &b, &c]), tiling });
        Ok(number as i32)
    }

    /// The cube core of a mix kernel serves its vector cores here, and then has nothing more to do.
    pub(super) async fn regist_matmuls(&mut self, workspace: Option<Address>) {
        let declared = core::mem::take(&mut self.declared_matmuls);
        match MatmulClient::regist(&self.core, workspace, self.matmuls.len(), &declared).await {
            Some(clients) => self.matmuls.extend(clients),
            None => self.has_finished = true,
        }
    }

    fn matmul(&mut self, object: MatmulId) -> Result<&mut MatmulClient> {
        let Some(number) = usize::try_from(object.0).ok().filter(|number| *number < self.matmuls.len())
        else {
            let message = say!(
                "This Matmul object is used before REGIST_MATMUL_OBJ, or before its Init if it is a MatmulImpl.",
                "该 Matmul 对象在 REGIST_MATMUL_OBJ（对 MatmulImpl 而言是 Init）之前就被使用。"
            );
            return Err(self.fault(Kind::BadAccess, message));
        };
        Ok(&mut self.matmuls[number])
    }

    pub(super) fn init_matmul(&mut self, object: MatmulId, tiling: Option<Tiling>) -> Result<()> {
        let tiling = tiling.ok_or_else(|| self.trap(&Trap::Null))?;
        self.matmul(object).map(|matmul| matmul.init(tiling))
    }

    /// `bytes` is the size of a local tensor.
    pub(super) fn set_matmul_tensor(
        &mut self,
        object: MatmulId,
        purpose: Purpose,
        address: Address,
        bytes: u64,
        is_transposed: bool,
    ) -> Result<()> {
        self.matmul(object)?.set_tensor(purpose, Given { address, bytes, is_transposed });
        self.note_read(address);
        Ok(())
    }

    pub(super) fn set_scalar_a(&mut self, object: MatmulId, bits: u32) -> Result<()> {
        self.matmul(object).map(|matmul| matmul.set_scalar_a(bits))
    }

    pub(super) fn disable_bias(&mut self, object: MatmulId) -> Result<()> {
        self.matmul(object).map(MatmulClient::disable_bias)
    }

    pub(super) fn set_quant_scalar(&mut self, object: MatmulId, parameter: u64) -> Result<()> {
        self.matmul(object).map(|matmul| matmul.set_quant_scalar(parameter))
    }

    pub(super) fn set_matmul_hf32(
        &mut self,
        object: MatmulId,
        is_enabled: bool,
        ties_to_zero: bool,
    ) -> Result<()> {
        self.matmul(object).map(|matmul| matmul.set_hf32(is_enabled, ties_to_zero))
    }

    /// An extent of -1 stays as it is.
    pub(super) fn set_tail(&mut self, object: MatmulId, m: i32, n: i32, k: i32) -> Result<()> {
        self.matmul(object).map(|matmul| matmul.set_tail([m, n, k]))
    }

    pub(super) fn set_org_shape(
        &mut self,
        object: MatmulId,
        m: i32,
        n: i32,
        ka: i32,
        kb: i32,
        kc: i32,
    ) -> Result<()> {
        self.matmul(object).map(|matmul| matmul.set_org_shape([m, n, ka, kb, kc]))
    }

    pub(super) fn end_matmul(&mut self, object: MatmulId) -> Result<()> {
        self.matmul(object).map(MatmulClient::end)
    }

    /// This and the next three give an outcome: see [`Self::answer_with`].
    pub(super) async fn iterate(
        &mut self,
        object: MatmulId,
        is_asynchronous: bool,
        adds_up: bool,
        into: Option<Address>,
    ) -> Result<i32> {
        let outcome = self.matmul(object)?.iterate(Iteration { is_asynchronous, adds_up, into }).await;
        self.answer_with(object, outcome)
    }

    pub(super) async fn get_tensor_c(
        &mut self,
        object: MatmulId,
        c: Address,
        atomic: u8,
        is_sequential: bool,
    ) -> Result<i32> {
        let output = self.output(c, atomic, is_sequential);
        let outcome = self.matmul(object)?.get_tensor_c(output).await;
        self.answer_with(object, outcome)
    }

    pub(super) async fn iterate_all(
        &mut self,
        object: MatmulId,
        c: Address,
        atomic: u8,
        completion: Completion,
    ) -> Result<i32> {
        let output = self.output(c, atomic, false);
        let outcome = self.matmul(object)?.iterate_all(output, completion).await;
        self.answer_with(object, outcome)
    }

    pub(super) async fn resume_matmul(&mut self, object: MatmulId) -> Result<i32> {
        self.core = self.matmul(object)?.own_core().clone();
        let outcome = self.matmul(object)?.resume().await;
        self.answer_with(object, outcome)
    }

    /// 0 when the call is over, 1 for a block, and 2 when the kernel has to copy one. Until it resumes the call, its
    /// code is then the cube core's.
    fn answer_with(&mut self, object: MatmulId, outcome: Outcome) -> Result<i32> {
        Ok(match outcome {
            Outcome::Finished => 0,
            Outcome::Block => 1,
            Outcome::Copy => {
                self.core = self.matmul(object)?.cube_core().clone();
                2
            }
        })
    }

    /// Gives the place in L1 of the block that the kernel has to copy, and writes six `int32_t` to `description`:
    /// whether it is of B, its room, and the callback's four numbers.
    pub(super) fn matmul_copy(&mut self, object: MatmulId, description: RawPointer) -> Result<Address> {
        let copy = self.matmul(object)?.block_copy().ok_or_else(|| self.trap(&Trap::Null))?;
        let numbers = [[(copy.purpose == Purpose::B).into(), copy.room], copy.blocks, copy.extents];
        let bytes = numbers.map(|pair| pair.map(|number| (number as u32).to_le_bytes()));
        let written = self.thread.memory.write(description.0, bytes.as_flattened().as_flattened());
        written.map_err(|trap| self.trap(&trap))?;
        Ok(copy.to)
    }

    pub(super) async fn iterate_batch(
        &mut self,
        object: MatmulId,
        c: Address,
        atomic: u8,
        is_sequential: bool,
        given: GivenBatches,
        completion: Completion,
    ) -> Result<()> {
        let output = self.output(c, atomic, is_sequential);
        let GivenBatches { count_a, count_b, stride_a, stride_b, round } = given;
        let batches = Batches { counts: [count_a, count_b], strides: [stride_a, stride_b], round };
        self.matmul(object)?.iterate_batch(output, batches, completion).await;
        Ok(())
    }

    /// `IterateAll` with `fakeMsg`, which computes nothing.
    pub(super) async fn fake_iterate_all(&mut self, object: MatmulId, completion: Completion) -> Result<()> {
        self.matmul(object)?.complete(completion).await;
        Ok(())
    }

    pub(super) async fn wait_iterate_all(&mut self, object: MatmulId) -> Result<()> {
        self.matmul(object)?.wait().await;
        Ok(())
    }

    pub(super) fn set_matmul_workspace(
        &mut self,
        object: MatmulId,
        workspace: Option<Address>,
    ) -> Result<()> {
        self.matmul(object).map(|matmul| matmul.set_workspace(workspace))
    }

    /// Notes that C is about to be written. `atomic` is Ascend C's `enAtomic`.
    fn output(&mut self, to: Address, atomic: u8, is_sequential: bool) -> Output {
        if let Address::Local { .. } = to {
            self.note_tile_input();
        }
        self.note_write(to);
        let atomic = match atomic {
            1 => Some(Atomic::Add),
            2 => Some(Atomic::Max),
            3 => Some(Atomic::Min),
            _ => None,
        };
        Output { to, atomic, is_sequential }
    }
}
