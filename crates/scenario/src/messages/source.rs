//! The codes that only source runs have.

use crate::Code;

pub(super) fn summary(code: Code) -> (&'static str, &'static str) {
    match code {
        _ if cfg!(not(feature = "source")) => super::basis::code_summary(code),
        Code::CompileError => (
            "The source is not valid Ascend C: its syntax, its types, or the rules for kernels.",
            "源码不是合法的 Ascend C：语法、类型或核函数的规则有误。",
        ),
        Code::PathRefused => {
            ("The program names a path that leads out of its folder.", "程序使用的路径超出了它的文件夹。")
        }
        Code::MissingFile => {
            ("The program reads a file that is not in its folder.", "程序读取的文件不在它的文件夹中。")
        }
        Code::TilingFailed => (
            "The tiling function returns a failure, or the tiler finds no tiling.",
            "Tiling 函数返回失败，或找不到可行的 Tiling。",
        ),
        Code::DivisionByZero => ("An integer is divided by zero.", "整数除以零。"),
        Code::BadAccess => (
            "Scalar code uses a null or wild pointer, or an index outside its array.",
            "标量代码使用了空指针、野指针或越界的下标。",
        ),
        Code::WrongSide => (
            "Host code uses a device pointer as its own, or the reverse.",
            "Host 代码把 Device 指针当作自己的指针使用，或者相反。",
        ),
        Code::UseAfterFree => {
            ("Memory is used or freed after it was freed.", "内存释放之后又被使用或再次释放。")
        }
        Code::Aborted => (
            "An assertion fails, the program aborts, or a function ends without its value.",
            "断言失败、程序中止，或函数没有返回值就结束了。",
        ),
        Code::UninitializedVariable => (
            "A variable that was never given a value steers the program, or the host saves bytes that nothing wrote.",
            "从未赋值的变量影响了程序的执行，或 Host 保存了从未写入的数据。",
        ),
        Code::NotSynchronized => (
            "The host touches memory that a launch or an asynchronous copy uses, before it has waited for it.",
            "Host 没有等待核函数或异步拷贝结束，就访问了它使用的内存。",
        ),
        Code::ExitStatus => ("main returns something other than 0.", "main 的返回值不是 0。"),
        Code::PrintedFailure => {
            ("main prints that something failed, and returns 0.", "main 打印了失败信息，却返回 0。")
        }
        Code::UnusedDefine => {
            ("A define. key has no effect on the source.", "某个 define. 参数对源码没有任何作用。")
        }
        Code::NotVerified => {
            ("An output has neither a formula nor a golden file.", "某个输出既没有公式，也没有真值文件。")
        }
        Code::StandInTiler => (
            "A matmul's tiling comes from this project's tiler, which stands in for Huawei's.",
            "矩阵乘的 Tiling 由本工具的算法给出，而不是华为的算法。",
        ),
        _ => super::basis::code_summary(code),
    }
}
