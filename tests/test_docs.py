import re

import pytest

from harness.support import KEY, ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_first_summary_of_the_api_page_runs(url, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("LIKEWISE_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    exec(blocks("api.md", "python")[0].replace("http://127.0.0.1:8080", url), {})
    assert "largest employer" in capsys.readouterr().out


def test_the_recipe_for_pruning_passages_runs(url, monkeypatch, capsys):
    monkeypatch.setenv("LIKEWISE_URL", url)
    monkeypatch.setenv("LIKEWISE_API_KEY", KEY)
    exec(blocks("one-call.md", "python")[0], {})
    assert capsys.readouterr().out == "[1] The ferry leaves at 7:40 each morning.\n"


@pytest.mark.parametrize("paql", blocks("paql.md", "sql"), ids=lambda paql: paql.splitlines()[1])
def test_the_queries_of_the_paql_page_run(towns, paql):
    summary = towns.summarize(*towns.ids, paql=paql.replace(".txt", ""))  # these towns have no suffix
    assert summary["sentences"]
    assert summary["solve"]["status"] == "optimal"
