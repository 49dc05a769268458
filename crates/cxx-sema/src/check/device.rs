//! What code may do on which side: calls between host and device, and the dialect's rules for a device.

use alloc::vec::Vec;

use cxx_base::dialect::{DeviceUse, TemplateArgument};
use cxx_base::{Position, Scalar, say};
use cxx_vm::FunctionId;

use super::Checker;
use super::entity::Side;
use super::failure::{Failure, Result};
use super::function::is_unmarked_constexpr;
use super::overload::Explicit;
use crate::typed::{Expr, Node};
use crate::types::{Argument, Qualifiers, ReferenceKind, Type, scalar_of};

impl Checker {
    pub(super) fn check_side(&mut self, function: FunctionId, at: Position) -> Result<()> {
        if self.is_users_device_code(at) {
            self.check_device_call(function, at)?;
        }
        match (self.context.side, self[function].side) {
            // Huawei's own operators call an instance of a kernel template from their entry.
            (Side::Kernel, Side::Kernel) if self[function].origin.is_some() => Ok(()),
            (Side::Device | Side::Kernel, Side::Kernel) if self.options.may_call_kernels => Ok(()),
            (_, Side::Kernel) | (Side::Device | Side::Kernel, Side::Host) | (Side::Host, Side::Device) => {
                Err(self.wrong_side(function, at))
            }
            _ => Ok(()),
        }
    }

    fn check_device_call(&mut self, function: FunctionId, at: Position) -> Result<()> {
        let name = self.function_name(function);
        let callee = &self[function];
        if callee.name.at.is_users() {
            let is_lambda = callee.owner.is_some_and(|class| self[class].closure.is_some());
            return match self
                .unit_file(callee.name.index)
                .filter(|_| !is_lambda && is_unmarked_constexpr(callee))
            {
                Some(unit) => {
                    self.check_device_use(DeviceUse::UnmarkedConstexpr { name: &name, unit: &unit.name }, at)
                }
                None => Ok(()),
            };
        }
        if self.is_in_std(callee.home) {
            let class = callee.owner.map(|class| self.source.text(self[class].name.symbol));
            return self.check_device_use(
                class.map_or(DeviceUse::StandardFunction(&name), DeviceUse::StandardClass),
                at,
            );
        }
        let parameters = self.signature(function)?.ty.parameters.len();
        let arguments = self[function].origin.iter().flat_map(|origin| origin.1.iter());
        let arguments: Vec<TemplateArgument> = arguments.map(|it| self.template_argument(it)).collect();
        self.check_device_use(
            DeviceUse::VendorFunction { name: &name, template_arguments: &arguments, parameters },
            at,
        )
    }

    /// A parameter that the headers declare as a pointer into global memory takes no plain one.
    pub(super) fn check_vendors_pointer(&self, value: &Expr, parameter: Type) -> Result<()> {
        let space = |pointer: Type| self.types.pointee(pointer).map(|it| it.qualifiers.address_space());
        // `&object` is let off, since the object may be an `auto&` that has lost its address space here. It looks like
        // a cast, but not one from a pointer into global memory.
        if matches!(&value.node, Node::Retyped(from) if space(from.ty) != Some(Qualifiers::GLOBAL_MEMORY)) {
            return Ok(());
        }
        if space(parameter) == Some(Qualifiers::GLOBAL_MEMORY) && space(value.ty) == Some(Qualifiers::NONE) {
            return self.check_device_use(DeviceUse::PlainPointerForGlobalMemory, value.at);
        }
        Ok(())
    }

    /// A plain `T&` takes no object that has an address space. A reference to a constant might bind to a copy.
    pub(super) fn check_reference_parameter(&self, value: &Expr, parameter: Type) -> Result<()> {
        match self.types.referent(parameter) {
            Some((to, ReferenceKind::Lvalue))
                if !to.is_const() && self.types.class(to) == self.types.class(value.ty) =>
            {
                self.check_address_space(value.ty, to, '&', value.at)
            }
            _ => Ok(()),
        }
    }

