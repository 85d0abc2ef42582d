"""The short form of `tests.bench.kills`, which holds the assertions."""

import pytest

from tests.bench.kills import MOMENTS


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_kill_damages_no_file_and_changes_no_answer(project, private_home, moment):
    MOMENTS[moment](project, private_home, kills=2, seed=1)
