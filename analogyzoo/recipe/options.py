"""Typed options. A component is registered as its options class, which imports the implementation on use."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    PlainSerializer,
    PositiveFloat,
    PositiveInt,
    SerializationInfo,
    SerializeAsAny,
    Strict,
    ValidationInfo,
    model_validator,
)
from pydantic_core import PydanticCustomError

from analogyzoo.base.errors import unknown
from analogyzoo.base.task import Label, PanelFormat, Resize

if TYPE_CHECKING:
    from analogyzoo.recipe import Recipe

Kind = Literal["encoder", "reasoner", "loss", "benchmark"]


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


class Component(Options):
    """The options of one registered component. Subclasses give `name` a default and set `implementation`."""

    kind: ClassVar[Kind]
    implementation: ClassVar[str]
    """`package.module:Class`. It is imported on first use, and constructed with these options first."""

    name: str

    def build(self, *arguments: Any) -> Any:
        return resolve_name(self.implementation)(self, *arguments)

    def objection(self, recipe: "Recipe") -> str | None:
        """Why this component means nothing in `recipe`, if so. It is asked before any data loads."""
        return None

    def family(self) -> list["Component"]:
        """This component and all those nested in its options."""
        values = [item for _, value in self for item in (value if isinstance(value, list) else [value])]
        return [self, *(kin for value in values if isinstance(value, Component) for kin in value.family())]

    @classmethod
    def _class_for(cls, data: Any, info: ValidationInfo) -> type[Self]:
        if isinstance(data, cls) or not cls.model_fields["name"].is_required():
            return cls
        from analogyzoo.recipe.registry import installed

        known = (info.context or installed()).components(cls.kind)
        name = data.get("name") if isinstance(data, dict) else data
        if not isinstance(name, str):
            raise refuse("", f"expected the name of one {cls.kind}, or a mapping with a `name` key")
        if name not in known:
            raise refuse("name" if isinstance(data, dict) else "", unknown(cls.kind, name, known))
        return known[name]  # type: ignore[return-value]


class EncoderOptions(Component):
    """Its implementation is an `Encoder`, built from `(options, grid)`."""

    kind = "encoder"

    @property
    def reads_rows(self) -> bool:
        """Whether it reads a whole row at once, and so turns an R x C grid into an R x 1 grid."""
        return False

    @property
    def pretrained_backbone(self) -> str | None:
        """The name of the outside weights that training starts from, if any."""
        return None


class PanelEncoderOptions(EncoderOptions):
    """For an encoder that can take panels of any size and in grey or colour."""

    size: PositiveInt = 80
    channels: Literal[1, 3] = 1
    resize: Resize = "bilinear"

    @property
    def format(self) -> PanelFormat:
        return PanelFormat(self.size, self.channels, self.resize)


class ReasonerOptions(Component):
    """Its implementation is a `Reasoner`, built from `(options, feature_spec)`."""

    kind = "reasoner"
    compares_choices: ClassVar[bool] = False
    """Whether one choice's score may depend on the other choices."""
    gives_context: ClassVar[bool] = False
    """Whether its verdict holds the context's own relation vector."""


class LossOptions(Component):
    """Its implementation is a `Loss`, built from `(options, model_spec)`."""

    kind = "loss"
    trains_scores: ClassVar[bool] = True
    """If not, it only serves beside a loss that does."""

    weight: PositiveFloat = 1.0

    @property
    def score_temperature(self) -> float | None:
        """What scores are divided by to become logits, if it trains them as such."""
        return None

    def labels_used(self, declared: dict[str, Label]) -> list[str]:
        """Which of a benchmark's labels it learns from."""
        return []


AnyEncoder = SerializeAsAny[EncoderOptions]
AnyReasoner = SerializeAsAny[ReasonerOptions]
AnyLoss = SerializeAsAny[LossOptions]
