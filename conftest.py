import json

import matplotlib
import pytest
from hypothesis import settings
from nbval.plugin import IPyNbCell

from tools.notebooks import quoting_code

matplotlib.use("agg")
settings.register_profile("repeatable", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("repeatable")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """After nbval has run a cell, recompute the numbers that the following text quotes."""
    yield
    if isinstance(item, IPyNbCell) and (stored := item.cell.metadata.get("quoted")):
        messages = []
        reply = item.parent.kernel.kc.execute_interactive(
            quoting_code(list(stored)), store_history=False, output_hook=messages.append
        )
        assert reply["content"]["status"] == "ok", reply["content"]
        printed = "".join(m["content"]["text"] for m in messages if m["msg_type"] == "stream")
        assert json.loads(printed) == stored
