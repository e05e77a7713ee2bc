"""Typed options. A component is registered as its options class, which imports the implementation on use."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    PlainSerializer,
    SerializationInfo,
    Strict,
    ValidationInfo,
    model_validator,
)
from pydantic_core import PydanticCustomError

from analogyzoo.base.errors import unknown
from analogyzoo.recipe.registry import Registry, installed

Kind = Literal["encoder", "reasoner", "loss", "benchmark", "solver"]


class Reading(NamedTuple):
    """The `context` for validating options."""

    registry: Registry
    saved: bool = False
    """A saved recipe is a record of how a model was trained, and is taken as it stands."""

    @classmethod
    def of(cls, info: ValidationInfo) -> Reading:
        return info.context or cls(installed())


def saved_path(path: Path, info: SerializationInfo) -> str:
    """No file names the home folder, and one that is meant for others names no folder at all."""
    if info.context == SHARED:
        return path.name
    home = Path.home()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)


SHARED = "shared"
"""The `context` for dumping options into a result or an exported model."""
Location = Annotated[
    Path, Strict(False), AfterValidator(lambda path: path.expanduser().absolute()), PlainSerializer(saved_path)
]
Probability = Annotated[float, Field(ge=0, le=1)]


def refuse(key: str, reason: str) -> PydanticCustomError:
    """The error for a validator to raise about one dotted `key` below the options that it checks."""
    return PydanticCustomError("refused", "{reason}", {"key": key, "reason": reason})


class Options(BaseModel):
    """Immutable settings that refuse unknown keys and wrong types."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        strict=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    def inferring(self, **values: Any) -> Self:
        """A copy with values that were worked out, and that do not count as stated."""
        plain = {key for key, value in values.items() if not _options_in(value)}
        return self.model_construct(self.model_fields_set - plain, **dict(self) | values)

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, data: Any, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        if (concrete := cls._class_for(data, info)) is not cls:
            return concrete.model_validate({"name": data} if isinstance(data, str) else data, context=info.context)
        if isinstance(data, dict):
            data = {key: cls._complete(key, value) for key, value in data.items()}
        return validate(data)

    @classmethod
    def _class_for(cls, data: Any, info: ValidationInfo) -> type[Self]:
        return cls

    @classmethod
    def _complete(cls, key: str, value: Any) -> Any:
        """Check a key, and let options that name no component apply to the default one."""
        if key not in cls.model_fields:
            raise refuse(str(key), unknown("key", key, cls.model_fields))
        default = cls.model_fields[key].default
        if isinstance(default, Component) and isinstance(value, dict):
            return {"name": default.name, **value}
        return value


def _options_in(value: Any) -> list[Options]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, Options)]


class Component(Options):
    """The options of one registered component. Subclasses give `name` a default and set `implementation`."""

    kind: ClassVar[Kind]
    implementation: ClassVar[str]
    """`package.module:Class`. It is imported on first use, and constructed with these options first."""

    name: str

    def model_post_init(self, context: Any) -> None:
        self.model_fields_set.add("name")  # so that a dump of only the stated options still names it

    def build(self, *arguments: Any) -> Any:
        return resolve_name(self.implementation)(self, *arguments)

    def objection(self, recipe: Any) -> str | None:
        """Why this component means nothing in a `Recipe`, if so. It is asked before any data loads."""
        return None

    @property
    def built_in(self) -> str | None:
        """What its code assumes of one benchmark's puzzles, such as their slots. Every score then shows it."""
        return None

    def family(self) -> list[Component]:
        """This component and all those nested in its options."""
        nested = [item for _, value in self for item in _options_in(value) if isinstance(item, Component)]
        return [self, *(member for item in nested for member in item.family())]

    @classmethod
    def _class_for(cls, data: Any, info: ValidationInfo) -> type[Self]:
        if isinstance(data, cls) or not cls.model_fields["name"].is_required():
            return cls
        known = Reading.of(info).registry.components(cls.kind)
        name = data.get("name") if isinstance(data, dict) else data
        if not isinstance(name, str):
            raise refuse("", f"expected the name of one {cls.kind}, or a mapping with a `name` key")
        if name not in known:
            raise refuse("name" if isinstance(data, dict) else "", unknown(cls.kind, name, known))
        return known[name]
