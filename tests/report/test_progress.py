import pytest

from ppnmt_cli.workbench.runs import growing_parts


@pytest.mark.parametrize("size", [0, 1, 16, 17, 1000])
def test_parts_start_small_and_hold_everything_in_order(size):
    parts = list(growing_parts(range(size)))
    assert [item for part in parts for item in part] == list(range(size))
    assert all(0 < len(part) <= 16 * 2**turn for turn, part in enumerate(parts))
    assert len(parts) <= 6
