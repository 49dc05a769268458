//! The rows behind the Matmul object. Its state is the device's, and C++ holds only its number.

use alloc::string::String;

use ascend_device::isa::{Address, Atomic};
use ascend_device::{
    Completion, CubeFormat, DType, MatmulClient, MatmulConfig, MatmulPolicy, MatmulTemplate, Output,
    TCubeTiling,
};
use cxx_base::Scalar;
use cxx_base::diagnostic::{Kind, Result, say};
use cxx_vm::Trap;

use crate::binding::{Call, Declarations, Word, enumeration, record};
use crate::instance::Instance;

/// As many as `REGIST_MATMUL_OBJ` takes.
const MAX_OBJECTS: usize = 4;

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
impl Word for Option<TCubeTiling> {
    const SCALAR: Scalar = Scalar::U64;

    fn cxx_type(_: &mut Declarations) -> String {
        "const TCubeTiling*".into()
    }

    fn from_bits(bits: u64, call: &Call) -> Result<Self> {
        if bits == 0 {
            return Ok(None);
        }
        let mut tiling = TCubeTiling::default();
        for (index, _, field) in tiling.fields_mut() {
            *field = call.fields(cxx_vm::pointer::advance(bits, 4 * index as i64), 4)?.next()?;
        }
        Ok(Some(tiling))
    }
}

record! {
    /// What the template arguments of a `Matmul` say.
    pub(super) struct MatmulOptions as __MatmulOptions {
        input: DType,
        output: DType,
        bias: DType,
        trans_a: bool,
        trans_b: bool,
        is_nd_align: bool,
        is_mdl: bool,
        splits_m: bool,
    }
}

enumeration!(Completion as enum class __Completion {
    Synchronous => Completion::Synchronous,
    Signalled => Completion::Signalled,
    Unsignalled => Completion::Unsignalled,
});

impl MatmulOptions {
    fn config(&self) -> MatmulConfig {
        let mut config = MatmulConfig::new(self.input);
        config.output = self.output;
        config.bias = self.bias;
        config.trans_a = self.trans_a;
        config.trans_b = self.trans_b;
        config.format = if self.is_nd_align { CubeFormat::NdAlign } else { CubeFormat::Nd };
        config.template = if self.is_mdl { MatmulTemplate::Mdl } else { MatmulTemplate::Norm };
        config.policy = if self.splits_m { MatmulPolicy::SplitM } else { MatmulPolicy::Default };
        config
    }
}

impl Instance {
    /// Gives the number that the object will have, once [`Self::regist_matmuls`] has made it.
    pub(super) fn declare_matmul(
        &mut self,
        options: MatmulOptions,
        tiling: Option<TCubeTiling>,
    ) -> Result<i32> {
        let number = self.matmuls.len() + self.declared_matmuls.len();
        if number >= MAX_OBJECTS {
            let message = say!(
                "A kernel can have at most {MAX_OBJECTS} Matmul objects.",
                "一个核函数最多只能有 {MAX_OBJECTS} 个 Matmul 对象。"
            );
            return Err(self.fault(Kind::BadAccess, message));
        }
        self.declared_matmuls.push((options.config(), tiling));
        Ok(number as i32)
    }

    /// The cube core of a mix kernel serves its vector cores here, and then has nothing more to do.
    pub(super) async fn regist_matmuls(&mut self, workspace: Option<Address>) {
        let declared = core::mem::take(&mut self.declared_matmuls);
        match MatmulClient::regist(&self.core, workspace, &declared).await {
            Some(clients) => self.matmuls.extend(clients),
            None => self.has_finished = true,
        }
    }

    fn matmul(&mut self, object: MatmulId) -> Result<&mut MatmulClient> {
        let Some(number) = usize::try_from(object.0).ok().filter(|number| *number < self.matmuls.len())
        else {
            let message = say!(
                "This Matmul object is used before REGIST_MATMUL_OBJ.",
                "该 Matmul 对象在 REGIST_MATMUL_OBJ 之前就被使用。"
            );
            return Err(self.fault(Kind::BadAccess, message));
        };
        Ok(&mut self.matmuls[number])
    }

    pub(super) fn init_matmul(&mut self, object: MatmulId, tiling: Option<TCubeTiling>) -> Result<()> {
        let tiling = tiling.ok_or_else(|| self.trap(&Trap::Null))?;
        self.matmul(object).map(|matmul| matmul.init(tiling))
    }

    pub(super) fn set_tensor_a(&mut self, object: MatmulId, a: Address, is_transposed: bool) -> Result<()> {
        self.matmul(object)?.set_tensor(false, a, is_transposed);
        self.note_read(a);
        Ok(())
    }

    pub(super) fn set_tensor_b(&mut self, object: MatmulId, b: Address, is_transposed: bool) -> Result<()> {
        self.matmul(object)?.set_tensor(true, b, is_transposed);
        self.note_read(b);
        Ok(())
    }

    pub(super) fn set_bias(&mut self, object: MatmulId, bias: Address) -> Result<()> {
        self.matmul(object)?.set_bias(Some(bias));
        self.note_read(bias);
        Ok(())
    }

    pub(super) fn disable_bias(&mut self, object: MatmulId) -> Result<()> {
        self.matmul(object).map(|matmul| matmul.set_bias(None))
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

    /// Returns whether there was another block of C.
    pub(super) async fn iterate(&mut self, object: MatmulId, is_synchronous: bool) -> Result<bool> {
        Ok(self.matmul(object)?.iterate(is_synchronous).await)
    }

    pub(super) async fn get_tensor_c(
        &mut self,
        object: MatmulId,
        c: Address,
        atomic: u8,
        is_sequential: bool,
    ) -> Result<()> {
        let output = self.output(c, atomic, is_sequential);
        self.matmul(object)?.get_tensor_c(output).await;
        Ok(())
    }

    pub(super) async fn iterate_all(
        &mut self,
        object: MatmulId,
        c: Address,
        atomic: u8,
        is_sequential: bool,
        completion: Completion,
    ) -> Result<()> {
        let output = self.output(c, atomic, is_sequential);
        self.matmul(object)?.iterate_all(output, completion).await;
        Ok(())
    }

    /// `IterateAll` with `fakeMsg`, which computes nothing.
    pub(super) fn fake_iterate_all(&mut self, object: MatmulId, completion: Completion) -> Result<()> {
        self.matmul(object).map(|matmul| matmul.complete(completion))
    }

    pub(super) fn wait_iterate_all(&mut self, object: MatmulId) -> Result<()> {
        self.matmul(object).map(MatmulClient::wait_iterate_all)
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
