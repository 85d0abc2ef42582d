"""One small application in each language: `orders` calls `stock`, and `guard` is its middleware.

Each hook appends a line to `hooks.log` in the working folder. The health of `stock` is the JSON in `sick`.
"""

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

	"example.com/project/source/modules/stock"
)

func Place(ctx context.Context, request *stock.Request) (map[string]any, error) {
	return stock.Reserve(*request), ctx.Err()
}

func Echo(input map[string]any) map[string]any            { return input }
func Crash(input map[string]any) map[string]any           { panic("boom") }
func Refuse(input map[string]any) (map[string]any, error) { return nil, errors.New("no") }
func Number(input map[string]any) int                     { return 7 }
func Start() error                                        { return stock.Note("start orders") }
func Stop() error                                         { return stock.Note("stop orders") }
""",
    "guard": """
package guard

type object = map[string]any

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

SOURCES = {"python": _PYTHON, "go": _GO, "typescript": _TYPESCRIPT, "javascript": _JAVASCRIPT, "perl": _PERL}
PYTHON_HELPERS = 'def note(line):\n    with open("hooks.log", "a") as log:\n        print(line, file=log)\n'

_ANY = {"input_schema": {"type": "object"}}
_COUNT = {
    "input_schema": {"type": "object", "required": ["count"], "properties": {"count": {"type": "integer"}}}
}
_ECHO = {"input_schema": {"type": "object", "properties": {"zip": {"type": "string"}}}}

CONTRACTS = {
    "stock": {
        "interface": {"entries": {"reserve": _COUNT}},
        "lifecycle": {"setup": "start", "teardown": "stop", "health": "well"},
        "errors": {"OUT_OF_STOCK": "There are too few."},
    },
    "guard": {"interface": {"entries": {"check": {}, "stamp": {}}}, "errors": {"DENIED": "A bad token."}},
    "orders": {
        "dependencies": ["guard", "stock"],
        "interface": {
            "entries": {"place": _COUNT, "echo": _ECHO, "crash": _ANY, "refuse": _ANY, "number": _ANY},
            "middleware": {"before": ["guard.check"], "after": ["guard.stamp"]},
        },
        "lifecycle": {"setup": "start", "teardown": "stop"},
        "transport": {
            "http": {
                "routes": {
                    "echo": {"method": "GET", "path": "/orders/{zip}"},
                    "number": {"method": "get", "path": "/orders/count"},
                    "place": {"method": "PUT", "path": "/o'\"`${x}@TABLE@\\/:count"},
                }
            }
        },
    },
}
