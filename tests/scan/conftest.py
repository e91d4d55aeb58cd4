import pytest

from checker.run import Options
from checker.runner import Runner
from checker.scan.judge import Judge


@pytest.fixture(scope="session")
def judge():
    """One for all tests, so that the model checks each order once."""
    with Runner(Options(prune=False, explain=False, workers=1)) as runner:
        yield Judge(runner, ())
