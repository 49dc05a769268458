//! The tilings that a host program's tiling object is given.

use ascend_device::{Chip, DType, MatmulConfig, MatmulTemplate, TCubeTiling};
use ascend_kernels::matmul::{TilingRequest, tile_count};
use ascend_kernels::splitm;

fn request(chip: &str, shape: [u32; 3], dim: u32) -> TilingRequest {
    let chip = Chip::named(chip).expect("a known chip");
    TilingRequest { dim, shape: shape.map(Some), ..TilingRequest::new(chip, MatmulConfig::new(DType::Half)) }
}

fn shares(request: &TilingRequest) -> Option<[u32; 4]> {
    request.tiling().map(|tiling| {
        [tiling.used_core_num, tiling.single_core_m, tiling.single_core_n, tiling.single_core_k]
    })
}

#[test]
fn the_samples_get_the_cuts_that_their_documents_give() {
    let fused = |shape, fix_split| TilingRequest { is_c_in_ub: true, fix_split, ..request("A2", shape, 2) };
    assert_eq!(shares(&fused([512, 128, 128], [128, 64, 128].map(Some))), Some([2, 512, 64, 128]));
    assert_eq!(shares(&fused([1024, 640, 256], [Some(256), Some(128), None])), Some([2, 512, 640, 256]));
    assert_eq!(shares(&request("A2", [512, 512, 128], 2)), Some([2, 256, 512, 128]));
    let split_k = TilingRequest { may_split_k: true, ..request("A2", [16, 16, 1024], 24) };
    assert_eq!(shares(&split_k), Some([2, 16, 16, 512]));
}

#[test]
fn every_shape_gets_a_legal_tiling_with_one_tile_for_each_core() {
    let sides = [1, 17, 127, 640, 1000, 4096];
    for (m, n) in sides.into_iter().flat_map(|m| sides.map(|n| (m, n))) {
        for (dim, is_c_in_ub) in [(1, true), (2, false), (32, true), (48, false)] {
            let request = TilingRequest { is_c_in_ub, is_bias: true, ..request("950", [m, n, 500], dim) };
            let (tiling, mut config): (TCubeTiling, _) = (request.tiling().unwrap(), request.config);
            for template in [MatmulTemplate::Norm, MatmulTemplate::Mdl] {
                config.template = template;
                assert_eq!(tiling.check(&request.chip, &config), []);
            }
            assert!(
                tile_count(&tiling) == tiling.used_core_num.into() && tiling.used_core_num <= dim,
                "{tiling:?}"
            );
            assert!(splitm::loop_follows_traversal(&tiling));
            assert!(!is_c_in_ub || u64::from(tiling.base_m * tiling.base_n) * 8 <= request.chip.usable_ub());
        }
    }
}

#[test]
fn impossible_settings_fail_and_pinned_fields_are_kept() {
    let plain = request("A2", [512, 512, 512], 1);
    assert_eq!(shares(&TilingRequest { fix_split: [Some(512); 3], ..plain.clone() }), None);
    assert_eq!(shares(&TilingRequest { shape: [None; 3], ..plain.clone() }), None);
    assert_eq!(shares(&TilingRequest { dim: 0, ..plain.clone() }), None);
    for (_, name, _) in TCubeTiling::default().fields_mut() {
        for value in [0, 24, i32::MAX as u32, u32::MAX] {
            let mut tiling =
                TilingRequest { pinned: vec![(name.into(), value)], is_bias: true, ..plain.clone() }
                    .tiling()
                    .unwrap();
            assert!(tiling.fields_mut().any(|field| (field.1, *field.2) == (name, value)));
        }
    }
}
