//! The three shapes that a row can have, for up to seven parameters. One that needs more takes a record.

use alloc::{string::String, vec::Vec};

use cxx_base::diagnostic::Result;
use cxx_vm::Thread;

use super::{Answer, Argument, Call, Declarations};

/// Only device code may call a core's rows.
const ON_DEVICE: &str = "__aicore__ ";

/// `fn(&mut self, arguments…) -> answer`, which a kernel calls. `A` is the tuple of its arguments.
pub(crate) trait CoreRow<S, A: Argument, R: Answer>: Sized {
    fn invoke(self, state: &mut S, arguments: A) -> R;

    fn declare(self, name: &str, declarations: &mut Declarations) {
        declarations.function::<A, R>(ON_DEVICE, name);
    }
}

/// The same as an `async fn`, for a call that may have to wait for other cores.
pub(crate) trait WaitingRow<S, A: Argument, R: Answer>: Sized {
    async fn invoke(self, state: &mut S, arguments: A) -> R;

    fn declare(self, name: &str, declarations: &mut Declarations) {
        declarations.function::<A, R>(ON_DEVICE, name);
    }
}

/// `fn(&mut self, thread: &mut Thread, arguments…) -> answer`, which host code calls.
pub(crate) trait HostRow<S, A: Argument, R: Answer>: Sized {
    fn invoke(self, state: &mut S, thread: &mut Thread, arguments: A) -> R;

    fn declare(self, name: &str, declarations: &mut Declarations) {
        declarations.function::<A, R>("", name);
    }
}

macro_rules! rows_of {
    ($($argument:ident: $Argument:ident),*) => {
        #[allow(unused_variables)]
        impl<$($Argument: Argument),*> Argument for ($($Argument,)*) {
            fn declare(parameters: &mut Vec<String>, declarations: &mut Declarations) {
                $($Argument::declare(parameters, declarations);)*
            }

            #[inline]
            fn decode(call: &mut Call) -> Result<Self> {
                Ok(($($Argument::decode(call)?,)*))
            }
        }

        impl<F, S, $($Argument: Argument,)* R: Answer> CoreRow<S, ($($Argument,)*), R> for F
        where
            F: FnOnce(&mut S, $($Argument),*) -> R,
        {
            #[inline]
            fn invoke(self, state: &mut S, ($($argument,)*): ($($Argument,)*)) -> R {
                self(state, $($argument),*)
            }
        }

        impl<F, S, $($Argument: Argument,)* R: Answer> WaitingRow<S, ($($Argument,)*), R> for F
        where
            F: AsyncFnOnce(&mut S, $($Argument),*) -> R,
        {
            async fn invoke(self, state: &mut S, ($($argument,)*): ($($Argument,)*)) -> R {
                self(state, $($argument),*).await
            }
        }

        impl<F, S, $($Argument: Argument,)* R: Answer> HostRow<S, ($($Argument,)*), R> for F
        where
            F: FnOnce(&mut S, &mut Thread, $($Argument),*) -> R,
        {
            fn invoke(self, state: &mut S, thread: &mut Thread, ($($argument,)*): ($($Argument,)*)) -> R {
                self(state, thread, $($argument),*)
            }
        }
    };
}

rows_of!();
rows_of!(a: A);
rows_of!(a: A, b: B);
rows_of!(a: A, b: B, c: C);
rows_of!(a: A, b: B, c: C, d: D);
rows_of!(a: A, b: B, c: C, d: D, e: E);
rows_of!(a: A, b: B, c: C, d: D, e: E, g: G);
rows_of!(a: A, b: B, c: C, d: D, e: E, g: G, h: H);
