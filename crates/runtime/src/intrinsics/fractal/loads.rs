//! The rows behind `LoadData` and its kin.

use ascend_device::isa::Address;
use ascend_device::isa::fractal::{
    ElementType, Load2d, Load2dV2, LoadScaled, LoadSparse, LoadTransposed, LoadWindows, LoadWindowsV1,
    Repeat, Slide,
};

use crate::binding::record;
use crate::instance::Instance;

record! {
    pub(crate) struct Fractals as __Fractals {
        start_index: u16,
        repeats: u8,
        src_stride: u16,
        dst_gap: u16,
        transposes: bool,
        descends: bool,
    }
}

record! {
    pub(crate) struct FractalGrid as __FractalGrid {
        m_start: u32,
        k_start: u32,
        m_step: u16,
        k_step: u16,
        src_stride: i32,
        dst_stride: u16,
        transposes: bool,
    }
}

record! {
    pub(crate) struct ScaleGrid as __ScaleGrid {
        x_start: u16,
        y_start: u16,
        x_step: u8,
        y_step: u8,
        src_stride: u16,
        dst_stride: u16,
    }
}

impl FractalGrid {
    fn load(self, element: ElementType, to: Address, from: Address) -> Load2dV2 {
        let Self { m_start, k_start, m_step, k_step, src_stride, dst_stride, transposes } = self;
        Load2dV2 { element, to, from, m_start, k_start, m_step, k_step, src_stride, dst_stride, transposes }
    }
}

record! {
    pub(crate) struct Squares as __Squares {
        start_index: u16,
        repeats: u8,
        src_stride: u16,
        dst_gap: u16,
        dst_frac_gap: u16,
        /// Below 0 if the form has none.
        src_frac_gap: i32 = -1,
    }
}

record! {
    /// What `SetFmatrix` sets.
    pub(crate) struct FeatureMap as __FeatureMap {
        is_set: bool = false,
        height: u16 = 0,
        width: u16 = 0,
        left: u8 = 0,
        right: u8 = 0,
        top: u8 = 0,
        bottom: u8 = 0,
    }
}

record! {
    pub(crate) struct Filter as __Filter {
        stride_w: u8,
        stride_h: u8,
        width: u16,
        height: u16,
        dilation_w: u8,
        dilation_h: u8,
        pad_value: u32,
    }
}

record! {
    /// What `SetLoadDataRepeat` and `SetLoadDataBoundary` set.
    pub(crate) struct LoadSettings as __LoadSettings {
        stride: u16 = 0,
        times: u8 = 1,
        is_along_k: bool = false,
        dst_stride: u16 = 0,
        boundary: u32 = 0,
    }
}

record! {
    pub(crate) struct Windows as __Windows {
        channels: u16,
        k_extension: u16,
        m_extension: u16,
        k_start: u16,
        m_start: u16,
        transposes: bool,
    }
}

record! {
    pub(crate) struct WindowsV1 as __WindowsV1 {
        c1_index: u16,
        fetch_filter_w: u8,
        fetch_filter_h: u8,
        left_top_w: i32,
        left_top_h: i32,
        jump_stride: u8,
        is_along_m: bool,
        repeats: u8,
        has_small_channels: bool,
    }
}

/// Along the height, and along the width.
fn slides(map: &FeatureMap, filter: &Filter) -> Option<[Slide; 2]> {
    let down = Slide {
        size: map.height,
        padding: [map.top, map.bottom],
        filter: filter.height,
        stride: filter.stride_h,
        dilation: filter.dilation_h,
    };
    let across = Slide {
        size: map.width,
        padding: [map.left, map.right],
        filter: filter.width,
        stride: filter.stride_w,
        dilation: filter.dilation_w,
    };
    map.is_set.then_some([down, across])
}

impl Instance {
    pub(crate) fn load_2d(&mut self, element: ElementType, to: Address, from: Address, params: Fractals) {
        let Fractals { start_index, repeats, src_stride, dst_gap, transposes, descends } = params;
        self.note_copy(to, from);
        self.core.issue(Load2d {
            element,
            to,
            from,
            start_index,
            repeats,
            src_stride,
            dst_gap,
            transposes,
            descends,
        });
    }

    pub(crate) fn load_2d_v2(
        &mut self,
        element: ElementType,
        to: Address,
        from: Address,
        params: FractalGrid,
    ) {
        self.note_copy(to, from);
        self.core.issue(params.load(element, to, from));
    }

    pub(crate) fn load_scaled(
        &mut self,
        element: ElementType,
        to: Address,
        from: Address,
        scales: Address,
        params: FractalGrid,
        grid: ScaleGrid,
    ) {
        self.note_copy(to, from);
        self.core.issue(LoadScaled {
            load: params.load(element, to, from),
            scales,
            start: [grid.x_start, grid.y_start],
            steps: [grid.x_step, grid.y_step],
            src_stride: grid.src_stride,
            dst_stride: grid.dst_stride,
        });
    }

    pub(crate) fn load_transposed(
        &mut self,
        element: ElementType,
        to: Address,
        from: Address,
        params: Squares,
    ) {
        let Squares { start_index, repeats, src_stride, dst_gap, dst_frac_gap, src_frac_gap } = params;
        let src_frac_gap = src_frac_gap.try_into().ok();
        self.core.issue(LoadTransposed {
            element,
            to,
            from,
            start_index,
            src_stride,
            repeats,
            dst_gap,
            dst_frac_gap,
            src_frac_gap,
        });
    }

    pub(crate) fn load_sparse(
        &mut self,
        to: Address,
        from: Address,
        index: Address,
        start_index: u16,
        repeats: u8,
    ) {
        self.core.issue(LoadSparse { to, from, index, start_index, repeats });
    }

    #[expect(clippy::too_many_arguments, reason = "the chip takes as many registers")]
    pub(crate) fn load_windows(
        &mut self,
        element: ElementType,
        to: Address,
        from: Address,
        map: FeatureMap,
        filter: Filter,
        windows: Windows,
        settings: LoadSettings,
    ) {
        self.core.issue(LoadWindows {
            element,
            to,
            from,
            slides: slides(&map, &filter),
            channels: windows.channels,
            start: [windows.m_start, windows.k_start],
            extension: [windows.m_extension, windows.k_extension],
            transposes: windows.transposes,
            pad_value: filter.pad_value,
            repeat: Repeat {
                times: settings.times,
                stride: settings.stride,
                is_along_k: settings.is_along_k,
            },
            dst_stride: settings.dst_stride,
            boundary: settings.boundary,
        });
    }

    pub(crate) fn load_windows_v1(
        &mut self,
        element: ElementType,
        to: Address,
        from: Address,
        map: FeatureMap,
        filter: Filter,
        windows: WindowsV1,
    ) {
        self.core.issue(LoadWindowsV1 {
            element,
            to,
            from,
            slides: slides(&map, &filter),
            left_top: [windows.left_top_h as i16, windows.left_top_w as i16],
            fetch_filter: [windows.fetch_filter_h, windows.fetch_filter_w],
            c1_index: windows.c1_index,
            repeats: windows.repeats,
            is_along_m: windows.is_along_m,
            jump_stride: windows.jump_stride,
            has_small_channels: windows.has_small_channels,
            pad_value: filter.pad_value,
        });
    }
}
