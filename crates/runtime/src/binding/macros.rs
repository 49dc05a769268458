//! Declares a row's own argument types, once for both languages.

/// Makes a Rust type an argument that C++ sees as an enum: `enumeration!(Type as enum class __Name { A => value, … })`.
macro_rules! enumeration {
    ($Type:ty as enum class $name:ident $enumerators:tt) => {
        $crate::binding::enumeration!(@ $Type, "enum class", $name $enumerators);
    };
    ($Type:ty as enum $name:ident $enumerators:tt) => {
        $crate::binding::enumeration!(@ $Type, "enum", $name $enumerators);
    };
    (@ $Type:ty, $keyword:literal, $name:ident { $($enumerator:ident => $value:expr,)* }) => {
        impl $crate::binding::Enumeration for $Type {
            const VALUES: &[Self] = &[$($value),*];
        }

        impl $crate::binding::Word for $Type {
            const SCALAR: cxx_base::Scalar = cxx_base::Scalar::I32;

            fn cxx_type(declarations: &mut $crate::binding::Declarations) -> alloc::string::String {
                const ENUMERATORS: &str = stringify!($($enumerator),*);
                declarations.define(stringify!($name), |_| {
                    alloc::format!("{} {} {{ {ENUMERATORS} }};\n", $keyword, stringify!($name))
                })
            }

            #[inline]
            fn from_bits(bits: u64, call: &$crate::binding::Call) -> cxx_base::diagnostic::Result<Self> {
                let values = <Self as $crate::binding::Enumeration>::VALUES;
                let value = usize::try_from(bits).ok().and_then(|number| values.get(number).copied());
                value.ok_or_else(|| call.no_such_enumerator(stringify!($name), bits))
            }
        }
    };
}
pub(crate) use enumeration;

/// Declares a struct of words that C++ passes by reference: `record!(struct Type as __Name { field: Word, … })`.
/// A field may have a default for C++, as in `field: i32 = -1`.
macro_rules! record {
    (
        $(#[$doc:meta])*
        $visibility:vis struct $Type:ident as $name:ident {
            $($(#[$field_doc:meta])* $field:ident: $Field:ty $(= $default:literal)?,)*
        }
    ) => {
        $(#[$doc])*
        $visibility struct $Type {
            $($(#[$field_doc])* $field: $Field,)*
        }

        impl $crate::binding::Word for $Type {
            const SCALAR: cxx_base::Scalar = cxx_base::Scalar::U64;

            fn cxx_type(declarations: &mut $crate::binding::Declarations) -> alloc::string::String {
                let name = declarations.define(stringify!($name), |declarations| {
                    let fields = [$(
                        <$Field as $crate::binding::Word>::cxx_type(declarations)
                            + concat!(" ", stringify!($field), $(" = ", $default,)? "; "),
                    )*];
                    alloc::format!("struct {} {{ {}}};\n", stringify!($name), fields.concat())
                });
                alloc::format!("const {name}&")
            }

            #[inline]
            fn from_bits(bits: u64, call: &$crate::binding::Call) -> cxx_base::diagnostic::Result<Self> {
                let size = $crate::binding::Fields::end_of(&[$(<$Field as $crate::binding::Word>::SCALAR),*]);
                let mut fields = call.fields(bits, size)?;
                Ok(Self { $($field: fields.next()?,)* })
            }
        }
    };
}
pub(crate) use record;
