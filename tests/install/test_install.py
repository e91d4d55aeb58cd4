"""Needs pip's package index, as any install does."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.commands import ROOT

SHIPPED = ["checker", "models", "specs", "pyproject.toml", "README.md", "LICENSE", ".gitignore"]

BARREL = """
UCLASS()
class ABarrel : public AActor
{
    GENERATED_BODY()
public:
    ABarrel() { bReplicates = true; NetDormancy = DORM_DormantAll; }
    void Fill() { Litres = 9; }
    UPROPERTY(Replicated)
    int32 Litres;
};
"""


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=500, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def use_as_a_newcomer(scripts, folder):
    """With nothing on the PATH: no `dot`, and no compiler."""
    folder.mkdir()
    environment = {"PATH": str(scripts)} | {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}

    def checker(*args, status=0):
        return run(scripts / "checker", *args, status=status, cwd=folder, env=environment)

    checker("init", "fastarray")
    assert "items_delivered" in checker("verify", "fastarray.yml", status=1)
    assert "<svg" in (folder / "out/fastarray/items_delivered.svg").read_text(encoding="utf-8")
    assert "Ship flush_first" in checker("review", "fastarray.yml")
    assert "flush_first" in (folder / "out/report.html").read_text(encoding="utf-8")
    (folder / "Barrel.h").write_text(BARREL)
    assert "never-woken" in checker("scan", ".", status=1)


@pytest.mark.skipif(not shutil.which("git"), reason="installing from a git URL needs git")
def test_it_works_from_a_wheel_and_from_a_git_url(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "test"]):
        run("git", *identity, *command, cwd=source)
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    pip = [scripts / "python", "-m", "pip", "--disable-pip-version-check"]

    run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "checker/py.typed" in names
    assert any(name.endswith("/LICENSE") for name in names)
    assert not any(name.endswith(".pyc") for name in names)
    run(*pip, "install", "--no-compile", "--only-binary", ":all:", wheel)
    use_as_a_newcomer(scripts, tmp_path / "from a wheel")

    run(*pip, "uninstall", "--yes", "checker")
    run(*pip, "install", f"git+{source.as_uri()}")
    shutil.rmtree(source / "checker")
    use_as_a_newcomer(scripts, tmp_path / "from git")
