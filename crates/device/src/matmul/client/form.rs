//! What the template arguments of a Matmul object say, and its tiling.

use super::narrow::NarrowFloat;
use crate::dtype::DType;
use crate::matmul::{MatmulConfig, TCubeTiling};

/// Where a matrix is declared to lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Home {
    #[default]
    Gm,
    Ub,
    /// `TSCM`, `A1` or `B1`.
    L1,
    /// `CO1`.
    L0C,
}

/// `CubeFormat`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Nd,
    Nz,
    NdAlign,
    /// One value for a whole row of A.
    Scalar,
    /// An A of one row.
    Vector,
    ColumnMajor,
    /// `ZN`, `ZZ` or `NN`, which no page allows.
    Inner,
}

/// `LayoutMode`: how the matrices of a batch lie among each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    None,
    Bsngd,
    Sbngd,
    Bngs1s2,
    Normal,
}

/// A `MatmulType`, apart from what [`MatmulConfig`] has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MatrixType {
    pub home: Home,
    pub format: Format,
    pub layout: Layout,
    /// `IBSHARE`.
    pub is_shared: bool,
    /// The kernel copies its blocks into L1 itself.
    pub has_callback: bool,
    /// Its elements, if they are narrow floats. [`MatmulConfig`] then has them as `int8_t` or `int4b_t`.
    pub narrow: Option<NarrowFloat>,
    /// Where and how its scales lie, if it is a `MatmulTypeWithScale`.
    pub scales: Option<(Home, Format)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    #[default]
    Default,
    SplitM,
    SplitN,
    UpperTriangle,
    LowerTriangle,
    NBuffer33,
}

/// `BatchMode`: what of a batch L1 has to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BatchMode {
    #[default]
    AllFit,
    OneFits,
    NoneFits,
}

/// The options of Ascend C's `MatmulConfig` that change results, their order, or what is legal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `intrinsicsCheck`.
    pub takes_long_rows: bool,
    /// `doSpecialMDL`, or `ScheduleType::OUTER_PRODUCT`: one `Iterate` may compute two blocks.
    pub pairs_blocks: bool,
    /// `isPartialOutput`.
    pub is_partial: bool,
    /// `enableMixDualMaster`.
    pub is_dual_master: bool,
    /// `isA2B2Shared`.
    pub shares_l0: bool,
    /// `isEnableChannelSplit`.
    pub splits_channels: bool,
    /// `enableKdimReorderLoad`.
    pub rotates_k: bool,
    /// `enableRelu`.
    pub rectifies: bool,
    /// The opposite of `isBiasBatch`.
    pub reuses_bias: bool,
    pub batch_mode: BatchMode,
    /// The tiling's shapes are constants of the kernel.
    pub has_constant_shape: bool,
    /// Its `isBias` is one too, and so is 1 unless `enableSetBias` is off, whether or not there is a bias.
    pub assumes_bias: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    /// Its `policy` and its `format` are not read.
    pub config: MatmulConfig,
    /// A and B.
    pub inputs: [MatrixType; 2],
    pub c: MatrixType,
    pub policy: Policy,
    pub options: Options,
    /// It is a `MatmulImpl`, which the cube core calls itself. On a vector core it does nothing.
    pub is_direct: bool,
}

impl Form {
    /// With A, B and C row by row in GM, and no options.
    pub fn new(config: MatmulConfig) -> Self {
        Self {
            config,
            inputs: Default::default(),
            c: MatrixType::default(),
            policy: Policy::Default,
            options: Options::default(),
            is_direct: false,
        }
    }

    /// Both vector cores have the same A and B, so the cube core computes once for the two.
    pub(super) fn shares_both(&self) -> bool {
        self.inputs.iter().all(|input| input.is_shared)
    }

    pub(super) fn is_int4(&self) -> bool {
        self.config.is_packed[0] && self.inputs[0].narrow.is_none()
    }

    /// The type of the sums.
    pub(super) fn accumulator(&self) -> DType {
        if self.inputs[0].narrow.is_some() { DType::Float } else { self.config.input.accumulator() }
    }

    pub(super) fn is_sparse(&self) -> bool {
        self.config.is_packed == [false, true]
    }

    /// Whether the sums reach C's type through a scale: `IsQuantSenario` in Huawei's `quant_processor_utils.h`.
    pub(super) fn is_quantised(&self) -> bool {
        let output = self.config.output;
        output.size() == 1 || (self.accumulator().is_integer() && output.size() == 2)
    }
}

/// The five axes of a batch's layout. For C, `d` is S2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axes {
    pub b: u32,
    pub s: u32,
    pub n: u32,
    pub g: u32,
    pub d: u32,
}

/// All of Ascend C's `TCubeTiling` that is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tiling {
    pub cube: TCubeTiling,
    /// Of A, B and C.
    pub axes: [Axes; 3],
}

impl From<TCubeTiling> for Tiling {
    fn from(cube: TCubeTiling) -> Self {
        Self { cube, ..Self::default() }
    }
}

/// An object in `REGIST_MATMUL_OBJ`. One without a tiling gets it later, from `Init`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub form: Form,
    pub tiling: Option<Tiling>,
}
