"""Works out changes to a project, each as a `SourceChange`. It writes nothing and knows no protocol."""
