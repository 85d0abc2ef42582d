"""What a change leaves behind in TypeScript, where the type of a use takes more than an annotation to find.

Each project compiles before its edit. Any finding that is not marked fails.
"""

import pytest

from tests.support.committed import commit

MANY_PARAMETERS = ", ".join(f"T{n} extends Map<string, T0[]>" for n in range(30))
MANY_ARGUMENTS = ", ".join(f"T{n}" for n in range(30))
MANY_FIELDS = "; ".join(f"field{n}: string[]" for n in range(200))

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
    "a member of one part of an intersection": (
        """
        --- app.ts
        import type { Sent } from "library";
        interface Attribute { parse(): void; validate(): void }
        type Loose = Required<Omit<Attribute, "validate">> & Pick<Attribute, "validate">;
        type Nested = { id: 1 } & (Attribute & { size: 1 });
        interface Heir extends Nested { more: 1 }
        export function use(loose: Loose, nested: Nested, heir: Heir, open: Sent & Nested) {
          loose.parse();  <<< name-removed(parse)
          nested.parse();  <<< member-missing(parse)
          heir.parse();  <<< member-missing(parse)
          open.parse();  <<< name-removed(parse)
          const made: Loose = { validate() {}, parse() {} };  <<< name-removed(parse)
        }
        export class Other { parse() {} }
        """,
        ("parse(): void; ", ""),
    ),
    "a member in unions of intersections, and beside primitives and outside types": (
        """
        --- app.ts
        import type { Sent } from "library";
        interface Common { id: 1; timeout?: number }
        type Query = Common & { kind: "query" };
        type Mutation = Common & { kind: "mutation" };
        type Embedded = { embed: true } & (Common | { timeout?: never });
        export function use(either: Query | Mutation, embedded: Embedded, short: number | false | Common) {
          either.timeout;  <<< name-removed(timeout)
          embedded.timeout;  <<< name-removed(timeout)
          const { timeout } = typeof short === "number" ? { timeout: short } : short || {};  <<< name-removed
        }
        export function other(value: Common | Sent) {
          if ("sent" in value) return value.timeout;
        }
        export function own(value: Common | Sent) {
          return value.timeout;  <<< name-removed(timeout)
        }
        """,
        ("; timeout?: number", ""),
    ),
    "a member of an entry of a table, or of what a type with a call signature takes": (
        """
        --- app.ts
        interface Cache { size: number; pending: number }
        interface Caches { [key: string]: Cache }
        type ByKind = { [Kind in "a" | "b"]?: Cache };
        interface Visitor { (cache: Cache): void; order?: number }
        export function use(caches: Caches, kinds: ByKind, inline: { [key: string]: Cache }, key: "a") {
          caches[key].pending;  <<< member-missing(pending)
          caches.main.pending;  <<< name-removed(pending)
          kinds[key]!.pending;  <<< member-missing(pending)
          inline[key].pending;  <<< member-missing(pending)
          const visit: Visitor = (cache) => cache.pending;  <<< name-removed(pending)
          const table: Record<string, Cache> = { main: { size: 1, pending: 1 } };  <<< name-removed(pending)
        }
        export const joined = (host: Visitor & Caches) => host["a" + 1].pending;  <<< name-removed(pending)
        export class Other { pending = 0 }
        """,
        ("; pending: number", ""),
    ),
    "a member of what a spread or a built-in function passes on": (
        """
        --- app.ts
        interface State { id: number; status: string }
        declare function load(id: number): Promise<State>;
        export async function use(state: State, byId: Map<number, State>, named: Record<string, State>) {
          const copy = { ...state, more: 1 };
          copy.status;  <<< name-removed(status)
          [...byId.values()].forEach((entry) => entry.status);  <<< member-missing(status)
          Array.from(byId.values())[0].status;  <<< name-removed(status)
          Array.from(byId.values(), (entry) => ({ status: entry.id }))[0].status;
          Object.values(named)[0].status;  <<< name-removed(status)
          for (const [, entry] of Object.entries(named)) entry.status;  <<< name-removed(status)
          Object.assign({}, state).status;  <<< name-removed(status)
          (await Promise.all([1].map((id) => load(id))))[0].status;  <<< name-removed(status)
          ({ ...state, status: "own" }).status;
        }
        """,
        ("; status: string", ""),
    ),
    "a new field that a literal with a spread lacks": (
        """
        --- app.ts
        interface Common { url: string }
        interface Request extends Common { method: string }
        export function use(common: Common, request: Request, some: Partial<Request>, anything: any) {
          const made: Request = { ...common, method: "GET" };  <<< name-removed({)
          const copied: Request = { ...request, method: "GET" };
          const open: Request = { ...anything, method: "GET" };
          const completed: Request = { ...some, ...copied };
        }
        """,
        ("{ method: string }", "{ method: string; timeout: number }"),
    ),
    "a member of the type that a test shows": (
        """
        --- app.ts
        export class Track { id = 1; isAudio(): this is Audio { return true; } }
        export class Audio extends Track { volume = 1 }
        export class Speaker { volume = 1 }
        declare function isAudio(track: unknown): track is Audio;
        declare function isSecond(first: unknown, second: unknown): second is Audio;
        export function tested(track: Track, anything: any) {
          if (track instanceof Audio) track.volume;  <<< name-removed(volume)
          if (anything.ready && isAudio(track)) track.volume;  <<< name-removed(volume)
          track.isAudio() && track.volume;  <<< name-removed(volume)
          isAudio(anything) && anything.volume;  <<< name-removed(volume)
          !isAudio(anything) ? anything.volume : 0;
          !isAudio(anything) || anything.volume;  <<< name-removed(volume)
          if (isAudio(anything) || anything.ready) anything.volume;
          if (isAudio(anything)) anything.id; else anything.volume;
          if (isSecond(anything, track)) anything.volume;
          anything.volume;
          if (isAudio(track)) [1].map(() => track.volume);  <<< name-removed(volume)
          try {} catch (error) {
            if (error instanceof Audio) error.volume;  <<< name-removed(volume)
          }
        }
        export function hoisted(anything: any) {
          if (!isAudio(anything)) return read();
          function read() { return anything.volume; }
        }
        export function guarded(anything: any) {
          const inner = () => { if (!isAudio(anything)) return; };
          anything.volume;
          if (!isAudio(anything)) { throw new Error(); }
          anything.volume;  <<< name-removed(volume)
          anything = new Speaker();
          anything.volume;
        }
        """,
        ("Track { volume = 1 }", "Track {}"),
    ),
    "an interface that a value no longer has, in a callback, an array or a result": (
        """
        --- app.ts
        interface Public { dispose(): void }
        class Reaction { dispose() {} }
        interface Options { make: () => Public; load(): Promise<Public> }
        declare function keep(name: string, all: Public[]): void;
        declare function hold(name: string, one: Public): void;
        export function run(view: (seen: Public) => void, reaction: Reaction, all: Reaction[]) {
          view(reaction);  <<< implementation-mismatch(reaction)
          keep("a", all);  <<< name-removed(keep)
          hold(
            "a",
            reaction,  <<< implementation-mismatch(reaction)
          );
          hold(
            "a",
            // @ts-ignore
            reaction,
          );
        }
        export const options = (make: () => Reaction, reaction: Reaction): Options => ({
          make,  <<< name-removed(make)
          async load(): Promise<Reaction> { return reaction; },  <<< name-removed(load)
        });
        """,
        ("Public { dispose(): void }", "Public { dispose(): void; trace(): void }"),
    ),
    "a parameter that a method of a union has gained": (
        """
        --- app.ts
        interface Plain { kind: "plain"; make(key: string): void }
        interface Bound { kind: "bound"; make(name: string): void }
        export function any(annotation: Plain | Bound) {
          annotation.make("a");  <<< name-removed(make)
        }
        export function bound(annotation: Plain | Bound) {
          if (annotation.kind === "bound") annotation.make("a");
        }
        """,
        ("make(key: string)", "make(key: string, source: object)"),
    ),
    "a parameter before an optional one, for callers and overrides": (
        """
        --- app.ts
        export class Base { configure<T>(value: T, name?: string) {} }
        export class Heir extends Base {
          configure<T>(value: T, label?: string) {}  <<< name-removed(configure)
        }
        export class Short extends Base { configure<T>(value: T) {} }
        export function use(base: Base) {
          base.configure<number>(1, "a");  <<< name-removed(configure)
          base.configure(
            1,
            "a",  <<< name-removed
          );
        }
        """,
        ("value: T, name?", "value: T, depth?: number, name?"),
    ),
    "a member with a common name, through a mapped type, overloads and an evident result": (
        """
        --- app.ts
        interface Observer { next?: number; error?: number }
        type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };
        type Wrapped<T> = { [Key in keyof T]: { error: T[Key] } };
        declare function subscribe(observer: Observer | (() => void)): void;
        declare function subscribe(next: () => void, done: () => void): void;
        class Registry {
          observers: Observer[] = [];
          find(index: number) { return this.observers[index]; }
        }
        export function use(open: Mutable<Observer>, named: string | Observer, refs: Wrapped<{ a: 1 }>) {
          open.error;  <<< name-removed(error)
          refs.a.error;
          subscribe({ error: 1 });  <<< name-removed(error)
          typeof named === "string" ? named.length : named.error;  <<< name-removed(error)
          new Registry().find(0).error;  <<< name-removed(error)
        }
        """,
        ("; error?: number", ""),
    ),
    "the field that tells the options of a union apart": (
        """
        --- app.ts
        interface Pause { type: "pause"; reason: string }
        interface Fail { type: "fail"; count: number }
        export function reduce(action: Pause | Fail) {
          switch (action.type) {  <<< name-removed(type)
            case "fail": if (action.count) return action.count;
          }
        }
        """,
        ('type: "pause"; ', ""),
    ),
    "a new field that a literal in a variable lacks": (
        """
        --- app.ts
        interface Mark { type: string }
        declare function one(mark: Mark): void;
        declare function all(marks: Mark[]): void;
        export function use(flag: boolean) {
          const mark = { type: "bold" };
          one(mark);  <<< name-removed(one)
          const marks = [{ type: "bold" }];
          all(marks);  <<< name-removed(all)
          all([{ type: "bold" }]);  <<< implementation-mismatch({)
          one(flag ? { type: "bold" } : null!);  <<< name-removed({)
        }
        """,
        ("{ type: string }", "{ type: string; level: number }"),
    ),
    "a value that has a type's name": (
        """
        --- app.ts
        export const Kind = { open: 1 };
        export type Kind = keyof typeof Kind;  <<< name-removed(Kind)
        --- use.ts
        import { Kind } from "./app";
        import * as app from "./app";
        export const all = Object.keys(Kind);  <<< name-removed(Kind)
        export const same = app.Kind;  <<< name-removed(Kind)
        export let kind: Kind | app.Kind;
        export { Kind };
        export default Kind;
        """,
        ("const Kind", "const Kinds"),
    ),
    "a type that has a value's name": (
        """
        --- app.ts
        export const Kind = { open: 1 };
        export type Kind = keyof typeof Kind;
        --- use.ts
        import { Kind } from "./app";
        export const all = Object.keys(Kind);
        export let kind: Kind;  <<< name-removed(Kind)
        export { Kind };
        """,
        ("type Kind", "type KindName"),
    ),
    "a base that gave a class the members of an interface": (
        """
        --- app.ts
        export class Scheduler { schedule() {} }
        --- use.ts
        import { Scheduler } from "./app";  <<< symbol-missing
        interface SchedulerLike { schedule(): void }
        class Later extends Scheduler {}  <<< symbol-missing
        export const later: SchedulerLike = new Later();  <<< name-removed(new)
        """,
        ("class Scheduler { schedule() {} }", "const other = 1;"),
    ),
    "a key of what a local function, a generator or a generic function's callback takes": (
        """
        --- app.ts
        interface Message { id: number; error?: string }
        declare function each<T>(items: T[], visit: (item: T) => void): void;
        export function* serve(all: Message[]): Generator<Message> {
          function respond(message: Message) {}
          respond({ id: 1, error: "a" });  <<< call-mismatch(error)
          each(all, (message) => message.error);  <<< name-removed(error)
          yield { id: 1, error: "a" };  <<< name-removed(error)
          yield* all;
        }
        """,
        ("; error?: string", ""),
    ),
    "a member of a type with very many type arguments": (
        f"""
        --- app.ts
        class Form<{MANY_PARAMETERS}> {{ options = 1 }}
        export class Field<{MANY_PARAMETERS}> {{
          form!: Form<{MANY_ARGUMENTS}>;
          read() {{ return this.form.options; }}  <<< member-missing(options)
        }}
        """,
        ("options = 1", ""),
    ),
    "a method that needs more arguments than an interface passes": (
        """
        --- app.ts
        interface Closer { close(): void }
        export class Socket { close(force?: boolean) {} }
        declare function track(closer: Closer): void;
        export const use = (socket: Socket) => track(socket);  <<< name-removed(track)
        """,
        ("force?:", "force:"),
    ),
    "a method whose parameter is no longer where an interface passes it": (
        """
        --- app.ts
        interface Sender { send(text?: string): void }
        export class Socket { send(text?: string) {} }
        export class Silent { send() {} }
        export const use = (socket: Socket): Sender => socket;  <<< name-removed(socket)
        export const quiet = (silent: Silent): Sender => silent;
        """,
        ("Sender { send(", "Sender { send(channel: number, "),
    ),
    "keys that move from a default into a pattern": (
        """
        --- app.ts
        export function check(options = { strict: true }) {}
        export const use = () => check({ strict: false });
        """,
        ("options = { strict: true }", "{ strict = true } = {}"),
    ),
    "an option of a union that the code has ruled out": (
        """
        --- app.ts
        interface A { kind: "a"; data: string }
        interface B { kind: "b"; data: string }
        export function reused(all: B[], mixed: (A | B)[]) {
          all.some((item) => item.data && 1);
          return mixed.map((item) => (item.kind === "b" ? item.data : ""));
        }
        export function unpacked(item: A | B) { const { kind } = item; if (kind === "b") item.data; }
        export function kept(item: A | B) { const isB = item.kind === "b"; if (isB) item.data; }
        export function quoted(item: A | B) { if (item["kind"] === "b") item.data; }
        export const chosen = (all: (A | B)[]) => all.filter((one) => one.kind === "b").map((b) => b.data);
        export const untested = (item: A | B) => item.data;  <<< name-removed(data)
        """,
        ('"a"; data: string', '"a"'),
    ),
    "a new field of the type that an array is narrowed to": (
        """
        --- app.ts
        interface Base { id: 1 }
        interface Named extends Base {}
        declare function isNamed(value: Base): value is Named;
        declare function all(values: Named[]): void;
        declare function one(value?: Named): void;
        export function use(values: Base[]) {
          all(values.filter(isNamed)); one(values.find(isNamed));
          if (values.every(isNamed)) all(values);
        }
        """,
        ("Base {}", "Base { name: string }"),
    ),
    "a member of a value that a later spread replaces": (
        """
        --- app.ts
        class Old { size = 1 }
        class New { size = 2 }
        export const use = (a: { box: Old }, b: { box: New }) => [
          { ...a, ...b }.box.size,
          Object.assign({}, a, b).box.size,
        ];
        """,
        ("size = 1", "width = 1"),
    ),
    "an optional parameter beside ones that always had other places": (
        """
        --- app.ts
        interface Order { compare(a: number, b: number): number }
        class Reversed { compare(b: number, a: number) { return a - b; } }
        export const order: Order = new Reversed();
        """,
        ("b: number): number", "b: number, scale?: number): number"),
    ),
    "a parameter before one that an override ignores": (
        """
        --- app.ts
        export class Base { on(name: string) {} }
        export class Quiet extends Base { on(_: string) {} }
        """,
        ("on(name", "on(scope: string, name"),
    ),
    "a parameter of another type before the rest": (
        """
        --- app.ts
        export function tag(...names: string[]) {}
        export const use = () => tag("a", "b");  <<< name-removed(tag)
        """,
        ("(...names", "(depth: number, ...names"),
    ),
    "a name for the first of the rest": (
        """
        --- app.ts
        export function run(...words: string[]) {}
        export function log(...words: unknown[]) {}
        export const use = () => [run("ls", "-l"), log("a", 1)];
        """,
        ("(...words", "(first: string, ...words"),
    ),
    "a parameter that its function still uses": (
        """
        --- app.ts
        export class Drag {
          constructor(start: number, event: object) {
            console.log(start);  <<< name-removed(start)
            console.log(event);
          }
        }
        export const last = () => event;
        """,
        ("start: number, event", "from: number, cause"),
    ),
    "a helper whose name ends like a global's": (
        """
        --- app.ts
        function resolveStorage() {}
        export const storage = () => resolveStorage();  <<< symbol-missing(resolveStorage)
        """,
        ("function resolveStorage() {}", ""),
    ),
    "a member of a union that is tested only further down": (
        """
        --- app.ts
        interface Level { url: string; details?: string }
        interface Playlist { details?: string; name: string }
        export function load(data: Level | Playlist) {
          data.details;  <<< name-removed(details)
          if ("name" in data) return data.details;
        }
        """,
        ("url: string; details?: string", "url: string"),
    ),
    "a setting in a very large intersection": (
        f"""
        --- app.ts
        type Streaming = {{ startAtBoundary: boolean }};
        type Settings = {{ {MANY_FIELDS} }} & Streaming;
        export class Player {{
          settings!: Settings;
          start() {{ return this.settings.startAtBoundary; }}  <<< member-missing(startAtBoundary)
        }}
        """,
        ("startAtBoundary: boolean", "other: 1"),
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


def test_a_member_that_a_part_of_an_intersection_renamed_gives_its_new_name(project):
    commit(
        project,
        """
        --- app.ts
        interface Priced { price: number }
        export const read = (item: Priced & { sku: string }) => item.price;
        """,
    )
    project.replace("app.ts", "price: number", "cost: number")
    [finding] = project.diagnostics()
    assert (finding.code, finding.data["new_name"]) == ("member-missing", "cost")
