//! Overloaded operators ([over.match.oper]), and the built-in binary ones ([expr.mptr.oper] to [expr.log.or]).

use alloc::{boxed::Box, vec::Vec};

use cxx_base::diagnostic::say;
use cxx_base::{Binary, Scalar};
use cxx_syntax::tree::{self, ExprKind, Word};
use cxx_syntax::{operators, sym};

use crate::check::convert::{Conversion, Operand, Rank, UserDefined};
use crate::check::entity::Entity;
use crate::check::failure::{Failure, Result};
use crate::check::lookup::{Bases, Found, Want};
use crate::check::overload::{Candidates, Choice, Request, Viable};
use crate::check::{Checker, Context};
use crate::typed::{Category, Expr, Node};
use crate::types::{Shape, Type, common, scalar_of};

/// What overload resolution has made of an operator.
pub(super) enum Resolution {
    Call(Expr),
    BuiltIn(Vec<Operand>),
}

impl Checker {
    pub(super) fn binary_expression(
        &mut self,
        operator: Word,
        left: &tree::Expr,
        right: &tree::Expr,
    ) -> Result<Expr> {
        let declaring = match &left.kind {
            ExprKind::Name(name) | ExprKind::Member { name, .. } if operator.symbol == sym::ASSIGN => {
                name.last.word.symbol
            }
            _ => self.context.declaring,
        };
        let left = self.expr(left)?;
        let right = self.within(Context { declaring, ..self.context }, |this| this.operand(right))?;
        self.binary(operator, left, right)
    }

    pub(super) fn may_be_overloaded(&self, ty: Type) -> bool {
        matches!(self.types.shape(ty), Shape::Class(_) | Shape::Enum(_))
    }

    pub(in crate::check) fn binary(&mut self, operator: Word, left: Expr, right: Operand) -> Result<Expr> {
        let may_be_overloaded = self.may_be_overloaded(left.ty)
            || right.as_expr().is_some_and(|it| self.may_be_overloaded(it.ty));
        if !may_be_overloaded || operator.symbol == sym::DOT_STAR {
            return self.built_in_binary(operator, left, right);
        }
        match self.overloaded(operator, [left.into(), right].into())? {
            Resolution::Call(call) => Ok(call),
            Resolution::BuiltIn(mut operands) => {
                let left = self.operand_value(operands.remove(0))?;
                self.built_in_binary(operator, left, operands.remove(0))
            }
        }
    }

    /// The first operand is an expression.
    pub(super) fn overloaded(&mut self, operator: Word, mut operands: Vec<Operand>) -> Result<Resolution> {
        let mut candidates = Candidates::default();
        let first = operands[0].as_expr().map_or(Type::VOID, |it| it.ty);
        let mut class = None;
        if let Some(own) =
            self.types.class(first).filter(|_| operator.symbol != sym::COMMA || !self.context.is_unevaluated)
            && self.complete(own, operator.at)?
        {
            if operator.symbol == sym::ASSIGN {
                self.ensure_special_members(own)?;
            }
            let found = self.find_in_class(own, operator, Want::Any, Bases::All)?;
            class = found.class;
            let request =
                Request { class, object: operands[0].as_expr(), ..Request::new(operator, &operands[1..]) };
            self.add_candidates(&found.bindings, &request, &mut candidates)?;
        }
        let is_member_only = matches!(operator.symbol, sym::ASSIGN | sym::SUBSCRIPT);
        if !is_member_only {
            let mut bindings = self.free_operators(operator)?.bindings;
            self.add_associated(operator, &operands, &mut bindings)?;
            self.add_candidates(&bindings, &Request::new(operator, &operands), &mut candidates)?;
        }
        if candidates.viable.is_empty() {
            return match is_member_only && class.is_some() {
                true => self
                    .chosen(Choice::None(candidates.rejected), operator, &operands[1..])
                    .map(|_| Resolution::BuiltIn(Vec::new())),
                false => Ok(Resolution::BuiltIn(operands)),
            };
        }
        candidates.viable.extend(self.built_in_candidate(operator, &operands)?);
        let choice = self.best(candidates)?;
        if matches!(choice, Choice::Best(Viable { function: None, .. })) {
            return Ok(Resolution::BuiltIn(operands));
        }
        let chosen = self.chosen(choice, operator, &operands)?;
        let call = match class.filter(|_| self[chosen.function].has_this) {
            Some(class) => {
                self.check_access(class, chosen.access, operator)?;
                let object = self.operand_value(operands.remove(0))?;
                self.call_member(chosen.function, object, operands, operator.at)
            }
            None => self.call_function(chosen.function, operands, operator.at),
        };
        call.map(Resolution::Call)
    }

