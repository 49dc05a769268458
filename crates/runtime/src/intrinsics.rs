//! The functions of the headers that reach outside the interpreter.

macro_rules! named_functions {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[allow(non_snake_case, non_upper_case_globals)]
        pub mod $name {
            use cxx_base::IntrinsicId;

            enum Index { $($variant),* }

            $(pub const $variant: IntrinsicId = IntrinsicId(Index::$variant as u16);)*

            pub fn named(name: &str) -> Option<IntrinsicId> {
                match name {
                    $($text => Some($variant),)*
                    _ => None,
                }
            }
        }
    };
}

named_functions! {
    /// A function of the library that reaches outside the interpreter.
    Intrinsic {
        Printf "printf", Fprintf "fprintf",
        // A core and its launch.
        BlockIdx "__block_idx", GetBlockIdx "__get_block_idx", BlockNum "__block_num", SubBlockIdx "__sub_block_idx",
        TaskRatio "__task_ratio", CoreType "__core_type", TilingKey "__tiling_key", Workspace "__workspace",
        Exit "__exit", SystemCycle "__system_cycle",
        CleanCache "__clean_cache",
        // Buffers.
        Pipe "__pipe", DeclareQueue "__declare_queue", InitBuffer "__init_buffer", TakeBuffer "__take_buffer",
        BufferBytes "__buffer_bytes", EnQue "__en_que", FreeTensor "__free_tensor", QueueStatus "__queue_status",
        StaticTensor "__static_tensor", Adopt "__adopt",
        // Copies and synchronisation.
        Copy "__copy", CopyBursts "__copy_bursts", CopyPad "__copy_pad", SetAtomic "__set_atomic", Flag "__flag",
        PipeBarrier "__pipe_barrier", SyncAll "__sync_all", SyncAllInSoftware "__sync_all_in_software",
        // The vector unit and the cube.
        Vector "__vector", SetVector "__set_vector", TopOfUb "__top_of_ub", Matmul "__matmul",
        // The host.
        MatmulTiling "__matmul_tiling",
        Platform "__platform", Definition "__definition", TensorFact "__tensor_fact", Attribute "__attribute_value",
        TemplateKey "__template_key", TilingResult "__tiling_result", DeviceMalloc "__device_malloc",
        HostMalloc "__host_malloc",
        DeviceFree "__device_free", Memcpy "__acl_memcpy", Memset "__acl_memset", CreateStream "__create_stream",
        DestroyStream "__destroy_stream", Synchronize "__synchronize", ReadFile "__read_file", WriteFile "__write_file",
        HasFile "__has_file", HoldFile "__hold_file", WriteAt "__write_at",
    }
}
