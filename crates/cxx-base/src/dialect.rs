//! How a vendor's C++ for an accelerator is described to the preprocessor and the compiler.
//!
//! They know what such languages have in common: code for a host and for a device, kernels that the host starts
//! with `<<<…>>>`, and an API that ends in functions without bodies. What these are called, and what an attribute or
//! an intrinsic means, only the dialect's owner knows.

use crate::Scalar;
use crate::diagnostic::Wording;

/// A function of the headers that has no body, and that whoever runs the program supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntrinsicId(pub u16);

#[derive(Debug)]
pub struct Dialect {
    pub keywords: Keywords,
    /// What messages call the two 16-bit floats. The headers define these names from `__half` and `__bfloat16`.
    pub float16_name: &'static str,
    pub bfloat16_name: &'static str,
    /// What stands between `<<<` and `>>>`, by name and type. All but the first may be left out, and are then 0.
    pub launch_parameters: &'static [(&'static str, Scalar)],
    /// What follows a kernel's name in a hint that shows a launch.
    pub launch_example: &'static str,
    /// The namespace of the vendor's API.
    pub namespace: &'static str,
    /// Variables that need no declaration, each with the function of the headers that gives its value.
    pub variables: &'static [(&'static str, &'static str)],
    /// Names that the vendor's own headers have, separated by white space, and how others of theirs begin. One that
    /// our headers lack is unsupported, and no error of the user's.
    pub real_names: &'static str,
    pub real_prefixes: &'static [&'static str],
    /// The members of the vendor's classes and enumerations, where all are known: a line `Name Other: member…` for each.
    pub real_members: &'static str,
    /// Whether the built-in headers stand for the one that an `#include` names by this path.
    pub is_built_in_header: fn(&str) -> bool,
    /// How the names begin of the vendor's number types that are not modelled.
    pub lacking_types: &'static [&'static str],
    /// The intrinsic that a function of the headers is, by its name.
    pub intrinsic: fn(&str) -> Option<IntrinsicId>,
    /// An intrinsic whose value is a constant to the vendor's compiler, which compiles once for each value.
    /// `if constexpr` may ask for it, and then is an ordinary `if`.
    pub late_constant: IntrinsicId,
    /// What is wrong with an attribute keyword's arguments, if anything.
    pub check_attribute: fn(keyword: &str, arguments: &[u64]) -> Option<Wording>,
    /// Explains a well-known mistake, when no overload of a function of the headers takes an argument.
    pub explain_argument: fn(function: &str, argument_type: &str) -> Option<Explanation>,
    /// Whether the headers have every overload that the vendor's have of a function, so that a call which fits none
    /// is an error.
    pub is_modelled_whole: fn(function: &str, arguments: &[ArgumentKind]) -> bool,
    /// Whether a unit with just these includes certainly lacks a header of C, which is named as in C.
    pub lacks_c_header: fn(header: &str, includes: &[&str]) -> bool,
    /// Why the vendor's compiler refuses something in code for a device, if it does. The dialect numbers the devices.
    pub check_device_code: fn(target: u32, DeviceUse) -> Option<Explanation>,
    /// What to do in place of returning a value from a kernel.
    pub kernel_result_hint: fn() -> Wording,
}

impl Dialect {
    /// A scalar type, as a program in this dialect spells it.
    pub fn type_name(&self, scalar: Scalar) -> &'static str {
        let names = [
            "bool",
            "char",
            "int8_t",
            "uint8_t",
            "int16_t",
            "uint16_t",
            "int32_t",
            "uint32_t",
            "int64_t",
            "uint64_t",
            self.float16_name,
            self.bfloat16_name,
            "float",
            "double",
        ];
        names[scalar as usize]
    }
}

/// The spellings of the keywords that the dialect adds.
#[derive(Debug)]
pub struct Keywords {
    /// Marks a function that the host launches on the device.
    pub kernel: &'static str,
    /// Mark where a function can run.
    pub device: &'static str,
    pub host: &'static str,
    /// The address space of the memory that a device's cores share.
    pub global_memory: &'static str,
    /// The address space of a core's own memory. A pointer may have it; a variable that has it is unsupported.
    pub local_memory: &'static str,
    /// At most [`MAX_ATTRIBUTE_KEYWORDS`] keywords that mean nothing to the compiler. It records them, with any
    /// constants in parentheses after them, as attributes of the kernel or the parameter that they stand on.
    pub attributes: &'static [&'static str],
}

pub const MAX_ATTRIBUTE_KEYWORDS: usize = 8;

/// As much of an argument's type as tells the overloads of an API apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind<'a> {
    /// By its name, without template arguments. An array of them, or a pointer to one, counts too.
    Class(&'a str),
    /// A list in braces, which may stand for any class.
    Braces,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateArgument<'a> {
    Number(Scalar),
    Enumerator(&'a str),
    Other,
}

/// Something that the user's device code does, and that C++ allows.
#[derive(Clone, Copy, Debug)]
pub enum DeviceUse<'a> {
    /// An arithmetic operator or a comparison is applied in this type or to an operand of it, and gives no constant.
    Operator(Scalar),
    /// Something that is no constant is converted.
    Conversion {
        from: Scalar,
        to: Scalar,
        is_explicit: bool,
    },
    /// The same, in code that the optimiser keeps. In a template, that is known only when a run gets there.
    KeptConversion {
        from: Scalar,
        to: Scalar,
    },
    /// A function of the standard library is called.
    StandardFunction(&'a str),
    /// A member of this class of the standard library is called.
    StandardClass(&'a str),
    /// A function of the vendor's is called.
    VendorFunction {
        name: &'a str,
        template_arguments: &'a [TemplateArgument<'a>],
        parameters: usize,
    },
    /// A `constexpr` function that is not marked for the device is called at run time, in the unit of this file.
    UnmarkedConstexpr {
        name: &'a str,
        unit: &'a str,
    },
    /// A function of the vendor's gets a pointer with no address space, and declares one into global memory.
    PlainPointerForGlobalMemory,
    VirtualCall,
    /// `new` or `delete`.
    Heap,
    /// A variable or a parameter gets this name.
    Variable(&'a str),
}

#[derive(Debug)]
pub struct Explanation {
    /// It refuses a call of the API that only other chips have.
    pub is_missing_on_chip: bool,
    pub message: Wording,
    pub hint: Wording,
}
