//! The chips that CANN's platform files describe.
//!
//! On-chip memory sizes are the same for all chips of an architecture, so they are in `arch.rs`.

use super::Family::{self, A2, A3, Atlas200I, Dt950, Inference, Pr950, Training};

/// Name, family, AI Cores (the cube cores of a split chip), clock in MHz, L2 in MiB, GM bandwidth in GB/s.
pub(super) type Row = (&'static str, Family, u32, u32, u32, u32);

/// The bandwidth is the published one where there is one. Elsewhere it is inferred from the platform file's
/// `ddr_rate`, which is weak evidence outside the 950 and 310P families. For A2 and A3 the inferred figures are scaled
/// so that the 910B1's matches its published one, but the 910B2 has the 1.6 TB/s of the example in Huawei's guide to
/// memory access, which its recorded streaming kernels bear out.
pub(super) const ROWS: &[Row] = &[
    ("Ascend310B1", Atlas200I, 1, 1224, 4, 21),
    ("Ascend310B2", Atlas200I, 1, 1224, 4, 21),
    ("Ascend310B3", Atlas200I, 1, 1224, 4, 21),
    ("Ascend310B4", Atlas200I, 1, 500, 4, 4),
    ("Ascend310P1", Inference, 10, 1060, 16, 252),
    ("Ascend310P3", Inference, 8, 1060, 16, 207),
    ("Ascend310P5", Inference, 8, 800, 16, 172),
    ("Ascend310P7", Inference, 8, 550, 16, 138),
    ("Ascend910A", Training, 32, 1000, 32, 1024),
    ("Ascend910B", Training, 30, 900, 32, 864),
    ("Ascend910PremiumA", Training, 32, 1220, 32, 1249),
    ("Ascend910ProA", Training, 32, 1100, 32, 1126),
    ("Ascend910ProB", Training, 30, 1150, 32, 1104),
    ("Ascend910B1", A2, 24, 1850, 192, 1800),
    ("Ascend910B2", A2, 24, 1800, 192, 1600),
    ("Ascend910B2C", A2, 24, 1800, 192, 1750),
    ("Ascend910B3", A2, 20, 1800, 192, 1460),
    ("Ascend910B4", A2, 20, 1500, 96, 1220),
    ("Ascend910B4-1", A2, 20, 1500, 168, 1220),
    ("Ascend910_9362", A3, 20, 1500, 168, 1220),
    ("Ascend910_9363", A3, 20, 1500, 168, 1220),
    ("Ascend910_9372", A3, 20, 1800, 192, 1460),
    ("Ascend910_9381", A3, 24, 1800, 192, 1750),
    ("Ascend910_9382", A3, 24, 1800, 192, 1750),
    ("Ascend910_9391", A3, 24, 1850, 192, 1800),
    ("Ascend910_9392", A3, 24, 1850, 192, 1800),
    ("Ascend950PR_950z", Pr950, 4, 1650, 16, 211),
    ("Ascend950PR_9579", Pr950, 28, 1650, 128, 1600),
    ("Ascend950PR_957b", Pr950, 28, 1650, 112, 1426),
    ("Ascend950PR_957bx", Pr950, 28, 1650, 112, 1426),
    ("Ascend950PR_957c", Pr950, 28, 1650, 112, 1426),
    ("Ascend950PR_957d", Pr950, 28, 1650, 96, 1214),
    ("Ascend950PR_9589", Pr950, 32, 1650, 128, 1600),
    ("Ascend950PR_958b", Pr950, 32, 1650, 112, 1426),
    ("Ascend950PR_9599", Pr950, 36, 1800, 128, 1600),
    ("Ascend950DT_950x", Dt950, 8, 1650, 32, 1003),
    ("Ascend950DT_950y", Dt950, 8, 1650, 32, 739),
    ("Ascend950DT_9571", Dt950, 28, 1650, 128, 4000),
    ("Ascend950DT_9572", Dt950, 28, 1650, 128, 4224),
    ("Ascend950DT_9573", Dt950, 28, 1650, 112, 3696),
    ("Ascend950DT_9574", Dt950, 28, 1650, 112, 3696),
    ("Ascend950DT_9575", Dt950, 28, 1650, 128, 3221),
    ("Ascend950DT_9576", Dt950, 28, 1650, 128, 3221),
    ("Ascend950DT_9577", Dt950, 28, 1650, 112, 2851),
    ("Ascend950DT_9578", Dt950, 28, 1650, 112, 2851),
    ("Ascend950DT_9581", Dt950, 32, 1650, 128, 4000),
    ("Ascend950DT_9581x", Dt950, 32, 1650, 128, 4000),
    ("Ascend950DT_9582", Dt950, 32, 1650, 128, 4224),
    ("Ascend950DT_9582x", Dt950, 32, 1650, 128, 4224),
    ("Ascend950DT_9583", Dt950, 32, 1650, 112, 3696),
    ("Ascend950DT_9584", Dt950, 32, 1650, 112, 3696),
    ("Ascend950DT_9585", Dt950, 32, 1650, 128, 3221),
    ("Ascend950DT_9586", Dt950, 32, 1650, 128, 3221),
    ("Ascend950DT_9587", Dt950, 32, 1650, 112, 2851),
    ("Ascend950DT_9588", Dt950, 32, 1650, 112, 2851),
    ("Ascend950DT_9591", Dt950, 36, 1800, 128, 4000),
    ("Ascend950DT_9592", Dt950, 36, 1800, 128, 4224),
    ("Ascend950DT_9595", Dt950, 36, 1800, 128, 3221),
    ("Ascend950DT_9596", Dt950, 36, 1800, 128, 3221),
    ("Ascend950DT_95A1", Dt950, 36, 1800, 128, 4000),
    ("Ascend950DT_95A2", Dt950, 36, 1800, 128, 4224),
];
