"""The route's order of answers, with a list in place of the socket."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from components.prompt.session import PromptSession
from components.server import pool
from tests.prompts.page import MODEL, plain
from tokenprism import load
from tokenprism.models import find_model


def state(text, model=MODEL):
    draft = plain(text, is_json=False)
    return {"type": "state", "draft": draft, "first": draft, "model": model, "unread": {}}


def edit(start, text):
    return {"type": "edit", "start": start, "removed": 0, "text": text}


def talk(script):
    """Runs `script(session, ask)`. ask(kind, *messages) gives the next answer of that kind."""
    load(MODEL)

    async def run():
        answers = asyncio.Queue()
        session = PromptSession(answers.put)

        async def ask(kind, *messages):
            for message in messages:
                await session.receive(message)
            while (answer := json.loads(await answers.get()))["type"] != kind:
                pass
            return answer

        painter = asyncio.create_task(session.paint_forever())
        await asyncio.wait_for(script(session, ask), 60)
        painter.cancel()
        session.close()

    # In a thread, as Playwright leaves a loop running in this one.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, run()).result()


def test_a_server_with_no_copy_asks_for_it_again():
    async def script(session, ask):
        await ask("frame", state("One"))
        session.forget()
        await ask("resend", edit(3, " two"))
        await ask("resend", state("One two"), edit(99, "out of step"))
        frame = await ask("frame", state("One two"), edit(7, " three") | {"version": 7})
        assert (frame["version"], frame["bar"]["total"]) == (7, 3)

    talk(script)


def test_a_view_is_of_the_prompt_that_came_with_it():
    async def script(_, ask):
        await ask("outline", state("ferry"))
        show = {"type": "show", "view": "model", "start": 0, "training": False, "ids": True}
        drawn = (await ask("show", state("port"), show))["html"]
        assert ">port<" in drawn
        assert "warning" not in drawn

    talk(script)


def test_a_view_that_is_asked_for_while_the_vocabulary_loads_comes_with_it(monkeypatch):
    loading = pool.Loading(model=find_model(MODEL))
    monkeypatch.setattr(pool, "find", lambda _: loading)

    async def script(_, ask):
        assert "Loading" in (await ask("frame", state("port")))["bar"]["fit"]
        show = {"type": "show", "view": "model", "start": 0, "training": False, "ids": True}
        await ask("frame", show)
        loading.future.set_result(load(MODEL))
        assert ">port<" in (await ask("show"))["html"]

    talk(script)


def test_a_prompt_for_an_unknown_model_can_still_be_edited_and_saved():
    async def script(_, ask):
        frame = await ask("frame", state("Hi", model="my-deployment"), edit(2, " there"))
        assert "my-deployment" in frame["problem"]
        assert "total" not in frame["bar"]
        assert [(row["label"], row["tokens"]) for row in frame["rows"]] == [("Text", "?")]
        assert (await ask("file", {"type": "save", "copy": True}))["text"] == "Hi there"
        await ask("loaded", {"type": "change", "action": "model", "name": MODEL})
        assert (await ask("frame"))["bar"]["total"] == 2

    talk(script)
