from likewise_cli import summary_cache as module
from likewise_cli.summary_cache import SummaryCache, summary_cache

SUMMARY = {"sentences": [], "solve": {"status": "optimal"}}


def test_only_the_same_request_to_the_same_program_is_answered(tmp_path, monkeypatch):
    (package := tmp_path / "program").mkdir()
    (package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(module, "_PACKAGES", ["program"])
    SummaryCache(tmp_path / "kept").put("col", {"max_words": 9}, SUMMARY)
    cache = SummaryCache(tmp_path / "kept")
    assert cache.get("col", {"max_words": 9}) == SUMMARY
    assert cache.get("col", {"max_words": 8}) is cache.get("other", {"max_words": 9}) is None
    (package / "weights.npz").touch()
    assert SummaryCache(tmp_path / "kept").get("col", {"max_words": 9}) is None


def test_neither_a_timeout_nor_a_deleted_collections_summary_is_kept(tmp_path):
    cache = SummaryCache(tmp_path / "kept")
    for collection, status in (("late", "timeout"), ("gone", "optimal"), ("here", "optimal")):
        cache.put(collection, {}, {"solve": {"status": status}})
    cache.trim(["late", "here"])
    assert [name for name in ("late", "gone", "here") if cache.get(name, {})] == ["here"]


def test_nothing_is_kept_when_a_model_comes_from_outside(tmp_path, monkeypatch):
    monkeypatch.setenv("LIKEWISE_ENCODER", "mine")
    assert summary_cache(tmp_path) is None
