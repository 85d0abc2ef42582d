"""The names of the modules, globals and members that runtimes and widely used libraries provide.

A use of one of these is no evidence that the project's own definition is meant.
"""

import re

NODE_BUILT_INS = frozenset(
    """assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
    domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring
    readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads
    zlib assert/strict dns/promises fs/promises inspector/promises path/posix path/win32 readline/promises
    stream/consumers stream/promises stream/web timers/promises util/types""".split()
)

MAY_BE_GLOBAL = re.compile(
    r"""[^a-z].*|(?:set|clear)(?:Timeout|Interval|Immediate)|(?:request|cancel)AnimationFrame
    |(?:en|de)codeURI(?:Component)?|(?:local|session)Storage
    |parse(?:Int|Float)|is(?:NaN|Finite)|(?:before|after)(?:Each|All)?|atob|btoa|browser|chrome|console|crypto
    |describe|document|expect|fetch|global|globalThis|history|indexedDB|it|jest|location|module|navigator
    |performance|process|queueMicrotask|require|self|structuredClone|test|window""",
    re.VERBOSE,
)
COMMON_GLOBALS = frozenset(
    """AbortController AbortSignal Array ArrayBuffer Blob Boolean Buffer Comment Crypto CustomEvent Date
    Document Element Error Event EventTarget File FormData Function Headers History Image Iterator JSON JSX
    Location Map Math MessageChannel MessagePort Node Notification Number Object Omit Option Partial Pick
    Plugin Position Promise Proxy Range React ReadableStream Record Reflect RegExp Request Response Selection
    Set Storage String Symbol Text TextDecoder TextEncoder TransformStream URL URLSearchParams WeakMap WeakSet
    WebSocket Window Worker WritableStream __dirname __filename""".split()
)

COMMON_MEMBER_NAMES = frozenset(
    """abort add addEventListener all append apply args assign at bind body buffer call cancel catch charAt
    children className clear clone close code column concat config connect content context count create
    current data debug default delete description destroy detail dispose done emit end endsWith entries env
    error errors every exec exit exports file files fill filter finally find findIndex first flat flatMap
    focus forEach format from get has hash headers height host href id includes index indexOf info init
    input items join json key keys kind label last left length level line list listen load location log map
    match max message meta method min mode name next node off offset on once open options output params
    parent parse path pathname pipe pop port position post preventDefault props push put query range raw
    read reduce ref reject remove removeEventListener render replace request reset resolve response result
    return reverse right root run search send set shift signal size slice some sort source splice split
    stack start startsWith state status stop stream style subscribe substring target test text then throw
    timeout title toJSON toLowerCase toUpperCase top trim type unshift unsubscribe update url use user value
    values version warn width write""".split()
)
