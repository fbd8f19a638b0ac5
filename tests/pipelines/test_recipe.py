import pytest

from redraft.corpora.errors import RedraftError
from redraft.corpora.settings import parse_overrides
from redraft.pipelines import Recipe

RECIPE = """\
sources:
  a: &a {format: bea, language: en, files: {train: data/a.json}, views: {document: {context: 1}}}
  b: *a
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "recipe.yaml").write_text(RECIPE)
    return tmp_path / "recipe.yaml"


def test_paths_are_relative_to_the_file_and_an_override_changes_one_place(path):
    recipe = Recipe.load(path, parse_overrides(["sources.b.views.document.context=3"]))
    assert recipe.sources["a"].files == {"train": [str(path.parent / "data/a.json")]}
    assert [source.views.document.context for source in recipe.sources.values()] == [1, 3]
    assert Recipe.model_validate(recipe.model_dump(exclude_none=True)) == recipe


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_saved_on_windows(path, encoding):
    clean = Recipe.load(path)
    path.write_text(RECIPE, encoding=encoding, newline="\r\n")
    assert Recipe.load(path) == clean


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("sources.a.views.document.contxt=1", r"sources\.a\.views\.document: unknown key 'contxt'. Did you mean 'context'"),
        ("sources.a.format=BEA", "unknown format 'BEA'. Did you mean 'bea'"),
        ("sources.a.views.ci={}", "format 'bea' has no view 'ci'"),
        ("sources.a.views={}", "`views` is empty"),
        ("sources.a.tasks=[gek]", "unknown switch 'gek'"),
        ("sources.a.views.document.limit.tran=5", "unknown split 'tran'. Did you mean 'train'"),
        ("sources.a.language=fr", r"sources\.a\.language: .*but it is 'fr'"),
        ("seed", "key=value"),
    ],
)  # fmt: skip
def test_a_mistake_names_its_place_and_cause(path, assignment, message):
    with pytest.raises(RedraftError, match=message):
        Recipe.load(path, parse_overrides([assignment]))


def test_a_source_named_twice_is_refused(path):
    path.write_text(RECIPE + "  a: *a\n")
    with pytest.raises(RedraftError, match="'a' stands twice"):
        Recipe.load(path)
