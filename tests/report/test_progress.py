import io

import pytest
from rich.console import Console

from ppnmt_cli.report.progress import Bar
from ppnmt_cli.workbench.runs import growing_parts


@pytest.mark.parametrize("size", [0, 1, 16, 17, 1000])
def test_parts_start_small_and_hold_everything_in_order(size):
    parts = list(growing_parts(range(size)))
    assert [item for part in parts for item in part] == list(range(size))
    assert all(0 < len(part) <= 16 * 2**turn for turn, part in enumerate(parts))
    assert len(parts) <= 6


def test_the_bar_gives_the_time_left_and_never_goes_back():
    clock = [0]
    console = Console(file=io.StringIO(), force_terminal=True, get_time=lambda: clock[0])
    with Bar(console, "[b]a.txt", 10) as bar:
        clock[0] = 100
        bar.working(0)
        clock[0] = 120
        bar.working(2)
        bar.advance()
    assert "[b]a.txt" in console.file.getvalue()
    assert "20% 2/10, about 1:20 left" in console.file.getvalue()
