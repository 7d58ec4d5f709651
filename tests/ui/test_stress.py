from tests.ui.stress import Stress


def test_a_short_random_run_meets_no_fault(new_user, tmp_path):
    stress = Stress(new_user, tmp_path, seed=1)
    stress.run(400)
    assert stress.edits > 0