    /// Unqualified look-up that passes over members.
    fn free_operators(&mut self, operator: Word) -> Result<Found> {
        let found = self.find(operator, Want::Any)?;
        if found.class.is_none() {
            return Ok(found);
        }
        self.in_scope(self.scopes.namespace_around(self.context.scope), |this| this.find(operator, Want::Any))
    }

    /// Of the built-in candidates ([over.built]), the one for what the operands convert to by themselves.
    fn built_in_candidate(&mut self, operator: Word, operands: &[Operand]) -> Result<Option<Viable>> {
        if operators::precedence(operator.symbol).is_none()
            && !matches!(operator.symbol, sym::NOT | sym::TILDE)
        {
            return Ok(None);
        }
        let mut types = Vec::new();
        for operand in operands {
            let Some(value) = operand.as_expr() else { return Ok(None) };
            types.extend(self.scalar_types(value)?.first().copied());
        }
        let is_enum_comparison = types.len() == 2
            && types[0] == types[1]
            && operators::binary(operator.symbol).is_some_and(Binary::compares);
        let mut conversions = Vec::new();
        for (operand, ty) in operands.iter().zip(&types) {
            let target = if is_enum_comparison { Some(*ty) } else { self.promoted(*ty).map(Type::of) };
            conversions.push(
                target
                    .map(|target| self.conversion(operand, target, UserDefined::Allowed))
                    .transpose()?
                    .flatten(),
            );
        }
        let is_viable = conversions.len() == operands.len() && conversions.iter().all(Option::is_some);
        Ok(is_viable.then(|| Viable {
            function: None,
            conversions,
            leading: 0,
            second: Conversion::of(Rank::Exact),
            access: tree::Access::Public,
        }))
    }

    /// The scalar types that a value is, or has implicit conversion functions to.
    fn scalar_types(&mut self, value: &Expr) -> Result<Vec<Type>> {
        let Some(class) = self.types.class(value.ty) else {
            return Ok([self.types.decayed(value.ty)].into());
        };
        let mut types = Vec::new();
        for binding in self.conversion_functions(class, value.at)? {
            let Entity::Function(function) = binding.entity else { continue };
            let returns = self.result_type(function, value.at)?;
            let ty = self.types.without_reference(returns).plain();
            if !self[function].is_explicit && self.types.scalar(ty).is_some() && !types.contains(&ty) {
                types.push(ty);
            }
        }
        Ok(types)
    }

    /// The value that a built-in operator gets. A class that has no one conversion to a scalar stays as it is.
    pub(in crate::check) fn scalar_operand(&mut self, value: Expr) -> Result<Expr> {
        if self.types.class(value.ty).is_none() {
            return self.rvalue(value);
        }
        match self.scalar_types(&value)?[..] {
            [] => Ok(value),
            [only] => self.copy_initialize(only, value.into()),
            _ => {
                let ty = self.spell(value.ty.plain());
                Err(self.unknown(
                    value.at,
                    say!(
                        "A built-in operator on `{ty}`, which has several conversions, is not supported.",
                        "`{ty}` 有多个转换函数，暂不支持对它使用内置运算符。"
                    ),
                ))
            }
        }
    }

    #[cold]
    pub(super) fn no_operator(&self, operator: Word, types: &[Type]) -> Failure {
        let text = self.text(operator.symbol);
        let spelled = self.spell_types(&types.iter().map(|ty| ty.plain()).collect::<Vec<_>>());
        let is_open = |ty: &Type| {
            self.types.class(*ty).is_some_and(|class| {
                !self[class].name.at.is_users() && self.is_partly_modelled(self[class].scope)
            })
        };
        let is_users = |ty: &Type| self.types.class(*ty).is_some_and(|class| self[class].name.at.is_users());
        // The vendor's operators are between two of its own objects.
        let may_be_real = (types.iter().any(|ty| self.is_standard_class(*ty)) && !types.iter().any(is_users))
            || (types.len() == 2 && types.iter().all(is_open));
        if may_be_real && !self.context.is_substituting {
            return self.unknown(
                operator.at,
                say!("`{text}` on ({spelled}) is not supported.", "暂不支持对 ({spelled}) 使用 `{text}`。"),
            );
        }
        let message =
            say!("`{text}` cannot be applied to ({spelled}).", "不能对 ({spelled}) 使用 `{text}`。");
        if operator.symbol == sym::LESS && types.iter().all(is_users) {
            return self.invalid_in_any_library(operator.at, message);
        }
        self.invalid(operator.at, message)
    }

