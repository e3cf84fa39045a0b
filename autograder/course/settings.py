"""What `course.toml` may say."""

import difflib
import math
import re
import tomllib
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import quote
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from autograder.errors import Problem
from autograder.inputs.values import NEEDS_ZONE, check_year

FORMAT = 1
WEIGHTS = {"homework": 30.0, "midterm": 20.0, "project": 40.0, "participation": 10.0}


def _moment(value: Any) -> datetime:
    """A date alone means the end of that day."""
    try:
        if isinstance(value, str):
            value = (datetime if ":" in value else date).fromisoformat(value.strip())
        moment = value if isinstance(value, datetime) else datetime.combine(value, time(23, 59))
    except (TypeError, ValueError):
        raise ValueError(f"write {value!r} as 2027-03-01 or 2027-03-01 17:00:00") from None
    return check_year(moment)


def _days_or_moment(value: Any) -> int | datetime:
    if isinstance(value, str) and (days := re.fullmatch(r"\s*(\d{1,3})( days?)?\s*", value)):
        value = int(days[1])
    if not isinstance(value, int | float):
        return _moment(value)
    if isinstance(value, bool) or value not in range(367):
        raise ValueError(f"{value} is not a number of whole days up to 366, nor a date")
    return int(value)


def _listed(value: Any) -> list[str]:
    return [str(entry) for entry in (value if isinstance(value, list) else [value])]


def _dotted(table: Any) -> Any:
    """TOML reads the id `ada.quill` as a table in a table."""
    if not isinstance(table, dict):
        return table
    flat = {key: value for key, value in table.items() if not isinstance(value, dict)}
    for key in table.keys() - flat.keys():
        flat |= {f"{key}.{rest}": value for rest, value in _dotted(table[key]).items()}
    return flat


Moment = Annotated[datetime, BeforeValidator(_moment)]
Extension = Annotated[int | datetime, BeforeValidator(_days_or_moment)]
Names = Annotated[list[str], BeforeValidator(_listed)]
Percent = Annotated[
    float,
    Field(ge=0, le=100),
    BeforeValidator(lambda value: value.rstrip("% ") if isinstance(value, str) else value),
]


class Section(BaseModel):
    """A table of course.toml. It refuses an unknown key, and suggests the nearest known one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key in cls.model_fields:
                continue
            if key in Settings.model_fields:
                raise ValueError(f"{key} belongs at the top, above the first [table]")
            close = difflib.get_close_matches(key.lower(), cls.model_fields, 1)
            advice = f"Is it {close[0]}?" if close else f"Use {', '.join(cls.model_fields)}"
            raise ValueError(f"{key!r} is not a setting. {advice}")
        return values


class Late(Section):
    """The late policy, under `[late]`."""

    free_days: int = Field(default=4, ge=0)
    free_days_for: Names = ["homework"]
    percent_per_day: Percent = 10
    grace_minutes: int = Field(default=0, ge=0, le=1440)

    @field_validator("percent_per_day")
    @classmethod
    def _not_a_fraction(cls, percent: float) -> float:
        if 0 < percent < 1:
            raise ValueError(f"it is a percentage, so write {percent * 100:g} and not {percent:g}")
        return percent


class Assignment(Section):
    """One assignment's rules, under `[assignments.NAME]`."""

    category: str | None = None
    due: Moment | None = None
    points: float | None = Field(default=None, gt=0)  # only for work that has no notebook
    lms_column: str | None = None
    extensions: Annotated[dict[str, Extension], BeforeValidator(_dotted)] = {}
    excused: Names = []
    hand_out: Names = []  # files that `release` would hold back

    @model_validator(mode="after")
    def _extends_something(self) -> Self:
        if self.extensions and not self.due:
            raise ValueError("extensions need a due date")
        return self


class Settings(Section):
    """The whole of course.toml."""

    format: int = Field(FORMAT, ge=1, le=FORMAT)
    title: str = "Reinforcement learning"
    install_from: str = ""  # where a notebook that is opened in Colab fetches rlcourse
    confine: bool = True
    cell_seconds: float = Field(30, gt=0)
    memory_mb: int = Field(2048, ge=1024)  # with less, SciPy spins instead of failing
    scratch_mb: int = Field(200, gt=0)
    timezone: ZoneInfo | None = None
    weights: dict[str, Percent] = WEIGHTS
    late: Late = Field(default_factory=lambda: Late())
    assignments: dict[str, Assignment] = {}

    @field_validator("install_from")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        if address and not re.match(r"(https?|file)://.", address):
            raise ValueError("write a whole address, as in https://example.edu/rl/bundle.zip")
        return quote(address.strip(), safe="%/:=&?~#+!$,;'@()*[]")

    @field_validator("timezone")
    @classmethod
    def _has_summer_time(cls, zone: ZoneInfo | None) -> ZoneInfo | None:
        if zone and zone.key in ("EST", "MST", "GMT"):
            raise ValueError(f"{zone.key} has no summer time, so deadlines could be an hour out")
        return zone

    def assignment(self, name: str) -> Assignment:
        return self.assignments.get(name) or Assignment()

    def category(self, name: str) -> str:
        return self.chosen_category(name) or "homework"

    def chosen_category(self, name: str) -> str | None:
        """As stated, or the category that the name begins with, if there is one."""
        by_name = (
            category for category in self.weights if name.casefold().startswith(category.casefold())
        )
        return self.assignment(name).category or max(by_name, key=len, default=None)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not math.isclose(total := sum(self.weights.values()), 100, abs_tol=0.011):
            raise ValueError(f"the weights add up to {total:g}, and must add up to 100")
        used = [rules.category for rules in self.assignments.values() if rules.category]
        for category in used + (self.late.free_days_for if self.late.free_days else []):
            if category not in self.weights:
                raise ValueError(f"the category {category!r} is not under [weights]")
        for name, rules in self.assignments.items():
            for moment in (rules.due, *rules.extensions.values()):
                if isinstance(moment, datetime) and not (moment.tzinfo or self.timezone):
                    raise ValueError(f"a date of {name} {NEEDS_ZONE}")
        return self


def read_settings(path: Path) -> Settings:
    try:
        text = path.read_text("utf-8-sig")
        return Settings.model_validate(tomllib.loads(text))
    except UnicodeDecodeError:
        raise Problem(f"{path} is not valid TOML in UTF-8. Save it as UTF-8.") from None
    except RecursionError:
        raise Problem(f"{path} is nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        advice = " A time needs its seconds: 23:59:00." * bool(re.search(r"\s\d\d:\d\d(?!:)", line))
        raise Problem(f"{path} is not valid TOML: {error}: {line[:100]!a}.{advice}") from None
    except ValidationError as error:
        raise Problem(f"In {path}, " + "; ".join(map(_describe, error.errors()))) from None


def _describe(fault: Any) -> str:
    place, message = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
    if place == "timezone":
        message += '. Use a name such as "America/New_York"'
    return f"{place}: {message}" if place else message
