"""The manual's commands, programs and recipes work as they are printed, and its links lead somewhere."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pyarrow.json
import pyarrow.parquet
import pytest
import torch
import typer
import yaml
from typer.testing import CliRunner

from redraft.cli.main import app
from redraft.corpora.settings import load_settings
from redraft.pipelines import Recipe, build
from redraft.scoring.export import export
from redraft.training import recipe, train
from redraft.training.experiment import Experiment
from tests.servers import BIN

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "pipelines/recipes/sample"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
# A synopsis, or what needs a cluster or a download.
CANNOT_RUN = re.compile(r"\b[A-Z]{4,}\b|://|/shared/|build gec|^init")
SHORT = {"stages.*.steps": 4, "keep_bias": 99, "start_from": None}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(block):
    """Each one's standard input and arguments."""
    for line in block.replace("\\\n", " ").splitlines():
        if found := re.fullmatch(r"(?:echo (.*) \| )?redraft (.*)", line):
            yield found[1] and shlex.split(found[1])[0], shlex.split(found[2], comments=True)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The files that the manual takes its reader to have, made from the bundled sample."""
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("home")
    corpus = build("demo", folder / "out/demo/corpus")
    shutil.copytree(corpus.path, folder / "out/corpus")
    train("demo-en", corpus, folder / "out/demo/en", SHORT)
    shutil.copytree(SAMPLE, folder / "pipelines/recipes/sample")
    for name in "wi", "ja":
        (folder / name).mkdir()
    for theirs, ours in ("train", "train"), ("dev", "test"):
        shutil.copy(SAMPLE / f"essays.{ours}.jsonl", folder / f"wi/A.{theirs}.json")
    for split in "train", "validation":
        articles = pyarrow.json.read_json(SAMPLE / f"articles_ja.{split}.jsonl")
        pyarrow.parquet.write_table(articles, folder / f"ja/{split}.parquet")
    (folder / "essay.txt").write_text("Last year I go to the sea.\n")
    export(corpus, "essays-sentence", "test", "parallel", folder, tokenise=True)
    for name in "dev.m2", "test.m2":
        export(corpus, "essays-sentence", "test", "m2", folder / name, types="table")
    for name in "output.txt", "a.txt", "b.txt", "test.ref0", "test.ref1":
        shutil.copy(folder / "target.0.txt", folder / name)
    shutil.copy(folder / "source.txt", folder / "test.src")
    return folder


@each_page
def test_its_commands_and_programs_run(page, home, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(home, tmp_path / "home"))
    for language, block in blocks(page):
        if language == "python":
            exec(block, {"__name__": "manual"})
        elif language == "yaml" and (name := re.match(r"# (\w+\.yaml)", block)):
            Path(name[1]).write_text(block, encoding="utf-8")
        for stdin, arguments in commands(block) if language == "sh" else ():
            known = {
                flag for x in typer.main.get_command(app).commands[arguments[0]].params for flag in x.opts
            }
            assert set(re.findall(r"--[a-z-]+", " ".join(arguments).partition(" -- ")[0])) <= known
            if stdin:
                subprocess.run([BIN / "redraft", *arguments], input=stdin, text=True, check=True)
            elif "REDRAFT_REFERENCE_DATA" not in block and not CANNOT_RUN.search(shlex.join(arguments)):
                brief = [f"--set={key}={json.dumps(value)}" for key, value in SHORT.items()]
                result = CliRunner().invoke(app, arguments + brief * (arguments[0] == "train"))
                assert result.exit_code == 0, (arguments, result.output, result.exception)


def test_the_recipes_of_the_manual_and_of_the_results_are_valid(tmp_path):
    printed = [block for page in PAGES for language, block in blocks(page) if language == "yaml"]
    for number, block in enumerate(printed):
        (tmp_path / f"{number}.yaml").write_text(block, encoding="utf-8")
    paths = [*tmp_path.iterdir(), *ROOT.glob("benchmarks/**/*.yaml")]
    assert len(paths) > len(printed) > 3
    for path in paths:
        keys = yaml.safe_load(path.read_bytes())
        kind = Recipe if "sources" in keys else Experiment if "systems" in keys else recipe.Recipe
        load_settings(kind, path, bases=recipe.BUNDLED)


@each_page
def test_its_links_and_paths_lead_somewhere(page):
    rooms = "benchmarks|cli|corpora|dags|reports|scoring|tests|training|pipelines"
    for path in re.findall(rf"`((?:{rooms})/[\w./-]*)`", page.read_text(encoding="utf-8")):
        assert (ROOT / path).exists(), path
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]
