// Speaks the protocol of handlers/harness_protocol.py, in the project's Node.
"use strict";

const fs = require("node:fs");
const { registerHooks } = require("node:module");
const { performance } = require("node:perf_hooks");
const { createInterface } = require("node:readline");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { inspect } = require("node:util");

const MOST_ITEMS = 100000;
const CRASH_ERRORS = ["TypeError", "RangeError", "ReferenceError", "SyntaxError", "URIError", "AssertionError"];
const LOADER = /node:internal\/modules\//;
const NOT_LOADED = /MODULE_NOT_FOUND|^ERR_(PACKAGE_|REQUIRE_|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT)/;
// A bare name, or an import as a compiler writes it. `input.name.trim` is about the input instead.
const NO_SUCH_FUNCTION = /^([\w$]+|\(0 ?, [\w$.]+\)|import_[\w$]+\.[\w$]+) is not a (function|constructor)/;

/** An error of the harness itself, which no case can expect. */
class Fault extends Error {}

async function main() {
  const job = JSON.parse(fs.readFileSync(process.argv.pop(), "utf8"));
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const reply = (message) => write(`@yanxi ${encodeReply(message)}\n`);
  const functions = new Map();
  if (job.loading === "strip") resolveAsTypeScriptDoes();
  try {
    if (job.loading === "require") {
      require(process.env.YANXI_TS_NODE).register({ transpileOnly: true, experimentalResolver: true });
    }
    for (const [name, routes] of Object.entries(job.routes)) {
      functions.set(name, await find(routes, job.loading));
    }
    reply({});
  } catch (error) {
    reply(describe(error));
  }
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    reply(await answer(functions.get(request.call), request));
  }
  process.exit(0);
}

async function find(routes, loading) {
  for (const [file, dotted] of routes) {
    const loaded = loading === "require" ? require(file) : await import(pathToFileURL(file).href);
    // What CommonJS exports may be seen only as the default export.
    for (const start of [loaded.default?.__esModule && loaded.default, loaded, loaded.default]) {
      let owner;
      let value = start;
      for (const name of dotted.split(".")) {
        owner = value;
        value = owner?.[name];
      }
      if (typeof value === "function") return value.bind(owner);
    }
  }
}

async function answer(target, request) {
  if (!target) return { fault: "is not a function of the module" };
  const before = request.memory ? allocated() : 0;
  const started = performance.now();
  let reply;
  try {
    reply = "input" in request ? await collect(await target(request.input)) : { output: await target() };
    reply.ms = performance.now() - started;
  } catch (error) {
    reply = { ms: performance.now() - started, ...describe(error) };
  }
  return request.memory ? { ...reply, bytes: allocated() - before } : reply;
}

async function collect(result) {
  const isStream = result?.[Symbol.asyncIterator] || (result?.[Symbol.iterator] && result.next);
  if (!isStream) return { output: result ?? null };
  const items = [];
  for await (const item of result) {
    if (items.length === MOST_ITEMS) throw new Fault(`yielded more than ${MOST_ITEMS} items`);
    // A copy, since a generator may change one object and yield it again.
    items.push(JSON.parse(encode(item ?? null)));
  }
  return { items };
}

function allocated() {
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

function encodeReply(message) {
  try {
    return encode(message);
  } catch (error) {
    return encode({ fault: error.message });
  }
}

/** Left to itself, JSON.stringify would turn NaN into null and an Error into {}. */
function encode(value) {
  try {
    return JSON.stringify(value, (_, item) => {
      if (typeof item === "number" && !Number.isFinite(item)) throw new Error(`the number ${item}`);
      return item instanceof Error ? { ...item, message: item.message } : item;
    });
  } catch (error) {
    throw new Fault(`returned something that is not JSON: ${error.message}`);
  }
}

function describe(error) {
  if (error instanceof Fault) return { fault: error.message };
  if (!(error instanceof Error)) return { raised: inspect(error).slice(0, 2000), crashed: false };
  const places = String(error.stack).matchAll(/(?:^|\(|at (?:async )?)((?:file:|\/|[A-Za-z]:\\).*?):(\d+)\b/gm);
  const trace = [...places].map(([, file, line]) => [pathOf(file), Number(line)]);
  const crashed = CRASH_ERRORS.includes(error.name) && !isThrowStatement(trace[0]);
  const raised = `${error.name}: ${error.message}`.slice(0, 2000);
  if (trace[0]?.[0] === __filename && crashed) return { fault: `could not be run: ${raised}` };
  return { raised, crashed, broken: isBroken(error, trace), trace };
}

/** Whether the code lacks something that it names, or a file that it imports does not load. */
function isBroken(error, trace) {
  const frames = String(error.stack).split("\n").filter((line) => /^\s+at /.test(line));
  if (frames.some((frame) => LOADER.test(frame)) || NOT_LOADED.test(String(error.code))) return true;
  if (error.name === "TransformError") return true;
  // Text that `eval` runs may well be the input.
  if (/\beval\b/.test(frames[0] ?? "") || isThrowStatement(trace[0])) return false;
  return error.name === "ReferenceError" || NO_SUCH_FUNCTION.test(error.message);
}

function pathOf(file) {
  return file.startsWith("file:") ? fileURLToPath(file) : file;
}

function isThrowStatement(place) {
  try {
    return /\bthrow\s+(new\s+)?\w*Error\(/.test(fs.readFileSync(place[0], "utf8").split("\n")[place[1] - 1]);
  } catch {
    return false;
  }
}

/** Node strips types, but wants each import to name its file exactly. */
function resolveAsTypeScriptDoes() {
  registerHooks?.({
    resolve(specifier, context, next) {
      const stem = specifier.replace(/\.js$/, "");
      const guesses = specifier.startsWith(".") ? [`${stem}.ts`, `${stem}/index.ts`] : [];
      const existing = guesses.find((guess) => fs.existsSync(new URL(guess, context.parentURL)));
      return next(existing ?? specifier, context);
    },
  });
}

main();
