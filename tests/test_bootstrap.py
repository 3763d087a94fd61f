"""What grader.py and run_tests.py look for before they set up a .venv."""

from scripts import bootstrap


def test_the_packages_are_those_of_setup_cfg(tmp_path, monkeypatch):
    (tmp_path / "setup.cfg").write_text(
        "[options]\ninstall_requires =\n  charset-normalizer>=3.3\n  tzdata; os_name == 'nt'\n"
        "[options.extras_require]\ncluster =\n  dask[distributed]>=2024.1\n"
    )
    monkeypatch.setattr(bootstrap, "ROOT", tmp_path)
    assert bootstrap._needed("") == ["charset-normalizer"]
    assert bootstrap._needed("cluster") == ["charset-normalizer", "dask"]


def test_this_python_has_them_all():
    needed = [*bootstrap._needed("test"), "no-such-package"]
    assert [name for name in needed if not bootstrap._is_installed(name)] == ["no-such-package"]
