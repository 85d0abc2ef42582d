"""One small application in each language: `orders` calls `stock`, and `guard` is its middleware.

Each hook appends a line to `hooks.log` in the working folder. The health of `stock` is the JSON in `sick`.
`front` declares routes and `desk` has guarded entries; the handlers of both return their input.
"""

from tests.support.router_inputs import PAYMENT

_PYTHON = {
    "stock": """
import json, os
from helpers import note

def reserve(request):
    if request["count"] > 5:
        return {"error": {"code": "OUT_OF_STOCK", "message": "only 5 left", "retryable": True}}
    return {"left": 5 - request["count"]}

def start(): note("start stock")
def stop(): note("stop stock")
def well(): return json.loads(open("sick").read()) if os.path.exists("sick") else True
""",
    "orders": """
from source.modules.stock.stock import reserve

async def place(request):
    return reserve(request)

def echo(request): return request
def crash(request): raise ValueError("boom")
def refuse(request): return {"error": "no"}
def number(request): return 7
def start(): print("start orders", file=open("hooks.log", "a"), flush=True)
def stop(): print("stop orders", file=open("hooks.log", "a"), flush=True)
""",
    "guard": """
def admin(request): return request.get("role") == "admin"
def second(request): return {"input": {**request, "after_check": request["user"]}}
def verdict(request): return {"ok": request["verdict"]}
def wrap(exchange): return {"output": {"wrapped": exchange["output"]}}

def check(request):
    if request.get("token") == "bad":
        return {"error": {"code": "DENIED", "message": "bad token"}}
    return {"input": {"user": "known"}} if request.get("token") == "good" else {"ok": True}

def stamp(exchange):
    return {"output": {"by": exchange["entry"]}} if exchange["input"].get("stamp") else {"ok": True}
""",
}

_GO = {
    "stock": """
package stock

import ("encoding/json"; "os")

type Request struct {
	Count int `json:"count"`
}

func Reserve(request Request) map[string]any {
	if request.Count > 5 {
		return map[string]any{"error": map[string]any{
			"code": "OUT_OF_STOCK", "message": "only 5 left", "retryable": true}}
	}
	return map[string]any{"left": 5 - request.Count}
}

func Note(line string) error {
	file, err := os.OpenFile("hooks.log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		defer file.Close()
		_, err = file.WriteString(line + "\\n")
	}
	return err
}

func Start() error { return Note("start stock") }
func Stop()        { Note("stop stock") }
func Well() (answer interface{}) {
	text, err := os.ReadFile("sick")
	if err != nil {
		return true
	}
	json.Unmarshal(text, &answer)
	return answer
}
""",
    "orders": """
package orders

import (
	"context"
	"errors"
	"fmt"

	"example.com/project/source/modules/stock"
)

type refusal struct{}

func (refusal) Error() string         { return "refused" }
func (refusal) ClientMessage() string { return "no" }

func Place(ctx context.Context, request *stock.Request) (map[string]any, error) {
	return stock.Reserve(*request), ctx.Err()
}

func Crash(input map[string]any) (map[string]any, error) {
	if input["as_value"] == true {
		return nil, errors.New("boom")
	}
	panic("boom")
}

func Echo(input map[string]any) map[string]any            { return input }
func Refuse(input map[string]any) (map[string]any, error) { return nil, fmt.Errorf("boom: %w", refusal{}) }
func Number(input map[string]any) int                     { return 7 }
func Start() error                                        { return stock.Note("start orders") }
func Stop() error                                         { return stock.Note("stop orders") }
""",
    "guard": """
package guard

type object = map[string]any

func Admin(input object) bool     { return input["role"] == "admin" }
func Verdict(input object) object { return object{"ok": input["verdict"]} }
func Wrap(exchange object) object { return object{"output": object{"wrapped": exchange["output"]}} }
func Second(input object) object {
	input["after_check"] = input["user"]
	return object{"input": input}
}

func Check(input object) object {
	switch input["token"] {
	case "bad":
		return object{"error": object{"code": "DENIED", "message": "bad token"}}
	case "good":
		return object{"input": object{"user": "known"}}
	}
	return object{"ok": true}
}

func Stamp(exchange object) object {
	if exchange["input"].(object)["stamp"] != nil {
		return object{"output": object{"by": exchange["entry"]}}
	}
	return nil
}
""",
}

_JAVASCRIPT = {
    "stock": """
import { appendFileSync, existsSync, readFileSync } from "node:fs";

export function reserve(input) {
  if (input.count > 5) return { error: { code: "OUT_OF_STOCK", message: "only 5 left", retryable: true } };
  return { left: 5 - input.count };
}

export const note = (line) => appendFileSync("hooks.log", line + "\\n");
export const start = () => note("start stock");
export const stop = async () => note("stop stock");
export const well = () => !existsSync("sick") || JSON.parse(readFileSync("sick", "utf8"));
""",
    "orders": """
import { note, reserve } from "../stock/stock.js";

export async function place(input) { return reserve(input); }
function same(input) { return input; }
export { same as echo };
export function crash(input) { throw new Error("boom"); }
export function refuse(input) { return { error: "no" }; }
export function number(input) { return 7; }
export function start() { note("start orders"); }
export function stop() { note("stop orders"); }
""",
    "guard": """
export const admin = ({ role }) => role === "admin";
export const second = (given) => ({ input: { ...given, after_check: given.user } });
export const verdict = (given) => ({ ok: given.verdict });
export const wrap = ({ output }) => ({ output: { wrapped: output } });

export function check({ token }) {
  if (token === "bad") return { error: { code: "DENIED", message: "bad token" } };
  return token === "good" ? { input: { user: "known" } } : { ok: true };
}

export function stamp({ entry, input }) { if (input.stamp) return { output: { by: entry } }; }
""",
}

