"""The package as it is installed."""

import subprocess
import sysconfig
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import ml_dtypes
import numpy as np
import pytest
from numpy.typing import NDArray

import ascend_sim

SCALE = Path(__file__).with_name("scale.asc")
KEYS = "numBlocks=4&arg.length=4096&arg.factor=0.3"
SHAPED = KEYS + "&tensor.x=half:4096"


def scaled(x: NDArray[Any], factor: float) -> Any:
    return x * factor


def test_arrays_go_in_and_come_out() -> None:
    x = np.linspace(-4, 4, 4096).astype(np.float16).reshape(64, 64)
    result = ascend_sim.run(KEYS, source=SCALE, inputs={"x": x.T}, outputs=["y"])
    assert result.status == result.report["status"] == "pass"
    assert not result.verified
    np.testing.assert_array_equal(result.outputs["y"], x.T * np.float16(0.3), strict=True)


def test_bfloat16_keeps_its_type() -> None:
    x = np.arange(64).astype(ml_dtypes.bfloat16)
    z = ascend_sim.run("kernel=add&chip=950", inputs={"x": x, "y": x}, outputs=["z"]).outputs["z"]
    assert z.dtype == ml_dtypes.bfloat16
    assert z.tolist() == list(range(0, 128, 2))


def test_a_fault_is_a_result_with_its_line() -> None:
    keys = "numBlocks=1&arg.length=100&arg.factor=2&tensor.x=half:100&define.LOSES_TAIL=1"
    result = ascend_sim.run(keys, source=SCALE)
    root = result.findings[0]
    assert not result
    assert (root.code, root.file) == ("copy-truncated", "scale.asc")
    assert "DataCopy(" in SCALE.read_text().splitlines()[(root.line or 0) - 1]


def test_bad_input_is_named() -> None:
    assert ascend_sim.run("-kernal=add").status == "invalid"
    assert ascend_sim.test(source="no-such.asc").status == "invalid"
    assert "float64" in str(ascend_sim.run(KEYS, source=SCALE, inputs={"x": np.ones(4096)}))
    with pytest.raises(ascend_sim.CommandError, match="nothing"):
        ascend_sim.run(SHAPED, source=SCALE, outputs=["nothing"])
    with pytest.raises(ascend_sim.CommandError, match="shapes"):
        ascend_sim.test("kernel=add", shapes=-1)


def test_a_run_is_verified_against_arrays_or_a_function() -> None:
    x = np.ones(4096, np.float16)
    assert ascend_sim.run(KEYS, source=SCALE, inputs={"x": x}, reference={"y": x * np.float16(0.3)}).verified
    assert ascend_sim.run(SHAPED, source=SCALE, reference=scaled).verified
    assert ascend_sim.run("kernel=add", reference=np.add).verified
    assert ascend_sim.run(SHAPED, source=SCALE, reference=lambda a: a).status == "fail"


def test_a_sound_kernel_passes_its_test(tmp_path: Path) -> None:
    junit = tmp_path / "junit.xml"
    result = ascend_sim.test(SHAPED, source=SCALE, reference=scaled, shapes=10, junit=junit)
    assert result and result.verified and result.tried > 20, result
    assert ElementTree.parse(junit).getroot().get("failures") == "0"


def test_each_cause_is_found_and_repeats() -> None:
    keys = SHAPED + "&define.RECTIFIES=1&define.LOSES_TAIL=1"
    result = ascend_sim.test(keys, source=SCALE, reference=scaled, shapes=10)
    assert [failure.findings[0].code for failure in result.failures] == ["copy-truncated", "wrong-values"]
    for failure in result.failures:
        assert ascend_sim.run(failure.scenario, reference=scaled).status == "fail"


def test_a_reference_may_decline_an_input_but_not_the_given_one() -> None:
    def of_positives(x: NDArray[Any]) -> Any:
        if (x < 0).any():
            raise ValueError("negative")
        return 0.3 * x

    result = ascend_sim.test(SHAPED + "&define.RECTIFIES=1", source=SCALE, reference=of_positives, shapes=0)
    assert result and result.report["setAside"]["declined"] > 0
    with pytest.raises(ValueError, match="negative"):
        ascend_sim.test(SHAPED + "&range.x=-1:1", source=SCALE, reference=of_positives)
    with pytest.raises(ValueError, match="shape"):
        ascend_sim.test(SHAPED, source=SCALE, reference=lambda x: x[:5])


def test_a_reference_that_rounds_to_the_given_type_says_nothing_of_wider_ones() -> None:
    for dtype in (np.float16, ml_dtypes.bfloat16):
        keys = f"kernel=add&chip=950&shape=64&dtype={np.dtype(dtype).name}"
        result = ascend_sim.test(keys, reference=lambda x, y, to=dtype: (x + y).astype(to), shapes=0)
        assert result and result.verified and "verdict: " in result.summary, result


def test_several_outputs_come_in_a_tuple_a_list_or_a_dict(tmp_path: Path) -> None:
    twice = tmp_path / "twice.asc"
    text = SCALE.read_text().replace("GM_ADDR y,", "GM_ADDR y, GM_ADDR z,")
    text = text.replace("xGm, yGm;", "xGm, yGm, zGm; zGm.SetGlobalBuffer((__gm__ half*)z);")
    copy = "DataCopyPad(zGm[first], result, burst); out.FreeTensor"
    twice.write_text(text.replace("out.FreeTensor", copy))

    def tested(reference: ascend_sim.Reference) -> ascend_sim.TestResult:
        return ascend_sim.test(SHAPED + "&tensor.z=half:4096", source=twice, reference=reference, shapes=0)

    both = tested(lambda x, **arguments: [x * arguments["factor"]] * 2)
    assert both and both.verified, both
    for partly in (tested(lambda x: (0.3 * x, None)), tested(lambda x: {"z": 0.3 * x})):
        assert partly and not partly.verified
    assert "of z differ" in str(tested(lambda x: (0.3 * x, 0.3 * abs(x))))
    with pytest.raises(ValueError, match="returns None"):
        tested(lambda x: None)  # type: ignore[arg-type, return-value]


def test_a_reference_of_another_shape_is_refused() -> None:
    keys = "kernel=add&shape=8x2048"
    for wrong in (lambda x, y: (x + y).T, lambda x, y: np.sum(x + y)):
        with pytest.raises(ValueError, match=r"not \(8, 2048\)"):
            ascend_sim.run(keys, reference=wrong)
    assert ascend_sim.run(keys, reference=lambda x, y: (x + y).ravel())


def test_tuning_keeps_only_what_gives_the_result() -> None:
    x = np.linspace(-4, 4, 4096).astype(np.float16)
    vary = {"const.TILE": range(512, 1025, 512), "arg.length": [2048, 4096]}
    result = ascend_sim.tune(KEYS, source=SCALE, inputs={"x": x}, vary=vary, reference=scaled)
    assert result.verified and result.baseline_us, result
    assert {it.keys for it in result.candidates} == {f"const.TILE={it}&arg.length=4096" for it in (512, 1024)}
    best = result.candidates[0]
    assert ascend_sim.run(best.scenario).report["timing"]["totalUs"] == best.total_us


def test_the_command_comes_with_it() -> None:
    command = Path(sysconfig.get_path("scripts"), "ascend-sim")
    assert subprocess.run([command, "run", "kernel=add"], capture_output=True).returncode == 0
