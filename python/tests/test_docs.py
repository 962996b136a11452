import re
import shutil

import pytest
from conftest import SAMPLE, python


@pytest.mark.parametrize("page", ["docs/python.md", "python/README.md"])
def test_the_examples_run(page):
    shutil.copy(SAMPLE, "games.pgn")
    examples = re.findall(r"```python\n(.*?)```", (SAMPLE.parents[1] / page).read_text(), re.DOTALL)
    result = python("\n".join(examples))
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout
