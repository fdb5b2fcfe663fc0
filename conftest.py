import gc
import json
import os

import pytest
from nbval.plugin import IPyNbCell

from tools.notebooks.generate import ONE_THREAD, quoting_code

# Two kernels, each with two busy-waiting BLAS threads, run several times slower on two cores.
os.environ.update(ONE_THREAD)


def pytest_collection_finish():
    gc.freeze()  # or every collection of garbage walks through thousands of tests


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
