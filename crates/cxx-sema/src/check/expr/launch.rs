//! Launches of kernels from the host.

use alloc::vec::Vec;

use cxx_base::{Position, say};
use cxx_syntax::tree::{self, CastStyle};
use cxx_vm::{FunctionId, Pointer};

use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::entity::Side;
use crate::check::failure::Result;
use crate::check::overload::Request;
use crate::typed::{Callee, Expr};
use crate::types::{Type, arithmetic_of};

impl Checker {
    /// `kernel<<<configuration>>>(arguments)`.
    pub(super) fn launch(
        &mut self,
        kernel: &tree::Expr,
        configuration: &[tree::Expr],
        arguments: &[tree::Expr],
    ) -> Result<Expr> {
        let at = kernel.at;
        let kernel = self.operand(kernel)?;
        let mut passed = self.launch_configuration(configuration, at)?;
        let operands = self.operands(arguments)?;
        let function = self.launched(kernel, &operands)?;
        if self[function].side != Side::Kernel {
            let name = self.function_name(function);
            let keyword = self.dialect.keywords.kernel;
            return Err(self.invalid(
                at,
                say!(
                    "`{name}` is launched, but is not marked `{keyword}`.",
                    "`{name}` 没有用 `{keyword}` 修饰，不能用 <<<>>> 调用。"
                ),
            ));
        }
        if self.context.side.is_device() {
            return Err(self.invalid(
                at,
                say!("Only the host can launch a kernel.", "只有 Host 侧代码才能启动核函数。"),
            ));
        }
        passed.extend(self.pass_to(function, operands, at)?);
        let function = self.linked_function(function).unwrap_or(function);
        self.want(function, at);
        self.emit_call(Callee::Launch(function), Type::VOID, passed, at)
    }

    /// The function that a name or a constant pointer means.
    fn launched(&mut self, kernel: Operand, operands: &[Operand]) -> Result<FunctionId> {
        let at = kernel.at();
        if let Operand::Overloads(overloads) = kernel {
            let request =
                Request { given: overloads.given.as_deref(), ..Request::new(overloads.word, operands) };
            return Ok(self.choose(&overloads.found.bindings, &request)?.function);
        }
        let pointer = self.operand_value(kernel).and_then(|value| self.rvalue(value))?;
        let ty = self.types.pointee(pointer.ty).and_then(|it| self.types.function(it));
        let fits = ty.is_some_and(|ty| ty.parameters.len() == operands.len());
        match self.constant_value(pointer)?.map(Pointer::from_bits) {
            Some(Pointer::Function(function)) if fits => Ok(FunctionId(function)),
            _ => Err(self.unknown(
                at,
                say!("A launch through this pointer is not supported.", "暂不支持通过这个指针启动核函数。"),
            )),
        }
    }

    fn launch_configuration(&mut self, written: &[tree::Expr], at: Position) -> Result<Vec<Expr>> {
        let parameters = self.dialect.launch_parameters;
        if !(1..=parameters.len()).contains(&written.len()) {
            let names = parameters.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
            return Err(
                self.invalid(at, say!("A launch is <<<{names}>>>.", "核函数调用符的写法是 <<<{names}>>>。"))
            );
        }
        let mut values = Vec::new();
        for (index, (_, scalar)) in parameters.iter().enumerate() {
            let operand = written
                .get(index)
                .map_or(Ok(Expr::constant(Type::SIZE, 0, at).into()), |it| self.operand(it))?;
            values.push(self.cast(CastStyle::C, Type::of(arithmetic_of(*scalar)), operand, at)?);
        }
        Ok(values)
    }
}
