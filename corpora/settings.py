"""Recipes of any kind: YAML files checked against typed settings, with `key=value` overrides."""

from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.places import Location, locate

PathText = Annotated[str, BeforeValidator(lambda given: str(given) if isinstance(given, Path) else given)]


class Settings(BaseModel):
    """Frozen settings that refuse an unknown key and name the nearest known one."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if given is None:  # `key:` with nothing after it asks for the defaults
            return {}
        if isinstance(given, Mapping):
            for key in given:
                if key not in cls.model_fields:
                    raise ValueError(unknown("key", str(key), cls.model_fields))
        return given


S = TypeVar("S", bound=Settings)


class _Loader(yaml.SafeLoader):
    """PyYAML lets a repeated key replace the first, which would silently lose a source or a stage."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} stands twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def find_recipe(recipe: str | Location, bundled: Path) -> Location:
    """The file that `recipe` names: a path, or else the name of a recipe in the folder `bundled`."""
    names = {path.stem: path for path in sorted(bundled.glob("*.yaml"))}
    if (path := locate(recipe)).is_file():
        return path
    if str(recipe) in names:
        return names[str(recipe)]
    raise RedraftError(f"{recipe}: no such recipe file, and not a bundled recipe ({', '.join(names)}).")


def parse_overrides(assignments: Sequence[str]) -> dict[str, Any]:
    """Turn `a.b=value` strings into overrides; each value is read as YAML."""
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise RedraftError(f"--set {assignment}: write it as key=value, such as seed=1.")
        try:
            overrides[key] = yaml.load(value, _Loader)
        except yaml.YAMLError as error:
            raise RedraftError(f"--set {assignment}: the value is not YAML: {error}") from error
    return overrides


def load_settings(
    kind: type[S], path: Location, overrides: Mapping[str, Any] | None = None, bases: Path | None = None
) -> S:
    """Read a YAML file, apply overrides by dotted key, and check the result.

    In a key, a number indexes a list and `*` stands for every entry. Given a folder of `bases`, the file may
    build on one of them, or on another file, with `extends`.
    """
    tree = _read(path, bases, ())
    for key, value in (overrides or {}).items():
        try:
            tree = _replace(tree, key.split("."), value)
        except (ValueError, IndexError, TypeError) as error:
            raise RedraftError(f"{path}: cannot set {key}: the recipe has no such place.") from error
    try:
        return check_settings(kind, tree, str(path))
    except RedraftError as error:
        if not overrides:
            raise
        raise RedraftError(f"{error}\nThat is the recipe after setting {', '.join(overrides)}.") from error


def check_settings(kind: type[S], tree: Any, origin: str) -> S:
    """Validate plain data, and word any failure for the user."""
    try:
        return kind.model_validate(tree)
    except ValidationError as error:
        lines = []
        for problem in error.errors():
            where = ".".join(map(str, problem["loc"]))
            message = problem["msg"].removeprefix("Value error, ")
            if problem["type"] in ("dict_type", "model_type"):
                message = "expected names with their values, as in {train: ...} or {whole: {}}"
            if problem["type"] not in ("value_error", "missing"):
                message += f", but it is {problem['input']!r:.80}"
            lines.append(": ".join(filter(None, [origin, where, message])))
        raise RedraftError("\n".join(lines)) from error


def _read(path: Location, bases: Path | None, seen: tuple[Location, ...]) -> Any:
    try:
        with path.open("rb") as file:
            tree = yaml.load(file, _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise RedraftError(f"{path}: not valid YAML: {error}") from error
    if not (bases and isinstance(tree, dict) and "extends" in tree):
        return tree
    name = str(tree.pop("extends"))
    base = find_recipe(path.parent / name if (path.parent / name).is_file() else name, bases)
    if base.resolve() in seen:
        raise RedraftError(f"{path}: extends: the recipes extend one another in a circle.")
    return _merge(_read(base, bases, (*seen, base.resolve())), tree)


def _merge(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merge(base.get(key), value) for key, value in changes.items()}


def _replace(tree: Any, keys: list[str], value: Any) -> Any:
    """Copy along the path, so that parts shared through YAML anchors change in one place only."""
    if not keys:
        return value
    if isinstance(tree, list):
        items = list(tree)
        items[int(keys[0])] = _replace(tree[int(keys[0])], keys[1:], value)
        return items
    entries = {**(tree or {})}
    for key in entries if keys[0] == "*" else keys[:1]:
        entries[key] = _replace(entries.get(key), keys[1:], value)
    return entries