    fn template_argument(&self, argument: &Argument) -> TemplateArgument<'_> {
        let known = match *argument {
            Argument::Type(ty) => ty.arithmetic().map(|it| TemplateArgument::Number(scalar_of(it))),
            Argument::Value(ty, bits) => {
                let mut values = self.types.enumeration(ty).into_iter().flat_map(|it| &self[it].values);
                values.find(|it| it.1 == bits).map(|it| TemplateArgument::Enumerator(self.source.text(it.0)))
            }
            _ => None,
        };
        known.unwrap_or(TemplateArgument::Other)
    }

    /// Applies the rules for an operator to its result, and to each of the types that it works on.
    pub(super) fn check_device_operator(&mut self, result: Expr, scalars: &[Scalar]) -> Result<Expr> {
        match scalars
            .iter()
            .try_for_each(|scalar| self.check_device_use(DeviceUse::Operator(*scalar), result.at))
        {
            Err(refusal) if self.constant_value(result.clone())?.is_none() => Err(refusal),
            _ => Ok(result),
        }
    }

    pub(super) fn is_users_device_code(&self, at: Position) -> bool {
        at.is_users() && self.context.side.is_device() && !self.context.is_unevaluated
    }

    /// Applies the vendor's rules for what a device can do.
    pub(super) fn check_device_use(&self, what: DeviceUse, at: Position) -> Result<()> {
        match self
            .is_users_device_code(at)
            .then(|| (self.dialect.check_device_code)(self.options.target, what))
            .flatten()
        {
            Some(refusal) => {
                let failure = self.invalid(at, refusal.message).hint(refusal.hint);
                Err(failure.changed(|it| it.is_missing_on_chip = refusal.is_missing_on_chip))
            }
            None => Ok(()),
        }
    }

    /// Converts a scalar, if the dialect allows that.
    pub(super) fn converted_on_side(
        &mut self,
        value: Expr,
        target: Type,
        explicit: Explicit,
    ) -> Result<Expr> {
        let at = value.at;
        let scalars = value.ty.arithmetic().map(scalar_of).zip(target.arithmetic().map(scalar_of));
        let Some((from, to)) = scalars.filter(|(from, to)| from != to && value.bits().is_none()) else {
            return Ok(self.converted(value, target));
        };
        let written = self.check_device_use(
            DeviceUse::Conversion { from, to, is_explicit: explicit == Explicit::Allowed },
            at,
        );
        let kept = self.check_device_use(DeviceUse::KeptConversion { from, to }, at);
        if (written.is_ok() && kept.is_ok()) || self.constant_value(value.clone())?.is_some() {
            return Ok(self.converted(value, target));
        }
        let converted = self.converted(value, target);
        match written.map(|()| kept)? {
            Err(refusal) if self.scopes[self.context.scope].is_templated => {
                Ok(self.trap(&refusal, at).then(converted))
            }
            kept => kept.map(|()| converted),
        }
    }

    #[cold]
    fn wrong_side(&self, function: FunctionId, at: Position) -> Failure {
        let name = self.function_name(function);
        let launch = self.dialect.launch_example;
        let device = self.dialect.keywords.device;
        let (message, hint) = match self[function].side {
            Side::Kernel => (
                say!(
                    "`{name}` is a kernel, and cannot be called like a function.",
                    "`{name}` 是核函数，不能像普通函数那样调用。"
                ),
                say!("Launch it from the host: {name}{launch}.", "请在 Host 侧启动它：{name}{launch}。"),
            ),
            Side::Host => (
                say!(
                    "`{name}` is a host function, and device code cannot call it.",
                    "`{name}` 是 Host 侧函数，Device 侧代码不能调用它。"
                ),
                say!(
                    "A function for the device is marked `{device}`.",
                    "Device 侧函数需要用 `{device}` 修饰。"
                ),
            ),
            _ => (
                say!(
                    "`{name}` is a device function, and host code cannot call it.",
                    "`{name}` 是 Device 侧函数，Host 侧代码不能调用它。"
                ),
                say!(
                    "Call it from a kernel, or mark the caller `{device}`.",
                    "请在核函数中调用它，或给调用方加上 `{device}`。"
                ),
            ),
        };
        self.invalid(at, message).hint(hint)
    }
}
