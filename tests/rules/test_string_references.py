"""Strings that name what a change has removed."""

from tests.support.committed import commit, delete, move

SHOP = """
    --- pyproject.toml
    # "shop.mail:notify"
    [project.scripts]
    notify = "shop.mail:notify"
    --- shop/__init__.py
    --- shop/mail.py
    import smtplib
    class Base:
        def close(self): ...
        def open(self): ...
    class Mailer(Base):
        def send(self): ...
        def close(self): ...
    def notify(): ...
    --- settings.py
    MODULE = "shop.mail"
    FILES = ["shop.mail.json", "mail.py", "see 'shop.mail.notify'", "other.notify", "shop.mail.never_there"]
    --- test_mail.py
    from unittest.mock import patch
    from shop.mail import Mailer
    def test_it():
        patch("shop.mail.notify")
        patch("shop.mail.smtplib.SMTP")
        patch("shop.mail.Mailer.send")
        patch("shop.mail.Mailer.close")
        patch.object(Mailer, "open")
        patch("shop.mail.notify", create=True)
"""


def marked(project):
    """The path, line and marked text of each finding."""
    places = []
    for finding in project.diagnostics():
        if finding.code == "string-reference":
            span = finding.span
            line = project.read(finding.path).split("\n")[span.line - 1]
            places.append((finding.path, span.line, line[span.column - 1 : span.end_column - 1]))
    return places


def test_a_renamed_function(project):
    commit(project, SHOP).check()
    project.replace("shop/mail.py", "def notify", "def tell")
    assert marked(project) == [("pyproject.toml", 3, "notify"), ("test_mail.py", 4, "notify")]
    finding = project.diagnostics()[0]
    assert finding.message == "`shop.mail:notify` names `notify`, which was renamed to `tell`"
    assert (finding.severity, finding.data["new_name"]) == ("warning", "tell")
    assert (finding.related[0].path, finding.related[0].span.line) == ("shop/mail.py", 8)
    project.replace("shop/mail.py", "def tell", "def notify")
    project.check()


def test_a_removed_import_and_removed_methods_but_not_an_override(project):
    commit(project, SHOP)
    project.put(
        "shop/mail.py", "class Base:\n    def close(self): ...\nclass Mailer(Base): ...\ndef notify(): ...\n"
    )
    assert marked(project) == [
        ("test_mail.py", 5, "smtplib"),
        ("test_mail.py", 6, "send"),
        ("test_mail.py", 8, "open"),
    ]


def test_a_function_that_moved_and_is_imported_back_is_not_lost(project):
    commit(project, SHOP).put("shop/alerts.py", "def notify(): ...\n")
    project.replace("shop/mail.py", "def notify(): ...", "from .alerts import notify")
    project.check()


def test_a_moved_module(project):
    commit(project, SHOP)
    move(project, "shop/mail.py", "shop/post.py")
    assert [place for place in marked(project) if place[0] != "test_mail.py"] == [
        ("pyproject.toml", 3, "shop.mail:notify"),
        ("settings.py", 1, "shop.mail"),
    ]
    assert project.diagnostics()[0].message.endswith("which was moved to shop/post.py")


def test_paths_in_scripts_and_their_manifest(project):
    commit(
        project,
        """
        --- package.json
        {"bin": {"shop": "src/mail.js"}, "main": "dist/mail.js",
         "scripts": {"send": "node src/mail.js --all"}}
        --- src/mail.js
        export const send = 1;
        --- src/a.test.js
        vi.mock("./mail");
        jest.requireActual("./mail.js");
        new Worker(new URL("mail.js", import.meta.url));
        // vi.mock("./mail");
        path.resolve("./mail.js"), new URL("./mail.js", base);
        """,
    ).check()
    delete(project, "src/mail.js")
    assert [place[:2] for place in marked(project)] == [
        ("package.json", 1),
        ("package.json", 2),
        *(("src/a.test.js", line) for line in (1, 2, 3)),
    ]
    project.put("src/mail.ts", "export const send = 1;\n")
    assert ("src/a.test.js", 1, "./mail") not in marked(project)


def test_a_file_that_go_embeds(project):
    commit(
        project,
        """
        --- go.mod
        module shop
        --- page.html
        --- style.css
        --- a.go
        package shop
        //go:embed style.css page.html
        var pages string
        """,
    ).check()
    delete(project, "page.html")
    assert marked(project) == [("a.go", 2, "page.html")]
