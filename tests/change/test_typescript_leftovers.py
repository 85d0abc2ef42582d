"""What a change leaves behind in TypeScript, where the type of a use takes more than an annotation to find.

Each project compiles before its edit. Any finding that is not marked fails.
"""

import pytest

from tests.support.committed import commit

# Each is a project, with the findings marked that it has after the edit, and that edit.
CHANGES = {
    "a class whose base has a type argument that extends itself": (
        """
        --- app.ts
        class Plugin<Config> { storage = 1; configure() {} }
        interface Common<Own> { parent?: Own }
        interface NodeConfig<Options> extends Common<NodeConfig<Options>> {}
        class NodePlugin<Options> extends Plugin<NodeConfig<Options>> {}
        export const read = (node: NodePlugin<1>) => node.storage;  <<< member-missing(storage)
        """,
        ("storage = 1;", ""),
    ),
    "a field whose type is its class's type parameter": (
        """
        --- app.ts
        interface Options { name: string; stopEvent(): void }
        export class View<Own extends Options> {
          constructor(readonly options: Own) {}
          stop() { this.options.stopEvent(); }  <<< member-missing(stopEvent)
        }
        """,
        ("; stopEvent(): void", ""),
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_findings_after_an_edit_are_those_marked(project, change):
    text, (old, new) = CHANGES[change]
    commit(project.write(text))
    assert project.diagnostics() == ()
    project.replace("app.ts", old, new)
    project.check()
    project.workspace.close()
    project.check()