_PERL = {
    "stock": """
package stock;
use JSON::PP;

sub reserve {
    my $count = $_[0]{count};
    return { error => { code => 'OUT_OF_STOCK', message => 'only 5 left', retryable => \\1 } } if $count > 5;
    return { left => 5 - $count };
}

sub note { open my $log, '>>', 'hooks.log'; print $log "$_[0]\\n"; return }
sub start { note('start stock') }
sub stop { note('stop stock') }
sub well { open my $sick, '<', 'sick' or return JSON::PP::true; JSON::PP->new->allow_nonref->decode(<$sick>) }
1;
""",
    "orders": """
package orders;
use source::modules::stock::stock;

sub place { stock::reserve($_[0]) }
sub echo { $_[0] }
sub crash { die "boom\\n" }
sub refuse { return { error => 'no' } }
sub number { 7 }
sub start { stock::note('start orders') }
sub stop { stock::note('stop orders') }
1;
""",
    "guard": """
package guard;

sub admin { ($_[0]{role} // '') eq 'admin' }
sub second { return { input => { %{ $_[0] }, after_check => $_[0]{user} } } }
sub verdict { return { ok => $_[0]{verdict} } }
sub wrap { return { output => { wrapped => $_[0]{output} } } }

sub check {
    my $token = $_[0]{token} // '';
    return { error => { code => 'DENIED', message => 'bad token' } } if $token eq 'bad';
    return $token eq 'good' ? { input => { user => 'known' } } : { ok => \\1 };
}

sub stamp { $_[0]{input}{stamp} ? { output => { by => $_[0]{entry} } } : {} }
1;
""",
}

_TYPESCRIPT = {name: text.replace("(input) {", "(input: any) {") for name, text in _JAVASCRIPT.items()}

_SOURCES = {"python": _PYTHON, "go": _GO, "typescript": _TYPESCRIPT, "javascript": _JAVASCRIPT, "perl": _PERL}
PYTHON_HELPERS = 'def note(line):\n    with open("hooks.log", "a") as log:\n        print(line, file=log)\n'

_ANY = {"input_schema": {"type": "object"}}
_COUNT = {
    "input_schema": {"type": "object", "required": ["count"], "properties": {"count": {"type": "integer"}}}
}
_ECHO = {"input_schema": {"type": "object", "properties": {"zip": {"type": "string"}}}}

_PRIVATE = {**_ANY, "private": True}
_GUARDS = {"check": _PRIVATE, "admin": _PRIVATE, "stamp": {}, "second": {}, "verdict": {}, "wrap": {}}

CONTRACTS = {
    "stock": {
        "interface": {"entries": {"reserve": _COUNT}},
        "lifecycle": {"setup": "start", "teardown": "stop", "health": "well"},
        "errors": {"OUT_OF_STOCK": "There are too few."},
    },
    "guard": {"interface": {"entries": _GUARDS}, "errors": {"DENIED": "A bad token."}},
    "orders": {
        "dependencies": ["guard", "stock"],
        "interface": {
            "entries": {"place": _COUNT, "echo": _ECHO, "crash": _ANY, "refuse": _ANY, "number": _ANY},
            "middleware": {"before": ["guard.check"], "after": ["guard.stamp"]},
        },
        "lifecycle": {"setup": "start", "teardown": "stop"},
    },
    "front": {
        "interface": {
            "entries": {"show": _ECHO, "count": _ANY, "odd": _COUNT, "unrouted": _ANY, "hidden": _PRIVATE},
            "middleware": {"before": ["guard.check"]},
        },
        "transport": {
            "http": {
                "routes": {
                    "show": {"method": "GET", "path": "/orders/{zip}"},
                    "count": {"method": "get", "path": "/orders/count"},
                    "odd": {"method": "PUT", "path": "/o'\"`${x}@TABLE@\\/:count"},
                    "hidden": {"method": "POST", "path": "/hidden"},
                }
            }
        },
    },
    "desk": {
        "interface": {
            "entries": {
                "greet": _ANY,
                "hidden": _PRIVATE,
                "purge": {**_ANY, "middleware": {"before": ["guard.admin"]}},
                "judged": {**_ANY, "middleware": {"before": ["guard.verdict"]}},
                "layered": {
                    "input_schema": {"required": ["after_check"]},
                    "middleware": {"before": ["guard.second"], "after": ["guard.wrap"]},
                },
                "withheld": {**_ANY, "middleware": {"after": ["guard.admin"]}},
                "pay": {"input_schema": PAYMENT},
            },
            "middleware": {"before": ["guard.check"], "after": ["guard.stamp"]},
        },
    },
}

_ECHOES = {
    "python": ("", "def {name}(request): return request\n", ""),
    "go": ("package {name}\n", "func {Name}(input map[string]any) map[string]any {{ return input }}\n", ""),
    "typescript": ("", "export const {name} = (input: object) => input;\n", ""),
    "javascript": ("", "export const {name} = (input) => input;\n", ""),
    "perl": ("package {name};\n", "sub {name} {{ $_[0] }}\n", "1;\n"),
}


def echoing_source(language, module, entries):
    """A main file whose every function returns its input."""
    head, function, tail = _ECHOES[language]
    functions = "".join(function.format(name=name, Name=name.capitalize()) for name in entries)
    return head.format(name=module) + functions + tail


def sources(language):
    echoing = {
        name: echoing_source(language, name, CONTRACTS[name]["interface"]["entries"])
        for name in ("front", "desk")
    }
    return _SOURCES[language] | echoing
