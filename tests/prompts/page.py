"""The Prompt page's server side, driven as the browser drives it but with no socket."""

import json

from components.prompt import actions, wire
from components.prompt.editing import Editing
from components.prompt.frames import FrameMaker, PageSettings
from components.prompt.surroundings import Moment, Surroundings
from tokenprism.models import find_model
from tokenprism.tokenizers.loading import load_model

MODEL = "llama-3.3-70b"


def plain(source, is_json):
    return {"source": source, "isJson": is_json, "texts": {}, "off": []}


class Page:
    def __init__(self, source, is_json=True, model=MODEL):
        draft = plain(source, is_json)
        self.editing = Editing({"draft": draft, "first": draft, "model": model, "unread": {}})
        found = find_model(model)
        self.maker = FrameMaker(found, load_model(found))
        self.side = Surroundings(found, load_model(found))

    def frame(self, target=""):
        return self.maker.frame(self.editing, PageSettings(target))

    def type(self, start, removed, text):
        self.editing.edit(start, removed, text)
        return self.frame()

    def act(self, action, **details):
        return actions.act(self.editing, {"action": action, **details})

    def open(self, *texts, how="new"):
        return self.act("open", how=how, pieces=[{"name": "", "text": text} for text in texts])

    def moment(self, largest_first=False):
        editing = self.editing
        self.frame()
        return Moment(
            editing.draft,
            editing.first,
            self.maker.column,
            editing.titles,
            PageSettings("", largest_first),
        )

    def rows(self, largest_first=False):
        return self.side.outline(self.moment(largest_first))["rows"]

    def row(self, start):
        return next(row for row in self.rows() if start in row["label"])

    def select(self, start):
        self.editing.select(wire.editable_of(self.row(start)["key"]))

    def show(self, view, **options):
        asked = {"view": view, "start": 0, "training": False, "ids": True} | options
        return self.side.show(self.moment(), asked)["html"]

    def saved(self):
        return self.editing.draft.saved()

    def body(self):
        return json.loads(self.saved())
