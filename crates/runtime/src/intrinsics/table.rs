//! Makes of the table's names an enum, the C++ declarations, and a `match` that calls each row.

macro_rules! table {
    (
        instructions { $($instruction_group:ident: $($instruction:ident),*;)* }
        calls { $($call_group:ident: $($call:ident),*;)* }
        waits { $($wait_group:ident: $($wait:ident),*;)* }
        $(host $State:ident { $($host_group:ident: $($host:ident),*;)* })*
    ) => {
        use cxx_base::IntrinsicId;
        use cxx_base::diagnostic::Result;
        use cxx_vm::Thread;

        use crate::binding::{Answer, Call, CoreRow, Declarations, HostRow, WaitingRow};

        /// A row, by the name of its function.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Intrinsic {
            /// The standard headers declare this and the next, and whatever runs a thread serves them itself.
            printf,
            exit,
            $($($instruction,)*)*
            $($($call,)*)*
            $($($wait,)*)*
            $($($($host,)*)*)*
        }

        impl Intrinsic {
            pub const ALL: &[Self] = &[
                Self::printf,
                Self::exit,
                $($(Self::$instruction,)*)*
                $($(Self::$call,)*)*
                $($(Self::$wait,)*)*
                $($($(Self::$host,)*)*)*
            ];

            pub const fn id(self) -> IntrinsicId {
                IntrinsicId(self as u16)
            }

            /// The compiler only emits what [`Self::named`] has given it.
            #[inline]
            pub fn of(id: IntrinsicId) -> Self {
                Self::ALL[usize::from(id.0)]
            }

            /// By its name in C++. Only the compiler asks.
            pub fn named(name: &str) -> Option<Self> {
                Some(match name {
                    "printf" => Self::printf,

                    "__exit" => Self::exit,
                    $($(concat!("__", stringify!($instruction)) => Self::$instruction,)*)*
                    $($(concat!("__", stringify!($call)) => Self::$call,)*)*
                    $($(concat!("__", stringify!($wait)) => Self::$wait,)*)*
                    $($($(concat!("__", stringify!($host)) => Self::$host,)*)*)*
                    _ => return None,
                })
            }

            pub fn group(self) -> Option<Group> {
                Some(match self {
                    Self::printf | Self::exit => return None,
                    $($(Self::$instruction)|* => Group::$instruction_group,)*
                    $($(Self::$call)|* => Group::$call_group,)*
                    $($(Self::$wait)|* => Group::$wait_group,)*
                    $($($(Self::$host)|* => Group::$host_group,)*)*
                })
            }

            #[inline]
            pub fn is_instruction(self) -> bool {
                matches!(self, $($(Self::$instruction)|*)|*)
            }

            #[inline]
            pub fn may_wait(self) -> bool {
                matches!(self, $($(Self::$wait)|*)|*)
            }

            pub fn declare(self, out: &mut Declarations) {
                match self {
                    Self::printf | Self::exit => {}
                    $($(Self::$instruction => CoreRow::declare(Instance::$instruction, stringify!($instruction), out),)*)*
                    $($(Self::$call => CoreRow::declare(Instance::$call, stringify!($call), out),)*)*
                    $($(Self::$wait => WaitingRow::declare(Instance::$wait, stringify!($wait), out),)*)*
                    $($($(Self::$host => HostRow::declare($State::$host, stringify!($host), out),)*)*)*
                }
            }
        }

        impl Instance {
            /// Calls a row that does not wait, on the top `count` values, and gives its result.
            pub fn call(&mut self, intrinsic: Intrinsic, count: u8) -> Result<u64> {
                match intrinsic {
                    $($(Intrinsic::$instruction => self.invoke(Self::$instruction, count),)*)*
                    $($(Intrinsic::$call => self.invoke(Self::$call, count),)*)*
                    _ => Err(self.wrong_side()),
                }
            }

            pub async fn call_waiting(&mut self, intrinsic: Intrinsic, count: u8) -> Result<u64> {
                match intrinsic {
                    $($(Intrinsic::$wait => {
                        let arguments = self.arguments(count)?;
                        WaitingRow::invoke(Self::$wait, self, arguments).await.into_bits()
                    })*)*
                    _ => Err(self.wrong_side()),
                }
            }
        }

        $(impl $State {
            /// Calls the row on the top `count` values, and leaves its result in their place. Returns whether the row
            /// is one of this state's.
            pub(crate) fn call(&mut self, thread: &mut Thread, intrinsic: Intrinsic, count: u8) -> Result<bool> {
                let bits = match intrinsic {
                    $($(Intrinsic::$host => {
                        let arguments = Call::arguments(thread, count, &|_| ())?;
                        HostRow::invoke(Self::$host, self, thread, arguments).into_bits()?
                    })*)*
                    _ => return Ok(false),
                };
                thread.answer(count, bits.into());
                Ok(true)
            }
        })*
    };
}
pub(super) use table;