    fn built_in_binary(&mut self, operator: Word, left: Expr, right: Operand) -> Result<Expr> {
        if operator.symbol == sym::ASSIGN {
            return self.assignment(operator, left, right);
        }
        let right = self.operand_value(right)?;
        let at = operator.at;
        match operator.symbol {
            sym::COMMA => Ok(self.discarded(left)?.then(right)),
            sym::AND | sym::OR => {
                let test = self.condition(left)?;
                let other = self.condition(right)?;
                let known = Expr::constant(Type::BOOL, (operator.symbol == sym::OR).into(), at);
                Ok(if operator.symbol == sym::AND {
                    test.choosing(other, known)
                } else {
                    test.choosing(known, other)
                })
            }
            sym::SUBSCRIPT => self.subscript(operator, left, right),
            sym::DOT_STAR | sym::ARROW_STAR => self.member_by_pointer(operator, left, right),
            symbol => match operators::compounded(symbol) {
                Some(symbol) => self.compound_assignment(Word { symbol, ..operator }, left, right),
                None => self.arithmetic(operator, left, right),
            },
        }
    }

    /// The operators that [`Binary`] has.
    pub(super) fn arithmetic(&mut self, operator: Word, left: Expr, right: Expr) -> Result<Expr> {
        let at = operator.at;
        let left = self.scalar_operand(left)?;
        let right = self.scalar_operand(right)?;
        let types = [left.ty, right.ty];
        let Some(binary) = operators::binary(operator.symbol) else {
            return Err(self.no_operator(operator, &types));
        };
        let [Some(a), Some(b)] = types.map(|ty| self.promoted(ty)) else {
            return self.other_arithmetic(operator, binary, left, right);
        };
        let is_shift = matches!(binary, Binary::ShiftLeft | Binary::ShiftRight);
        let ty = if is_shift { a } else { common(a, b) };
        let scalar = scalar_of(ty);
        if binary.needs_integers() && (scalar.is_float() || scalar_of(b).is_float()) {
            return Err(self.no_operator(operator, &types));
        }
        // A constant is converted while compiling.
        let [first, second] = [(&left, a), (&right, b)]
            .map(|(value, own)| if value.bits().is_some() { scalar } else { scalar_of(own) });
        let left = self.converted(left, Type::of(ty));
        let right = self.converted(right, Type::of(if is_shift { b } else { ty }));
        let overflows = at.is_users()
            && left.bits().zip(right.bits()).is_some_and(|(a, b)| binary.overflows(scalar, a, b));
        let result = left.binary(binary, scalar, right, at);
        let result =
            if overflows { Expr::value(Node::Overflow, Type::VOID, at).then(result) } else { result };
        self.check_device_operator(result, &[scalar, first, second])
    }

    /// On pointers and scoped enumerations.
    fn other_arithmetic(&mut self, operator: Word, binary: Binary, left: Expr, right: Expr) -> Result<Expr> {
        let at = operator.at;
        let types = [left.ty, right.ty];
        let is_integer = |this: &Self, ty| this.promoted(ty).is_some_and(|it| !scalar_of(it).is_float());
        match (binary, self.types.pointee(left.ty), self.types.pointee(right.ty)) {
            (Binary::Add | Binary::Subtract, Some(element), None) if is_integer(self, right.ty) => {
                let steps = self.converted(right, Type::LONG);
                let steps = if binary == Binary::Add {
                    steps
                } else {
                    Expr::constant(Type::LONG, 0, at).binary(binary, Scalar::I64, steps, at)
                };
                Ok(left
                    .indexed(steps, self.stride(element, operator)?, Type::CHAR, at)
                    .retyped(types[0], Category::Prvalue))
            }
            (Binary::Add, None, Some(_)) if is_integer(self, left.ty) => {
                self.other_arithmetic(operator, binary, right, left)
            }
            (Binary::Subtract, Some(a), Some(b)) if a.plain() == b.plain() => {
                let stride = Expr::constant(Type::LONG, self.stride(a, operator)?.max(1), at);
                Ok(left.retyped(Type::LONG, Category::Prvalue).binary(binary, Scalar::I64, right, at).binary(
                    Binary::Divide,
                    Scalar::I64,
                    stride,
                    at,
                ))
            }
            _ if binary.compares()
                && self.types.scalar(left.ty).is_some()
                && self.types.scalar(right.ty).is_some() =>
            {
                let Some(ty) = self.composite_type(&left, &right)? else {
                    return Err(self.no_operator(operator, &types));
                };
                let [left, right] = [left, right].map(|value| self.in_any_address_space(value, ty));
                Ok(left?.binary(binary, self.types.scalar(ty).unwrap_or(Scalar::U64), right?, at))
            }
            _ => Err(self.no_operator(operator, &types)),
        }
    }

