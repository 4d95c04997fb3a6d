from contextlib import closing

import numpy as np
import pytest

from app.run.controller_file.process import ControllerFault, ControllerProcess
from app.run.resumable import Unfinished, stopping_when
from tests.own_controllers import written

STATE = np.array([1.0, 2.0]), np.array([3.0, 4.0])
HEAD = "def control(t, q, v):\n"

FAULTS = {
    HEAD + "    return 1 / 0": r"my.py, line 2, at t = 0.5 s: ZeroDivisionError",
    HEAD + "    return [1, 2\n": r"my.py, line 2: SyntaxError",
    HEAD + "    if t:\n        return [1, 2, 3]\n    return q": r"my.py, line 3, .* 2 in all, .* \[1, 2, 3\]",
    HEAD + "    return q * 1j": r"my.py, line 2, .* real number",
    HEAD + "    q += 1": r"my.py, line 2, .* returned None",
    HEAD + "    return [0, float('nan')]": r"my.py, line 2, .* finite",
    HEAD + "    raise SystemExit": r"my.py, line 2, .* exit",
    HEAD + "    input()": r"my.py, line 2, .* input",
    HEAD + "    import os; os._exit(3)": r"my.py, at t = 0.5 s: its process",
    HEAD + "    import beside; beside.fail()": r"beside.py, line 3, .* KeyError",
    "\ndef control(t): pass": r"my.py, line 2, .* TypeError",
    "": r"my.py: the file must define",
}


@pytest.mark.parametrize(("text", "message"), FAULTS.items(), ids=range(len(FAULTS)))
def test_a_fault_names_its_file_and_line(text, message, tmp_path):
    written(tmp_path / "beside.py", "\ndef fail():\n    return {}[1]")
    with (
        closing(ControllerProcess(written(tmp_path / "my.py", text))) as process,
        pytest.raises(ControllerFault, match=f"^{message}"),
    ):
        process.torque(0.5, *STATE)


def test_it_imports_files_beside_it_and_prints_only_to_standard_error(tmp_path, capfd):
    beside = written(tmp_path / "beside.py", "GAIN = 2")
    body = "    print('one'); os.write(1, b'two')\n    return beside.GAIN * q + v"
    used = []
    with closing(
        ControllerProcess(written(tmp_path / "my.py", f"import os, beside\n{HEAD}{body}"), used.append)
    ) as process:
        assert process.torque(0.0, *STATE) == (5.0, 8.0)
    assert str(beside) in used
    printed = capfd.readouterr()
    assert (printed.out, printed.err.split()) == ("", ["one", "two"])
    assert sorted(each.name for each in tmp_path.iterdir()) == ["beside.py", "my.py"]


def test_a_call_that_was_given_up_is_not_made_twice(tmp_path):
    text = f"calls = []\n{HEAD}    calls.append(t)\n    return [len(calls), t]"
    with closing(ControllerProcess(written(tmp_path / "my.py", text))) as process:
        with pytest.raises(Unfinished), stopping_when(lambda: True):
            process.torque(0.0, *STATE)
        assert [process.torque(t, *STATE) for t in (0.0, 1.0)] == [(1, 0), (2, 1)]
