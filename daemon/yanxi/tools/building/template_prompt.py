"""What an agent is told when it asks for a language that the project lacks."""

import json
from importlib.resources import files

from yanxi.languages.templated.template import LANGUAGE_NAME
from yanxi.tools.building.creating import UnknownLanguageError
from yanxi.tools.tool import Answer

_PROMPT = """\
Nothing was created: {error}
To add {name}, write a template like this one for Perl, pass it to `save_lang_template`, and ask again:
{example}
Patterns are RE2. A text may be a list of lines. `{{{{.Name}}}}` is the module, `{{{{.Entry}}}}` the function, \
`{{{{.File}}}}` its file and `{{{{.Alias}}}}` that file's stem. A handler takes one JSON object and returns one.
Two keys are optional. In each, `{{{{.Imports}}}}` repeats `import_line` and `{{{{.Functions}}}}` repeats `map_entry_line`:
- `validate.harness_tmpl` runs tests: a program that prints `@yanxi {{}}`, then answers each input line \
`{{"call": KEY, "input": {{…}}}}` with a flushed line `@yanxi {{"output": …}}` or `@yanxi {{"raised": "…"}}`. \
A compiled language adds `build_command` and `test_command`, lists of words with `{{{{.File}}}}` and `{{{{.Output}}}}`.
- `wire.router_tmpl` is the router, for the command line and HTTP; `{{{{.Table}}}}` gives it the modules, hooks, \
middleware and routes as JSON.
The whole Perl template, with both, can be saved as it is: {path}"""


def template_prompt(error: UnknownLanguageError) -> Answer:
    if not LANGUAGE_NAME.fullmatch(error.name):
        raise error
    whole = files("yanxi.languages.templated").joinpath("perl.json")
    example = json.loads(whole.read_bytes())
    del example["wire"]["router_tmpl"], example["validate"]["harness_tmpl"], example["handler"]["reserved"]
    text = _PROMPT.format(error=error, name=error.name, example=json.dumps(example), path=whole)
    return Answer(text, failed=True)