    pub(super) fn in_any_address_space(&mut self, value: Expr, ty: Type) -> Result<Expr> {
        self.unevaluated(|this| this.convert_implicitly(value, ty))
    }

    /// The type that two pointers, or two values of one type, both convert to ([expr]/14).
    pub(super) fn composite_type(&mut self, a: &Expr, b: &Expr) -> Result<Option<Type>> {
        let mut types = Vec::from([a.ty, b.ty]);
        if let (Some(x), Some(y)) = (self.types.pointee(a.ty), self.types.pointee(b.ty)) {
            types = [x.with(y.qualifiers.cv()), y.with(x.qualifiers.cv())]
                .map(|to| self.types.pointer(to))
                .into();
        }
        for ty in types.into_iter().filter(|ty| ty.arithmetic().is_none()) {
            if self.standard_conversion(a, ty)?.is_some() && self.standard_conversion(b, ty)?.is_some() {
                return Ok(Some(ty));
            }
        }
        Ok(None)
    }

    /// Compilers let a `void*` count in bytes.
    fn stride(&mut self, element: Type, operator: Word) -> Result<u64> {
        if element.is_void() && !self.context.is_substituting {
            Ok(1)
        } else {
            self.require_complete(element, operator.at).map(|()| self.types.size(element))
        }
    }

    fn subscript(&mut self, operator: Word, left: Expr, right: Expr) -> Result<Expr> {
        let types = [left.ty, right.ty];
        let bound = self.types.elements(left.ty).and_then(|it| it.1).and_then(|len| u32::try_from(len).ok());
        let category = if left.category == Category::Lvalue || bound.is_none() {
            Category::Lvalue
        } else {
            Category::Xvalue
        };
        let mut operands = [self.scalar_operand(left)?, self.scalar_operand(right)?];
        if self.types.pointee(operands[0].ty).is_none() {
            operands.reverse();
        }
        let is_integer = self.promoted(operands[1].ty).is_some_and(|it| !scalar_of(it).is_float());
        let Some(element) = self.types.pointee(operands[0].ty).filter(|it| is_integer && !it.is_void())
        else {
            return Err(self.no_operator(operator, &types));
        };
        let stride = self.stride(element, operator)?;
        let at = operator.at;
        if let Some(index) = operands[1].bits().filter(|index| *index < bound.unwrap_or(0).into()) {
            let [array, _] = operands;
            return Ok(Expr { at, ..array.retyped(Type::CHAR, category).part(index * stride, element) });
        }
        Ok(Expr {
            node: Node::Index {
                operands: Box::new(operands),
                stride: stride as u32,
                bound: bound.unwrap_or(0),
            },
            ty: element,
            category,
            at,
        })
    }

    /// The object of `.*` or `->*`, as the class that the pointer is for.
    pub(super) fn object_for_member_pointer(
        &mut self,
        operator: Word,
        object: Expr,
        pointer: &Expr,
    ) -> Result<Expr> {
        let types = [object.ty, pointer.ty];
        let object = if operator.symbol == sym::DOT_STAR {
            self.materialized(object)?
        } else {
            self.prefix(Word { symbol: sym::STAR, ..operator }, object)?
        };
        match *self.types.shape(pointer.ty) {
            Shape::MemberPointer { class, .. } => {
                self.types.class(class).map_or(Err(Failure::Dependent), |class| self.subobject(object, class))
            }
            _ => Err(self.no_operator(operator, &types)),
        }
    }

    /// A pointer to a data member is its offset plus 1, so that null is 0.
    fn member_by_pointer(&mut self, operator: Word, object: Expr, pointer: Expr) -> Result<Expr> {
        let at = operator.at;
        let pointer = self.rvalue(pointer)?;
        let object = self.object_for_member_pointer(operator, object, &pointer)?;
        let Shape::MemberPointer { member, .. } = *self.types.shape(pointer.ty) else {
            return Err(Failure::Dependent);
        };
        let ty = self.types.qualified(member, object.ty.qualifiers);
        let offset = pointer.retyped(Type::LONG, Category::Prvalue).binary(
            Binary::Subtract,
            Scalar::I64,
            Expr::constant(Type::LONG, 1, at),
            at,
        );
        Ok(Expr { category: object.category, ..object.indexed(offset, 1, ty, at) })
    }
}
