//! A rule of a call's page that its header checks, since the instruction is not told the parameter.

use core::ops::Range;

use crate::fault::{Breach, Fault, Harm, VectorFault};
use crate::isa::{Issue, Issuer};
use crate::opcode::{Call, Op};
use crate::site::Name;

/// Reports that a call has broken such a rule. It takes no time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BrokenRule {
    Parameter {
        op: Op,
        name: Name,
        value: i64,
        allowed: Range<u64>,
        multiple_of: u64,
        harm: Harm,
    },
    /// The chip has the call, but not with these `arguments`.
    Form {
        op: Op,
        arguments: Name,
        allowed: Name,
    },
}

impl Issue for BrokenRule {
    type Output = ();

    fn call(&self) -> Call {
        let (Self::Parameter { op, .. } | Self::Form { op, .. }) = self;
        Call::Vector(*op)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        issuer.on_vector_unit()?;
        match self {
            Self::Parameter { name, value, allowed, multiple_of, harm, .. } => {
                let breach = Breach::Stated { name, value, allowed, multiple_of };
                issuer.report(Fault::Vector(VectorFault::Breach(breach, harm)));
                Some(())
            }
            Self::Form { arguments, allowed, .. } => issuer.refuse_form(&arguments, &allowed),
        }
    }
}
