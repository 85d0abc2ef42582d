"""`vector` and `hybrid`, with the real model."""

import os
import shutil

import psutil
import pytest

from yanxi.model.errors import UserError
from yanxi.workspace.searching import model

IS_CI = bool(os.environ.get("CI"))


@pytest.fixture
def downloaded(project):
    done = project.run("download-model", "--no-daemon")
    if done.returncode:
        (pytest.fail if IS_CI else pytest.skip)(done.stderr)
    yield
    shutil.rmtree(model.model_folder())


def embedders():
    children = psutil.Process().children()
    return [
        c for c in children if c.status() != psutil.STATUS_ZOMBIE and "searching.vec" in "".join(c.cmdline())
    ]


@pytest.mark.parametrize("mode", ["vector", "hybrid"])
def test_without_the_model_the_answer_says_how_to_get_it(shop, mode):
    with pytest.raises(UserError, match=r"pip install '\.\[embeddings\]'.*yanxi download-model"):
        shop.call("module_search", query="refund", mode=mode)


def test_a_damaged_model_is_named(shop):
    model.model_folder().mkdir(parents=True)
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (model.model_folder() / name).write_text("rubbish")
    with pytest.raises(UserError, match=r"yanxi download-model|embeddings"):
        shop.call("module_search", query="refund", mode="vector")


def test_meaning_is_found_across_words_and_languages(project, downloaded, private_home):
    project.write("""
        --- .yanxi/project.json
        {}
        --- shop.py
        def refund_payment(): pass
        def send_email(): pass
        def resize_image(): pass
        --- project-memory/lessons-learned.md
        - Photographs must be compressed
    """)

    def best(query, mode="vector", **arguments):
        return project.call("module_search", query=query, mode=mode, **arguments).split(" ")[0]

    assert project.call("module_search", query="give money back") == "No matches."
    assert best("give money back") == best("退款", "hybrid") == "shop.py:1"
    assert best("发送邮件") == "shop.py:2"
    assert best("make a picture smaller", kind="source") == "shop.py:3"
    assert best("resize image", kind="aiexplain") == "project-memory/lessons-learned.md:1"

    project.put("shop.py", "\n\ndef delete_user(): pass\ndef send_email(): pass\n")
    assert (best("删除用户"), best("发送邮件")) == ("shop.py:3", "shop.py:4")

    (child,) = embedders()
    child.kill()
    next(private_home.rglob("*.vectors")).write_bytes(b"rubbish" * 1000)
    assert best("删除用户") == "shop.py:3"
    project.close()
    assert embedders() == []
