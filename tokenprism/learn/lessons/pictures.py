"""Images."""

from tokenprism.errors import TokenprismError
from tokenprism.images import image_tokens
from tokenprism.learn.lessons.lesson import Dial, Finding, Lesson, LessonInput, Quiz, Table
from tokenprism.learn.wording import counted
from tokenprism.models import find_model

_MODELS = ("gpt-5.6-terra", "claude-sonnet-5-5", "gemini-3.8-flash", "voyage-multimodal-3.5")
_PHOTO = (4032, 3024)


def _row(name: str, width: int, height: int) -> list[str]:
    model = find_model(name)
    try:
        count = image_tokens(width, height, model)
    except TokenprismError as refusal:
        return [model.title, "Refused", str(refusal)]
    return [model.title, str(count.figure), " ".join([*count.steps, *count.figure.reasons])]


def _study(given: LessonInput) -> Finding:
    width, height = given.numbers["width"], given.numbers["height"]
    rows = [_row(model, width, height) for model in _MODELS]
    return Finding(
        f"{width:,} × {height:,} is {counted(width * height, 'pixel')}. Each maker counts them "
        "in its own way.",
        tables=[Table("At each model's default detail", ["Model", "Tokens", "Why"], rows)],
        note="The Images page draws these grids on your own pictures.",
    )


def _quiz(given: LessonInput) -> Quiz:
    (width, height), model = _PHOTO, find_model(_MODELS[0])
    question = (
        f"How many tokens is a phone's photo of {width:,} × {height:,} pixels to {model.title}?"
    )
    count = image_tokens(width, height, model)
    return Quiz(question, count.tokens, (1, 100, 1_000, 10_000), Finding(" ".join(count.steps)))


IMAGES = Lesson(
    key="images",
    name="Images",
    title="Images",
    idea="A picture has no vocabulary. A model shrinks it if it must, cuts it into small squares "
    "and spends tokens on each, or gives it a fixed allowance. The count follows from its width "
    "and height, not from what it shows or the size of its file.",
    dials=(
        Dial("width", "Width in pixels", 1280, least=1, most=20_000, step=64),
        Dial("height", "Height in pixels", 720, least=1, most=20_000, step=64),
    ),
    wide=True,
    study=_study,
    quiz=_quiz,
)
