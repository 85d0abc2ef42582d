"""Made-up projects of a chosen size, the same on every run."""

import json
import random

_FUNCTIONS = {
    "python": '''def step_{n}(order, limit=10):
    """Work out step {n} of an order."""
    total = base.helper(order, limit)
    for line in order.lines:
        if line.quantity > limit:
            total += len(line.name.strip()) * {n}
    return {{"total": total, "step": {n}}}


''',
    "go": """// Step{n} works out step {n} of an order.
func Step{n}(order Order, limit int) map[string]int {{
	total := base.Helper(order, limit)
	for _, line := range order.Lines {{
		total += len(line.Name.Trim()) * {n}
	}}
	return map[string]int{{"total": total, "step": {n}}}
}}

""",
    "typescript": """/** Work out step {n} of an order. */
export function step{n}(order: Order, limit = 10) {{
  let total = base.helper(order, limit);
  for (const line of order.lines) {{
    total += line.name.trim().length * {n};
  }}
  return {{ total, step: {n} }};
}}

""",
}
_HEADS = {
    "python": "from source.modules.base import base\n\n\n",
    "go": 'package work\n\nimport "example.com/bench/source/modules/base"\n\ntype Order = base.Order\n\n',
    "typescript": 'import * as base from "../base/base";\nimport type { Order } from "../base/base";\n\n',
}
_BASES = {
    "python": "def helper(order, limit):\n    return limit\n",
    "go": """package base

type Text string

func (text Text) Trim() string { return string(text) }

type Line struct{ Name Text }

type Order struct{ Lines []Line }

func Helper(order Order, limit int) int { return limit }
""",
    "typescript": "export type Order = any;\nexport function helper(o: Order, n: number) { return n; }\n",
}
EXTENSIONS = {"python": "py", "go": "go", "typescript": "ts"}


def source(language, lines):
    return _HEADS[language] + "".join(_FUNCTIONS[language].format(n=n) for n in range(lines // 9))


def write_project(folder, modules=2, files_each=1, language="python", saved_lines=500):
    """Every module uses `base` and two earlier ones. Gives the path of the file to be saved."""
    chance, extension = random.Random(0), EXTENSIONS[language]

    def put(path, text):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)

    def module(name, dependencies, text):
        interface = {"description": f"Looks after the records of department {len(name)} for its callers."}
        contract = {"name": name, "version": "1.0.0", "status": "active", "language": language}
        put(
            f"source/modules/{name}/module.json",
            json.dumps({**contract, "dependencies": dependencies, "interface": interface}),
        )
        put(f"source/modules/{name}/{name}.{extension}", text)

    module("base", [], _BASES[language])
    module("work", ["base"], source(language, saved_lines))
    if language == "go":
        put("go.mod", "module example.com/bench\n\ngo 1.22\n")
    for number in range(modules - 2):
        used = sorted({f"m{chance.randrange(number)}" for _ in range(2)} if number else {"work"})
        imports = "".join(
            f"from source.modules.{name}.{name} import step_1 as {name}_step\n" for name in used
        )
        module(f"m{number}", ["base", *used], imports + source(language, 100))
        for part in range(files_each - 1):
            put(f"source/modules/m{number}/part{part}.py", f"# {number} {part}\n{source(language, 100)}")
    return f"source/modules/work/work.{extension}"
