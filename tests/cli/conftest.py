from pathlib import Path

import pytest

from labelgrove.cli.main import main


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """Run `labelgrove` in an empty folder. It gives standard output, or after a failure standard error."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0, files=None):
        for name, content in (files or {}).items():
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        try:
            found = main(list(map(str, words)))
        except SystemExit as stop:
            found = stop.code
        output, errors = capfd.readouterr()
        assert found == status, errors
        assert status or not errors
        return errors if status else output

    return run
