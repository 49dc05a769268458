//! The table of intrinsics: the functions that Ascend C's headers call and do not define.
//!
//! A row is a Rust function. The headers call it with `__` before its name, and its C++ declaration is generated from
//! its signature (see `binding`). A core's rows are in this module's files, and the host's lie beside their state, in
//! `host`. To add one, write the function and name it below.

mod buffer;
mod copy;
mod cores;
mod cube;
mod fractal;
mod library;
mod routine;
mod slices;
mod sync;
mod system;
mod table;
mod vector;

use self::table::table;
use crate::host::{Acl, Definition, OperatorContext, Services};
use crate::instance::Instance;

table! {
    // A core's work that the device counts against a limit of its own. Each line is of one `Group`.
    instructions {
        Kernel: copy, copy_bursts, copy_pad, copy_pad_with;
        Cube: copy_to_nz, copy_from_nz, copy_bias, copy_to_sub_block, copy_fractals, broadcast_to_l0c, fill_blocks;
        Cube: load_2d, load_2d_v2, load_transposed, load_sparse, load_windows, load_windows_v1;
        Cube: load_scaled, mmad, fixpipe, clear_unit_flags;
        Slices: copy_dimensions, set_copy_loops, reset_copy_loops;
        Kernel: unary, binary, with_scalar, with_operands, keeping_subnormals, fill, cast, compare;
        Kernel: select, gather, gather_mask, gather_fixed_mask;
        Kernel: reduce, reduce_parts, function, matrix_function, rms_norm, routine, transpose_blocks, merge;
        Kernel: scalar_atomic;
    }
    // A core's other calls.
    calls {
        Kernel: block_idx, get_block_idx, block_num, sub_block_idx, task_ratio, core_type, system_cycle;
        Kernel: tiling_key, system_workspace, user_workspace, clean_cache, clean_cache_line;
        Kernel: open_pipe, close_pipe, reset_pipe, declare_queue, init_buffer, alloc_tensor, free_tensor;
        Kernel: en_que, en_que_for, de_que, de_que_for, get_buffer, static_tensor, adopt;
        Kernel: queued_tensors, is_queue_vacant, has_idle_buffer, free_all_events;
        Kernel: init_pooled_buffer, reset_pool, report_pool_overflow, pipe_end, de_que_in_place;
        Kernel: local_address, position_of, keep_shape, load_shape, not_on_chip, set_saturation;
        Kernel: set_core_flag, lock, unlock;
        Kernel: set_atomic, disable_atomic;
        Kernel: set_flag, wait_flag, fetch_event_id, alloc_event_id, release_event_id, pipe_barrier;
        Kernel: set_mask, set_mask_count, set_mask_norm, set_deq_scale, composite, pop_stack;
        Kernel: get_special, require, lacks_form;
        Matmul: declare_matmul, init_matmul, set_matmul_tensor, set_scalar_a, disable_bias, set_quant_scalar;
        Matmul: set_tail, set_org_shape, set_matmul_hf32, end_matmul, set_matmul_workspace, matmul_copy;
    }
    // Those that may have to wait for other cores.
    waits {
        Kernel: sync_all, sync_all_in_software, wait_core_flag, step_word;
        Matmul: regist_matmuls, iterate, get_tensor_c, iterate_all, iterate_batch, resume_matmul;
        Matmul: fake_iterate_all, wait_iterate_all;
    }
    // The host's calls, by the state that they need.
    host Services {
        Platform: memory_bytes, cube_cores, vector_cores, system_workspace_bytes, architecture, platform_fact;
        Operator: log_line;
        Tilers: matmul_tiling, tmp_size;
    }
    host Acl {
        Acl: device_malloc, host_malloc, device_free, acl_memcpy, acl_memcpy_async, acl_memset, acl_memset_async;
        Acl: create_stream, destroy_stream, synchronize_stream, synchronize_device;
        Acl: create_event, record_event, synchronize_event, wait_for_event, chip_name;
        Acl: read_file, has_file, write_file, hold_file, write_at;
    }
    host Definition {
        Operator: name_operator, add_chip, set_tiling_function, set_inference_function;
        Operator: add_config, extend_config;
        Operator: add_port, add_port_type, add_port_format, set_port_presence, mark_port, follow_port;
        Operator: add_attribute, set_attribute_type, set_attribute_default;
    }
    host OperatorContext {
        Operator: operator_name, port_count, port_length, tensor_facts, tensor_values;
        Operator: attribute_count, attribute_value, add_inferred_shape, tiling_result;
    }
}

/// The header that the declarations of some rows are put before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Kernel,
    Cube,
    Slices,
    Matmul,
    Platform,
    Tilers,
    Acl,
    Operator,
}
