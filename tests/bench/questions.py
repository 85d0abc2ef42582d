"""Model-labelled questions, each with the names of the definitions that answer it.

They were written from the two code bases' lists of names, before any was put to a search.
"""

QUESTIONS = {
    "requests": {
        "names": {
            "rebuildAuth": "rebuild_auth",
            "netrc auth": "get_netrc_auth",
            "case insensitive dict": "CaseInsensitiveDict",
            "merge cookies": "merge_cookies",
            "digest header": "build_digest_header",
            "cidr": "is_valid_cidr address_in_network",
        },
        "English": {
            "throw an exception when the server answers with 404 or 500": "raise_for_status",
            "drop credentials when redirected to another host": "should_strip_auth rebuild_auth",
            "read the response body one line at a time": "iter_lines",
            "decide whether a URL should skip the proxy": "should_bypass_proxies proxy_bypass",
            "build a multipart body for file uploads": "_encode_files",
            "work out the size of a file or stream": "super_len",
            "check the server's TLS certificate": "cert_verify",
            "POST becomes GET after a 303": "rebuild_method",
            "find the charset in the content type": "get_encoding_from_headers",
            "register an adapter for a URL prefix": "mount",
            "write a file so that a crash never leaves half of it": "atomic_open",
            "international domain names": "_get_idna_encoded_host",
            "seek back to the start of the upload to send it again": "rewind_body",
            "warn about unsupported versions of dependencies": "check_compatibility",
        },
        "Chinese": {
            "按名称删除 cookie": "remove_cookie_by_name",
            "猜测文件名": "guess_filename",
            "默认的用户代理字符串": "default_user_agent",
            "重定向次数过多": "TooManyRedirects resolve_redirects",
            "连接超时": "ConnectTimeout",
        },
    },
    "gin": {
        "names": {
            "should_bind_json": "ShouldBindJSON",
            "trusted proxies": "SetTrustedProxies isTrustedProxy parseTrustedProxies",
            "cleanPath": "cleanPath",
            "trailing slash": "redirectTrailingSlash",
            "basic auth": "BasicAuth BasicAuthForRealm",
            "wildcard": "findWildcard",
        },
        "English": {
            "keep the server alive after a handler panics": "Recovery RecoveryWithWriter CustomRecovery "
            "CustomRecoveryWithWriter",
            "get the real address of the caller behind a load balancer": "ClientIP",
            "store an uploaded file on disk": "SaveUploadedFile",
            "stop the remaining middleware from running": "Abort AbortWithStatus",
            "serve HTTPS": "RunTLS",
            "custom handler for page not found": "NoRoute",
            "insert a path into the routing tree": "addRoute insertChild",
            "make the browser download a file": "FileAttachment",
            "choose the response format from the Accept header": "Negotiate NegotiateFormat",
            "turn off coloured log output": "DisableConsoleColor",
            "convert a string to bytes without allocating": "StringToBytes",
            "routes that share a prefix and middleware": "Group",
            "push server-sent events to the client": "SSEvent",
            "parse a date from a form field": "setTimeField",
        },
        "Chinese": {
            "加载 HTML 模板": "LoadHTMLGlob LoadHTMLFiles",
            "验证结构体": "ValidateStruct validateStruct",
            "提供静态文件": "Static StaticFS StaticFile StaticFileFS",
            "最长公共前缀": "longestCommonPrefix",
            "是否处于调试模式": "IsDebugging",
        },
    },
}
